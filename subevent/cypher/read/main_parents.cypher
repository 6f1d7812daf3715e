// The events that have the most subevents.
MATCH (parent:Event)-[r:HAS_SUBEVENT]->() WHERE r.managed
WITH parent.phrase AS phrase, count(*) AS subevents ORDER BY subevents DESC, phrase LIMIT $limit
RETURN phrase
