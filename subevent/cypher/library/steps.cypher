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
WITH collect(r) AS steps, collect(DISTINCT r.position) AS positions
UNWIND steps AS r
RETURN CASE WHEN r.position IS NOT NULL THEN size([each IN positions WHERE each <= r.position]) END AS position,
       r.step AS step, r.documents AS documents, r.share AS share,
       r.confidence AS confidence, r.example AS example, r.document AS document
ORDER BY position, documents DESC, r.rank
