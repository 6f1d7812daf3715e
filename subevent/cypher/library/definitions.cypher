// The WordNet definitions of a parent that attracted each of its candidate subevents.
// Empty if no definition of the event was similar enough to one of its candidate subevents.
WITH "[attack]" AS event
MATCH (parent:Event) WHERE parent.name = toLower(event) OR parent.phrase = event
MATCH (parent)-[:DEFINED_BY]->(definition:Definition)-[r:SUGGESTS]->(child:Event)
WHERE EXISTS { (parent)-[:CANDIDATE]->(child) }
RETURN child.phrase AS child, definition.synset AS synset, definition.gloss AS gloss, r.weight AS weight,
       EXISTS { (parent)-[:HAS_SUBEVENT]->(child) } AS accepted
ORDER BY weight DESC, child, synset
