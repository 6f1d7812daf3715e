import polars as pl
import pytest

from subevent import Project
from subevent.ingest import candidate_pairs, contexts
from subevent.ingest.blocks import ParsedBlock
from subevent.ingest.contexts import ContextIndex
from subevent.ingest.mining import Rules
from subevent.ingest.shards import Shards
from subevent.ingest.word_search import lemmas_in, sentences_with_words, word_forms
from tests.classifier_corpus import write
from tests.newsroom import corpus_of

TEXTS = [
    "The students sang songs. The students waved flags. The students chanted slogans. "
    "During the riot, the students burned tyres. The police fired shots. Workers collected the tyres. "
    "The students ate lunch.",
    "The students wrote essays.",
    "Tyres were burnt as the riots spread.",
    "Tyres were burnt as the riots spread!",
    "The riot ended when firemen burned rubbish near some tyres.",
    "The riot was loud and the youths burned cars.",
    "Cooks baked bread and sold cakes.",
]
SEED = pl.DataFrame(
    {"source": ["[riot]"], "target": ["[burn] tyre"]}, schema_overrides={"source": pl.String}
).with_columns(evidence=pl.lit([], pl.List(pl.UInt64)))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("contexts")
    project = Project(folder / "project", workers=1)
    project.ingest(write(folder / "news.jsonl", TEXTS))
    return ContextIndex(corpus_of(project), Rules(project.settings.ingest), Shards())


def test_contexts_are_the_sentences_with_both_phrases_and_copies_count_once(index):
    contexts = index.with_texts(index.search(SEED, 20).contexts(SEED, 20))
    found = {
        (row["text"][slice(*row["spans"][:2])], row["text"][slice(*row["spans"][2:])], row["forward"], row["stated"])
        for row in contexts.to_dicts()
    }
    assert len(contexts) == 2
    assert found == {("riot", "burned", True, True), ("riots", "burnt", False, False)}
    assert len(index.search(SEED, 20).contexts(SEED, 1)) == 1


def test_only_sentences_with_a_pairs_words_are_parsed(index):
    index.search(SEED, 20)
    [block] = index.corpus.blocks
    parsed = pl.read_parquet(block.parse_file("en_core_web_sm"))["id"]
    texts = {ParsedBlock(block, "en_core_web_sm").texts[id] for id in parsed}
    assert "Cooks baked bread and sold cakes." not in texts
    assert "The riot was loud and the youths burned cars." not in texts


def test_the_search_keeps_the_lowest_ids(index):
    every = sentences_with_words(index.corpus, SEED, 20, Shards())
    assert len(every) == 4
    assert sentences_with_words(index.corpus, SEED, 2, Shards()).to_list() == every.to_list()[:2]


@pytest.mark.parametrize(
    ("lemma", "word"),
    [
        ("stop", "Stopped"),
        ("rally", "rallies"),
        ("rally", "rallying"),
        ("vote", "voting"),
        ("flee", "fled"),
        ("die", "dying"),
        ("crisis", "crises"),
        ("cease-fire", "cease-fires"),
    ],
)
def test_inflections_are_found(lemma, word):
    sentences = pl.DataFrame({"id": [1, 2], "text": [f"They ({word}).", f"They un{word}."]})
    assert (1, lemma) in lemmas_in(sentences, word_forms([lemma])).rows()
    assert "-" in lemma or (2, lemma) not in lemmas_in(sentences, word_forms([lemma])).rows()


def test_neighbours_share_a_participant_within_two_sentences_of_one_document(index):
    reading = index.search(SEED, 20)
    found = candidate_pairs.by_neighbours(index, reading, reading.contexts(SEED, 20))
    assert found["source"].unique().to_list() == ["[riot]"]
    assert set(found["target"]) == {"[wave] flag", "[chant] slogan", "[burn] tyre", "[collect] tyre"}


def test_pairs_with_a_seeds_triggers(index):
    found = candidate_pairs.by_triggers(index.search(SEED, 20), SEED)
    assert found.select("source", "target").rows() == [("[riot]", "[burn] rubbish"), ("[riot]", "[burn] tyre")]


def test_no_pairs_have_no_contexts(index):
    reading = index.search(SEED.clear(), 20)
    assert reading.contexts(SEED, 20).is_empty()
    assert candidate_pairs.by_neighbours(index, reading, reading.contexts(SEED, 20)).is_empty()
    assert candidate_pairs.by_triggers(reading, SEED).is_empty()


def test_a_newly_learnt_noun_reopens_only_the_sentences_that_have_it(tmp_path, monkeypatch):
    project = Project(tmp_path / "project", workers=1)
    project.ingest(write(tmp_path / "news.jsonl", ["Dancers sang at two flashmobs.", "Cooks baked bread."]))
    described, seen = contexts._described, []
    monkeypatch.setattr(contexts, "_described", lambda rules, parse: seen.append(parse.text) or described(rules, parse))

    def triggers(*learnt):
        seen.clear()
        index = ContextIndex(corpus_of(project), Rules(project.settings.ingest, learnt), Shards())
        return set(index.read(index.ids()["id"]).events()["phrase"].str.extract(r"\[(.*)\]"))

    assert triggers() == {"sing", "bake"}
    assert triggers("flashmob") == {"sing", "bake", "flashmob"}
    assert seen == ["Dancers sang at two flashmobs."]
    assert triggers("flashmob", "hackathon") == {"sing", "bake", "flashmob"}
    assert seen == []
    assert triggers() == {"sing", "bake"}


def test_a_reading_gives_the_same_in_parts(index, monkeypatch):
    def found():
        reading = index.read(index.ids()["id"])
        return reading.contexts(SEED, 20).rows(), candidate_pairs.by_triggers(reading, SEED).rows()

    whole = found()
    monkeypatch.setattr(contexts, "_SENTENCE_BATCH_SIZE", 2)
    assert all(whole)
    assert found() == whole
