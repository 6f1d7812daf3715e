UNWIND $phrases AS phrase
MATCH (n:Event {phrase: phrase})
REMOVE n.embedding
