// The candidate subevents of an event that were turned down, and why. Near misses come first.
// Empty if no candidate subevent of the event was turned down.
WITH "[attack]" AS event
MATCH (parent:Event) WHERE parent.name = toLower(event) OR parent.phrase = event
MATCH (parent)-[r:CANDIDATE]->(child:Event)
WHERE NOT EXISTS { (parent)-[:HAS_SUBEVENT]->(child) }
RETURN parent.phrase AS parent, child.phrase AS child, r.confidence AS confidence, r.support AS support,
       r.patterns AS patterns, r.reason AS reason
ORDER BY confidence DESC, support DESC, child
