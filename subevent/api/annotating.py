"""Events, their types and their relations in new text."""

from itertools import accumulate
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.api.linking import Linker
from subevent.api.outcome import Outcome, note_dropped
from subevent.api.texts import GivenTexts, Texts, files_or_texts
from subevent.errors import InputError
from subevent.ingest.event_phrases import events, mention_phrase
from subevent.ingest.file_names import Inputs, named_files
from subevent.ingest.parser import load_parser
from subevent.ingest.readers.documents import read_texts
from subevent.ingest.readers.input_file import shown_name
from subevent.ingest.readers.prose import drop_reasons
from subevent.ingest.readers.records import RawDocument, ReadOptions, Report
from subevent.ingest.sentences import document_spans, normalise, written_offset
from subevent.ingest.tokens import Parse
from subevent.models.detector.context import Context
from subevent.models.detector.evidence import loaded
from subevent.models.detector.records import Detection
from subevent.models.relations.document import EventDocument, Span
from subevent.stages.event_types import TYPES, detector_folder, detector_version
from subevent.stages.ingest import project_rules
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import ingest_settings, open_corpus

_DETECTED = ("type", "pattern", "origin")
EVENT_COLUMNS = ("document", "event", "start", "end", "text", "phrase", *_DETECTED, "parent", "links", "sentence")


def annotate(workspace: Workspace, inputs: Inputs | None, options: ReadOptions | None, texts: Texts | None) -> Outcome:
    report = Report()
    if isinstance(given := files_or_texts(inputs, options, texts), GivenTexts):
        documents = list(zip(given.ids, given.documents, strict=True))
        return given.with_own_keys(_annotate(workspace, documents, report))
    with named_files(given, open_corpus(workspace), workspace.folder) as files:
        documents = _documents(files, options or ReadOptions(), report)
    return _annotate(workspace, documents, report)


def _annotate(workspace: Workspace, documents: list[tuple[str, str]], report: Report) -> Outcome:
    linker, rows = Linker(workspace), []
    if workspace.exists and not TYPES.applies(workspace):
        progress.log.info("No event types: this project has no detector; see `subevent train detector --help`.")
    for name, text in progress.track(documents, "Annotating"):
        rows += _annotated(workspace, name, text, linker, report)
    note_dropped(report)
    return Outcome(rows, report.skipped)


def detect_types(workspace: Workspace, parses: list[Parse]) -> list[list[Detection]] | None:
    if not TYPES.applies(workspace):
        return None
    detector = loaded(detector_folder(workspace), detector_version(workspace))
    if detector.needs_names:
        load_parser(ingest_settings(workspace).parser).recognise_names([each for each in parses if each.names is None])
    return detector.detect([Context(parse, names=detector.needs_names) for parse in parses])


def _annotated(workspace: Workspace, name: str, text: str, linker: Linker, report: Report) -> Rows:
    """The models read the normalised sentences, as in `ingest`, and the rows point into the text as written."""
    prose, parser = _prose(text, report), load_parser(ingest_settings(workspace).parser)
    written, plain = list(prose), list(prose.values())
    starts = accumulate((len(sentence) + 1 for sentence in plain), initial=0)
    sentences = [(start, start + len(sentence)) for start, sentence in zip(starts, plain, strict=False)]
    parses = parser.parse(plain)
    parser.recognise_names(parses)
    events = _typed_events(workspace, sentences, parses)
    document = EventDocument.of(name, " ".join(plain), sentences, {span: span for span in events})
    links, parents = linker.link(document, parses)
    rows: Rows = []
    for index, mention in enumerate(document.mentions):
        opens, closes = written[mention.sentence]
        sentence = text[opens:closes]
        start, end = _as_written(sentence, document.in_sentence(index)[1])
        rows.append(
            {"document": name, "event": index + 1, "start": opens + start, "end": opens + end}
            | {"text": sentence[start:end], **events[mention.start, mention.end]}
            | {"parent": parents[index] + 1 if index in parents else None, "links": [], "sentence": sentence}
        )
    for relation, source, target, confidence in links:
        rows[source]["links"].append({"relation": relation, "target": target + 1, "confidence": confidence})
    return rows


def _typed_events(workspace: Workspace, sentences: "list[Span]", parses: "list[Parse]") -> "dict[Span, dict[str, Any]]":
    """Return each event's phrase and detection. A trigger that only the detector finds is an event too."""
    nouns, found = project_rules(workspace).patterns.nouns, {}
    detected = detect_types(workspace, parses) or [[] for _ in parses]
    for (offset, _), parse, detections in zip(sentences, parses, detected, strict=True):
        phrases = {event.token: event.phrase for event in events(parse, nouns)}
        tokens = {token: (token, token) for token in phrases}
        typed: dict[int, dict[str, str]] = {}
        for detection in detections:
            inside = range(detection.first, detection.last + 1)
            head = min(inside, key=lambda token: (token not in tokens, parse.heads[token] in inside))
            tokens.setdefault(head, (detection.first, detection.last))
            typed.setdefault(head, {name: getattr(detection, name) for name in _DETECTED})
        for head, (first, last) in tokens.items():
            span = offset + parse.span(first)[0], offset + parse.span(last)[1]
            phrase = str(phrases.get(head) or mention_phrase(parse, head, nouns))
            found[span] = {"phrase": phrase, **typed.get(head, dict.fromkeys(_DETECTED))}
    return found


def _documents(files: dict[str, Path], options: ReadOptions, report: Report) -> list[tuple[str, str]]:
    """Return each document's id and text. A file that cannot be read is skipped, unless none can."""
    documents, failures = [], []
    for name, path in files.items():
        try:
            read: list[RawDocument] = list(read_texts(path, options, report))
            documents += [(f"{name}#{each.key}", each.text) for each in read]
        except InputError as error:
            failures.append(error)
            report.skip_file(shown_name(path), error)
    if failures and not documents:
        raise failures[0]
    return documents


def _prose(text: str, report: Report) -> "dict[Span, str]":
    """Return the sentences that `ingest` would keep, normalised, by their place in `text`."""
    spans = list(document_spans(text))
    written = [text[start:end] for start, end in spans]
    plain = list(map(normalise, written))
    reasons = drop_reasons(plain, written)
    report.dropped.update(filter(None, reasons))
    return {span: each for span, each, reason in zip(spans, plain, reasons, strict=True) if each and not reason}


def _as_written(sentence: str, span: "Span") -> "Span":
    """Return the place in a sentence of a span of its normalised form."""
    start, end = (written_offset(sentence, at) for at in span)
    return start, len(sentence[:end].rstrip())
