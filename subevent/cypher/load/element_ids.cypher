UNWIND $keys AS key
MATCH (n:<<label>> {<<key>>: key})
RETURN collect(key) AS keys, collect(elementId(n)) AS ids
