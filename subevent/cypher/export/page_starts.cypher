// For each page of a label's nodes, the key that it comes after.
// A page has no upper bound, since `<` orders some characters otherwise than an index does.
MATCH (n:<<label>>) WHERE n.<<key>> > ''
WITH n.<<key>> AS key ORDER BY key
WITH [''] + collect(key) AS keys
RETURN [place IN range(0, size(keys) - 1, $size) | keys[place]] AS starts
