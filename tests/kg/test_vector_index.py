import numpy as np
import polars as pl

from subevent.kg import vector_index
from subevent.kg.vector_index import nearest, write_vectors
from tests.newsroom import writing_graph

PHRASES = ["[a]", "[b]", "[c]"]


def test_the_index_stays_for_a_few_vectors_of_its_length_and_finds_only_the_latest(project, database, monkeypatch):
    def is_made_again(vectors, model):
        with monkeypatch.context() as patch:
            sent, write = [], store.connection.write
            patch.setattr(store.connection, "write", lambda text, **values: sent.append(text) or write(text, **values))
            write_vectors(store.connection, PHRASES[: len(vectors)], vectors, model)
        found = [row["phrase"] for row in nearest(database, "", np.eye(vectors.shape[1])[0].tolist(), 5)]
        assert found == [PHRASES[row] for row in np.argsort(-vectors[:, 0], kind="stable")]
        return any(text.startswith("DROP INDEX") for text in sent)

    with writing_graph(project, "publish", "test") as store:
        store.sync_nodes("Event", pl.DataFrame({"phrase": PHRASES}))
        is_made_again(np.eye(3), "first")
        assert not is_made_again(np.eye(3)[[1, 0]], "second")
        assert is_made_again(np.eye(2), "third")
        monkeypatch.setattr(vector_index, "_FEW_VECTORS", 1)
        assert is_made_again(np.eye(2), "fourth")
