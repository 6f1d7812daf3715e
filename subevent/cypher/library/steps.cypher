// What an event consists of: its best steps in order, each with the number of documents that tell of it.
// Empty if the event is not among the main ones, whose steps the graph holds; `subevent summary` works for any.
WITH "[attack]" AS event, 15 AS most
CALL (event) {
  MATCH (whole:Concept) WHERE whole.name IN [event, "[" + toLower(event) + "]"] RETURN whole
  UNION
  MATCH (named:Event) WHERE named.name = toLower(event) OR named.phrase = event
  MATCH (named)-[:WORDING_OF]->(whole:Concept) RETURN whole
}
MATCH (whole)-[r:HAS_STEP]->(:Concept) WHERE r.rank <= most
RETURN r.position AS position, r.step AS step, r.documents AS documents, r.share AS share,
       r.confidence AS confidence, r.example AS example, r.document AS document
ORDER BY position, documents DESC, r.rank
