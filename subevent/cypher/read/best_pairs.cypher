// The most confident children of the parents that have most.
MATCH (parent:Event)-[edge:HAS_SUBEVENT]->(child:Event) WHERE edge.managed
WITH parent, edge, child ORDER BY edge.confidence DESC, child.phrase
WITH parent, collect({child: child.phrase, confidence: edge.confidence, support: edge.support}) AS children
ORDER BY size(children) DESC, parent.phrase
UNWIND children[..4] AS each
RETURN parent.phrase AS parent, each.child AS child, each.confidence AS confidence, each.support AS support
LIMIT $limit
