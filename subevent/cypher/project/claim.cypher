OPTIONAL MATCH (earlier:Project {state: 'withdrawn'})
DELETE earlier
WITH count(*) AS done
MERGE (p:Project {id: $id})
ON CREATE SET p.format = $format, p.managed = true, p.state = 'incomplete', p.pending = []
