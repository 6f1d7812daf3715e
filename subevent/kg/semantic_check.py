"""The definition-guided semantic check (section 4.2): construct its graph, and cluster it."""

import hashlib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import similarity
from subevent.kg.definitions import define
from subevent.kg.schema import RELATIONSHIPS
from subevent.kg.slpa import Graph, Labels, consensus
from subevent.phrase import TRIGGER_PATTERN
from subevent.settings.graph import CheckSettings
from subevent.tables import write_table
from subevent.vectors import WordVectors


@dataclass
class Checked:
    """The check's graph and findings, as the project folder keeps them."""

    candidates: pl.DataFrame
    events: pl.DataFrame
    definitions: pl.DataFrame
    similar_to: pl.DataFrame
    defined_by: pl.DataFrame
    suggests: pl.DataFrame

    def save(self, folder: Path) -> None:
        for field in fields(self):
            write_table(getattr(self, field.name), folder / f"{field.name}.parquet")

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(*(pl.read_parquet(folder / f"{field.name}.parquet", glob=False) for field in fields(cls)))

    @property
    def guides(self) -> dict[str, pl.DataFrame]:
        """The edges that guide the clustering, beside the candidates."""
        return {"SIMILAR_TO": self.similar_to, "DEFINED_BY": self.defined_by, "SUGGESTS": self.suggests}


def event_nodes(phrases: pl.Series) -> pl.DataFrame:
    """`phrase`, `trigger` and `name` for each distinct phrase, sorted."""
    phrase = pl.col("phrase")
    table = phrases.unique().sort().to_frame("phrase")
    return table.with_columns(trigger=phrase.str.extract(TRIGGER_PATTERN), name=phrase.str.replace_all(r"[\[\]]", ""))


def construct(candidates: pl.DataFrame, vectors: WordVectors, settings: CheckSettings) -> tuple[Checked, float]:
    """Section 4.2.1. Returns the graph, in which each candidate has its `definition_fit`, and the threshold used."""
    events = event_nodes(pl.concat([candidates["source"], candidates["target"]]))
    similar_to, threshold = similarity.similarity_edges(events["phrase"], vectors, settings)
    defined = define(candidates, vectors, threshold, settings.definitions)
    candidates = candidates.join(defined.fit, on=PAIR_COLUMNS, how="left", maintain_order="left")
    return Checked(candidates, events, defined.nodes, similar_to, defined.defined_by, defined.suggests), threshold


def as_graph(checked: Checked) -> Graph:
    """Number the nodes in key order, events first. The candidates come first, and edges weigh 1 by default."""
    events, definitions = checked.events["phrase"], checked.definitions["synset"]
    numbers = {
        "Event": events.to_frame("key").with_row_index("number"),
        "Definition": definitions.to_frame("key").with_row_index("number", len(events)),
    }
    first, second, weights = list[Any](), list[Any](), list[Any]()
    for kind, table in ({"CANDIDATE": checked.candidates.select(PAIR_COLUMNS)} | checked.guides).items():
        for parts, end, label in zip((first, second), PAIR_COLUMNS, RELATIONSHIPS[kind].ends, strict=True):
            found = table.select(key=end).join(numbers[label], on="key", maintain_order="left")
            parts.append(found["number"].cast(pl.Int32).to_numpy())
        weights.append(table["weight"].to_numpy() if "weight" in table else np.ones(len(table)))
    digests = (hashlib.blake2b(name.encode(), digest_size=8).digest() for name in pl.concat([events, definitions]))
    keys = np.frombuffer(b"".join(digests), "<u8").astype(np.uint64)
    return Graph(keys, np.concatenate(first), np.concatenate(second), np.concatenate(weights, dtype=np.float32))


def cluster(checked: Checked, settings: CheckSettings, seed: int, workers: int) -> None:
    """Section 4.2.2. Gives nodes their `communities`, and candidates their `agreement`."""
    labels, agreement = consensus(
        as_graph(checked), settings.runs, settings.rounds, settings.label_share, seed, workers
    )
    checked.candidates = checked.candidates.with_columns(agreement=agreement[: len(checked.candidates)].round(4))
    checked.definitions = checked.definitions.with_columns(_communities(labels[len(checked.events) :]))
    checked.events = checked.events.with_columns(_communities(labels[: len(checked.events)]))


def _communities(labels: Labels) -> pl.Series:
    return pl.Series("communities", labels.astype(np.int64)).arr.to_list().list.filter(pl.element() >= 0)
