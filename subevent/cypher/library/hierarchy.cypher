// Everything below an event, to at most six levels, with a shortest route to each.
// Empty if the event has no accepted subevent.
// The search is breadth-first and reaches an event once, so cycles are safe.
WITH "[attack]" AS event, 3 AS levels
MATCH (root:Event) WHERE root.name = toLower(event) OR root.phrase = event
// With both ends known, no statistics can make the planner look for `below` among all nodes.
UNWIND COLLECT { MATCH (root)-[:HAS_SUBEVENT*1..6]->(below) WHERE below <> root RETURN DISTINCT below } AS below
MATCH route = shortestPath((root)-[:HAS_SUBEVENT*1..6]->(below))
WITH below, levels, length(route) AS level, [step IN nodes(route) | step.phrase] AS route
WHERE level <= levels
RETURN level, below.phrase AS event, route
ORDER BY level, event
