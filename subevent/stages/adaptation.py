"""Adapting the shipped classifier to a project's corpus and verdicts. Only `train classifier` does this."""

from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit

from subevent.ingest.blocks import Block, ParsedBlock
from subevent.ingest.event_phrases import tree_for
from subevent.ingest.mining import Rules
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.tokens import Parse
from subevent.models.statements import adaptation
from subevent.models.statements.classifier import load_classifier
from subevent.models.statements.reading import score_sentence
from subevent.phrase import TRIGGER_PATTERN
from subevent.schema import Schema
from subevent.stages.base import CannotRun
from subevent.stages.ingest import corpus_rules, followed
from subevent.stages.statements import ADAPTATION, all_statements
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus, open_shards, stored_verdicts

_HITS_A_GROUP, _FEWEST_HITS, _MOST_HITS = 10, 4, 4_000
_AGREED = 0.75
"""The mean confidence, for or against, at which the other hits of two triggers label one of them."""
_CORPUS_WEIGHT = 0.2
_FOLDS = 5


def adapt(workspace: Workspace) -> Rows:
    """Fit and store the correction. Return how many held-out labels of each kind it agrees with, before and after.

    A verdict labels its pair's hits. The corpus labels a hit by what other sentences say of its two triggers.
    """
    examples = _labelled(_scored(workspace, _chosen_hits(workspace)))
    if examples.is_empty():
        raise CannotRun("There is nothing to adapt the classifier to; add text, or verdicts with `subevent review`.")
    hidden, log_odds = np.array(examples["hidden"].to_list()), examples["log_odds"].to_numpy()
    labels, weights = examples["label"].to_numpy(), examples["weight"].to_numpy()
    folds, held_out = (examples["group"].rank("dense") % _FOLDS).to_numpy(), log_odds.copy()
    for fold in np.unique(folds):
        correction = adaptation.fit(hidden, log_odds, labels, weights * (folds != fold))
        held_out[folds == fold] = adaptation.corrected(hidden, log_odds, correction)[folds == fold]
    adaptation.save(workspace.folder / ADAPTATION, adaptation.fit(hidden, log_odds, labels, weights))
    agreed = examples.select("labels", before=(log_odds >= 0) == labels, after=(held_out >= 0) == labels)
    shares = ((100 * pl.mean(name)).round(1).alias(f"agreed_{name}") for name in ("before", "after"))
    return agreed.group_by("labels").agg(pl.len().alias("statements"), *shares).sort("labels").to_dicts()


def _chosen_hits(workspace: Workspace) -> pl.DataFrame:
    """Choose some hits of each pair with a verdict, and of the commonest pairs of triggers. Those are the groups."""
    hits = all_statements(workspace).filter(pl.col("relation") == "subevent").drop_nulls("pattern").collect()
    hits = hits.unique([*PAIR_COLUMNS, "wording"], keep="first", maintain_order=True)
    hits = hits.join(
        followed(workspace, stored_verdicts(workspace)), on=PAIR_COLUMNS, how="left", maintain_order="left"
    )
    judged = pl.col("verdict").is_not_null()
    ends = (pl.when(judged).then(end).otherwise(pl.col(end).str.extract(TRIGGER_PATTERN)) for end in PAIR_COLUMNS)
    return (
        hits.with_columns(group=pl.concat_str(ends, separator="\t"))
        .with_columns(size=pl.len().over("group"))
        .filter(judged | (pl.col("size") >= _FEWEST_HITS), pl.int_range(pl.len()).over("group") < _HITS_A_GROUP)
        .sort(~judged, "size", "group", descending=[False, True, False], maintain_order=True)
        .filter(judged | (pl.int_range(pl.len()) < _MOST_HITS))
    )


def _scored(workspace: Workspace, hits: pl.DataFrame) -> pl.DataFrame:
    """Add the shipped classifier's `log_odds` and `hidden` layer."""
    with open_shards(workspace) as shards:
        tasks = open_corpus(workspace).blocks_with(hits["sentence"])
        found = shards.map(partial(_score_block, corpus_rules(workspace)), tasks, "Reading examples")
    columns: Schema = {
        "sentence": pl.UInt64,
        "spans": pl.List(pl.Int32),
        "log_odds": pl.Float64,
        "hidden": pl.List(pl.Float64),
    }
    scores = pl.DataFrame([row for rows in found for row in rows], columns, orient="row")
    return hits.join(scores.filter(pl.col("log_odds").is_finite()), on=["sentence", "spans"], maintain_order="left")


def _labelled(hits: pl.DataFrame) -> pl.DataFrame:
    chance, count = pl.col("chance"), pl.len().over("group")
    others, judged = (chance.sum().over("group") - chance) / (count - 1), pl.col("verdict").is_not_null()
    agreed = (
        pl.when(count < _FEWEST_HITS)
        .then(None)
        .when(others >= _AGREED)
        .then(True)
        .when(others <= 1 - _AGREED)
        .then(False)
    )
    return (
        hits.with_columns(chance=pl.Series(expit(hits["log_odds"].to_numpy())))
        .with_columns(
            label=pl.coalesce("verdict", agreed),
            labels=pl.when(judged).then(pl.lit("verdicts")).otherwise(pl.lit("corpus")),
            weight=pl.when(judged).then(1.0).otherwise(_CORPUS_WEIGHT) / count.sqrt(),
        )
        .drop_nulls("label")
    )


def _score_block(rules: Rules, task: tuple[Block, list[int]]) -> list[tuple[int, list[int], float, list[float]]]:
    def score(parse: Parse) -> list[tuple[list[int], float, list[float]]]:
        return [
            ([*parse.span(each.source), *parse.span(each.target)], each.log_odds, each.hidden.tolist())
            for each in score_sentence(tree_for(parse, rules.patterns.nouns), rules.patterns, load_classifier())
            if each.relation == "subevent"
        ]

    found = ParsedBlock(task[0], rules.settings.parser).apply(score, task[1])
    return [(sentence, *row) for sentence, rows in found.items() for row in rows]
