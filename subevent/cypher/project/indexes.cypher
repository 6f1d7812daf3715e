// The indexes and constraints that the project made on some labels.
SHOW INDEXES YIELD name, labelsOrTypes, owningConstraint
WHERE name STARTS WITH 'subevent_' AND labelsOrTypes[0] IN $labels
RETURN name, CASE WHEN owningConstraint IS NULL THEN 'INDEX' ELSE 'CONSTRAINT' END AS kind
