// The number of accepted parents and children that some events have, and of pairs that were turned down.
MATCH (event:Event) WHERE event.phrase IN $phrases
RETURN event.phrase AS phrase, COUNT { (event)-[:HAS_SUBEVENT {managed: true}]->() } AS children,
       COUNT { (event)<-[:HAS_SUBEVENT {managed: true}]-() } AS parents,
       COUNT { (event)-[:CANDIDATE {accepted: false}]->() } AS rejected_children,
       COUNT { (event)<-[:CANDIDATE {accepted: false}]-() } AS rejected_parents
ORDER BY rejected_children DESC, phrase
