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
        spellings = pl.Series([_spellings(phrase) for phrase in pairs[end]], dtype=pl.List(pl.String))
        pairs = pairs.with_columns(pl.concat_list(spellings, former).alias(former)).explode(former)
    changed = pl.any_horizontal(pl.col(end) != pl.col(former) for end, former in zip(_ENDS, _FORMER, strict=True))
    return pairs.filter(changed).unique().sort(pl.all())


def _spellings(canonical: str) -> list[str]:
    """A phrase, and for a name its head and what its words mean if they are no name: `heart [attack]`."""
    phrase = Phrase.split(canonical)
    if phrase.kind_of is None:
        return [canonical]
    unnamed = (each for each in readings(phrase.name) if not each.modifiers and each.negated == phrase.negated)
    first = Phrase(phrase.modifiers[0], phrase.before, phrase.words[len(phrase.before) + 1 :])
    return [canonical, *map(str, (phrase.kind_of, Phrase.parse(str(first)), *unnamed))]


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
    heads = {phrase: Phrase.split(phrase).kind_of for phrase in phrases.filter(phrases.str.contains(r"\[[^\]]* "))}
    rows = sorted((phrase, str(head)) for phrase, head in heads.items())
    return pl.DataFrame(rows, dict.fromkeys(_ENDS, pl.String), orient="row")
