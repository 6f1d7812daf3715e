"""Verdicts and imports follow a pair whose phrases the rules now spell otherwise.

A corpus that grows can teach that `[roll]` is `[landing roll]`, and the default preset makes `[loss] of power` of
what Appendix A spells `[experience] loss`.
"""

import polars as pl

from subevent.ingest.compounds import TURNING
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.phrase import NAME_PATTERN, Phrase, readings

_FORMER = ["former_source", "former_target"]
_TURNED = rf"\[(?:{'|'.join(sorted(TURNING))}) "


def renamed_pairs(hits: pl.LazyFrame) -> pl.DataFrame:
    """Return each `relation`, `source` and `target` with every `former_source` and `former_target` that it had.

    There is a row for each `sentence`. `is_successor` says that the former pair is no longer mined, and that the new
    name does not turn its meaning, as `[near collision]` does.
    """
    mined = pairs = hits.select("relation", *PAIR_COLUMNS, *_FORMER, "sentence").unique().collect()
    for end, former in zip(PAIR_COLUMNS, _FORMER, strict=True):
        rows = [(name, spelling) for name in _names(pairs[end]) for spelling in _spellings(name)]
        unnamed = pairs.drop(former).join(
            pl.DataFrame(rows, dict.fromkeys([end, former], pl.String), orient="row"), on=end
        )
        pairs = pl.concat([pairs, pairs.with_columns(pl.col(end).alias(former)), unnamed], how="diagonal").unique()
    changed = pl.any_horizontal(
        pl.col(end) != pl.col(former) for end, former in zip(PAIR_COLUMNS, _FORMER, strict=True)
    )
    still_mined = pl.struct("relation", *_FORMER).is_in(
        mined.select(pl.struct("relation", former_source="source", former_target="target")).to_series().implode()
    )
    turned = pl.any_horizontal(
        pl.col(end).str.contains(_TURNED) & ~pl.col(former).str.contains(_TURNED)
        for end, former in zip(PAIR_COLUMNS, _FORMER, strict=True)
    )
    return pairs.filter(changed).with_columns(is_successor=~still_mined & ~turned).sort(pl.all())


def _names(phrases: pl.Series) -> pl.Series:
    """The distinct phrases that have a name of several words."""
    return phrases.filter(phrases.str.contains(NAME_PATTERN)).unique()


def _spellings(canonical: str) -> list[str]:
    """A name's head, and what its words mean if they are no name: `heart [attack]`."""
    phrase = Phrase.split(canonical)
    unnamed = (each for each in readings(phrase.name) if not each.modifiers and each.negated == phrase.negated)
    first = Phrase(phrase.modifiers[0], phrase.before, phrase.words[len(phrase.before) + 1 :])
    return [str(each) for each in (phrase.kind_of, Phrase.parse(str(first)), *unnamed)]


def followed(stored: pl.DataFrame, renamed: pl.DataFrame, relation: str, judged: pl.DataFrame) -> pl.DataFrame:
    """Return stored pairs, and a copy of each under every new spelling that it follows and that has no row of its own.

    A pair that is in `judged` follows the `sentences` that had it when the user judged it. Of the others, a rejection
    follows every new spelling, and the rest only their successors. Where two rows disagree, a rejection wins.
    """
    spellings = renamed.filter(pl.col("relation") == relation).join(stored, on=PAIR_COLUMNS, how="anti")
    as_former = dict(zip(PAIR_COLUMNS, _FORMER, strict=True))
    copies = spellings.join(stored.rename(as_former), on=_FORMER).join(judged.rename(as_former), on=_FORMER, how="left")
    rejected = ~pl.col("verdict") if "verdict" in stored.columns else pl.lit(False)
    copies = copies.filter(
        pl.col("sentences").list.contains(pl.col("sentence")).fill_null(rejected | pl.col("is_successor"))
    )
    copies = copies.sort(pl.col("^verdict$"), *_FORMER, *PAIR_COLUMNS).unique(
        PAIR_COLUMNS, keep="first", maintain_order=True
    )
    return pl.concat([stored, copies.select(stored.columns)])


def kinds(phrases: pl.Series) -> pl.DataFrame:
    """Return the `KIND_OF` edges: each name of several words as `source`, and its head as `target`."""
    rows = sorted((name, str(Phrase.split(name).kind_of)) for name in _names(phrases))
    return pl.DataFrame(rows, dict.fromkeys(PAIR_COLUMNS, pl.String), orient="row")
