"""From annotated sentences to a detector."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from subevent import progress
from subevent.ingest.parser import Parser
from subevent.models.detector.baseline import Baseline
from subevent.models.detector.candidates import Candidate
from subevent.models.detector.context import Context, TrainingSentence
from subevent.models.detector.detector import Detector
from subevent.models.detector.expansion import TriggerSources, candidate_patterns, candidate_triggers
from subevent.models.detector.records import Annotated
from subevent.settings.detector import DetectorSettings

if TYPE_CHECKING:
    from subevent.models.detector.encoder_tagger import EncoderTagger

_SENTENCE_BATCH_SIZE = 512


def parsed(sentences: Sequence[Annotated], parser: Parser, names: bool) -> list[TrainingSentence]:
    """Parse sentences in an order of their own, so that the order of a corpus's files and lines cannot matter."""
    ordered = sorted(sentences, key=lambda sentence: (sentence.document, sentence.id, sentence.words))
    examples = []
    with progress.task("Parsing", len(ordered)) as advance:
        for start in range(0, len(ordered), _SENTENCE_BATCH_SIZE):
            batch = ordered[start : start + _SENTENCE_BATCH_SIZE]
            parses = parser.parse_words([sentence.words for sentence in batch])
            pairs = list(zip(parses, batch, strict=True))
            if names:
                parser.recognise_names([parse for parse, sentence in pairs if sentence.entities is None])
            examples += [
                TrainingSentence(Context(parse, s.entities, names), s.events, s.document) for parse, s in pairs
            ]
            advance(len(batch))
    return examples


def train(
    examples: Sequence[TrainingSentence],
    knowledge: TriggerSources,
    settings: DetectorSettings,
    kept: "EncoderTagger | None" = None,
) -> tuple[Detector, list[Candidate]]:
    """The detector, and the candidate triggers for the review file. `kept` was trained on these examples before."""
    with progress.task("Learning patterns"):
        baseline = Baseline.train(examples, settings.refined)
    with progress.task("Choosing new triggers"):
        candidates = candidate_triggers(examples, knowledge, settings)
    imported = candidate_patterns(baseline.patterns, candidates, knowledge.edits)
    detector = Detector(
        settings, baseline, imported, frozenset(key for key, name in knowledge.edits.items() if not name)
    )
    if settings.encoder:
        from subevent.models.detector.encoder_tagger import EncoderTagger

        reusable = kept if kept and kept.precision == settings.precision else None
        detector.encoder = reusable or EncoderTagger.train(examples, settings.encoder, settings.precision)
    return detector, candidates
