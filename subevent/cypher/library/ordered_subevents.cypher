// The stages of an event: pairs of its steps that documents about that event put in order.
// Empty if no document about the event says that one of its steps precedes or causes another.
WITH "[attack]" AS event
CALL (event) {
  MATCH (whole:Concept) WHERE whole.name IN [event, "[" + toLower(event) + "]"] RETURN whole
  UNION
  MATCH (named:Event) WHERE named.name = toLower(event) OR named.phrase = event
  MATCH (named)-[:WORDING_OF]->(whole:Concept) RETURN whole
}
MATCH (whole)-[a:HAS_STEP]->(earlier:Concept)
UNWIND range(0, size(a.precedes) - 1) AS i
MATCH (whole)-[b:HAS_STEP]->(:Concept {name: a.precedes[i]})
WHERE a.position <= b.position AND NONE(j IN range(0, size(b.precedes) - 1)
  WHERE b.precedes[j] = earlier.name AND b.precedes_documents[j] >= a.precedes_documents[i])
RETURN a.step AS first, "BEFORE" AS relation, b.step AS second, a.precedes_documents[i] AS support
ORDER BY support DESC, first, second
