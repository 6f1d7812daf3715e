import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from subevent.ingest.mining import Rules
from subevent.ingest.parser import load_parser
from subevent.ingest.repairs import repaired
from subevent.models.common.mentions import head_token
from subevent.models.statements import adaptation, labels, linking, training, weights
from subevent.models.statements.classifier import load_classifier
from subevent.models.statements.inputs import MOST_PIECES, Sentence
from subevent.models.statements.reading import StatementReader
from subevent.settings.graph import IngestSettings

LABELS = Path(__file__).parents[3] / "labels"
CLAIMS = [line.split("\t") for line in Path(__file__).with_name("claims.txt").read_text().splitlines()]


def marked(text):
    """A sentence whose events are written as in the guides."""
    plain = re.sub(r"\^\d+", "", text)
    [parse] = load_parser().parse([plain])
    ends = [len(re.sub(r"\^\d+", "", text[: mark.start()])) for mark in re.finditer(r"\^", text)]
    return Sentence(repaired(parse), [head_token(parse, end - 1, end) for end in ends])


@pytest.fixture(scope="module")
def passages():
    found = [(marked(text), claims) for text, claims in CLAIMS]
    return [
        labels.Passage("", "", False, "questions", [each], labels.answers(claims, len(each.events)))
        for each, claims in found
    ]


def statements(text):
    [parse] = load_parser().parse([text])
    load_parser().recognise_names([parse])
    rows = StatementReader(Rules(IngestSettings()), ()).rows(parse)
    return {
        (relation, source, target): (pattern, confidence)
        for relation, source, target, _, pattern, *_, confidence in rows
    }


def test_the_shipped_weights_judge_claims_from_other_domains(passages):
    right = []
    for passage in passages:
        scores = load_classifier().score(passage.sentences)
        wanted = passage.targets[*scores.pairs.T]
        right += ((scores.log_odds > 0) == wanted)[~np.isnan(wanted)].tolist()
    assert len(right) > 60
    assert np.mean(right) >= 0.88


def test_the_shipped_weights_find_subevents_in_fields_that_they_were_not_trained_on(tmp_path):
    header, *rows = (LABELS / "statements.tsv").read_text().splitlines()
    held_out = [row for row in rows if row.startswith("invented\t") and "\tdevelopment\t" in row]
    (chosen := tmp_path / "labels.tsv").write_text("\n".join([header, *held_out]))
    claims = []
    for passage in labels.read_passages(chosen, [LABELS / "invented-reports.jsonl"]):
        scores = load_classifier().score(passage.sentences)
        claims += zip(scores.log_odds[:, 0] > 0, passage.targets[*scores.pairs.T, 0], strict=True)
    believed, true = np.array([claim for claim in claims if not np.isnan(claim[1])], bool).T
    assert len(true) > 250
    assert true[believed].mean() >= 0.82
    assert believed[true].mean() >= 0.84


def test_the_runtime_computes_what_was_trained(passages):
    trained, features = weights.read_weights(weights.WEIGHTS)
    with torch.random.fork_rng([]):
        trainer = training.Trainer(features, weights.encoder_folder())
    trainer.network.eval().load_state_dict({name: torch.tensor(each) for name, each in trained.items()}, strict=False)
    sentences = [passage.sentences[0] for passage in passages[:3]]
    document = labels.Passage("", "", False, "article", sentences, np.zeros((8, 8, 4), np.float32))
    with torch.no_grad():
        expected = trainer.logits(trainer.examples([document])).sigmoid().numpy()
    assert abs(expit(load_classifier().score(sentences).link_log_odds) - expected).mean() < 0.01


def test_training_learns_its_labels(passages):
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        encoder = weights.encoder_folder()
        trainer = training.Trainer(training.vocabulary(passages[:3], encoder), encoder, epochs=5)
        examples = trainer.examples(passages[:3])
        losses = [trainer.run_epoch(examples) for _ in range(trainer.epochs)]
    assert losses[-1] < 0.7 * losses[0]
    assert "words" not in trainer.network.trained()


def test_a_sentence_gets_the_same_scores_whatever_came_before(passages):
    first = [load_classifier().score(passage.sentences).log_odds.tolist() for passage in passages]
    again = [load_classifier().score(passage.sentences).log_odds.tolist() for passage in passages[::-1]]
    assert first == again[::-1]


