// The last key of each page of a label's nodes.
MATCH (n:<<label>>) WHERE n.<<key>> > ''
WITH n.<<key>> AS key ORDER BY key
WITH collect(key) AS keys
RETURN [i IN range($size - 1, size(keys) - 2, $size) | keys[i]] + keys[-1..] AS ends
