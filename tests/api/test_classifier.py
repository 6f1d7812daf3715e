import json
import shutil

import polars as pl
import pytest

from subevent import Project
from subevent.errors import InputError, ProjectError
from subevent.models.classifier.scoring import StoredClassifier
from subevent.models.classifier.seed_search import search_seeds
from subevent.models.classifier.supervision import instances
from subevent.models.scorer.confidence import confidence_both_ways
from subevent.stages import classifier as stages_classifier
from subevent.stages.check import decided
from subevent.stages.classifier import context_index
from subevent.stages.ingest import mined_pairs
from subevent.workspace.contents import open_shards
from subevent.workspace.folder import ACQUIRED
from tests import classifier_corpus as corpus
from tests.newsroom import build_pairs, corpus_of, workspace_of

CLASSIFIER = {
    "acquire": True,
    "fewest_seeds": 10,
    "budget": 0,
    "epochs": 1,
    "batch_size": 8,
    "selection": "majority",
    "votes": 3,
}
SETTINGS = {"workers": 1, "vectors": "corpus", "check": {"seed_rule": True, "scorer": False}, "classifier": CLASSIFIER}
EDGES = """MATCH (p)-[r:HAS_SUBEVENT {source: 'classifier'}]->(c), (s:Sentence {id: r.evidence[0]})
RETURN p.phrase AS parent, c.phrase AS child, r.support AS support, r.spans[..4] AS spans, s.text AS text"""


def opened(folder, **classifier):
    """The check accepts nothing under the paper's seed rule here, so the seeds are those imported."""
    return Project(folder, **SETTINGS | {"classifier": CLASSIFIER | classifier})


