UNWIND $phrases AS phrase
MATCH (n:Event {phrase: phrase}) WHERE n.managed
RETURN phrase, coalesce(n.communities, []) AS communities
