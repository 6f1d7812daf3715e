// The search is approximate, so it is asked for more than $limit. Its score is (1 + cosine) / 2.
CYPHER 5
CALL db.index.vector.queryNodes('subevent_event_embedding', $limit + 100, $vector) YIELD node, score
WHERE node.phrase <> $phrase
RETURN node.phrase AS phrase, round(2 * score - 1, 4) AS similarity
ORDER BY score DESC, phrase LIMIT $limit
