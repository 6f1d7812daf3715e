"""The graph: the local server, the store, similarity, definitions and SLPA."""

from subevent import process

with process.without("pandas", "pyarrow"):  # they take three times as long to import as the driver
    import neo4j  # noqa: F401
