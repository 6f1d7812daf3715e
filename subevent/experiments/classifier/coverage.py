"""Section 7.3: how many of a corpus's event words the subevent pairs have, and how many pairs ConceptNet has too."""

import gzip
import zlib
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from subevent import wordnet
from subevent.errors import InputError
from subevent.experiments.corpus_files import reading
from subevent.experiments.detection import datasets as detection
from subevent.experiments.relations import datasets as relations
from subevent.phrase import PARTICLES, PREPOSITIONS, Phrase, readings

CONCEPTNET = "conceptnet"
NAMES = sorted({CONCEPTNET, *detection.READERS, *relations.DATASETS})

_SUBEVENT_RELATIONS = frozenset({"/r/HasSubevent", "/r/HasFirstSubevent", "/r/HasLastSubevent"})
_COLUMNS = 5

Pair = tuple[str, str]
Rows = list[dict[str, Any]]


def coverage(pairs: Collection[Pair], path: Path, name: str, texts: Path | None = None) -> Rows:
    name = name.lower()
    if name not in NAMES:
        raise InputError(f"There is no dataset {name!r}; choose from {', '.join(NAMES)}.")
    if name == CONCEPTNET:
        return overlap(pairs, conceptnet_pairs(path))
    if name in detection.READERS:
        return trigger_coverage(pairs, detection.read_dataset(path, name).trigger_words())
    documents = relations.read_dataset(path, name, texts)
    return trigger_coverage(pairs, [each.words(i) for each in documents for i in range(len(each.mentions))])


def trigger_coverage(pairs: Collection[Pair], mentions: Iterable[str]) -> Rows:
    """Lemmas are matched and arguments ignored. The paper's figure is that of distinct event words."""
    known = {Phrase.split(end).trigger for pair in pairs for end in pair}
    lemmas = [_lemmas(mention) for mention in mentions if mention.strip()]
    covered = {each[0] for each in lemmas if not known.isdisjoint(each)}
    return [
        _row("distinct event words", len(covered), len({each[0] for each in lemmas})),
        _row("event mentions", sum(not known.isdisjoint(each) for each in lemmas), len(lemmas)),
    ]


def _lemmas(mention: str) -> tuple[str, str]:
    """Return the head word's lemmas as a verb and as a noun, since a corpus need not say which it is."""
    words = mention.lower().split()
    word = words[0] if words[-1] in PARTICLES | PREPOSITIONS else words[-1]
    noun = wordnet.noun_lemma(word)
    verb = wordnet.verb_lemma(word, inflected=True)
    return verb if wordnet.senses(verb, "v") else noun, noun


def conceptnet_pairs(path: Path) -> set[Pair]:
    """The English subevent assertions of ConceptNet 5's dump, which has tabs despite its name and may be gzipped."""
    if not path.is_file():
        raise InputError(f"{path} is not a file; give ConceptNet's assertions, as .csv or .csv.gz.")
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with reading(path, "ConceptNet's assertions"), opener(path, "rt", encoding="utf-8-sig") as lines:
        try:
            found = set(_assertions(lines))
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError("it is cut short, or is not gzipped") from error
    if not found:
        raise InputError(f"{path} has no English HasSubevent assertion; give ConceptNet's assertions, with their tabs.")
    return found


def _assertions(lines: Iterable[str]) -> Iterator[Pair]:
    for number, line in enumerate(lines, 1):
        if "Subevent" not in line:
            continue
        cells = line.split("\t")
        if len(cells) < _COLUMNS:
            raise ValueError(f"line {number} does not have {_COLUMNS} columns separated by tabs")
        if cells[1] in _SUBEVENT_RELATIONS and all(concept.startswith("/c/en/") for concept in cells[2:4]):
            yield cells[2].split("/")[3], cells[3].split("/")[3]


def overlap(pairs: Collection[Pair], theirs: Collection[Pair]) -> Rows:
    """ConceptNet's pairs that are ours too: in some reading of their wording, and by the triggers alone."""
    ours = {(Phrase.split(parent), Phrase.split(child)) for parent, child in pairs}
    triggers = {(parent.trigger, child.trigger) for parent, child in ours}
    whole = by_triggers = 0
    for pair in theirs:
        parents, children = map(_readings, pair)
        whole += any((parent, child) in ours for parent in parents for child in children)
        by_triggers += any((parent.trigger, child.trigger) in triggers for parent in parents for child in children)
    return [
        _row("ConceptNet pairs", whole, len(theirs)),
        _row("ConceptNet pairs, by triggers", by_triggers, len(theirs)),
    ]


def _readings(concept: str) -> tuple[Phrase, ...]:
    try:
        return readings(concept)
    except InputError:  # a whole sentence, say: it counts, and matches nothing
        return ()


def _row(items: str, covered: int, total: int) -> dict[str, Any]:
    return {"items": items, "covered": covered, "total": total, "percent": round(100 * covered / max(total, 1), 1)}
