// The node stays while any of the project's nodes does, so that a later build knows them from somebody else's.
MATCH (p:Project)
SET p += {<<blanks>>}, p.state = 'withdrawn'
WITH p WHERE $remaining = 0 AND NOT EXISTS { (p)--() }
DELETE p
