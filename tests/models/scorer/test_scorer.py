from pathlib import Path

import polars as pl
import pytest
import torch
from sklearn.metrics import roc_auc_score

from subevent import Phrase, vectors
from subevent.ingest.pairs import COUNTS
from subevent.ingest.readers.pairs import read_pairs
from subevent.ingest.readers.records import Report
from subevent.models.scorer.confidence import prior
from subevent.models.scorer.network import PairNetwork
from subevent.models.scorer.phrase_features import Pairs
from subevent.models.scorer.scorer import Scorer, shipped_scorer
from subevent.models.scorer.signals import signals
from subevent.models.scorer.training import fit, read_labels
from tests.conftest import SHARED_DATA

LABELS = Path(__file__).resolve().parents[3] / "labels" / "scorer.tsv"

RIGHT = [("[hurricane]", "[destroy] house"), ("[trial]", "witness [testify]"), ("[riot]", "[burn] tyre")]
WRONG = [("[war]", "[marry] daughter"), ("[drawer]", "[find] key"), ("[election]", "volcano [erupt]")]


def judge(candidates):
    return shipped_scorer().judge(candidates, vectors.load())


def table(pairs):
    return pl.DataFrame(pairs, ["source", "target"], orient="row")


def trained_on():
    return set(read_labels(LABELS).select("parent", "child").rows())


def pairs_in(files):
    return {pair for file in files for pair in read_pairs(file, Report()).select("source", "target").rows()}


@pytest.mark.parametrize(
    ("sample", "floor"), [("wiki-uniform", 0.885), ("wiki", 0.945), ("build", 0.915), ("reuters", 0.95), ("demo", 0.94)]
)
def test_the_shipped_weights_rank_each_sample_well(sample, floor):
    """The features come from `ingest`, so an edit there can harm the scorer. Each floor is about 0.01 below its AUC."""
    labels = pl.read_csv(LABELS.with_name(f"sample-{sample}.tsv"), separator="\t", quote_char=None)
    votes = pl.col("^label.*$") == "Y"
    agreed = labels.filter(pl.all_horizontal(votes) == pl.any_horizontal(votes))
    judged = judge(agreed.select(source="parent", target="child", right=pl.all_horizontal(votes)))
    assert roc_auc_score(judged["right"], judged["confidence"]) > floor


def test_pairs_are_scored_from_their_phrases_alone():
    judged = judge(table(RIGHT + WRONG))
    assert judged["confidence"][:3].min() > 0.8 and judged["confidence"][3:].max() < 0.5
    assert "no event" in judged["doubt"][4] and "coincide" in judged["doubt"][5]


def test_a_score_needs_no_known_word_and_no_other_pair():
    together = judge(table([("[zzyzx]", "qwfp [arstd]"), *RIGHT]))["confidence"]
    assert 0 < together[0] < 0.7
    assert together[1] == judge(table(RIGHT[:1]))["confidence"][0]
    assert judge(table(RIGHT).clear()).is_empty() and not len(prior(table(RIGHT).clear()))
    assert prior(table(RIGHT)).tolist() == together[1:].to_list()


def test_noun_and_verb_forms_pool_their_hits():
    pairs = [("[evacuation]", "[injure] nurse"), ("[evacuate] patient", "[injure] man"), ("[war]", "[kill] man")]
    counted = table([*pairs, ("[raid]", "[kill] man")]).with_columns(pl.lit(0).alias(name) for name in COUNTS)
    found = signals(counted.with_columns(during=pl.Series([1, 3, 1, 0])))
    assert found["trigger_hits"].exp().round(6).to_list() == [4, 2, 1, None]


def test_the_scorer_computes_what_its_networks_do_in_torch():
    scorer, (parents, children) = Scorer.load(), map(list, zip(*RIGHT, *WRONG, strict=True))
    phrases, first, second, cosines = map(torch.from_numpy, Pairs.of(parents, children, vectors.load()))
    networks = torch.nn.ModuleDict({"networks": torch.nn.ModuleList(PairNetwork(phrases.shape[1]) for _ in range(6))})
    networks.load_state_dict({name: torch.tensor(each) for name, each in scorer.weights.items() if "networks" in name})
    found = [each(phrases[first], phrases[second], cosines).softmax(1) for each in networks.eval()["networks"]]
    expected = torch.stack(found).mean(0).detach().numpy()
    assert scorer.classes(parents, children, vectors.load()) == pytest.approx(expected, abs=1e-5)


def test_training_learns_and_its_weights_load_again(tmp_path):
    labels = read_labels(LABELS).sample(1_200, seed=0)
    scorer, held_out = fit(labels)
    right = torch.tensor((labels["label"] == "Y").to_list())
    assert held_out[right, 0].mean() > held_out[~right, 0].mean() + 0.15
    scorer.save(tmp_path / "weights.safetensors")
    scorers = scorer, Scorer.load(tmp_path / "weights.safetensors")
    first, second = (each.judge(table(RIGHT), vectors.load())["confidence"].to_list() for each in scorers)
    assert first == pytest.approx(second, abs=0.01)


def test_no_pair_of_a_sample_is_in_the_training_labels():
    headers = {file: file.read_text(encoding="utf-8").partition("\n")[0] for file in LABELS.parent.glob("sample-*.tsv")}
    pairs = pairs_in(file for file, header in headers.items() if "parent" in header.split("\t"))
    assert len(pairs) > 5_000 and not pairs & trained_on()


def test_no_pair_of_a_sample_of_new_pairs_set_their_confidence():
    samples = [LABELS.with_name(f"sample-{name}.tsv") for name in ("acquired", "build")]
    assert not pairs_in(samples) & pairs_in([LABELS.with_name("selection.tsv")])


def test_no_published_pair_is_in_the_training_labels(shared):
    folder = shared("published-kb")
    files = [folder / "valid_pairs.txt", folder / "invalid_pairs.txt", *(SHARED_DATA / "labels").glob("*.tsv")]
    pairs = pairs_in(files)
    assert (str(Phrase.parse("[demonstration]")), "[burn] flag") in pairs
    assert not pairs & trained_on()
