// The length of the vectors that an index takes, if it is there and works.
SHOW VECTOR INDEXES YIELD name, state, options
WHERE name = $name AND state = 'ONLINE'
RETURN options.indexConfig['vector.dimensions'] AS size
