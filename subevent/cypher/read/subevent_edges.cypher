// The subevent edges that have one of the phrases at the given end, ranked by confidence and support together.
MATCH (parent:Event)-[r:HAS_SUBEVENT]->(child:Event) WHERE <<end>>.phrase IN $phrases AND r.managed
WITH parent.phrase AS parent, child.phrase AS child, r
ORDER BY r.confidence * log(2 + r.support) DESC, parent, child
RETURN collect([parent, child, r.confidence, r.support, r.source]) AS edges
