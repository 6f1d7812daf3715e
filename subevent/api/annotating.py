"""Events, their types and their relations in new text."""

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.detection import Detecting
from subevent.api.ingesting import Inputs, Outcome
from subevent.api.relations import KNOWLEDGE, Relating
from subevent.api.workspace import Rows
from subevent.errors import InputError
from subevent.ingest.readers.records import RawDocument, ReadOptions, Report

if TYPE_CHECKING:
    from subevent.ingest.tokens import Parse
    from subevent.models.relations.annotator import Annotator
    from subevent.models.relations.document import Span

_DETECTED = ("type", "pattern", "origin")
EVENT_COLUMNS = ("document", "event", "start", "end", "text", "phrase", *_DETECTED, "parent", "links", "sentence")

_CORPORA = {"subevent": "hieve", "temporal": "matres", "causal": "esc"}


class Annotating(Relating, Detecting):
    def annotate(self, inputs: Inputs, options: ReadOptions | None = None) -> Outcome:
        """A row for each event, with what the project's trained models can say of it. The project is left as it is.

        `start` and `end` are character offsets in the document's text. `event` numbers a document's events from 1, and
        `parent` and each link's `target` are such numbers.
        """
        report, rows = Report(), []
        with self._named_files(inputs) as files:
            documents = _documents(files, options or ReadOptions(), report)
        annotator = self._annotator()
        if self.types_fingerprint() is None:
            progress.log.info("No event types: this project has no detector; see `subevent train detector --help`.")
        for name, text in progress.track(documents, "Annotating"):
            rows += self._annotated(name, text, annotator, report)
        for reason, count in sorted(report.dropped.items()):
            progress.log.info("Left out %s: %s.", f"{count:,}", reason)
        return Outcome(rows, report.skipped)

    def _annotator(self) -> "Annotator | None":
        trained = [relation for relation in _CORPORA if self._relation_folder(relation).exists()]
        for relation in (relation for relation in _CORPORA if relation not in trained):
            command = f"subevent train relations PATH --dataset {_CORPORA[relation]}"
            progress.log.info("No %s links: this project has no such model; `%s` trains one.", relation, command)
        if not trained:
            return None
        from subevent.models.relations.annotator import Annotator
        from subevent.models.relations.knowledge import BASE, Source
        from subevent.models.relations.model import RelationModel

        models = []
        for folder in map(self._relation_folder, trained):
            model = RelationModel.load(folder)
            models.append((model, None if model.design.system == BASE else Source(folder / KNOWLEDGE)))
        return Annotator(models, self.ingest_settings.parser)

    def _annotated(self, name: str, text: str, annotator: "Annotator | None", report: Report) -> Rows:
        """The models read the normalised sentences, as in `ingest`, and the rows point into the text as written."""
        from subevent.ingest.parser import load_parser
        from subevent.models.relations.document import Document
        from subevent.models.relations.hierarchy import nearest_parents

        prose, parser = _prose(text, report), load_parser(self.ingest_settings.parser)
        written, plain = list(prose), list(prose.values())
        starts = accumulate((len(sentence) + 1 for sentence in plain), initial=0)
        sentences = [(start, start + len(sentence)) for start, sentence in zip(starts, plain, strict=False)]
        parses = parser.parse(plain)
        parser.recognise_names(parses)
        events = self._typed_events(sentences, parses)
        document = Document.of(name, " ".join(plain), sentences, {span: span for span in events})
        links = list(annotator.links(document, dict(enumerate(parses)))) if annotator else []
        parents = nearest_parents(links)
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

    def _typed_events(self, sentences: "list[Span]", parses: "list[Parse]") -> "dict[Span, dict[str, Any]]":
        """Each event's phrase and detection. A trigger that only the detector finds is an event too."""
        from subevent.ingest.event_phrases import events, mention_phrase
        from subevent.ingest.lexicon import event_nouns

        settings, found = self.ingest_settings, {}
        nouns = event_nouns(add=settings.add_nouns, block=settings.block_nouns)
        detected = self.detect_types(parses) or [[] for _ in parses]
        for (offset, _), parse, detections in zip(sentences, parses, detected, strict=True):
            tokens = {event.token: (event.token, event.token) for event in events(parse, nouns)}
            typed: dict[int, dict[str, str]] = {}
            for detection in detections:
                inside = range(detection.first, detection.last + 1)
                head = min(inside, key=lambda token: (token not in tokens, parse.heads[token] in inside))
                tokens.setdefault(head, (detection.first, detection.last))
                typed.setdefault(head, {name: getattr(detection, name) for name in _DETECTED})
            for head, (first, last) in tokens.items():
                span = offset + parse.span(first)[0], offset + parse.span(last)[1]
                phrase = str(mention_phrase(parse, head, nouns))
                found[span] = {"phrase": phrase, **typed.get(head, dict.fromkeys(_DETECTED))}
        return found


def _documents(files: dict[str, Path], options: ReadOptions, report: Report) -> list[tuple[str, str]]:
    """The id and text of each. A file that cannot be read is skipped, unless none can."""
    from subevent.ingest.readers.documents import read_texts
    from subevent.ingest.readers.sources import shown_name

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
    """The sentences that `ingest` would keep, normalised, by their place in `text`."""
    from subevent.ingest.readers.prose import drop_reasons
    from subevent.ingest.sentences import document_spans, normalise

    spans = list(document_spans(text))
    written = [text[start:end] for start, end in spans]
    plain = list(map(normalise, written))
    reasons = drop_reasons(plain, written)
    report.dropped.update(filter(None, reasons))
    return {span: each for span, each, reason in zip(spans, plain, reasons, strict=True) if each and not reason}


def _as_written(sentence: str, span: "Span") -> "Span":
    """The place in a sentence of a span of its normalised form."""
    from subevent.ingest.sentences import normalise

    cuts = range(len(sentence) + 1)
    start, end = (bisect_right(cuts, at, key=lambda cut: len(normalise(sentence[:cut]))) - 1 for at in span)
    return start, len(sentence[:end].rstrip())
