"""The definition-guided semantic check (section 4.2): load its graph into Neo4j, export it, and cluster it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import count
from pathlib import Path
from typing import Any, Self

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


def construct(
    candidates: pl.DataFrame, vectors: WordVectors, settings: CheckSettings, workers: int = 1
) -> tuple[Checked, float]:
    """Section 4.2.1. Returns the graph, in which each candidate has its `definition_fit`, and the threshold used."""
    events = event_nodes(pl.concat([candidates["source"], candidates["target"]]))
    similar_to, threshold = similarity.similarity_edges(events["phrase"], vectors, settings, workers)
    defined = define(candidates, vectors, threshold, settings.definitions)
    candidates = candidates.join(defined.fit, on=PAIR_COLUMNS, how="left", maintain_order="left")
    return Checked(candidates, events, defined.nodes, similar_to, defined.defined_by, defined.suggests), threshold


def edge_tables(checked: Checked) -> dict[str, pl.DataFrame]:
    """The check's graph by type. A candidate gets its properties when the verdicts are published."""
    return {"CANDIDATE": checked.candidates.select(PAIR_COLUMNS), **checked.guides}


def load(checked: Checked, store: Sync) -> None:
    store.sync_nodes("Event", checked.events, prune=False)
    store.sync({"Definition": checked.definitions}, edge_tables(checked))


def exported(checked: Checked, store: Store) -> Graph:
    """Return `edge_tables` as Neo4j holds them. They are numbered a page at a time, so that no key is kept."""
    tables = edge_tables(checked)
    return as_graph(
        checked, {kind: store.pages(kind, table.drop(PAIR_COLUMNS).columns) for kind, table in tables.items()}
    )


def as_graph(checked: Checked, edges: Mapping[str, Iterable[Sequence[Collection[Any]]]]) -> Graph:
    """Make a graph of pages of edges by type. A page has columns of sources and targets, and may have one of weights.

    Nodes are numbered in key order, events first. Edges stay in the order given, and weigh 1 by default.
    """
    numbers = {
        "Event": dict(zip(checked.events["phrase"], count())),
        "Definition": dict(zip(checked.definitions["synset"], count(len(checked.events)))),
    }
    first, second, weights = [np.empty(0, np.int32)], [np.empty(0, np.int32)], [np.empty(0, np.float32)]
    for kind, pages in edges.items():
        for page in pages:
            for parts, label, keys in zip((first, second), RELATIONSHIPS[kind].ends, page, strict=False):
                parts.append(np.fromiter(map(numbers[label].__getitem__, keys), np.int32))
            weights.append(np.array(page[2], np.float32) if len(page) > 2 else np.ones(len(page[0]), np.float32))
    return Graph(
        sum(map(len, numbers.values())), np.concatenate(first), np.concatenate(second), np.concatenate(weights)
    )


def cluster(checked: Checked, graph: Graph, settings: CheckSettings, seed: int, workers: int) -> None:
    """Section 4.2.2. Gives nodes their `communities`, and candidates, the first edges, their `agreement`."""
    labels, agreement = consensus(graph, settings.runs, settings.rounds, settings.label_share, seed, workers)
    phrases, size = checked.events["phrase"], len(checked.candidates)
    ends = {"source": phrases.gather(graph.first[:size]), "target": phrases.gather(graph.second[:size])}
    pairs = pl.DataFrame(ends | {"agreement": pl.Series(agreement[:size]).round(4)})
    checked.candidates = checked.candidates.join(pairs, on=PAIR_COLUMNS, maintain_order="left")
    checked.definitions = checked.definitions.with_columns(_communities(labels[len(checked.events) :]))
    checked.events = checked.events.with_columns(_communities(labels[: len(checked.events)]))


def _communities(labels: Labels) -> pl.Series:
    return pl.Series("communities", labels.astype(np.int64)).arr.to_list().list.filter(pl.element() >= 0)
