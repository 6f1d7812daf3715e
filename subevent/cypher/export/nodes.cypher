// One page, in key order.
MATCH (n:<<label>>) WHERE n.<<key>> > $after AND n.managed
WITH n ORDER BY n.<<key>> LIMIT $limit
RETURN max(n.<<key>>) AS last, collect([name IN $properties | n[name]]) AS rows
