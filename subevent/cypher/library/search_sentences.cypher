// Full-text search of the evidence sentences, best match first: `9/11`, `bomb*`, `"opened fire" AND police`.
// Empty if no evidence sentence has the words. The rest of the corpus is not in the graph.
CYPHER 5
WITH "attack" AS words
// What is not a well-formed search, such as 9/11 or Yahoo!, is taken word by word.
WITH CASE WHEN words =~ '(?U)(?!(AND|OR)\\b|.*\\b(AND|OR|NOT) *($|AND|OR|\\)))'
                      + '([+-]?(\\w[\\w*?]*(?<![?])(~\\d?)?|"[\\w ]+"(~\\d)?|\\((?!AND|OR)\\w[\\w *]*\\))( +|$))+' THEN words
          ELSE '"' + replace(replace(replace(words, '\\', ' '), '"', ' '), ' ', '" "') + '"' END AS search
CALL db.index.fulltext.queryNodes("subevent_sentence_words", search, {limit: 50}) YIELD node AS sentence, score
WITH sentence, score ORDER BY score DESC, sentence.text
RETURN sentence.text AS sentence, COLLECT { MATCH (sentence)-[:IN]->(d:Document) RETURN d.id ORDER BY d.id } AS documents,
       round(score, 2) AS score
