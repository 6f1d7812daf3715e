"""The precision of a sample of subevent edges, apart for the pairs of triggers that no training label has.

    python benchmarks/edges.py labels/sample-whole.tsv CORPUS.jsonl.xz…

The corpora are those that the statement classifier's labels point to. A pair of triggers counts as seen if the scorer's
labels have it, or if both are marked in one of the classifier's passages, in any form and whatever their label.
"""

import re
import sys
from itertools import product
from pathlib import Path

import polars as pl

from subevent import Phrase, wordnet
from subevent.experiments.precision import wilson
from subevent.ingest.refinements import root
from subevent.models.statements.labels import read_documents

LABELS = Path(__file__).parents[1] / "labels"
WORD = re.compile(r"[\w-]*")


def read(file: Path) -> pl.DataFrame:
    return pl.read_csv(file, separator="\t", quote_char=None, infer_schema=False)


def triggers(pairs: pl.DataFrame) -> list[tuple[str, ...]]:
    return [tuple(root(Phrase.split(end).trigger) for end in pair) for pair in pairs.select("parent", "child").rows()]


def seen_in_training(corpora: list[Path]) -> set[tuple[str, ...]]:
    passages, seen = read(LABELS / "statements.tsv").drop_nulls("events"), set(triggers(read(LABELS / "scorer.tsv")))
    texts = read_documents(corpora, set(passages["document"]))
    for document, starts in passages.select("document", "events").rows():
        words = [WORD.match(texts[document], int(start))[0].lower() for start in starts.split()]
        lemmas = {each for word in words for each in (wordnet.noun_lemma(word), wordnet.verb_lemma(word, True))}
        seen.update(product(map(root, lemmas), repeat=2))
    return seen


def main(sample: pl.DataFrame, corpora: list[Path]) -> None:
    seen, votes = seen_in_training(corpora), pl.col("^label.*$") == "Y"
    sample = sample.with_columns(
        seen=pl.Series([pair in seen for pair in triggers(sample)]),
        right=pl.mean_horizontal(votes),
        agreed=pl.all_horizontal(votes) == pl.any_horizontal(votes),
    )
    accepted = sample.filter(accepted="true")
    parts = {"accepted": accepted, "seen": accepted.filter("seen"), "unseen": accepted.filter(seen=False)}
    for name, rows in (parts | {"rejected": sample.filter(accepted="false")}).items():
        low, high = wilson(rows["right"].mean(), len(rows))
        right, agreed = rows.select("right", "agreed").mean().row(0)
        print(f"{name}: {right:.1%} ({low:.1%} to {high:.1%}) of {len(rows)}; {agreed:.1%} agreed")


if __name__ == "__main__":
    main(read(Path(sys.argv[1])), list(map(Path, sys.argv[2:])))
