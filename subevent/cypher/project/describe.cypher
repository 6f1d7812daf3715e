MATCH (p:Project {managed: true}) WHERE p.format IS NOT NULL AND p.state <> 'withdrawn'
RETURN p.id AS id, p.folder AS folder, p.state AS state, COUNT { (:Event) } AS events,
       COUNT { ()-[:HAS_SUBEVENT]->() } AS subevents
