// What happens before an event, and what after it.
// Empty if no accepted statement puts the event before or after another.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH (this)-[r:BEFORE]-(other:Event)
RETURN CASE WHEN endNode(r) = this THEN "before" ELSE "after" END AS order, other.phrase AS event,
       r.support AS support
ORDER BY order DESC, support DESC, event
