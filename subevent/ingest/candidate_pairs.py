"""The candidates for new subevent pairs (section 6.1)."""

import polars as pl

from subevent.ingest.contexts import ContextIndex, SentenceEvents
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.refinements import root, same_event
from subevent.ingest.word_search import lemmas_in, word_forms
from subevent.phrase import TRIGGER_PATTERN, Phrase

_REACH = 2
_NO_PARTICIPANTS = ["it", "this", "that", "which", "what", "there"]


def by_patterns(mined: pl.DataFrame, least_hits: int) -> pl.DataFrame:
    """The first kind: pairs with enough hits of any pattern."""
    return mined.filter(pl.col("support") >= least_hits).select(*PAIR_COLUMNS, "evidence")


def by_neighbours(index: ContextIndex, reading: SentenceEvents, seed_contexts: pl.DataFrame) -> pl.DataFrame:
    """The second kind: a seed's parent with each event, at most two sentences away, that shares a subject or an
    object with the seed's child. `reading` covers the sentences of `seed_contexts`."""
    children = seed_contexts.select("sentence", "source", start=pl.col("spans").list.get(2))
    children = children.join(_participants(reading), on=["sentence", "start"]).select("sentence", "source", "lemma")
    near = children.join(_surrounding(index, children["sentence"]), on="sentence")
    near = near.select("source", "lemma", sentence="near").unique()
    texts = index.with_texts(near.select("sentence").unique()).rename({"sentence": "id"})
    spelt = lemmas_in(texts, word_forms(near["lemma"].unique())).rename({"id": "sentence"})
    near = near.join(spelt, on=["sentence", "lemma"], how="semi")  # the others need no parse
    found = near.join(_participants(index.read(near["sentence"])).filter(~pl.col("empty")), on=["sentence", "lemma"])
    return _gathered(found.rename({"phrase": "target"}))


def by_triggers(reading: SentenceEvents, seeds: pl.DataFrame) -> pl.DataFrame:
    """A third kind, which the paper lacks: two events of one sentence that have a seed's triggers."""
    triggers = _with_roots(seeds)

    def alike(part: SentenceEvents) -> pl.DataFrame:
        pairs = _with_roots(part.either_way().filter(~pl.col("empty")).select(*PAIR_COLUMNS, "sentence"))
        return pairs.join(triggers, on=["parent", "child"], how="semi")

    return _gathered(reading.gather(alike))


def _participants(reading: SentenceEvents) -> pl.DataFrame:
    events = reading.events().with_columns(lemma=pl.concat_list("subject", "object")).explode("lemma")
    return events.filter(~pl.col("lemma").is_in(_NO_PARTICIPANTS))


def _surrounding(index: ContextIndex, ids: pl.Series) -> pl.DataFrame:
    """Each `sentence` with those `near` it in any document, itself included."""
    order = index.corpus.documents().select("id", sentence="sentences").explode("sentence")
    shifts = (
        pl.when(pl.col("id").shift(step) == pl.col("id")).then(pl.col("sentence").shift(step))
        for step in range(-_REACH, _REACH + 1)
    )
    windows = order.select("sentence", near=pl.concat_list(shifts)).filter(pl.col("sentence").is_in(ids.implode()))
    return windows.explode("near").drop_nulls().unique().collect()


def _with_roots(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add the `parent`'s trigger and the root of the `child`'s, so that `killing` is like `kill`."""
    parent, child = (pl.col(end).str.extract(TRIGGER_PATTERN) for end in PAIR_COLUMNS)
    roots = {trigger: root(trigger) for trigger in pairs.select(child.unique()).to_series()}
    return pairs.with_columns(parent=parent, child=child.replace(roots))


def _gathered(found: pl.DataFrame) -> pl.DataFrame:
    """A row for each pair of two different events, with a sentence that it came from."""
    pairs = found.group_by(PAIR_COLUMNS).agg(evidence=pl.col("sentence").sort().head(1)).sort(PAIR_COLUMNS)
    same = [same_event(*(Phrase.split(end).trigger for end in pair)) for pair in pairs.select(PAIR_COLUMNS).rows()]
    return pairs.filter(~pl.Series(same, dtype=pl.Boolean))
