"""Learning from a few gold documents, and the system `knowledge`."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent import Project, load_encoder
from subevent.errors import InputError
from subevent.experiments.metrics import paired_bootstrap
from subevent.experiments.relations.cross_validation import Experiment, table
from subevent.experiments.relations.graph_terms import GraphTerms
from subevent.experiments.relations.priors import labelled_by_prior, weighted_prior, with_prior
from subevent.experiments.relations.task import FOLDS, Task, read_tasks, training_sizes
from subevent.files import read_json
from subevent.models.common.hub import SMALL_ENCODER
from subevent.models.common.labels import BACKWARD
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.models.relations import model
from subevent.models.relations.example import all_labels, scope_masks
from subevent.models.relations.preparing import Preparer
from subevent.phrase import Phrase
from subevent.settings.relations import RelationSettings
from tests.relation_corpora import write_encoder, write_hieve

QUICK = {"encoder": SMALL_ENCODER, "epochs": 1, "final_epochs": 1, "seeds": 2}
FURTHER = {
    "before": [("[cast] vote", "[count] vote"), ("[cast] ballot", "[count] vote")],
    "causes": [("[rig]", "[riot]")],
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("curve")
    write_hieve(root / "hieve", 10)
    write_encoder(root / "encoder", further=FURTHER, vocabulary=300_000)
    return root


def blank_task(documents):
    return Task("hieve", "subevent", True, [None] * documents, [[]] * documents)


@given(st.integers(5, 60), st.integers(0, FOLDS - 1), st.integers(0, 99), st.data())
def test_a_draw_has_its_size_outside_the_test_fold_and_grows_by_adding(documents, fold, seed, data):
    task = blank_task(documents)
    most = documents - -(-documents // FOLDS)
    sizes = training_sizes([data.draw(st.integers(2, most - 1)), most], [task])
    small, large = (task.drawn_split(fold, size, seed) for size in sizes)
    for split, size in zip((small, large), sizes, strict=True):
        assert split.training and split.validation and split.test == task.split(fold).test
        assert len({*split.training, *split.validation} - {*split.test}) == size == sum(map(len, split[:2]))
    assert {*small.training} <= {*large.training} and {*small.validation} <= {*large.validation}


def test_each_seed_is_another_draw():
    assert len({tuple(blank_task(100).drawn_split(0, 5, seed).training) for seed in range(4)}) == 4


def test_sizes_are_sorted_and_checked():
    tasks = [blank_task(11)]
    assert training_sizes(["All", 8, "0", "8"], tasks) == [0, 8, None]
    assert [training_sizes(each, tasks) for each in (0, "all", ())] == [[0], [None], []]
    for size in (1, 9, -2, 2.5, "some"):
        with pytest.raises(InputError, match=f"cannot be {size};.* to 8"):
            training_sizes([size], tasks)


def test_an_interval_can_cover_the_chance_of_the_draw():
    base = np.tile([5, 10, 10], (30, 3, 1))
    system = np.tile([[9, 10, 10], [8, 10, 10], [4, 10, 10]], (30, 1, 1))
    assert paired_bootstrap(base, system) == pytest.approx((20, 20, 20))
    assert paired_bootstrap(base, system, resample_runs=True) == pytest.approx((20, -10, 40))


def test_a_prior_is_added_to_the_log_odds():
    found = with_prior(np.array([[0.7, 0.2, 0.1]]), np.array([[1.0, -2.0]]))[0]
    assert found.sum() == pytest.approx(1)
    assert np.log(found[1:] / found[0]) == pytest.approx(np.log([2 / 7, 1 / 7]) + np.array([1, -2]))


def test_a_prior_takes_its_scale_from_the_reference_and_fades_with_gold_documents():
    terms = [np.dstack([each, 50 * each, 0 * each]) for each in np.random.default_rng(0).normal(size=(3, 20, 2))]
    terms[2] += 1000
    one, many = (weighted_prior(terms, 1.5, [0, 1], documents) for documents in (1, 16))
    assert (np.mean(one[:2]), np.std(one[:2]), np.std(many[:2])) == pytest.approx((0, 1.5, 0.75))


def test_a_priors_labels_replace_the_gold_ones_and_keep_their_share(root):
    [task] = read_tasks(root / "hieve", "hieve")
    gold = task.examples(Preparer(SMALL_ENCODER, "en_core_web_sm"), "pair")
    prior = np.random.default_rng(0).normal(size=(sum(len(each.pairs) for each in gold), 2))
    taught = labelled_by_prior(gold, prior, 0.25)
    targets, labels = np.vstack([each.targets for each in taught]), all_labels(taught)
    assert np.log(targets[:, 1] / targets[:, 2]) == pytest.approx(prior[:, 0] - prior[:, 1], abs=1e-4)
    for scope in scope_masks(gold):
        assert targets[scope, 0].mean() == pytest.approx(0.75, abs=0.001)
        assert np.count_nonzero(labels[scope]) == pytest.approx(scope.sum() / 4, abs=1)
    assert any(each.document.links for each in gold) and not any(each.document.links for each in taught)


@pytest.mark.parametrize("recipe", ["document", "pair"])
def test_training_goes_on_from_a_model_that_learnt_a_priors_labels(root, recipe):
    [task] = read_tasks(root / "hieve", "hieve", limit=5)
    gold = task.examples(Preparer(SMALL_ENCODER, "en_core_web_sm", root / "features"), recipe)
    backward = np.tile([-5.0, 5.0], (sum(len(each.pairs) for each in gold), 1))
    rate = {"document": 0.01, "pair": 0.001}[recipe]
    settings, design = (
        RelationSettings(recipe=recipe, encoder=SMALL_ENCODER, learning_rate=rate),
        ("subevent", "base", True),
    )
    start = model.pretrained(labelled_by_prior(gold, backward, 0.95), *design, settings, 1)
    still = settings.changed(learning_rate=1e-9, epochs=1, final_epochs=0)
    fitted, _ = model.fit(gold[:3], gold[3:], *design, still, 2, start)
    assert np.vstack(fitted.probabilities(gold)).mean(0)[BACKWARD] > 0.7


@pytest.mark.parametrize(
    ("relation", "source", "target"),
    [
        ("subevent", "election", "cast"),
        ("temporal", "cast", "count"),
        ("temporal", "casting", "counting"),  # a noun counts as its verb
        ("causal", "rig", "riot"),
        ("causal", "rig", "unrest"),  # which the graph lacks, but is like a riot
    ],
)
def test_each_relation_listens_to_its_own_edges(root, relation, source, target):
    terms = GraphTerms(load_encoder(root / "encoder"), relation).of([Phrase(source), Phrase(target)])
    assert terms[0, 1, 0] > terms[1, 0, 0] + 1


@pytest.mark.parametrize("size", [0, 3])
def test_only_the_labels_of_the_drawn_documents_count(root, tmp_path, size):
    [task] = read_tasks(root / "hieve", "hieve")
    split = task.drawn_split(0, size, 1)
    instances = [
        own if position in split.training + split.validation else [each._replace(label=1) for each in own]
        for position, own in enumerate(task.instances)
    ]
    preparer, found = Preparer(SMALL_ENCODER, "en_core_web_sm", root / "features"), []
    for name, each in (("true", task), ("false", replace(task, instances=instances))):
        experiment = Experiment(each, preparer, RelationSettings(**QUICK), KnowledgeSource(root / "encoder"))
        [predicted] = experiment.cross_validate("knowledge", [1], tmp_path / name, size)
        found.append([predicted[position].tolist() for position in split.test])
    assert found[0] == found[1] and any(map(any, found[0]))


def test_a_curve_has_rows_for_each_size_and_a_plot(root):
    project, outputs = Project(root / "project", relations=QUICK), [root / "curve.json", root / "curve.svg"]
    options = {"knowledge": root / "encoder", "systems": ["knowledge", "base"]}
    rows = project.evaluate_relations(
        root / "hieve", "hieve", train_documents=["all", 2, 0], outputs=outputs, **options
    )
    intra = [row for row in rows if row["scope"] == "intra"]
    assert [(row["train_documents"], row["system"], row["paper"], row["gain"] is not None) for row in intra] == [
        (0, "knowledge", None, False),
        (2, "base", None, False),
        (2, "knowledge", None, True),
        ("all", "base", 47.9, False),
        ("all", "knowledge", None, True),
    ]
    usual = project.evaluate_relations(root / "hieve", "hieve", **options)
    assert [{"train_documents": "all"} | row for row in usual] == rows[-6:]
    assert {row["train_documents"] for row in read_json(outputs[0])["details"]["folds"]} == {0, 2, "all"}
    assert outputs[1].read_text().count("Gold documents") == 3


def test_the_shipped_classifier_needs_no_graph_and_one_scope_can_be_run(root):
    project = Project(root / "project", relations=QUICK)
    rows = project.evaluate_relations(root / "hieve", "hieve", systems=["annotate"], train_documents=0, scope="cross")
    assert [(row["system"], row["scope"]) for row in rows] == [("annotate", "cross")]
    assert rows[0]["precision"] > 50
    kept = {file: file.stat().st_mtime_ns for file in (root / "project/derived/relations").rglob("*.npz")}
    options = {"systems": ["annotate", "annotate+knowledge"], "knowledge": root / "encoder"}
    again = project.evaluate_relations(root / "hieve", "hieve", train_documents=0, scope="cross", **options)
    assert again[0] == rows[0] and any(file.parent.name == "annotate" for file in kept)
    folds = (root / "project/derived/relations/folds").iterdir()
    assert {*folds} <= kept.keys() and all(file.stat().st_mtime_ns == time for file, time in kept.items())


def test_the_graph_gets_no_credit_for_what_the_classifier_knows(root):
    [task] = read_tasks(root / "hieve", "hieve")
    gold = [np.array([each.label for each in own]) for own in task.instances]
    rows = table(task, {"base": [[0 * own for own in gold]], "annotate": [gold], "annotate+knowledge": [gold]}, 0)
    assert [row["gain"] for row in rows if row["scope"] == "all"] == [None, 100, 0]


def test_what_cannot_be_run_is_refused(root, tmp_path):
    project = Project(tmp_path / "project", relations=QUICK)
    faults = {
        "pass --knowledge": {},
        "add --system knowledge": {"knowledge": root / "encoder", "systems": ["base"]},
        "no scope 'near'": {"scope": "near"},
        "annotate.knowledge needs subevent knowledge": {"systems": ["annotate+knowledge"]},
        "leave out --train-documents": {"predictions": tmp_path / "mine.csv"},
    }
    for message, options in faults.items():
        with pytest.raises(InputError, match=message):
            project.evaluate_relations(root / "hieve", "hieve", train_documents=0, **options)
    with pytest.raises(InputError, match="choose from base, links, embeddings"):
        project.train_relations(root / "hieve", "hieve", system="knowledge", knowledge=root / "encoder")
