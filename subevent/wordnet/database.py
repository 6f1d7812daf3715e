"""Compiling WordNet's files, whose formats wndb(5WN) and senseidx(5WN) describe, into SQLite tables.

The archive beside this module holds eight files of Princeton's WordNet 3.0, unchanged, under the terms in `LICENSE`.
"""

import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

CACHE_NAME = "wordnet-3.0-v2"
"""Increase the last number when a code change alters the tables."""
FILE = "wordnet.sqlite"

_ARCHIVE = Path(__file__).with_name("wordnet-3.0.tar.xz")
_FILE_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_POS = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}
_INDEXES = ("sense (lemma, pos)", "sense (synset)", "link (synset)", "derivation (lemma)", "irregular (form)")


class _Synset(NamedTuple):
    lexicographer_file: str
    words: list[str]
    pointers: list[tuple[str, str, str, str]]
    """Each pointer's symbol, target offset, target part of speech, and the numbers of the two words that it joins."""
    gloss: str

    def word(self, hexadecimal: str) -> str:
        return self.words[int(hexadecimal, 16) - 1]


def compile_into(folder: Path) -> None:
    """Write the database as `FILE` in a folder."""
    with closing(sqlite3.connect(folder / FILE)) as database:
        for table, rows in _tables(_read_archive()).items():
            database.execute(f"CREATE TABLE {table}")
            database.executemany(f"INSERT INTO {table.split()[0]} VALUES ({','.join('?' * len(rows[0]))})", rows)
        for number, index in enumerate(_INDEXES):
            database.execute(f"CREATE INDEX index{number} ON {index}")
        database.commit()


def _read_archive() -> dict[str, list[str]]:
    """Return the lines of each file, without the licence that heads some of them."""
    with tarfile.open(_ARCHIVE, "r|xz") as archive:
        texts = {each.name: file.read().decode("latin-1") for each in archive if (file := archive.extractfile(each))}
    return {name: [line for line in text.splitlines() if line[:1].strip()] for name, text in texts.items()}


def _tables(lines: dict[str, list[str]]) -> dict[str, list[tuple[object, ...]]]:
    """Return the rows of each table, by its SQL definition."""
    supersenses = {number: name for number, name, _ in map(str.split, lines["lexnames"])}
    ranks = {}
    for key, offset, rank, count in map(str.split, lines["index.sense"]):
        lemma, kind = key.split("%")
        ranks[lemma, _SENSE_KEY_POS[kind[0]], offset] = int(rank), int(count)
    synsets = {(pos, line[:8]): _synset(line) for pos, name in _FILE_NAMES.items() for line in lines[f"data.{name}"]}
    names = {
        (pos, offset): f"{synset.words[0]}.{pos}.{ranks[synset.words[0], pos, offset][0]:02}"
        for (pos, offset), synset in synsets.items()
    }
    pointers = [(key, *pointer) for key, synset in synsets.items() for pointer in synset.pointers]
    return {
        "sense (lemma, pos, rank, uses, synset)": [
            (lemma, pos, *counts, names[pos, offset]) for (lemma, pos, offset), counts in ranks.items()
        ],
        "synset (synset PRIMARY KEY, supersense, gloss)": [
            (names[key], supersenses[synset.lexicographer_file], synset.gloss) for key, synset in synsets.items()
        ],
        "link (synset, pointer, target)": [
            (names[key], symbol, names[pos, offset]) for key, symbol, offset, pos, _ in pointers if symbol in "@~+*>!"
        ],
        "derivation (lemma, pos, target, target_pos)": [
            (synsets[key].word(ends[:2]), key[0], synsets[pos, offset].word(ends[2:]), pos)
            for key, symbol, offset, pos, ends in pointers
            if symbol == "+"
        ],
        "irregular (form, pos, lemma)": [
            (form, pos, lemma)
            for pos in "nv"
            for form, *found in map(str.split, lines[f"{_FILE_NAMES[pos]}.exc"])
            for lemma in found
        ],
    }


def _synset(line: str) -> _Synset:
    head, _, gloss = line.partition("|")
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    words = [word.lower().partition("(")[0] for word in fields[4:end:2]]
    starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
    pointers = [(fields[i], fields[i + 1], fields[i + 2].replace("s", "a"), fields[i + 3]) for i in starts]
    return _Synset(fields[1], words, pointers, gloss.partition('"')[0].strip(" ;:"))
