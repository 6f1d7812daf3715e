// The subevent edges that have one of the phrases at the given end, best first.
MATCH (parent:Event)-[r:HAS_SUBEVENT]->(child:Event) WHERE <<end>>.phrase IN $phrases AND r.managed
WITH parent.phrase AS parent, child.phrase AS child, r ORDER BY r.confidence DESC, r.support DESC, parent, child
RETURN collect([parent, child, r.confidence, r.support, r.source]) AS edges
