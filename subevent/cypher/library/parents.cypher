// The events that an event is part of, best first by confidence and support.
// Empty if the event has no accepted parent of that confidence.
WITH "[kill] people" AS event, 0.0 AS min_confidence
MATCH (child:Event) WHERE child.name = toLower(event) OR child.phrase = event
MATCH (parent:Event)-[r:HAS_SUBEVENT]->(child)
WHERE r.confidence >= min_confidence
RETURN parent.phrase AS parent, child.phrase AS child, r.confidence AS confidence, r.support AS support,
       r.source AS source
ORDER BY confidence * log(2 + support) DESC, parent
