// The edges that leave one page of nodes. The subquery keeps the planner from starting with the edges.
MATCH (a:<<label>>) WHERE a.<<key>> > $after
WITH a ORDER BY a.<<key>> LIMIT $size
WITH collect(a) AS page
CALL (page) {
  UNWIND page AS a
  MATCH (a)-[r:<<type>>]->(b) WHERE r.managed
  RETURN collect([a.<<key>>, b.<<target_key>>] + [name IN $properties | r[name]]) AS rows
}
RETURN rows
