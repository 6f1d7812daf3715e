MATCH (p:Project {managed: true}) RETURN p.id AS id LIMIT 1
