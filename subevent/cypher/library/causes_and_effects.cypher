// What causes an event, and what it causes.
// Empty if no accepted statement gives the event a cause or an effect.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH (this)-[r:CAUSES]-(other:Event)
RETURN CASE WHEN endNode(r) = this THEN "cause" ELSE "effect" END AS role, other.phrase AS event,
       r.support AS support
ORDER BY role, support DESC, event
