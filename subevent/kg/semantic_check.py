"""The definition-guided semantic check (section 4.2): load its graph into Neo4j, export it, and cluster it."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import polars as pl

from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.kg import similarity
from subevent.kg.definitions import define
from subevent.kg.schema import RELATIONSHIPS
from subevent.kg.slpa import Graph, Labels, consensus
from subevent.kg.store import Store
from subevent.kg.sync import Sync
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
    means = similarity.phrase_vectors(events["phrase"].to_list(), vectors)
    threshold = settings.similarity
    if threshold is None:
        threshold = similarity.threshold_at_density(means, settings.density)
    similar_to = similarity.similarity_edges(events["phrase"], means, threshold, settings.neighbours)
    defined = define(candidates, vectors, threshold, settings.definitions)
    candidates = candidates.join(defined.fit, on=PAIR_COLUMNS, how="left", maintain_order="left")
    return Checked(candidates, events, defined.nodes, similar_to, defined.defined_by, defined.suggests), threshold


def edge_tables(checked: Checked) -> dict[str, pl.DataFrame]:
    """The check's graph by type. A candidate gets its properties when the verdicts are published."""
    return {"CANDIDATE": checked.candidates.select(PAIR_COLUMNS), **checked.guides}


def load(checked: Checked, store: Sync) -> None:
    store.sync_nodes("Event", checked.events, prune=False)
    store.sync({"Definition": checked.definitions}, edge_tables(checked))


def exported(checked: Checked, store: Store) -> dict[str, pl.DataFrame]:
    """`edge_tables` as Neo4j holds them."""
    return {kind: store.edges(kind, table.drop(PAIR_COLUMNS).schema) for kind, table in edge_tables(checked).items()}


def as_graph(checked: Checked, edges: dict[str, pl.DataFrame]) -> Graph:
    """Nodes are numbered in key order, events first. Edges stay in the order given, and weigh 1 by default."""
    keys = {"Event": checked.events["phrase"], "Definition": checked.definitions["synset"]}
    offsets = {"Event": 0, "Definition": len(checked.events)}

    def numbers(end: int) -> np.ndarray:
        columns = [(table[PAIR_COLUMNS[end]], RELATIONSHIPS[kind].ends[end]) for kind, table in edges.items()]
        parts = [
            column.cast(pl.Enum(keys[label])).to_physical().cast(pl.Int32) + offsets[label] for column, label in columns
        ]
        return pl.concat(parts).to_numpy()

    weights = pl.concat(edges.values(), how="diagonal")["weight"].fill_null(1).to_numpy().astype(np.float32)
    return Graph(sum(map(len, keys.values())), numbers(0), numbers(1), weights)


def cluster(checked: Checked, edges: dict[str, pl.DataFrame], settings: CheckSettings, seed: int, workers: int) -> None:
    """Section 4.2.2. Gives nodes their `communities` and candidates their `agreement`."""
    graph = as_graph(checked, edges)
    labels, agreement = consensus(graph, settings.runs, settings.rounds, settings.label_share, seed, workers)
    pairs = edges["CANDIDATE"].select(PAIR_COLUMNS)
    pairs = pairs.with_columns(agreement=pl.Series(agreement[: len(pairs)]).round(4))
    checked.candidates = checked.candidates.join(pairs, on=PAIR_COLUMNS, maintain_order="left")
    checked.definitions = checked.definitions.with_columns(_communities(labels[len(checked.events) :]))
    checked.events = checked.events.with_columns(_communities(labels[: len(checked.events)]))


def _communities(labels: Labels) -> pl.Series:
    kept = [[label for label in row if label >= 0] for row in labels.tolist()]
    return pl.Series("communities", kept, pl.List(pl.Int64))
