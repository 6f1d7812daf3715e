// Rows are those of create_edges.
UNWIND $rows AS row
MATCH (a:<<start>>) WHERE elementId(a) = row[0]
UNWIND row[1] AS edge
MATCH (b:<<end>>) WHERE elementId(b) = edge[0]
CALL (a, b) {
  MATCH (a)-[r:<<type>>]->(b) WHERE r.managed
  DELETE r
}
RETURN count(*) AS found
