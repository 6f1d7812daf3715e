// The three events with the most subevents and the best of each, as a graph for Browser to draw.
// Empty if the graph has no accepted subevent edge.
MATCH (parent:Event)
WITH parent ORDER BY COUNT { (parent)-[:HAS_SUBEVENT]->() } DESC, parent.phrase LIMIT 3
CALL (parent) {
  MATCH path = (parent)-[r:HAS_SUBEVENT]->(child:Event)
  RETURN path ORDER BY r.support DESC, r.confidence DESC, child.phrase LIMIT 4
}
RETURN path
