// The edges that leave one page of nodes.
MATCH (a:<<label>>) WHERE a.<<key>> > $after
WITH a, a.<<key>> AS key ORDER BY key LIMIT $limit
WITH max(key) AS last, collect(a) AS page
CALL (page) {
  UNWIND page AS a
  MATCH (a)-[r:<<type>>]->(b) WHERE r.managed
  RETURN collect([a.<<key>>, b.<<target_key>>] + [name IN $properties | r[name]]) AS rows
}
RETURN last, rows
