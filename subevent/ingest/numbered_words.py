"""The words of many texts as one column of numbers, so that a test of a word is made once for all its uses."""

from collections.abc import Iterable

import polars as pl

TOKEN = r"[^\W_]+(?:[-'’][^\W_]+)*|[.,;:?!]"
_TWO_SMALL_WORDS = r"(?s)(^|\W)[a-z]{4}.*\W[a-z]{4}"
_EDGE = " . . . . "  # between sentences, so that no window reaches into another


class NumberedWords:
    """The words of a table of texts, which has `id` and `text`."""

    def __init__(self, texts: pl.DataFrame) -> None:
        text = pl.col("text").str.replace_all(r" May\b", " June")  # the month is no modal verb
        text = text.str.replace_all(r"(?i)\b(no (fewer|less|more) than|not (far|long|only))\b", "just")  # no denials
        has_small_words = pl.col("text").str.contains(_TWO_SMALL_WORDS)  # in a headline, a capital says nothing
        tokens = texts.with_columns(text).select(
            "id", in_name=has_small_words, word=(pl.col("text") + _EDGE).str.extract_all(TOKEN)
        )
        tokens = tokens.explode("word").drop_nulls("word")
        spellings = pl.concat([pl.Series(["."]), tokens["word"]]).unique(maintain_order=True)
        spelling, lower = _places(tokens["word"], pl.Enum(spellings)), spellings.str.to_lowercase()
        self.vocabulary = lower.unique(maintain_order=True)
        """The words in lower case, by their numbers. The full stop is 0."""
        self._numbering = pl.Enum(self.vocabulary)
        is_capital = (spellings.str.contains("^[A-Z][a-z]") & ~spellings.is_in(["The", "An"])).gather(spelling)
        word = _places(lower, self._numbering).gather(spelling)
        self.table = tokens.with_columns(
            word=word,
            before=word.shift(1, fill_value=0),
            after=word.shift(-1),
            in_name=pl.col("in_name") & is_capital & (is_capital.shift(1) | is_capital.shift(-1)).fill_null(False),
        )
        """Each `word` of each text in order, with its `id`, the words `before` and `after` it, and `in_name`."""

    def is_among(self, column: str, words: Iterable[str], contracted: bool = False) -> pl.Expr:
        """Test a column of numbers. `contracted` also takes the words that end in "n't"."""
        taken = self.vocabulary.is_in(list(words))
        if contracted:
            taken |= self.vocabulary.str.contains("n['’]t$")
        return pl.lit(taken).gather(pl.col(column))

    def numbered(self, table: pl.DataFrame, *columns: str) -> pl.DataFrame:
        """Turn columns of words into their numbers, and drop the rows with a word that the texts lack."""
        return table.with_columns(_places(table[name], self._numbering) for name in columns).drop_nulls(columns)

    def spelt(self) -> pl.DataFrame:
        """Return `table` with words in place of numbers."""
        names = ("word", "before", "after")
        return self.table.with_columns(self.vocabulary.gather(self.table[name]).alias(name) for name in names)


def _places(words: pl.Series, numbering: pl.Enum) -> pl.Series:
    return words.cast(numbering, strict=False).to_physical().cast(pl.UInt32)
