// Everything below an event, to at most six levels, with a shortest route to each.
// Empty if the event has no accepted subevent.
// The search is breadth-first and reaches an event once, so cycles are safe.
WITH "[attack]" AS event, 3 AS levels
MATCH (root:Event) WHERE root.name = toLower(event) OR root.phrase = event
MATCH route = SHORTEST 1 (root)-[:HAS_SUBEVENT]->{1,6}(below)
WITH root, below, levels, length(route) AS level, [step IN nodes(route) | step.phrase] AS route
WHERE below <> root AND level <= levels
RETURN level, below.phrase AS event, route
ORDER BY level, event
