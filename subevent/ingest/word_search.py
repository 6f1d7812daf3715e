"""The sentences that have the words of a pair, found without parsing. Only these are parsed to see if they hold it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial

import polars as pl

from subevent import wordnet
from subevent.ingest.blocks import Block
from subevent.ingest.corpus import Corpus
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.shards import Shards
from subevent.phrase import NAME_TYPES, Phrase
from subevent.schema import SENTENCES
from subevent.tables import scan_tables

_UNSPELT = NAME_TYPES | {"percent"}  # these arguments stand for other words
_TASK_BLOCKS = 4  # each task indexes all the pairs anew
_TRIGGERS, _ARGUMENTS = ["trigger_0", "trigger_1"], ["argument_0", "argument_1"]


def word_forms(lemmas: Iterable[str]) -> pl.DataFrame:
    """Each `lemma` with every `form` that it may have in a text, and with some that are no words."""
    rows: set[tuple[str, str]] = set()
    for lemma in set(lemmas):
        last = lemma.rpartition("-")[2]
        stems = last, last + last[-1:], last[:-1] + {"e": "", "y": "i"}.get(last[-1:], last[-1:])
        endings = (stem + ending for stem in stems for ending in ("es", "ed", "ing"))
        rows.update((lemma, form) for form in (last, f"{last}s", *endings, *_irregular_forms().get(lemma, ())))
    return pl.DataFrame(sorted(rows), {"lemma": pl.String, "form": pl.String}, orient="row")


@cache
def _irregular_forms() -> dict[str, list[str]]:
    forms = defaultdict(list)
    for form, lemma in (*wordnet.irregular_forms("n"), *wordnet.irregular_forms("v")):
        forms[lemma].append(form)
    return forms


def lemmas_in(sentences: pl.DataFrame, forms: pl.DataFrame) -> pl.DataFrame:
    """The `id` of each sentence with each `lemma` of which its `text` has a form."""
    words = sentences.select("id", form=pl.col("text").str.to_lowercase().str.extract_all(r"[^\W_]+")).explode("form")
    return words.join(forms, on="form").select("id", "lemma").unique()


def sentences_with_words(corpus: Corpus, pairs: pl.DataFrame, most: int, shards: Shards) -> pl.Series:
    """Ids of sentences with both triggers and both arguments of a pair: for each pair the `most` lowest.

    An id is a hash of the text, so the lowest are a random sample that does not depend on the blocks.
    """
    rows = {
        (*first, *second) for first, second in (sorted(map(_words, pair)) for pair in pairs.select(PAIR_COLUMNS).rows())
    }
    names = [name for both in zip(_TRIGGERS, _ARGUMENTS, strict=True) for name in both]
    wanted = pl.DataFrame(sorted(rows), dict.fromkeys(names, pl.String), orient="row").with_row_index("pair")
    search = partial(_search, wanted, word_forms(word for row in rows for word in row), most)
    groups = [corpus.blocks[start : start + _TASK_BLOCKS] for start in range(0, len(corpus.blocks), _TASK_BLOCKS)]
    found = shards.map(search, groups if rows else [], "Searching for the words of pairs")
    return _lowest(pl.concat(found), most)["id"].unique().sort() if found else pl.Series("id", dtype=pl.UInt64)


def _words(text: str) -> tuple[str, str]:
    """The trigger and the argument; the trigger again if no argument has to be in the text."""
    phrase = Phrase.split(text)
    return phrase.trigger, phrase.argument if phrase.argument and phrase.argument not in _UNSPELT else phrase.trigger


def _search(wanted: pl.DataFrame, forms: pl.DataFrame, most: int, blocks: list[Block]) -> pl.DataFrame:
    present = lemmas_in(scan_tables([block.path for block in blocks], SENTENCES).collect(), forms)
    first, second = (present.rename({"lemma": name}).join(wanted, on=name, how="semi") for name in _TRIGGERS)
    found = first.join(second, on="id").join(wanted, on=_TRIGGERS)
    for name in _ARGUMENTS:
        found = found.join(present, left_on=["id", name], right_on=["id", "lemma"], how="semi")
    return _lowest(found.select("pair", "id"), most)


def _lowest(found: pl.DataFrame, most: int) -> pl.DataFrame:
    return found.sort("id").filter(pl.int_range(pl.len()).over("pair") < most)
