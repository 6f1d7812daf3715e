// Full-text search of event phrases: `bomb*`, `elektion~`, `kill AND soldier`.
// Empty if no phrase has the words. Phrases have base forms: kill, not killed.
CYPHER 5
WITH "attack" AS words
// What is not a well-formed search, such as 9/11 or Yahoo!, is taken word by word.
WITH CASE WHEN words =~ '(?U)(?!(AND|OR)\\b|.*\\b(AND|OR|NOT) *($|AND|OR|\\)))'
                      + '([+-]?(\\w[\\w*?]*(?<![?])(~\\d?)?|"[\\w ]+"(~\\d)?|\\((?!AND|OR)\\w[\\w *]*\\))( +|$))+' THEN words
          ELSE '"' + replace(replace(replace(words, '\\', ' '), '"', ' '), ' ', '" "') + '"' END AS search
CALL db.index.fulltext.queryNodes("subevent_event_words", search) YIELD node AS event
RETURN event.phrase AS event, COUNT { (event)-[:HAS_SUBEVENT]->() } AS subevents,
       COUNT { (event)<-[:HAS_SUBEVENT]-() } AS parents
ORDER BY subevents + parents DESC, event LIMIT 50
