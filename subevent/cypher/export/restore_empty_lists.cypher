// The bulk importer leaves out a property whose value is an empty list.
MATCH <<pattern>> WHERE x.<<property>> IS NULL CALL (x) { SET x.<<property>> = [] } IN TRANSACTIONS;
