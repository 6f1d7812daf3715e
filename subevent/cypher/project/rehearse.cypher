// This is only planned. It has the kinds of clause that writing a graph needs.
EXPLAIN
UNWIND [] AS row
MATCH (a:Event) WHERE elementId(a) = row[0] AND NOT EXISTS { (a)--() }
CALL (a, row) {
  MERGE (b:Event {phrase: row[1]}) SET b += row[2]
  CREATE (a)-[:CANDIDATE {managed: true}]->(b)
}
RETURN count(*) AS found, COUNT { (:Event) } AS events
