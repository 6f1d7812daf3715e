"""The types of a graph's events: the patterns propose one from the phrase, and the event's sentences decide."""

from functools import lru_cache, partial
from pathlib import Path

import polars as pl

from subevent import progress
from subevent.files import fingerprint
from subevent.ingest.arguments import NamesNeeded
from subevent.ingest.corpus import Corpus, shown_id
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.parser import parser_version
from subevent.ingest.sentence_cache import SentenceCache
from subevent.ingest.shards import Shards
from subevent.ingest.tokens import Parse
from subevent.models.detector import folder as stored
from subevent.models.detector.cameo import CameoCoder
from subevent.models.detector.context import Context
from subevent.models.detector.detector import Detector
from subevent.phrase import Phrase

CITATIONS = {"evidence": pl.List(pl.String), "spans": pl.List(pl.Int32)}
"""What `event_types` reads of an edge."""

_VOTES = 3
_TRIGGERS = {"start": pl.Int32, "type": pl.String}


def event_types(
    folder: Path, version: str, phrases: list[str], edges: pl.DataFrame, corpus: Corpus, parser: str, shards: Shards
) -> dict[str, str]:
    """The type of each phrase that has one, by the detector in `folder`. Its findings are cached under `version`."""
    patterns = stored.read(folder, with_encoder=False)
    proposed = (
        (phrase, patterns.phrase_type(Phrase.split(phrase))) for phrase in progress.track(phrases, "Typing events")
    )
    types: dict[str, str | None] = {phrase: name for phrase, name in proposed if name}
    mentions: dict[str, dict[str, int]] = {}
    for source, target, evidence, spans in edges.select(*PAIR_COLUMNS, *CITATIONS).drop_nulls().iter_rows():
        for phrase, starts in ((source, spans[::4]), (target, spans[2::4])):
            if phrase in types:
                mentions.setdefault(phrase, {}).update(zip(evidence, starts, strict=True))
    voters = {phrase: sorted(own.items())[:_VOTES] for phrase, own in mentions.items()}
    ids = pl.Series([int(id, 16) for own in voters.values() for id, _ in own], dtype=pl.UInt64)
    key = fingerprint(version, parser_version(parser))
    findings = SentenceCache("types", key, (), _TRIGGERS, partial(_triggers, folder, version))
    rows = findings.gather(corpus, ids, parser, shards, "Reading the events' sentences").iter_rows()
    found = {(shown_id(sentence), start): name for sentence, start, name in rows}
    for phrase, own in voters.items():
        votes = list(map(found.get, own))
        types[phrase] = max([types[phrase], *votes], key=votes.count)
    return {phrase: name for phrase, name in types.items() if name}


def _triggers(folder: Path, version: str, parse: Parse) -> list[tuple[int, str]]:
    """The offset and the type of each word of a trigger."""
    detector = loaded(folder, version)
    if detector.needs_names and parse.names is None:
        raise NamesNeeded
    [found] = detector.detect([Context(parse, names=detector.needs_names)])
    return [(parse.starts[token], each.type) for each in found for token in range(each.first, each.last + 1)]


@lru_cache(maxsize=1)
def loaded(folder: Path, version: str) -> Detector | CameoCoder:
    """The whole detector, read once for each version."""
    return stored.read(folder)
