// The stages of an event: pairs of its subevents of which one precedes or causes the other.
// Empty if no accepted statement puts two of the event's subevents in order.
WITH "[attack]" AS event
MATCH (parent:Event) WHERE parent.name = toLower(event) OR parent.phrase = event
MATCH (parent)-[:HAS_SUBEVENT]->(first:Event)-[r:BEFORE|CAUSES]->(second:Event)
WHERE EXISTS { (parent)-[:HAS_SUBEVENT]->(second) }
RETURN first.phrase AS first, CASE WHEN r:BEFORE THEN "BEFORE" ELSE "CAUSES" END AS relation, second.phrase AS second,
       r.support AS support
ORDER BY support DESC, first, relation, second
