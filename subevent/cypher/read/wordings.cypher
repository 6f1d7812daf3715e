// A concept's phrases, first the one that names it and then those with the most subevents.
MATCH (event:Event)-[r:WORDING_OF]->(:Concept {name: $concept}) WHERE r.managed
RETURN event.phrase AS phrase
ORDER BY phrase = $concept DESC, COUNT { (event)-[:HAS_SUBEVENT]->() } DESC, phrase
