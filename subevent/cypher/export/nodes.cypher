// One page, in key order. A user's own nodes count towards its size, as they do in page_starts.
MATCH (n:<<label>>) WHERE n.<<key>> > $after
WITH n ORDER BY n.<<key>> LIMIT $size
WITH n WHERE n.managed
RETURN collect([name IN $properties | n[name]]) AS rows
