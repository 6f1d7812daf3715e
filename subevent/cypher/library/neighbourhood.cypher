// An event's best supported parents and subevents, as a graph for Browser to draw.
// Empty if the event has no accepted parent or subevent.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH path = (this)-[r:HAS_SUBEVENT]-(other:Event)
WITH path, r, other ORDER BY r.support DESC, r.confidence DESC, other.phrase LIMIT 10
RETURN path
