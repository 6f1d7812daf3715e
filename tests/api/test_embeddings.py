import shutil
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from gensim.models import KeyedVectors
from safetensors.numpy import load_file, save_file

from subevent import Project, load_encoder
from subevent.errors import InputError, ProjectError
from subevent.vectors import unit
from tests import small_graph
from tests.newsroom import states
from tests.topical_pairs import QUICK

EVENTS = sorted(
    {end for edge in small_graph.SUBEVENTS for end in edge[:2]} - {small_graph.ODD_PHRASE} | {"[retaliate]"}
)
STORED = (
    "MATCH (e:Event) WHERE e.embedding IS NOT NULL RETURN e.phrase AS phrase, e.embedding AS vector ORDER BY phrase"
)


@pytest.fixture
def trained(database, tmp_path):
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "subevent.toml").write_text(
        "[embeddings]\n" + "".join(f"{name} = {value}\n" for name, value in QUICK.items())
    )
    with Project(tmp_path / "project") as project:
        publish(project, [edge[:2] for edge in small_graph.SUBEVENTS])
        publish(project, [("[attack]", "[retaliate]")], "before")
        assert project.train_embeddings() == []
        yield project


def publish(project, pairs, kind="subevents"):
    file = project.folder.with_name(f"{kind}.csv")
    pl.DataFrame(
        [pair for pair in pairs if small_graph.ODD_PHRASE not in pair], ["parent", "child"], orient="row"
    ).write_csv(file)
    project.import_pairs(file, kind)


def weights(project):
    path = project.folder / "models" / "embeddings" / "weights.safetensors"
    return path.read_bytes(), path.stat().st_mtime_ns


