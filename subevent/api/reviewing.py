"""The user's own verdicts on pairs, which outlive every rebuild."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from subevent.api.ingesting import Inputs, listed
from subevent.api.sampling import Sampling
from subevent.api.workspace import Rows
from subevent.errors import InputError
from subevent.files import discard

Verdict = tuple[str, str, bool | None]
"""A parent, a child, and True to accept, False to reject or None to take an earlier verdict back."""


class Reviewing(Sampling):
    def review(self, verdicts: Iterable[Verdict] = (), files: Inputs = (), encoding: str | None = None) -> Rows:
        """Keep verdicts, given directly or in tables with `parent`, `child` and `verdict`, and update the graph.

        A pair that no text states can be accepted too. If any verdict is at fault, none is kept.
        """
        import polars as pl

        from subevent.ingest.blocks import write_table
        from subevent.ingest.readers.verdicts import read_verdicts
        from subevent.kg.verdicts import VERDICTS

        given: list[tuple[str, str, str, bool | None]] = []
        for path in listed(files):
            rows = read_verdicts(Path(path), ["parent", "child"], encoding)
            given += [(f"{place}: ", row["parent"], row["child"], verdict) for place, row, verdict in rows]
        self._require_checked()
        with self.writing():
            self.require_usable_server()
            # Only now, since `verdicts` may be asking a person, whose answers a refusal above would lose.
            given += [("", *verdict) for verdict in verdicts]
            if not given:
                return []
            kept = {(parent, child): verdict for parent, child, verdict in self.verdicts().iter_rows()}
            known = {pair for table in self.decided() for pair in table.select("source", "target").iter_rows()}
            known |= kept.keys()
            new: dict[tuple[str, str], bool | None] = {}
            for place, parent, child, verdict in given:
                try:
                    pair = _meant_pair(parent, child, known, must_exist=not verdict)
                except InputError as error:
                    raise InputError(f"{place}{error}") from error
                if new.setdefault(pair, verdict) != verdict:
                    raise InputError(f"{place}{pair[0]} → {pair[1]} has two different verdicts; keep one.")
            standing = sorted((*pair, verdict) for pair, verdict in (kept | new).items() if verdict is not None)
            if standing:
                write_table(pl.DataFrame(standing, VERDICTS, orient="row"), self.verdicts_file)
            else:
                discard(self.verdicts_file)  # an empty file would leave the trained models out of date
            self.publish()
        return [_row(*pair, verdict) for pair, verdict in new.items()]

    def reviewed(self) -> Rows:
        """Every verdict that stands."""
        self._manifest()
        return [_row(*verdict) for verdict in self.verdicts().iter_rows()]

    def to_review(self, limit: int = 50) -> Rows:
        """The unreviewed candidates whose confidence is nearest the threshold, each with a sentence if it has one."""
        import polars as pl

        self._require_checked()
        open_pairs = self.decided().candidates.join(self.verdicts(), on=["source", "target"], how="anti")
        distance = (pl.col("confidence") - self.settings.check.threshold).abs()
        nearest = (
            open_pairs.sort(distance, "source", "target").head(limit).with_columns(id=pl.col("evidence").list.first())
        )
        texts = self.corpus().texts(nearest["id"])
        shown = nearest.join(texts, on="id", how="left", maintain_order="left")
        return shown.select(parent="source", child="target", confidence="confidence", sentence="text").to_dicts()


def _meant_pair(parent: str, child: str, known: set[Any], must_exist: bool) -> tuple[str, str]:
    """The likeliest reading of two phrases that is a pair of the project, or else their likeliest of all."""
    from subevent.phrase import readings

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
