// The events with the most subevents: where to start in a new graph.
// Empty if the graph has no accepted subevent edge.
MATCH (parent:Event)-[r:HAS_SUBEVENT]->(child:Event)
WITH parent, child ORDER BY r.support DESC, r.confidence DESC, child.phrase
RETURN parent.phrase AS parent, count(child) AS subevents, collect(child.phrase)[..3] AS examples
ORDER BY subevents DESC, parent LIMIT 25
