// The sentences that show each of a concept's steps, with the documents that have them.
MATCH (:Concept {name: $concept})-[r:HAS_STEP]->(step:Concept) WHERE r.managed
RETURN step.name AS concept, COLLECT {
  UNWIND r.evidence AS id
  MATCH (sentence:Sentence {id: id})
  RETURN {
    sentence: sentence.text,
    documents: COLLECT { MATCH (sentence)-[:IN]->(d) RETURN d {.id, .title, .date} ORDER BY d.id <> r.document, d.id }
  }
} AS evidence
