"""The corpora that come as JSON: MINION, M2E2, and OneIE-style lines (ACE, ERE, TextEE, GENEVA, WikiEvents)."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from subevent.errors import InputError
from subevent.experiments.corpus_files import reading
from subevent.experiments.detection.segments import sentence_starts, sentences
from subevent.files import fingerprint
from subevent.models.detector.records import Annotated, Entity, GoldEvent

Record = dict[str, Any]


def read_minion(path: Path) -> list[Annotated]:
    """Passages of `tokens` with BIO `labels`."""
    return _read(path, "MINION", _minion)


def read_oneie(path: Path) -> list[Annotated]:
    """Sentences, windows or documents of `tokens` with `event_mentions` and `entity_mentions`."""
    return _read(path, "OneIE", _oneie)


def read_m2e2(path: Path) -> list[Annotated]:
    """Sentences of `words` with `golden-event-mentions` and `golden-entity-mentions`."""
    return _read(path, "M2E2", _m2e2)


def _read(path: Path, name: str, convert: Callable[[Record], Iterable[Annotated]]) -> list[Annotated]:
    found: list[Annotated] = []
    for place, record in _records(path):
        try:
            json.dumps(record, ensure_ascii=False).encode()  # JSON can spell half a character, which no parser takes
            found.extend(convert(record))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(
                f"{path}, {place}, is not in the {name} format ({cause}); correct it or choose another --dataset."
            ) from error
    return found


def _records(path: Path) -> Iterator[tuple[str, Record]]:
    """The objects of one JSON array, or of JSON Lines, each with its place in the file."""
    with reading(path, "UTF-8 text"):
        text = path.read_text(encoding="utf-8-sig")
    place = "the array"
    try:
        if text.lstrip().startswith("["):
            yield from ((f"record {number}", record) for number, record in enumerate(json.loads(text), 1))
            return
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                place = f"line {number}"
                yield place, json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, {place}, is not JSON ({error.msg}); correct it or check --dataset.") from error


def _words(tokens: Any) -> tuple[str, ...]:
    if not isinstance(tokens, list) or not all(isinstance(token, str) and token for token in tokens):
        raise ValueError("its tokens are not a list of non-empty strings")
    return tuple(tokens)


def _span(mention: Record, words: tuple[str, ...]) -> tuple[int, int]:
    start, end = int(mention["start"]), int(mention["end"])
    if not 0 <= start < end <= len(words):
        raise ValueError(f"the span {start}-{end} is not within its {len(words)} tokens")
    return start, end - 1


def _type(name: Any) -> str:
    if not isinstance(name, str) or not name.strip():
        raise ValueError("an event has no type")
    return name.strip()


def _minion(record: Record) -> Iterator[Annotated]:
    words, labels = _words(record["tokens"]), record["labels"]
    if len(labels) != len(words):
        raise ValueError(f"it has {len(words)} tokens and {len(labels)} labels")
    events: list[GoldEvent] = []
    for i, label in enumerate(labels):
        if label == "O":
            continue
        if label[:2] not in ("B_", "I_", "B-", "I-"):
            raise ValueError(f"the label {label!r} is not O, B_TYPE or I_TYPE")
        if label[0] == "I" and events and events[-1][1:3] == (i - 1, label[2:]):
            events[-1] = events[-1]._replace(last=i)
        else:
            events.append(GoldEvent(i, i, _type(label[2:])))
    name = fingerprint(words)
    return sentences(Annotated(str(record.get("title") or name), name, words, tuple(events)), sentence_starts(words))


def _oneie(record: Record) -> Iterator[Annotated]:
    words = _words(record["tokens"])
    entities = {
        mention["id"]: Entity(
            *_span(mention, words), str(mention.get("entity_type") or ""), str(mention.get("entity_subtype") or "")
        )
        for mention in record.get("entity_mentions", ())
    }
    events = tuple(
        GoldEvent(
            *_span(mention["trigger"], words),
            _type(mention["event_type"]),
            tuple((str(each["role"]), entities[each["entity_id"]]) for each in mention.get("arguments", ())),
        )
        for mention in record["event_mentions"]
    )
    name = str(record.get("sent_id") or record.get("wnd_id") or record.get("doc_id") or fingerprint(words))
    marked = tuple(entities.values()) if "entity_mentions" in record else None
    if "sentences" in record:
        starts = list(accumulate(len(tokens) for tokens, _ in record["sentences"]))
    else:
        starts = record.get("sentence_starts", [])
    passage = Annotated(str(record.get("doc_id") or name), name, words, events, marked)
    return sentences(passage, [start for start in starts if 0 < start < len(words)])


def _m2e2(record: Record) -> Iterator[Annotated]:
    words = _words(record["words"])
    spans = {_span(mention, words): mention["entity-type"] for mention in record["golden-entity-mentions"]}

    def entity(mention: Record) -> Entity:
        span = _span(mention, words)
        return Entity(*span, str(spans.setdefault(span, mention.get("entity-type", ""))))

    events = tuple(
        GoldEvent(
            *_span(mention["trigger"], words),
            _type(mention["event_type"]),
            tuple((str(argument["role"]), entity(argument)) for argument in mention.get("arguments", ())),
        )
        for mention in record["golden-event-mentions"]
    )
    name = str(record.get("sentence_id") or fingerprint(words))
    entities = tuple(Entity(*span, str(label)) for span, label in spans.items())
    return sentences(Annotated(name.rpartition("_")[0] or name, name, words, events, entities), [])
