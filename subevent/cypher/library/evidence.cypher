// The sentences that support a subevent edge, and their documents.
// Empty if the pair is not an accepted edge, or was imported and so has no sentences.
WITH "[attack]" AS parent, "[kill] people" AS child
MATCH (whole:Event) WHERE whole.name = toLower(parent) OR whole.phrase = parent
MATCH (whole)-[r:HAS_SUBEVENT]->(part:Event) WHERE part.name = toLower(child) OR part.phrase = child
UNWIND r.evidence AS id
MATCH (sentence:Sentence {id: id})-[:IN]->(document:Document)
RETURN sentence.text AS sentence, document.id AS document, document.title AS title, document.date AS date
ORDER BY document, sentence
