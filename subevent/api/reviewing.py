"""The user's own verdicts on pairs, which outlive every rebuild."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import polars as pl

from subevent import schema
from subevent.errors import InputError
from subevent.ingest.file_names import Inputs, listed
from subevent.ingest.readers.verdicts import read_verdicts
from subevent.phrase import readings
from subevent.stages.pipeline import require_graph, update_graph
from subevent.stages.publish import published_pairs
from subevent.stages.runner import running
from subevent.stages.statements import all_statements
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus, store_verdicts, stored_verdicts

Verdict = tuple[str, str, bool | None]
"""A parent, a child, and True to accept, False to reject or None to take an earlier verdict back."""
Pair = tuple[str, str]


def review(
    workspace: Workspace, verdicts: Iterable[Verdict], files: Inputs, encoding: str | None, one_by_one: bool
) -> Rows:
    given = [
        (f"{place}: ", (row["parent"], row["child"], verdict))
        for path in listed(files)
        for place, row, verdict in read_verdicts(Path(path), ["parent", "child"], encoding)
    ]
    workspace.require_project()
    with running(workspace) as runner:
        require_graph(runner)  # first, since `verdicts` may be asking a person, whose answers a refusal would lose
        kept = {(parent, child): verdict for parent, child, verdict in stored_verdicts(workspace).iter_rows()}
        known = {pair for table in published_pairs(workspace) for pair in table.select(*schema.PAIR).iter_rows()}
        known |= kept.keys()
        new: dict[Pair, bool | None] = {}
        for place, verdict in given:
            _take(new, verdict, known, place)
        for verdict in verdicts:
            _take(new, verdict, known)
            if one_by_one:
                _store(workspace, kept | new)
        if new:
            _store(workspace, kept | new)
            update_graph(runner)
    return [_row(*pair, verdict) for pair, verdict in new.items()]


def reviewed(workspace: Workspace) -> Rows:
    workspace.require_project()
    return [_row(*verdict) for verdict in stored_verdicts(workspace).iter_rows()]


def to_review(workspace: Workspace, limit: int) -> Rows:
    workspace.require_project()
    with running(workspace) as runner:
        require_graph(runner)
        candidates = published_pairs(workspace).candidates
        open_pairs = candidates.join(stored_verdicts(workspace), on=list(schema.PAIR), how="anti")
        distance = (pl.col("confidence") - workspace.settings.check.threshold).abs()
        nearest = open_pairs.sort(distance, *schema.PAIR).head(limit).with_columns(id=pl.col("evidence").list.first())
        texts = runner.repairing(lambda: open_corpus(workspace).texts(nearest["id"]))
    shown = nearest.join(texts, on="id", how="left", maintain_order="left")
    return shown.select(parent="source", child="target", confidence="confidence", sentence="text").to_dicts()


def _take(new: dict[Pair, bool | None], given: Verdict, known: set[Any], place: str = "") -> None:
    parent, child, verdict = given
    try:
        pair = _meant_pair(parent, child, known, must_exist=not verdict)
    except InputError as error:
        raise InputError(f"{place}{error}") from error
    if new.setdefault(pair, verdict) != verdict:
        raise InputError(f"{place}{pair[0]} → {pair[1]} has two different verdicts; keep one.")


def _store(workspace: Workspace, verdicts: dict[Pair, bool | None]) -> None:
    standing = sorted((*pair, verdict) for pair, verdict in verdicts.items() if verdict is not None)
    stated = all_statements(workspace).filter(pl.col("relation") == "subevent")
    store_verdicts(workspace, pl.DataFrame(standing, schema.VERDICTS, orient="row"), stated)


def _meant_pair(parent: str, child: str, known: set[Any], must_exist: bool) -> Pair:
    """Return the likeliest reading of two phrases that is a pair of the project, or else their likeliest of all."""
    pairs = [(parent, child)] if (parent, child) in known else []
    pairs += [(str(first), str(second)) for first in readings(parent) for second in readings(child)]
    pair = next((pair for pair in pairs if pair in known), pairs[0])
    if pair[0] == pair[1]:
        raise InputError(f"{pair[0]} cannot be a subevent of itself.")
    if must_exist and pair not in known and not ("[" in parent and "[" in child):
        raise InputError(
            f"The project has no pair {pair[0]} → {pair[1]}; to rule one out in advance, put both triggers in brackets."
        )
    return pair


def _row(parent: str, child: str, verdict: bool | None) -> dict[str, Any]:
    return {"parent": parent, "child": child, "verdict": {True: "accept", False: "reject", None: "clear"}[verdict]}