@pytest.fixture(scope="module")
def built(module_database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("classifier")
    with opened(folder / "project") as project:
        project.ingest(corpus.write(folder / "news.jsonl", corpus.documents()))
        project.import_pairs(corpus.write_seeds(folder / "seeds.txt"), "subevents")
        build_pairs(project)
        yield project


@pytest.fixture
def copy(built, tmp_path):
    """A folder to change. It shares the built project's database, which is put back afterwards."""
    with Project(shutil.copytree(built.folder, tmp_path / "copy")) as copied:
        copied.db_take_over()
    yield copied.folder
    built.db_take_over()
    built.check()


def model_states(project):
    return {row["stage"]: row["state"] for row in project.status() if row["stage"] in ("classifier", "acquire")}


def edges(project):
    return {(row["parent"], row["child"]): row for row in project.graph().read(EDGES)}


def trained_at(project):
    return (project.folder / "models" / "classifier" / "head.safetensors").stat().st_mtime_ns


def test_new_pairs_reach_the_graph_with_evidence(built):
    found = edges(built)
    assert found.keys() == {corpus.UNSTATED, corpus.RESCORED}
    edge = found[corpus.UNSTATED]
    assert edge["support"] == 3
    assert [edge["text"][slice(*edge["spans"][i : i + 2])] for i in (0, 2)] == ["riot", "overturned"]
    assert model_states(built) == {"classifier": "built", "acquire": "built"}


def test_the_commands_repeat_no_work_and_report_sentences_without_a_pattern(built, cli, copy):
    (copy / "subevent.toml").write_text(
        'vectors = "corpus"\n[check]\nseed_rule = true\nscorer = false\n[classifier]\n'
        + "".join(f"{name} = {json.dumps(value)}\n" for name, value in CLASSIFIER.items())
    )
    assert cli.rows("acquire", "--project", copy) == [{"rescored_pairs": 1, "unstated_pairs": 1}]
    rows = cli.rows("train", "classifier", "--project", copy)
    assert [row["sentences"] for row in rows] == ["all", "no pattern joins the pair", "no pattern word"]
    assert rows[2]["f1"] > max(80, rows[2]["chance_f1"])
    assert trained_at(Project(copy)) == trained_at(built)


def taught(project):
    workspace, settings = workspace_of(project), project.settings.classifier
    with open_shards(workspace) as shards:
        index, seeds = context_index(workspace, shards), decided(workspace).subevents
        found = search_seeds(index, seeds, mined_pairs(workspace, "subevent"), settings)
        return found, instances(index, found, mined_pairs(workspace, "before"), None, settings, 1, confidence_both_ways)


def test_instances_follow_section_5(built):
    found, table = taught(built)
    pairs = {kind: set(rows.select("source", "target").rows()) for (kind,), rows in table.group_by("kind")}
    candidates = {(source, target): kind for source, target, kind in found.candidates.drop("evidence").rows()}
    assert candidates[corpus.UNSTATED] == candidates[corpus.UNRELATED] == "neighbour"
    assert candidates[corpus.RESCORED] == "pattern"
    assert pairs["positive"] == set(corpus.SEEDS)
    assert set(table.filter(kind="positive")["stated"]) == {True, False}
    assert ("[war]", "[bake] cake") in pairs["related"]
    assert (pairs["related"] | pairs.get("unrelated", set())).isdisjoint({*corpus.SEEDS, *candidates})
    assert ((table["label"] == 0) == (table["kind"] != "positive")).all()


def test_instances_do_not_depend_on_the_order_or_the_blocks_of_the_text(built, copy):
    texts = corpus.documents()[::-1]
    with opened(copy) as project:
        corpus_of(project).commit({})
        project.ingest(corpus.write(copy.parent / "one.jsonl", texts[:100]))
        project.ingest(corpus.write(copy.parent / "two.jsonl", texts[100:]))
        assert len(corpus_of(project).blocks) > len(corpus_of(built).blocks)
        assert taught(project)[1].equals(taught(built)[1])


def test_selection_by_confidence_needs_no_new_training(built, copy):
    with opened(copy, selection="confidence", threshold=0.3) as project:
        assert model_states(project) == {"classifier": "built", "acquire": "stale"}
        project.acquire()
        assert corpus.UNSTATED in edges(project)
        assert corpus.UNRELATED not in edges(project)
        assert pl.read_parquet(project.folder / ACQUIRED)["confidence"].is_between(0.3, 1, closed="left").all()
        assert trained_at(project) == trained_at(built)


def test_a_kept_model_is_used_and_stays_out_of_date(built, copy):
    with opened(copy, epochs=2) as project:
        build_pairs(project, keep_models=True)
        assert trained_at(project) == trained_at(built)
        assert model_states(project) == {"classifier": "stale", "acquire": "stale"}


def test_a_change_of_text_retracts_only_the_pairs_that_cite_it(built, copy):
    with opened(copy) as project:
        project.ingest(corpus.write(copy.parent / "more.jsonl", ["Looters broke windows during the blackout."]))
        project.check()
        assert edges(project).keys() == {corpus.UNSTATED, corpus.RESCORED}
        cited = """MATCH (p {phrase: $p})-[r:HAS_SUBEVENT]->({phrase: $c}), (:Sentence {id: r.evidence[0]})-[:IN]->(d)
        RETURN d.id AS id"""
        documents = project.graph().read(cited, p=corpus.UNSTATED[0], c=corpus.UNSTATED[1])
        project.remove([row["id"] for row in documents])
        assert edges(project).keys() == {corpus.RESCORED}


def test_a_kept_model_scores_only_new_sentences(built, copy, monkeypatch):
    scored, score, before = [], StoredClassifier.score, edges(built)
    monkeypatch.setattr(
        StoredClassifier, "score", lambda self, rows, shards: scored.extend(rows["text"]) or score(self, rows, shards)
    )
    new = corpus.unstated("riot", "hooligans", "overturned cars")
    with opened(copy) as project:
        project.ingest(corpus.write(copy.parent / "more.jsonl", [new]))
        build_pairs(project, keep_models=True)
        assert scored == [new]
        assert edges(project)[corpus.UNSTATED]["support"] == before[corpus.UNSTATED]["support"] + 1


def test_too_few_seeds_are_skipped_until_a_classifier_is_borrowed(built, copy):
    shutil.rmtree(copy / "models")
    with opened(copy, fewest_seeds=200) as project:
        with pytest.raises(ProjectError, match="needs 200 seeds and there are 30"):
            project.train_classifier()
        build_pairs(project)
        assert edges(project) == {}
        assert model_states(project) == {"classifier": "built", "acquire": "built"}
        assert "skipped: The classifier needs 200 seeds" in str(project.status())
        with pytest.raises(InputError, match="holds no classifier"):
            project.acquire(model=copy)
        assert not (copy / "subevent.toml").exists()
        assert project.acquire(model=built.folder) == {"rescored_pairs": 1, "unstated_pairs": 1}
    assert model_states(opened(copy, fewest_seeds=200)) == {"classifier": "built", "acquire": "built"}


def test_a_classifier_in_a_newer_format_is_refused(copy):
    (copy / "models" / "classifier" / "classifier.json").write_text('{"format": 99}')
    with opened(copy) as project, pytest.raises(ProjectError, match="upgrade subevent"):
        project.acquire()


def test_acquiring_before_the_check_says_what_to_run(tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI", raising=False)
    with opened(tmp_path / "new") as project, pytest.raises(ProjectError, match="run `subevent check`"):
        project.ingest(corpus.write(tmp_path / "news.jsonl", corpus.documents()[:2]))
        project.acquire()


def test_neither_a_display_setting_nor_a_verdict_retrains_and_a_confirmed_pair_keeps_its_sentences(built, copy):
    with Project(copy, **SETTINGS | {"check": SETTINGS["check"] | {"evidence": 6}}) as project:
        project.review([(*corpus.UNSTATED, True), (*corpus.SEEDS[-1], False)])
        build_pairs(project)
        confirmed = edges(project)[corpus.UNSTATED]
        for name in ("stages", "derived"):
            shutil.rmtree(copy / name)
        build_pairs(project)
        assert edges(project)[corpus.UNSTATED] == confirmed
        assert trained_at(project) == trained_at(built)


def test_a_changed_local_encoder_makes_the_classifier_stale(copy):
    (copy / "mine").mkdir()
    workspace, keys = workspace_of(opened(copy, encoder="mine")), set()
    for weights in (b"first", b"second"):
        (copy / "mine" / "model.safetensors").write_bytes(weights)
        keys.add(stages_classifier.CLASSIFIER.fingerprints(workspace))
    assert len(keys) == 2


def write_red(folder):
    """One subevent that a pattern states, one that none does, and a pair that is only BEFORE."""
    cases = [
        (corpus.stated("war", "pilots", "bombed towns"), "war", "bombed", "CONTAINS-SUBEVENT"),
        (corpus.unstated("storm", "winds", "toppled trees"), "storm", "toppled", "CONTAINS-SUBEVENT"),
        (corpus.unrelated("strike", "bakers", "opened shops"), "strike", "opened", "BEFORE"),
    ]
    text, annotations = " ".join(case[0] for case in cases), ""
    for _, parent, child, label in cases:
        for word in (parent, child):
            span = f"{text.index(word)},{text.index(word) + len(word)}"
            annotations += f"<entity><id>{word}@e@d</id><span>{span}</span><type>EVENT</type></entity>"
        ends = f"<Source>{parent}@e@d</Source><Type>{label}</Type><Target>{child}@e@d</Target>"
        annotations += f"<relation><type>TLINK</type><properties>{ends}</properties></relation>"
    folder.mkdir()
    (folder / "d").write_text(text)
    (folder / "d.RED-Relation.gold.completed.xml").write_text(f"<data><annotations>{annotations}</annotations></data>")
    return folder


def test_table_1_on_red(built, tmp_path):
    rows = built.evaluate_classifier(write_red(tmp_path / "red"), "red")
    assert [(row["system"], row["scope"], row["precision"], row["recall"]) for row in rows[:3]] == [
        ("patterns", "intra", 100, 50),
        ("unchecked", "intra", 100, 100),
        ("checked", "intra", 100, 100),
    ]
    assert rows[2]["gain"] == 33.3
    assert (rows[3]["system"], rows[3]["f1"]) == ("combined", 100)
    with pytest.raises(InputError, match="choose hieve or red"):
        built.evaluate_classifier(tmp_path, "esc")


def test_coverage_reads_the_graph(built, tmp_path):
    rows = built.evaluate_coverage(write_red(tmp_path / "red"), "red")
    assert (rows[0]["covered"], rows[0]["total"]) == (1, 6)
