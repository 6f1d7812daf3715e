// One page, in key order.
MATCH (n:<<label>>) WHERE $after < n.<<key>> <= $last AND n.managed
WITH n ORDER BY n.<<key>>
RETURN collect([name IN $properties | n[name]]) AS rows
