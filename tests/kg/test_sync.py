import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from subevent.cypher import statement
from subevent.errors import DatabaseError
from subevent.files import discard
from subevent.kg import store as store_module
from subevent.kg import sync as sync_module
from subevent.kg.sync import Sync
from tests.newsroom import dump, writing_graph

EDGE = {"source": pl.String, "target": pl.String, "support": pl.Int64, "evidence": pl.List(pl.String)}

phrases = st.sampled_from(["[a]", "[b]", "[é]", "[\U0001f4a5]", "[\uffee]", "x'}) DETACH DELETE n //"])
graphs = st.dictionaries(
    st.tuples(phrases, phrases),
    st.tuples(st.none() | st.integers(0, 2), st.none() | st.lists(st.just("s"), max_size=2)),
    max_size=6,
)


def sync(store, graph, columns=tuple(EDGE)):
    edges = pl.DataFrame([(*ends, *values) for ends, values in graph.items()], EDGE, orient="row")
    events = pl.concat([edges["source"], edges["target"]]).unique().to_frame("phrase")
    store.sync({"Event": events}, {"BEFORE": edges.select(columns)})
    return events, edges


@pytest.fixture
def store(project):
    with writing_graph(project, "publish", "test") as opened:
        yield opened


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(earlier=graphs, columns=st.integers(2, 4), graph=graphs, ledger_lost=st.booleans())
def test_a_sync_from_any_state_gives_the_table(project, store, monkeypatch, earlier, columns, graph, ledger_lost):
    monkeypatch.setattr(store_module, "_NODE_PAGE_SIZE", 2)
    monkeypatch.setattr(sync_module, "_EDGE_BATCH_SIZE", 2)
    sync(store, earlier, list(EDGE)[:columns])
    if ledger_lost:
        discard(project.folder / "derived" / "ledger")
    events, edges = sync(store, graph)
    assert sorted(store.nodes("Event")["phrase"]) == sorted(events["phrase"])
    assert store.edges("BEFORE", edges.drop("source", "target").schema).rows() == edges.sort("source", "target").rows()


def test_only_what_differs_is_written_and_nothing_is_read_back(store, monkeypatch):
    graph = {("[a]", "[b]"): (1, []), ("[b]", "[c]"): (1, [])}
    sync(store, graph | {("[c]", "[d]"): (1, [])})
    monkeypatch.setattr(Sync, "pages", None)
    sync(store, graph)
    written = []
    monkeypatch.setattr(Sync, "write_once", lambda _, query, rows, batch: written.append(rows))
    sync(store, graph, ["source", "target"])
    sync(store, graph)
    assert written == []
    sync(store, graph | {("[a]", "[b]"): (2, [])})
    [[(_, [(_, *values)])]] = written
    assert values == [2]


def test_a_node_that_stayed_for_a_user_can_come_back(store, database):
    graph = {("[a]", "[b]"): (1, [])}
    sync(store, graph)
    database.write("MATCH (n:Event {phrase: '[a]'}) SET n.note = 'mine'")
    sync(store, {})
    sync(store, graph)
    assert store.nodes("Event", {"note": pl.String}).rows() == [("[a]", "mine"), ("[b]", None)]


@pytest.mark.parametrize("support", [1, 5])
def test_an_edge_that_a_user_has_copied_stays(store, database, support):
    graph = {("[a]", "[b]"): (1, [])}
    sync(store, graph)
    copy = "MATCH (a)-[r:BEFORE]->(b) CREATE (a)-[copy:BEFORE]->(b) SET copy = properties(r), copy.support = $support"
    database.write(copy, support=support)
    sync(store, graph)
    assert set(store.edges("BEFORE", {"support": pl.Int64}).rows()) == {("[a]", "[b]", 1)}


@pytest.mark.parametrize("page_size", [1, 2, 3, 6, 7])
def test_pages_hold_everything_once_though_utf16_orders_some_keys_otherwise(store, database, monkeypatch, page_size):
    keys = ["[a]", "[é]", "[\ue000]", "[\uff5e]", "[\U00010000]", "[\U0001f4a5]"]
    sync(store, {(key, "[a]"): (1, []) for key in keys})
    database.write("CREATE (:Event {phrase: '[mine]'})")
    monkeypatch.setattr(store_module, "_NODE_PAGE_SIZE", page_size)
    assert store.nodes("Event")["phrase"].to_list() == store.edges("BEFORE")["source"].to_list() == keys


def test_an_edited_key_is_reported_and_then_restored(project, store, database):
    sync(store, {("[a]", "[b]"): (1, [])})
    database.write("MATCH (n:Event {phrase: '[a]'}) SET n.phrase = '[z]'")
    with writing_graph(project, "publish", "test") as later:
        with pytest.raises(DatabaseError, match="phrase of a :Event node was edited"):
            sync(later, {("[a]", "[b]"): (2, [])})
        sync(later, {("[a]", "[b]"): (2, [])})
        assert later.edges("BEFORE", {"support": pl.Int64}).rows() == [("[a]", "[b]", 2)]


def test_a_batch_that_is_retried_after_its_commit_is_applied_once(store, database):
    sync(store, {("[a]", "[b]"): (1, [])})
    a, b = (row["id"] for row in database.read("MATCH (n:Event) RETURN elementId(n) AS id"))
    query = statement("load/create_edges", type="CAUSES", start="Event", end="Event", properties="managed: true")
    for _ in range(2):
        store.write_once(query, [[a, [[b]]]], "one")
    assert sum("CAUSES" in line for line in dump(database)) == 1


def test_no_edge_goes_to_a_node_that_now_has_the_id_of_one_of_ours(store, database):
    sync(store, {("[a]", "[b]"): (1, [])})
    database.write("MATCH (n:Event {phrase: '[b]'}) REMOVE n:Event SET n = {name: 'Ann'}, n:Person")
    with pytest.raises(DatabaseError, match="or the node deleted"):
        store.sync_edges("CAUSES", pl.DataFrame({"source": ["[a]"], "target": ["[b]"]}))
    assert database.read("MATCH ()-[r:CAUSES]->() RETURN r") == []


def test_fractions_on_edges_are_rounded(store):
    sync(store, {("[a]", "[b]"): (1, [])})
    weights = pl.DataFrame({"source": ["[a]"], "target": ["[b]"], "weight": pl.Series([0.91786], dtype=pl.Float32)})
    store.sync_edges("SIMILAR_TO", weights)
    assert store.edges("SIMILAR_TO", {"weight": pl.Float64})["weight"].to_list() == [0.9179]
