// The last key of each page of a label's nodes.
MATCH (n:<<label>>) WHERE n.<<key>> > ''
WITH n.<<key>> AS key ORDER BY key
WITH collect(key) AS keys
RETURN [page IN range(1, (size(keys) - 1) / $size) | keys[page * $size - 1]] + keys[-1..] AS ends
