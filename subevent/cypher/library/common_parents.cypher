// The events that have both of two events as subevents: what may be going on when both are seen.
// Empty if the two events have no parent in common.
WITH "[kill] people" AS first, "[injure] people" AS second
MATCH (one:Event) WHERE one.name = toLower(first) OR one.phrase = first
MATCH (two:Event) WHERE two.name = toLower(second) OR two.phrase = second
MATCH (one)<-[a:HAS_SUBEVENT]-(parent:Event)-[b:HAS_SUBEVENT]->(two)
RETURN parent.phrase AS parent, round(a.confidence * b.confidence, 4) AS confidence
ORDER BY confidence DESC, parent
