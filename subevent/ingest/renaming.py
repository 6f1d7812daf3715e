"""Verdicts and imports follow a pair whose phrases the rules now spell otherwise.

A corpus that grows can teach that `[roll]` is `[landing roll]`, and the default preset makes `[loss] of power` of
what Appendix A spells `[experience] loss`.
"""

import polars as pl

from subevent.phrase import Phrase, readings

_ENDS = ["source", "target"]
_FORMER = ["former_source", "former_target"]


def renamed_pairs(hits: pl.LazyFrame) -> pl.DataFrame:
    """Return each `relation`, `source` and `target` with every `former_source` and `former_target` that it had."""
    pairs = hits.select("relation", *_ENDS, *_FORMER).unique().collect()
    for end, former in zip(_ENDS, _FORMER, strict=True):
        rows = [(name, spelling) for name in _names(pairs[end]) for spelling in _spellings(name)]
        unnamed = pairs.drop(former).join(
            pl.DataFrame(rows, dict.fromkeys([end, former], pl.String), orient="row"), on=end
        )
        pairs = pl.concat([pairs, pairs.with_columns(pl.col(end).alias(former)), unnamed], how="diagonal").unique()
    changed = pl.any_horizontal(pl.col(end) != pl.col(former) for end, former in zip(_ENDS, _FORMER, strict=True))
    return pairs.filter(changed).sort(pl.all())


def _names(phrases: pl.Series) -> pl.Series:
    """The distinct phrases that have a name of several words."""
    return phrases.filter(phrases.str.contains(r"\[[^\]]* ")).unique()


def _spellings(canonical: str) -> list[str]:
    """A name's head, and what its words mean if they are no name: `heart [attack]`."""
    phrase = Phrase.split(canonical)
    unnamed = (each for each in readings(phrase.name) if not each.modifiers and each.negated == phrase.negated)
    first = Phrase(phrase.modifiers[0], phrase.before, phrase.words[len(phrase.before) + 1 :])
    return [str(each) for each in (phrase.kind_of, Phrase.parse(str(first)), *unnamed)]


def followed(stored: pl.DataFrame, renamed: pl.DataFrame, relation: str) -> pl.DataFrame:
    """Return stored pairs, and a copy of each under every new spelling that has no row of its own.

    Where the rows of two former spellings disagree, a rejection wins.
    """
    spellings = renamed.filter(pl.col("relation") == relation).join(stored, on=_ENDS, how="anti")
    copies = spellings.join(stored.rename(dict(zip(_ENDS, _FORMER, strict=True))), on=_FORMER)
    copies = copies.sort(pl.col("^verdict$"), *_FORMER, *_ENDS).unique(_ENDS, keep="first", maintain_order=True)
    return pl.concat([stored, copies.select(stored.columns)])


def kinds(phrases: pl.Series) -> pl.DataFrame:
    """Return the `KIND_OF` edges: each name of several words as `source`, and its head as `target`."""
    rows = sorted((name, str(Phrase.split(name).kind_of)) for name in _names(phrases))
    return pl.DataFrame(rows, dict.fromkeys(_ENDS, pl.String), orient="row")
