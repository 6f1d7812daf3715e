// The candidates of the given parents that did not become subevents.
MATCH (parent:Event)-[r:CANDIDATE]->(child:Event)
WHERE parent.phrase IN $phrases AND r.managed AND NOT EXISTS { (parent)-[:HAS_SUBEVENT {managed: true}]->(child) }
RETURN collect([parent.phrase, child.phrase, r.confidence, r.support, r.reason]) AS edges
