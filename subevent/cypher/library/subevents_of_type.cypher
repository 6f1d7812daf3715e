// The subevents of any event of a type, such as Conflict:Attack.
// Empty if no event of that type has a subevent. Events have types only after `subevent train detector`.
WITH "Conflict:Attack" AS type, 0.0 AS min_confidence
MATCH (kind:EventType)<-[:OF_TYPE]-(parent:Event)-[r:HAS_SUBEVENT]->(child:Event)
USING INDEX kind:EventType(name)
WHERE kind.name IS NOT NULL AND toLower(kind.name) = toLower(type) AND r.confidence >= min_confidence
WITH child, parent, r ORDER BY r.confidence DESC, parent.phrase
RETURN child.phrase AS subevent, count(parent) AS parents, max(r.confidence) AS confidence,
       collect(parent.phrase)[..5] AS examples
ORDER BY parents DESC, confidence DESC, subevent
