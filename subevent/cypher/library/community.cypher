// The members of each SLPA community that an event is in.
// Empty if the event is in no candidate pair, so the semantic check did not cluster it.
// No index covers the items of a list, so this reads the phrase index once.
WITH "[attack]" AS event
MATCH (this:Event) WHERE this.name = toLower(event) OR this.phrase = event
MATCH (member:Event) USING INDEX member:Event(phrase)
WHERE member.phrase IS NOT NULL AND any(id IN member.communities WHERE id IN this.communities)
UNWIND [id IN member.communities WHERE id IN this.communities] AS community
RETURN community, member.phrase AS member, member.mentions AS mentions
ORDER BY community, mentions DESC, member
