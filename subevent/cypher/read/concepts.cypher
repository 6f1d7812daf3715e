MATCH (c:Concept) WHERE c.managed AND any(word IN c.words WHERE word IN $words)
RETURN c.name AS name, c.words AS words, c.documents AS documents, c.prominence AS prominence ORDER BY name
