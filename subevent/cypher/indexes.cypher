CREATE INDEX subevent_event_trigger IF NOT EXISTS FOR (n:Event) ON (n.trigger);
CREATE INDEX subevent_event_name IF NOT EXISTS FOR (n:Event) ON (n.name);
CREATE FULLTEXT INDEX subevent_event_words IF NOT EXISTS FOR (n:Event) ON EACH [n.name];
CREATE FULLTEXT INDEX subevent_sentence_words IF NOT EXISTS FOR (n:Sentence) ON EACH [n.text];
CALL db.awaitIndexes(300);
