"""Parsing text as people write it. The parser is shown plain prose, and its tokens point back into the written text."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from subevent.ingest.fragments import Loan, helpful_word
from subevent.ingest.letter_case import is_known, ordinary_case
from subevent.ingest.sentences import TITLES
from subevent.ingest.tokens import Parse

_PLACE = r"[A-Z][A-Z.' ]{2,30}(?:, [A-Z][\w. ]{1,20}){0,2}"
_AGENCY = r"\([A-Z][\w. ]{1,24}\)"
_DASH = r"(?:[—–]|--| - )"
# What the first group of each matches is left out.
_NOT_PROSE = re.compile(
    rf"^((?:{_PLACE}|[A-Z][\w., ]{{2,30}}(?=\())? ?{_AGENCY} ?(?:{_DASH}|-|:|(?=[A-Z])) ?|{_PLACE} ?(?:{_DASH}|:) ?)"
    r"(?=\W?[A-Z].*[a-z])"  # a dateline
    r"|( ?\[(?:[\d, –-]+|[a-z]|(?:note|nb) \d+|[a-z ]+ needed|[a-z ]+\?|sic|edit)\])"  # a citation mark
    r"|(?<=[a-z]{3}[.,;])(\d{1,3}(?:[,–-]\d{1,3})*)(?= |$)"  # a footnote's number
    r"|(?<!\w)(#)(?=[A-Za-z])"  # the sign of a hashtag
    rf"|\b(?=[A-Z])(?i:{'|'.join(sorted(TITLES))})(\.)(?= [A-Z])"  # a title's stop, which would end the clause
)
_NUMBERED = re.compile(r"\b([A-Za-z]{3,})( ?# ?\d+(?:,? (?:and |AND )?# ?\d+)*)")
_HYPHENATED = re.compile(r"(?<![\w-])([A-Za-z]{2,})(-)([a-z]{2,})(?![\w-])")
_BARE_CONTRACTION = re.compile(r"\b(?:do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should)n(?=t\b)", re.I)
_MEANINGFUL_HYPHENS = frozenset({"re-sign", "re-cover", "re-form", "re-create", "re-lease", "re-sort", "re-press"})


class PlainText:
    """A sentence without datelines, citation marks and the like, in ordinary case and spelling."""

    def __init__(self, written: str) -> None:
        self.written = self.text = written
        self._places: Sequence[int] = range(len(written))
        self._cut([found.span(found.lastindex or 0) for found in _NOT_PROSE.finditer(written)])
        self.text = ordinary_case(self.text)
        if "#" in self.text:  # "Employee #1" is an employee
            self.text = _NUMBERED.sub(lambda found: found[0].lower(), self.text)
            self._cut([found.span(2) for found in _NUMBERED.finditer(self.text)])
        self._cut([found.span(2) for found in _HYPHENATED.finditer(self.text) if _is_one_word(found[1], found[3])])
        for found in reversed(list(_BARE_CONTRACTION.finditer(self.text))):
            at = found.end()
            self.text, self._places = (
                f"{self.text[:at]}'{self.text[at:]}",
                [*self._places[: at + 1], *self._places[at:]],
            )

    def as_written(self, parse: Parse) -> Parse:
        """Return a parse of `text` as a parse of the written sentence."""
        last = len(self._places) - 1
        return replace(parse, text=self.written, starts=[self._places[min(start, last)] for start in parse.starts])

    def _cut(self, spans: list[tuple[int, int]]) -> None:
        if spans and (kept := sorted(set(range(len(self.text))).difference(*(range(*span) for span in spans)))):
            self.text, self._places = "".join(self.text[i] for i in kept), [self._places[i] for i in kept]


def _is_one_word(first: str, second: str) -> bool:
    """Whether a hyphen only breaks a word, as in "counter-attack" and "vehi-cles"."""
    written = f"{first}-{second}".lower()
    return is_known(written.replace("-", "")) and not written.startswith(tuple(_MEANINGFUL_HYPHENS))


def parse_as_written(
    sentences: Sequence[str],
    parse: Callable[[list[str]], list[Parse]],
    parse_words: Callable[[list[list[str]]], list[Parse]],
) -> list[Parse]:
    """Parse each sentence's plain text. One that was plainly misread is parsed again, with a word lent to it."""
    plain = [PlainText(sentence) for sentence in sentences]
    parses = parse([each.text for each in plain])
    loans = {i: loan for i, each in enumerate(parses) if (loan := helpful_word(each))}
    reworded = [_with_loan(parses[i].words, loan) for i, loan in loans.items()]
    for (i, loan), again in zip(loans.items(), parse_words(reworded) if loans else [], strict=True):
        parses[i] = _without_loan(again, loan, parses[i])
    return [each.as_written(parse) for each, parse in zip(plain, parses, strict=True)]


def _with_loan(words: list[str], loan: Loan) -> list[str]:
    stop = ["."] if words[-1].isalnum() else []
    return [*words[: loan.at], loan.word, *words[loan.at + loan.replaces :], *stop]


def _without_loan(again: Parse, loan: Loan, first: Parse) -> Parse:
    """The second parse over the sentence's own tokens; or the first, if the second is no better."""
    kept = [i for i in range(len(again.words)) if loan.replaces or i != loan.at][: len(first.words)]
    places = {token: place for place, token in enumerate(kept)} | {-1: -1}
    if again.pos[again.heads.index(-1)] not in ("VERB", "AUX") or not places.keys() >= set(again.heads):
        return first
    lemmas, pos, deps = ([column[i] for i in kept] for column in (again.lemmas, again.pos, again.deps))
    if loan.replaces:
        lemmas[loan.at] = first.words[loan.at].lower()
    return Parse(first.text, first.starts, first.words, lemmas, pos, [places[again.heads[i]] for i in kept], deps)
