// A withdrawn graph's node is used again, since a user's edge may hang on it. The first SET waits for its lock.
CALL () {
  MATCH (earlier:Project {state: 'withdrawn'})
  SET earlier.managed = true
  WITH earlier WHERE earlier.state = 'withdrawn'
  SET earlier.id = $id, earlier.format = $format, earlier.state = 'incomplete', earlier.pending = []
}
MERGE (p:Project {id: $id})
ON CREATE SET p.format = $format, p.managed = true, p.state = 'incomplete', p.pending = []
