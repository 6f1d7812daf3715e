"""Table 1 (section 7.1): the subevent pairs within an annotated corpus's sentences, found with no gold training."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from subevent.errors import InputError
from subevent.experiments.metrics import micro_counts, paired_bootstrap, scores
from subevent.experiments.relations.datasets import DATASETS, instances, read_dataset
from subevent.ingest.event_phrases import mention_phrase
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.parser import load_parser
from subevent.ingest.patterns import Patterns
from subevent.ingest.tokens import Parse
from subevent.models.common.labels import BACKWARD, FORWARD, OTHER
from subevent.models.common.mentions import head_token

_GOLD: dict[str, Any] = {"document": pl.Int64, "text": pl.String, "spans": pl.List(pl.Int32), "label": pl.Int64}


def gold_pairs(path: Path, name: str) -> pl.DataFrame:
    """The intra-sentence pairs: the index of each one's `document`, its `text`, `spans` and `label`."""
    names = [each for each, dataset in DATASETS.items() if "subevent" in dataset.relations]
    if name.lower() not in names:
        raise InputError(f"The classifier cannot be scored on {name!r}; choose {' or '.join(names)}.")
    rows = []
    for number, document in enumerate(read_dataset(path, name)):
        for pair in instances(document, name, "subevent", "intra"):
            (text, first), (_, second) = document.in_sentence(pair.first), document.in_sentence(pair.second)
            rows.append((number, text, [*first, *second], pair.label))
    if not rows:
        raise InputError(f"{path} has no pair of events within a sentence; check the folder and --dataset.")
    return pl.DataFrame(rows, _GOLD, orient="row")


def parsed(gold: pl.DataFrame, parser: str) -> dict[str, Parse]:
    """Each sentence's parse, by its text."""
    parses = load_parser(parser).parse(gold["text"].unique(maintain_order=True).to_list())
    load_parser(parser).recognise_names(parses)
    return {parse.text: parse for parse in parses}


def phrases(gold: pl.DataFrame, parses: Mapping[str, Parse], nouns: Lexicon) -> pl.DataFrame:
    """The earlier mention's phrase as `source`, and the later one's as `target`."""
    rows = [
        [str(mention_phrase(parses[text], head_token(parses[text], *span), nouns)) for span in (spans[:2], spans[2:])]
        for text, spans in gold.select("text", "spans").rows()
    ]
    return pl.DataFrame(rows, PAIR_COLUMNS, orient="row")


def by_patterns(gold: pl.DataFrame, parses: Mapping[str, Parse], patterns: Patterns) -> NDArray[np.int64]:
    """The label of each pair if a containment pattern alone decides."""
    hits = {
        parse.text: [
            (parse.span(hit.source.token), parse.span(hit.target.token))
            for hit in patterns.hits(parse)
            if hit.relation == "subevent"
        ]
        for parse in parses.values()
    }

    def stated(text: str, parent: Sequence[int], child: Sequence[int]) -> bool:
        return any(_overlap(source, parent) and _overlap(target, child) for source, target in hits[text])

    return np.array(
        [
            FORWARD if stated(text, spans[:2], spans[2:]) else BACKWARD if stated(text, spans[2:], spans[:2]) else OTHER
            for text, spans in gold.select("text", "spans").rows()
        ]
    )


def _overlap(one: Sequence[int], other: Sequence[int]) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def rows(
    gold: pl.DataFrame, systems: Mapping[str, NDArray[np.int64]], seed: int, scope: str = "intra"
) -> list[dict[str, Any]]:
    """Each system's scores, and its gain in F1 over the first, with a 95% interval from resampling documents."""
    labels, documents = gold["label"].to_numpy(), gold["document"].to_numpy()
    members = [documents == each for each in np.unique(documents)]
    counts = {
        system: np.array([micro_counts(labels[member], predicted[member]) for member in members])
        for system, predicted in systems.items()
    }
    baseline, table = next(iter(counts.values())), []
    for system, counted in counts.items():
        row: dict[str, Any] = {"system": system, "scope": scope, **scores(*counted.sum(0)).columns()}
        gain = paired_bootstrap(baseline, counted, seed)._asdict()
        table.append(row | {name: None if counted is baseline else round(value, 1) for name, value in gain.items()})
    return table
