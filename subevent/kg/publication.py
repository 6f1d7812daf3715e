"""Making the database match the project folder: events, verdicts, the other relations, and their evidence."""

import polars as pl

from subevent.ingest.corpus import Corpus, shown_id
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.renaming import kinds
from subevent.kg.candidates import pattern_counts
from subevent.kg.semantic_check import Checked, event_nodes
from subevent.kg.support import relation_confidence
from subevent.kg.sync import Sync
from subevent.kg.verdicts import Decided
from subevent.schema import EVIDENCE, Concepts
from subevent.settings.graph import CheckSettings


def relation_edges(stated: pl.DataFrame, imported: pl.DataFrame, settings: CheckSettings) -> pl.DataFrame:
    """Return the `BEFORE` or `CAUSES` edges: every imported pair, and the stated ones that pass the thresholds.

    A pair whose statements were not judged has confidence 1, as has an imported one that gives none.
    """
    stated = stated.select(*PAIR_COLUMNS, "support", *EVIDENCE, confidence=relation_confidence().fill_null(1.0))
    stated = stated.filter(pl.col("support") >= settings.relation_support, pl.col("confidence") >= settings.threshold)
    imported = imported.select(*PAIR_COLUMNS, "support", pl.col("confidence").fill_null(1.0))
    edges = pl.concat([stated, imported], how="diagonal_relaxed").filter(pl.col("source") != pl.col("target"))
    return edges.group_by(PAIR_COLUMNS).agg(pl.sum("support"), pl.max("confidence"), pl.col(list(EVIDENCE)).first())


def publish(
    store: Sync,
    corpus: Corpus,
    checked: Checked,
    decided: Decided,
    relations: dict[str, pl.DataFrame],
    mentions: pl.DataFrame,
    concepts: Concepts,
    most_evidence: int,
) -> dict[str, int]:
    """Sync every table, and return the size of each. `mentions` has `phrase` and `mentions`."""
    shown = (pl.when("accepted").then(name).alias(name) for name in EVIDENCE)
    verdict = "agreement", "confidence", "accepted", "reason"
    candidates = decided.candidates.select(*PAIR_COLUMNS, "support", pattern_counts(), *verdict, *shown)
    edges = {"CANDIDATE": candidates, "HAS_SUBEVENT": decided.subevents, **relations}
    edges = {
        kind: table.with_columns(pl.col(list(EVIDENCE)).fill_null([]).list.head(most_evidence))
        for kind, table in edges.items()
    }
    phrases = pl.concat([table[end] for table in edges.values() for end in PAIR_COLUMNS])
    kind_of = kinds(phrases)
    events = (
        event_nodes(pl.concat([phrases, kind_of["target"]]))
        .join(mentions, on="phrase", how="left", maintain_order="left")
        .join(checked.events.select("phrase", "communities"), on="phrase", how="left", maintain_order="left")
        .with_columns(pl.col("mentions").fill_null(0), pl.col("communities").fill_null([]))
    )
    citing = [*edges.values(), concepts.steps]
    cited = pl.concat([table["evidence"].explode().drop_nulls() for table in citing]).unique().sort()
    sentences = corpus.texts(cited)
    places = corpus.documents().explode("sentences").filter(pl.col("sentences").is_in(cited.implode())).collect()
    documents = places.select("id", "title", "date").unique().sort("id")

    stored = (
        pl.col("evidence").list.eval(_shown(pl.element())),
        pl.col("spans").list.eval(pl.element().explode().drop_nulls()),
    )
    nodes = {
        "Event": events,
        "Definition": checked.definitions,
        "Concept": concepts.nodes,
        "Sentence": sentences.with_columns(_shown(pl.col("id"))).sort("id"),
        "Document": documents,
    }
    links = {"IN": places.select(source=_shown(pl.col("sentences")), target="id").unique(), "KIND_OF": kind_of}
    links |= {"WORDING_OF": concepts.wordings, "HAS_STEP": concepts.steps.with_columns(stored[0])}
    example = pl.col("evidence").list.first().replace_strict(sentences["id"], sentences["text"], default=None)
    stored_edges = {kind: table.with_columns(*stored, example=example) for kind, table in edges.items()}
    store.sync(nodes, checked.guides | links | stored_edges)
    return {"Event": len(events), "Sentence": len(sentences)} | {kind: len(table) for kind, table in edges.items()}


def _shown(ids: pl.Expr) -> pl.Expr:
    return ids.map_batches(lambda part: pl.Series(map(shown_id, part), dtype=pl.String), pl.String, is_elementwise=True)
