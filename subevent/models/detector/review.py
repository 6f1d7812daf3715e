"""The review file: the paper's manual step as a table, filled in automatically, that the user may edit."""

import csv
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from subevent import wordnet
from subevent.errors import InputError
from subevent.files import inert_cell, replacing
from subevent.ingest.readers.tables import read_table
from subevent.models.detector.candidates import Candidate
from subevent.models.detector.context import anchor, lemma_and_pos

NONE = "none"
COLUMNS = ("word", "pos", "type", "automatic", "confidence", "options", "origin", "cameo")
_POS = {"noun": "NOUN", "n": "NOUN", "verb": "VERB", "v": "VERB"}


@dataclass
class Review:
    edits: dict[str, str] = field(default_factory=dict)
    """The type of each anchor for which the user departed from the automatic choice; empty for none."""
    notes: dict[str, dict[str, str]] = field(default_factory=dict)
    """What the user wrote in columns of their own."""


def read_review(path: Path, types: Collection[str]) -> Review:
    """A type may be written in any case, and without its first part if that leaves no doubt."""
    review = Review()
    for line, row in read_table(path, COLUMNS[:3], COLUMNS[3:]):
        word, pos = row["word"].lower(), _POS.get(row["pos"].lower())
        if len(word.split()) != 1 or pos is None:
            raise InputError(f"{path}, line {line}: give one word, and `noun` or `verb` as its pos.")
        key = anchor(_lemma(word, pos), pos)
        if notes := {name: value for name, value in row.items() if value and name not in COLUMNS}:
            review.notes[key] = notes
        written = row["type"] or NONE
        if written.lower() == row["automatic"].lower():
            continue
        fitting = [name for name in (NONE, *types) if written.lower() in (name.lower(), name.lower().split(":")[-1])]
        if len(fitting) != 1:
            raise InputError(f"{path}, line {line}: {written!r} is not {NONE} or one of {', '.join(sorted(types))}.")
        chosen = "" if fitting == [NONE] else fitting[0]
        if review.edits.setdefault(key, chosen) != chosen:
            raise InputError(f"{path}, line {line}: {word!r} has another type on an earlier line; keep one of them.")
    return review


def _lemma(word: str, pos: str) -> str:
    """An inflected form, which no anchor could equal, as its lemma."""
    if pos == "NOUN":
        return word if wordnet.senses(word, "n") else wordnet.noun_lemma(word)
    return wordnet.verb_lemma(word, inflected=False)


def write_review(path: Path, candidates: Sequence[Candidate], review: Review) -> None:
    """Write the words that the user added, then the candidates, likeliest first. Edits and notes are kept."""
    proposed = {candidate.anchor for candidate in candidates}
    added = [Candidate(key) for key in sorted({*review.edits, *review.notes} - proposed)]
    extra = sorted({name for notes in review.notes.values() for name in notes})
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert_cell, (*COLUMNS, *extra)))
        for candidate in (*added, *sorted(candidates, key=lambda each: -round(each.confidence, 2))):
            key = candidate.anchor
            lemma, pos = lemma_and_pos(key)
            # An edit stays one, even once the automatic choice agrees with it.
            automatic = "" if review.edits.get(key) == candidate.type else candidate.type or NONE
            cells = (
                lemma,
                "noun" if pos == "n" else "verb",
                review.edits.get(key, candidate.type) or NONE,
                automatic,
                f"{candidate.confidence:.2f}" if candidate.options else "",
                " ".join(sorted(candidate.options)),
                " ".join(sorted({source for sources in candidate.options.values() for source in sources})),
                " ".join(candidate.codes),
                *(review.notes.get(key, {}).get(name, "") for name in extra),
            )
            writer.writerow(map(inert_cell, cells))
