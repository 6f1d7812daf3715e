"""Reading the labelled passages: their text from the corpora, and all that a labeller's answer implies."""

import json
import lzma
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from subevent.errors import InputError
from subevent.ingest.parser import load_parser
from subevent.ingest.repairs import repaired
from subevent.ingest.sentences import normalise
from subevent.models.common.mentions import head_token
from subevent.models.statements.features import clue
from subevent.models.statements.inputs import RELATIONS, Sentence

_SIGNS = ":<>="
"""The guide's sign for each of `RELATIONS`."""
_MASK = "[MASK]"


class Passage(NamedTuple):
    corpus: str
    document: str
    held_out: bool
    """Whether it serves to calibrate, and not to train."""
    kind: str
    """`passage`, `article` or `questions`, or `weak` if the seed pairs labelled it and nobody read it."""
    sentences: list[Sentence]
    targets: NDArray[np.float32]
    """1, 0 or NaN for unknown. Shape (events, events, relations)."""

    @property
    def whole(self) -> bool:
        return self.kind == "article"


def read_passages(labels: Path, corpora: Iterable[Path]) -> list[Passage]:
    """Parse the passages that `labels` points to."""
    table = pl.read_csv(labels, separator="\t", infer_schema=False, quote_char=None).fill_null("")
    texts = read_documents(corpora, set(table["document"]))
    spans = [[tuple(map(int, span.split("-"))) for span in row.split()] for row in table["sentences"]]
    plain = [normalise(texts[id][a:b]) for id, row in zip(table["document"], spans, strict=True) for a, b in row]
    parses, passages = map(repaired, load_parser().parse(plain)), []
    for row, places in zip(table.iter_rows(named=True), spans, strict=True):
        text, sentences = texts[row["document"]], []
        for (start, end), parse in zip(places, parses, strict=False):
            marks = [mark for mark in map(int, row["events"].split()) if start <= mark < end]
            offsets = [len(normalise(text[start : mark + 1])) - 1 for mark in marks]
            sentences.append(Sentence(parse, [head_token(parse, offset, offset + 1) for offset in offsets]))
        if row["kind"] == "weak":
            sentences = list(map(without_clue, sentences))
        numbers = [number for number, sentence in enumerate(sentences) for _ in sentence.events]
        known = (
            answers(row["relations"], len(numbers))
            if row["kind"] in ("questions", "weak")
            else targets(row["relations"], numbers)
        )
        passages.append(
            Passage(row["corpus"], row["document"], row["part"] == "development", row["kind"], sentences, known)
        )
    return passages


def read_documents(corpora: Iterable[Path], wanted: set[str]) -> dict[str, str]:
    """Return the text of each wanted document. The corpora are JSON Lines with `id` and `text`."""
    texts = {id: text for file in corpora for id, text in _documents(file) if id in wanted}
    if missing := wanted - texts.keys():
        raise InputError(f"The corpora lack {len(missing):,} labelled documents, such as {min(missing)}.")
    return texts


def without_clue(sentence: Sentence) -> Sentence:
    """Mask the words that join a sentence's two events, since a weak label would only teach the pattern again."""
    parse = sentence.parse
    hidden = clue(parse, *sentence.events)
    words, lemmas = (
        [_MASK if i in hidden else word for i, word in enumerate(each)] for each in (parse.words, parse.lemmas)
    )
    return sentence._replace(parse=replace(parse, words=words, lemmas=lemmas))


def targets(answer: str, sentences: list[int]) -> NDArray[np.float32]:
    """Expand an answer in the guide's notation. `sentences` has the number of each event's sentence."""
    listed = {sign: np.zeros((len(sentences),) * 2, bool) for sign in _SIGNS}
    for chain in answer.split():
        groups = [[int(number) - 1 for number in re.findall(r"\d+", group)] for group in re.split("[:<>=]", chain)]
        for sign, (sources, ends) in zip(re.findall("[:<>=]", chain), pairwise(groups), strict=True):
            for source, target in product(sources, ends):
                listed[sign][source, target] = True
    itself = np.eye(len(sentences), dtype=bool)
    same = _closed(listed["="] | listed["="].T) | itself
    subevent, causes = (_closed(same @ listed[sign] @ same) & ~same for sign in ":>")
    nested = subevent | subevent.T | same
    before = _closed(same @ (listed["<"] | listed[">"]) @ same & ~nested) & ~nested
    found = np.stack([subevent, before, causes, same], axis=-1).astype(np.float32)
    # What precedes a whole precedes its parts, yet a text seldom says so. Labellers did not order distant sentences.
    found[(subevent | same).T @ before @ (subevent | same) & ~before & ~nested, 1] = np.nan
    found[abs(np.subtract.outer(sentences, sentences)) > 1, 1:3] = np.nan
    return found


def answers(claims: str, events: int) -> NDArray[np.float32]:
    """Read claims with their answers, as in `1:2Y 3<2N`. Nothing is known of any other pair."""
    found = np.full((events, events, len(RELATIONS)), np.nan, np.float32)
    for source, sign, target, answer in re.findall(r"(\d+)([:<>])(\d+)([YFN])", claims):
        found[int(source) - 1, int(target) - 1, _SIGNS.index(sign)] = answer != "N"
    return found


def _closed(links: NDArray[np.bool_]) -> NDArray[np.bool_]:
    steps = shortest_path(links, unweighted=True)
    return np.isfinite(steps) & (steps > 0)


def _documents(file: Path) -> Iterator[tuple[str, str]]:
    with (lzma.open if file.suffix == ".xz" else open)(file, "rt", encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            yield str(document["id"]), document["text"]
