// The labels of ours that somebody else's nodes carry. Whatever a project writes has `managed: true`.
MATCH (n:<<labels>>)
WHERE n.managed IS NULL OR NOT $claimed
RETURN labels(n) AS labels LIMIT 1
