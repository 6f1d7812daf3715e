MATCH (p:Project)
WITH p, [stage IN p.pending WHERE stage <> $stage] AS pending
SET p.pending = pending, p.state = CASE pending WHEN [] THEN 'complete' ELSE 'incomplete' END, p += $stamps,
    p.intact = [stage IN coalesce(p.intact, []) WHERE stage <> $stage] + $stage