def test_the_graph_gets_vectors_for_similar_events_and_predictions(trained, database):
    encoder, stored = trained.encoder(), database.read(STORED)
    assert [row["phrase"] for row in stored] == EVENTS
    assert encoder.trigger_edges("before") == {("attack", "retaliate"): 1}
    np.testing.assert_array_equal([row["vector"] for row in stored], encoder.encode(EVENTS))
    for phrase in ("[attack]", "[eat] lunch", "[slay] villager"):
        cosines = unit(encoder.encode(EVENTS)) @ unit(encoder.encode([phrase]))[0]
        nearest = [i for i in np.argsort(-cosines) if EVENTS[i] != phrase][:3]
        assert trained.similar(phrase, 3) == [
            {"phrase": EVENTS[i], "similarity": pytest.approx(cosines[i], abs=1e-3)} for i in nearest
        ]
    children = trained.predicted("[attack]", "children", 0)
    paired = {"[attack]", "[kill] people", "[injure] people", "[explosion]", "[war]"}
    assert {row["phrase"] for row in children} == set(EVENTS) - paired
    scores = [row["score"] for row in children]
    assert scores == sorted(scores, reverse=True)
    assert scores == pytest.approx(encoder.score(["attack"], [row["phrase"] for row in children])[0], abs=2e-3)
    likeliest = EVENTS[encoder.score(EVENTS, ["citizens vote"]).argmax()]
    assert [row["phrase"] for row in trained.predicted("citizens vote", "parents", 1)] == [likeliest]

    script = (
        "import sys, subevent; project = subevent.Project(sys.argv[1]); project.similar('[slay] villager'); "
        "project.predicted('[riot]', 'children'); assert not {'torch', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, trained.folder], check=True)


def test_only_what_is_out_of_date_is_redone(trained, database, caplog):
    first, stored = weights(trained), database.read(STORED)
    assert states(trained)["embeddings"] == "built"
    database.write("MATCH (n) DETACH DELETE n")
    trained.check()
    with pytest.raises(ProjectError, match="missing or out of date"):
        trained.similar("[attack]")
    trained.train_embeddings()
    assert (weights(trained), database.read(STORED)) == (first, stored)

    assert trained.similar("[attack]") and "other edges" not in caplog.text
    publish(trained, [("[attack]", "[kill] soldier")])
    assert trained.similar("[attack]") and trained.predicted("[attack]", "children")
    assert caplog.text.count("trained on other edges") == 2
    trained.train_embeddings(keep_model=True)
    kept = {row["phrase"] for row in database.read(STORED)}
    assert "[kill] soldier" in kept
    assert "[bombing]" not in kept
    assert trained.encoder().link_counts([("attack", "kill"), ("bombing", "kill")]).tolist() == [[1, 0], [0, 0]]
    assert weights(trained) == first
    assert states(trained)["embeddings"] == "stale"
    trained.train_embeddings()
    assert weights(trained)[0] != first[0]

    second = weights(trained)
    trained.remove(trained.folder.with_name("subevents.csv"))
    with pytest.raises(ProjectError, match="no subevent edges"):
        trained.train_embeddings()
    assert weights(trained) == second


def test_a_build_retrains_for_neither_a_verdict_nor_a_display_setting(trained):
    first = weights(trained)
    trained.review([("[attack]", "[kill] people", False), ("[attack]", "[loot] shop", True)])
    with Project(trained.folder, check={"evidence": 6}) as changed:
        changed.build()
        assert weights(trained) == first and set(states(changed).values()) == {"built"}
        assert changed.encoder().link_counts([("attack", "kill"), ("attack", "loot")]).tolist() == [[0, 0], [1, 0]]
        changed.train_embeddings()
        assert weights(trained)[0] != first[0]


def test_the_graph_follows_an_encoder_whose_training_ended_with_other_weights(trained):
    file = trained.folder / "models" / "embeddings" / "weights.safetensors"
    arrays = load_file(file)
    save_file(arrays | {"output.bias": arrays["output.bias"] + 1}, file)
    assert states(trained)["embeddings"] == "stale"
    trained.train_embeddings()
    assert trained.similar("[attack]")


def test_training_does_not_read_an_old_graph_of_another_server(trained, database):
    database.write("MATCH (:Event {phrase: '[bombing]'})-[r:HAS_SUBEVENT]->() DELETE r")
    with Project(trained.folder, seed=5) as changed:
        changed.train_embeddings()
        assert changed.encoder().link_counts([("bombing", "kill")]).tolist() == [[1, 0]]
        assert len(changed.children("[bombing]")) == 3


def test_other_settings_change_the_index(trained):
    with Project(trained.folder, embeddings={"output_size": 4, "relations": ["before", "causes"]}) as changed:
        changed.train_embeddings()
        assert changed.encoder().size == 8
        assert len(changed.similar("[attack]", 0)) == len(EVENTS) - 1


def test_the_csv_export_of_the_graph_restores_the_vector_index(trained, database, tmp_path):
    before = trained.similar("[attack]")
    trained.export_graph(tmp_path / "csv")
    database.write("DROP INDEX subevent_event_embedding")
    for statement in (tmp_path / "csv" / "after-import.cypher").read_text().split(";")[:-1]:
        trained.query(statement, write=True)
    assert trained.similar("[attack]") == before


def test_the_paper_preset_has_the_papers_size_and_epochs(tmp_path):
    settings = Project(tmp_path, preset="paper").settings.embeddings
    assert (settings.hidden_size, settings.epochs, settings.patience, settings.interaction) == (50, 20, 0, "transe")


def test_every_format_holds_the_same_vectors(trained, tmp_path):
    expected = trained.encoder().encode(EVENTS)
    for name in ("v.txt", "v.txt", "v.bin", "v.npy", "v.npz", "v.parquet", "encoder", "encoder"):
        assert trained.export_embeddings(tmp_path / name) == len(EVENTS)
    trained.export_embeddings(tmp_path / "own.bin", ["killing people", "zorblax", "zorblax"])
    own = KeyedVectors.load_word2vec_format(tmp_path / "own.bin", binary=True)
    assert own.index_to_key == ["killing_people", "zorblax"]
    np.testing.assert_array_equal(own["killing_people"], expected[EVENTS.index("[kill] people")])
    shutil.rmtree(trained.folder)

    text, binary = (KeyedVectors.load_word2vec_format(tmp_path / n, binary=n == "v.bin") for n in ("v.txt", "v.bin"))
    archive, table = np.load(tmp_path / "v.npz"), pl.read_parquet(tmp_path / "v.parquet")
    assert text.index_to_key == binary.index_to_key == [phrase.replace(" ", "_") for phrase in EVENTS]
    listed = (tmp_path / "v.phrases.txt").read_text().splitlines()
    assert archive["phrases"].tolist() == table["phrase"].to_list() == listed == EVENTS
    matrices = text.vectors, binary.vectors, np.load(tmp_path / "v.npy"), archive["vectors"], table["vector"].to_numpy()
    for matrix in (*matrices, load_encoder(tmp_path / "encoder").encode(EVENTS)):
        np.testing.assert_array_equal(matrix, expected)


def test_an_export_replaces_nothing_of_the_users(trained, tmp_path):
    trained.export_embeddings(tmp_path / "encoder")
    own = [tmp_path / name for name in ("news.txt", "notes", "encoder/notes.md", "list.phrases.txt")]
    for path in own:
        path.write_text("war\n")
    refused = [
        ("news.txt", None, "not an earlier export"),
        ("notes", None, "not an earlier export"),
        ("encoder", None, "not an encoder's"),
        ("list.npy", own[3], "an input"),
        ("list.npy", None, "not an earlier export"),
        ("project/models/embeddings", None, "own files"),
        ("v.docx", None, "ending in"),
        ("new", ["war"], "serves any phrase"),
    ]
    for name, phrases, message in refused:
        with pytest.raises(InputError, match=message):
            trained.export_embeddings(tmp_path / name, phrases)
    assert [path.read_text() for path in own] == ["war\n"] * 4


def test_the_commands_and_the_same_model_in_another_process(trained, cli, tmp_path):
    first, where = weights(trained), ("--project", trained.folder)
    shutil.rmtree(trained.folder / "models")
    assert "no embeddings yet" in cli("export", "embeddings", "-o", tmp_path / "v.txt", *where, status=1).stderr
    assert "no held-out report" in cli("train", "embeddings", *where).stderr
    assert weights(trained)[0] == first[0]
    (tmp_path / "list.txt").write_text("war\nburning houses\n")
    cli("export", "embeddings", "-o", tmp_path / "v.npy", "--phrases", tmp_path / "list.txt", *where)
    np.testing.assert_array_equal(np.load(tmp_path / "v.npy"), trained.encoder().encode(["[war]", "[burn] house"]))
    cli("export", "map", "-o", tmp_path / "map.svg", *where)
    assert "bombing" in (tmp_path / "map.svg").read_text()


def test_a_project_starts_from_the_shipped_encoder(database, tmp_path):
    with Project(tmp_path / "project", embeddings={"members": 1, "epochs": 1}) as project:
        publish(project, [("[overhaul]", "[replace] gasket"), ("[inspection]", "[check] valve")])
        project.train_embeddings()
        scores = project.encoder().score(["match", "election", "storm"], ["score goal", "cast ballot", "uproot tree"])
    assert scores.argmax(0).tolist() == [0, 1, 2]
