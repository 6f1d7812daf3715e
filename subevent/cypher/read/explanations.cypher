// All that the graph knows of the pairs between two sets of phrases. The pair of the first phrases leads.
MATCH (parent:Event)-[:<<types>> {managed: true}]->(child:Event)
WHERE parent.phrase IN $parents AND child.phrase IN $children
WITH DISTINCT parent, child
OPTIONAL MATCH (parent)-[edge:HAS_SUBEVENT {managed: true}]->(child)
OPTIONAL MATCH (parent)-[candidate:CANDIDATE {managed: true}]->(child)
WITH parent, child, edge, candidate, coalesce(edge, candidate) AS best
ORDER BY parent.phrase = $parents[0] AND child.phrase = $children[0] DESC, edge IS NULL, best.confidence DESC,
         best.support DESC, parent.phrase, child.phrase
RETURN parent.phrase AS parent, child.phrase AS child, edge IS NOT NULL AS accepted, best.confidence AS confidence,
       best.support AS support, edge.source AS source, CASE WHEN edge IS NULL THEN candidate.reason END AS reason,
       coalesce(candidate.patterns, []) AS patterns, candidate.agreement AS agreement,
       coalesce(parent.communities, []) AS parent_communities, coalesce(child.communities, []) AS child_communities,
       COLLECT {
         MATCH (parent)-[:DEFINED_BY]->(definition)-[suggests:SUGGESTS]->(child)
         RETURN definition {.synset, .gloss, weight: suggests.weight} ORDER BY suggests.weight DESC, definition.synset
       } AS definitions,
       coalesce(best.evidence, []) AS evidence, coalesce(best.spans, []) AS spans
