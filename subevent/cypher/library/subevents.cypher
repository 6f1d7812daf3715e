// The subevents of an event, best first by confidence and support.
// Empty if the event has no accepted subevent of that confidence.
WITH "[attack]" AS event, 0.0 AS min_confidence
MATCH (parent:Event) WHERE parent.name = toLower(event) OR parent.phrase = event
MATCH (parent)-[r:HAS_SUBEVENT]->(child:Event)
WHERE r.confidence >= min_confidence
RETURN parent.phrase AS parent, child.phrase AS child, r.confidence AS confidence, r.support AS support,
       r.source AS source
ORDER BY confidence * log(2 + support) DESC, child
