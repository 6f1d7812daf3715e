// The length of the events' vectors; no row if they have none.
MATCH (n:Event) WHERE n.embedding IS NOT NULL AND n.managed
RETURN size(n.embedding) AS size LIMIT 1
