// The properties of the project's nodes of one label or edges of one type, each with the types of its values.
MATCH <<pattern>>
WITH properties(x) AS own WHERE own.managed
WITH DISTINCT [name IN keys(own) | [name, valueType(own[name])]] AS typed
UNWIND typed AS each
RETURN each[0] AS name, collect(DISTINCT each[1]) AS types ORDER BY name
