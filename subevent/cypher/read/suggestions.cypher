// Events whose words match a Lucene query, those with most subevent edges first.
CYPHER 5
CALL db.index.fulltext.queryNodes("subevent_event_words", $words) YIELD node AS event, score
WITH event, score, COUNT { (event)-[:HAS_SUBEVENT]-() } AS edges ORDER BY score * log(edges + 2) DESC LIMIT 2000
RETURN event.phrase AS phrase, event.trigger AS trigger, event.name AS name, edges
