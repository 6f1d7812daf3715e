// The temporal and causal edges between two sets of phrases, with the columns of `explanations`.
MATCH (parent:Event)-[edge:BEFORE|CAUSES {managed: true}]->(child:Event)
WHERE parent.phrase IN $parents AND child.phrase IN $children
RETURN parent.phrase AS parent, child.phrase AS child, true AS accepted, coalesce(edge.confidence, 1.0) AS confidence,
       edge.support AS support, null AS source, null AS reason, [] AS patterns, null AS agreement,
       coalesce(parent.communities, []) AS parent_communities, coalesce(child.communities, []) AS child_communities,
       [] AS definitions, coalesce(edge.evidence, []) AS evidence, coalesce(edge.spans, []) AS spans,
       toLower(type(edge)) AS relation
ORDER BY confidence DESC, support DESC, parent, child, relation
