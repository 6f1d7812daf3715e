// Other parents that share subevents with an event, those that share most first.
// Empty if no other parent has one of the event's subevents.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH (this)-[:HAS_SUBEVENT]->(child:Event)<-[:HAS_SUBEVENT]-(other:Event)
WITH other, child ORDER BY child.phrase
RETURN other.phrase AS parent, count(child) AS shared, collect(child.phrase)[..10] AS examples
ORDER BY shared DESC, parent LIMIT 50
