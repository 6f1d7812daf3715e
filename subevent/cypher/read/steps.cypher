MATCH (:Concept {name: $concept})-[r:HAS_STEP]->(step:Concept) WHERE r.managed
RETURN step.name AS concept, r.step AS step, r.wordings AS wordings, r.documents AS documents, r.share AS share,
       r.confidence AS confidence, r.position AS position, r.example AS example, r.document AS document
ORDER BY r.rank
