RETURN COUNT { (:Event) } AS events
