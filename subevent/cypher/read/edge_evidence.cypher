// A row for each pair of a parent and a child, in their order.
UNWIND range(0, size($pairs) - 1) AS i
MATCH (:Event {phrase: $pairs[i][0]})-[r:HAS_SUBEVENT {managed: true}]->(:Event {phrase: $pairs[i][1]})
WITH i, collect(r)[0] AS r ORDER BY i
RETURN coalesce(r.evidence, []) AS evidence, coalesce(r.spans, []) AS spans
