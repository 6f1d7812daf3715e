// The phrases that the semantic check linked to an event by the similarity of their words.
// Empty if no phrase was similar enough, or the event is in no candidate pair.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH (this)-[r:SIMILAR_TO]-(other:Event)
RETURN other.phrase AS event, r.weight AS weight
ORDER BY weight DESC, event
