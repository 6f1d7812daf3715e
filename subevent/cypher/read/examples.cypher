// Events to try the library's queries on: for each kind of edge, the events that have most of it.
CALL () {
  MATCH (event:Event)-[:HAS_SUBEVENT]->() WITH event, count(*) AS edges
  RETURN event ORDER BY edges DESC, event.phrase LIMIT 3
  UNION
  MATCH (event:Event)<-[:HAS_SUBEVENT]-() WITH event, count(*) AS edges
  RETURN event ORDER BY edges DESC, event.phrase LIMIT 1
  UNION
  MATCH (event:Event)-[r]->() WHERE r.managed
  WITH type(r) AS kind, event, count(*) AS edges ORDER BY edges DESC, event.phrase
  WITH kind, collect(event)[0] AS event ORDER BY kind
  RETURN event
  UNION
  MATCH (event:Event)-[:HAS_SUBEVENT]->()<-[:HAS_SUBEVENT]-() RETURN event LIMIT 1
  UNION
  MATCH (event:Event)-[:CANDIDATE {accepted: false}]->() RETURN event LIMIT 1
  UNION
  MATCH (event:Event)-[:DEFINED_BY]->()-[:SUGGESTS]->()<-[:CANDIDATE]-(event) RETURN event LIMIT 1
  UNION
  MATCH (event:Event)-[:HAS_SUBEVENT]->()-[:BEFORE|CAUSES]->()<-[:HAS_SUBEVENT]-(event) RETURN event LIMIT 1
  UNION
  MATCH ()<-[:HAS_SUBEVENT]-(event:Event)-[:OF_TYPE]->() RETURN event LIMIT 1
}
RETURN event.name AS name, event.trigger AS trigger,
       COLLECT {
         MATCH (event)-[r:HAS_SUBEVENT]->(child) RETURN child.name ORDER BY size(r.evidence) DESC, child.name LIMIT 2
       } AS children,
       COLLECT { MATCH (event)-[:OF_TYPE]->(kind) RETURN kind.name } AS types
