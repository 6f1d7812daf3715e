MATCH (event:Concept)-[r:HAS_STEP]->(:Concept) WHERE r.managed
WITH event, r ORDER BY r.rank
WITH event, collect(r.step) AS steps ORDER BY event.prominence DESC, event.documents DESC, event.name
RETURN event.name AS event, event.documents AS documents, steps
