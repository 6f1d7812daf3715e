// A row is a source with all its edges, so that it is looked up once. An edge is its target, then its properties.
// The id of a deleted node may pass to any new one, so the labels are checked and the edges counted.
UNWIND $rows AS row
MATCH (a:<<start>>) WHERE elementId(a) = row[0]
UNWIND row[1] AS edge
MATCH (b:<<end>>) WHERE elementId(b) = edge[0]
CREATE (a)-[:<<type>> {<<properties>>}]->(b)
RETURN count(*) AS found
