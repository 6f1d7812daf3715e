// The events that have a vector, and the model that all those vectors are from.
MATCH (p:Project)
RETURN p.vectors_model AS model,
       COLLECT { MATCH (n:Event) WHERE n.embedding IS NOT NULL AND n.managed RETURN n.phrase } AS phrases
