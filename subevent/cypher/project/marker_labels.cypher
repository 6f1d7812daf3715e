// The labels that may be those of a graph's Project node.
CALL db.labels() YIELD label WHERE label =~ 'Project(_[a-z0-9_]+)?'
RETURN label ORDER BY label