def test_a_very_long_sentence_is_read_to_its_end():
    text = "The crew counted " + "ropes, " * MOST_PIECES + "and two sailors were killed^1 during the storm^2."
    scores = load_classifier().score([marked(text)])
    assert scores.pairs.tolist() == [[0, 1], [1, 0]]
    assert scores.log_odds[1, 0] > scores.log_odds[0, 0]


def test_a_hit_is_kept_with_its_confidence_and_a_pair_with_no_pattern_only_if_believed():
    found = statements("During the landing, the wing hit a fence, and the pilot was implicated in the crash.")
    assert found["subevent", "[landing]", "[hit] fence"][1] > 0.8
    assert found["subevent", "[crash]", "[implicate] pilot"][1] < 0.5
    assert all(pattern or confidence >= 0.85 for pattern, confidence in found.values())


@pytest.mark.xfail(strict=True, reason="the shipped weights take the subject of a legal case for its setting")
def test_a_charge_is_no_part_of_its_crime():
    assert statements("The driver was charged in the robbery.")["subevent", "[robbery]", "[charge] driver"][1] < 0.5


def test_a_denied_pair_is_no_statement_however_likely():
    found = statements("After the vote, the army denied that the blast killed anyone.")
    assert found
    assert not [pair for pair in found if "[kill]" in pair[2] and "not" not in pair[2]]


def test_links_reach_across_sentences_and_the_graph_favours_its_own():
    story = ["Gunmen carried out an attack^1 on a market.", "They shot^1 two guards and burned^2 stalls."]
    sentences = list(map(marked, story))
    alone = {link[:3]: link.confidence for link in linking.links(load_classifier(), sentences)}
    graph = {linking.Edge("subevent", "attack", "shoot")}
    helped = {link[:3]: link.confidence for link in linking.links(load_classifier(), sentences, graph)}
    assert {("subevent", 0, 1), ("subevent", 0, 2)} <= alone.keys()
    assert helped["subevent", 0, 1] > alone["subevent", 0, 1]
    assert helped["subevent", 0, 2] == alone["subevent", 0, 2]


def test_an_answer_implies_what_the_guide_says():
    subevent, before, causes, same = labels.targets("1=2 2:3 3:4 3>5<6", [0] * 6).transpose(2, 0, 1)
    assert np.argwhere(subevent == 1).tolist() == [[0, 2], [0, 3], [1, 2], [1, 3], [2, 3]]
    assert np.argwhere(before == 1).tolist() == [[2, 4], [2, 5], [4, 5]]
    assert np.argwhere(causes == 1).tolist() == [[2, 4]]
    assert same[0, 1] == same[1, 0] == 1
    assert np.isnan(before[3, 4])  # a part of the earlier event


@given(st.lists(st.tuples(st.integers(1, 5), st.sampled_from(":<>="), st.integers(1, 5)), max_size=6))
def test_no_answer_makes_one_pair_both_nested_and_ordered(links):
    found = labels.targets(" ".join(f"{a}{sign}{b}" for a, sign, b in links), [0] * 5) == 1
    assert not ((found[..., 0] | found[..., 0].T | found[..., 3]) & found[..., 1]).any()


def test_a_correction_follows_the_labels_and_is_stored(tmp_path):
    hidden = np.repeat(np.eye(2), 100, axis=0)
    wanted = hidden[:, 0] > 0
    correction = adaptation.fit(hidden, np.full(200, -0.5), wanted, np.ones(200))
    assert ((adaptation.corrected(hidden, np.full(200, -0.5), correction) > 0) == wanted).all()
    adaptation.save(tmp_path / "adapted", correction)
    assert adaptation.load(tmp_path / "adapted") == correction


def test_annotating_needs_no_torch_and_leaves_no_trace(tmp_path):
    (story := tmp_path / "story.txt").write_text("Ten people were killed during the attack.")
    code = f"""
import os, sys
from subevent.cli.main import run
sys.argv = ["subevent", "annotate", {str(story)!r}]
try:
    run()
finally:
    assert "onnxruntime" in sys.modules and "torch" not in sys.modules and "ORT_DISABLE_TELEMETRY" not in os.environ
"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    assert re.search(r"2 \[attack\].*\n +└── 1 \[kill\] people", result.stdout)
    assert list(tmp_path.iterdir()) == [story]
