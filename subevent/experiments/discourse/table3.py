"""Four-way classification of implicit discourse relations, with and without subevent knowledge (Table 3)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from subevent import progress
from subevent.errors import InputError
from subevent.experiments import metrics
from subevent.experiments.draws import drawn_share
from subevent.experiments.reports import gain_columns, score_columns
from subevent.files import fingerprint
from subevent.models.common.hub import encoder_stamp
from subevent.models.common.storage import cached_arrays
from subevent.models.common.types import Indices
from subevent.models.discourse import inputs, training
from subevent.models.discourse.network import BASE, REGULARISER, ParagraphModel
from subevent.models.discourse.paragraphs import SENSES, DiscourseDocument, Paragraph, paragraphs
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.settings.discourse import DiscourseSettings

PARTS = ("train", "dev", "test")
_RESULTS_VERSION = 1
"""Increase this when a code change alters the results."""

# The paper's F1, as the macro average and then by sense, and its accuracy.
_PUBLISHED = {BASE: ((49.0, 41.3, 47.8, 66.2, 40.6), 56.4), REGULARISER: ((51.0, 39.1, 47.6, 69.6, 47.9), 59.1)}


class Run(NamedTuple):
    """The sense given to each implicit relation."""

    dev: Indices
    test: Indices


class DiscourseCorpus:
    """The paragraphs of each part, by document."""

    def __init__(self, documents: Sequence[DiscourseDocument]) -> None:
        self.parts = {
            part: [own for document in documents if document.part == part and (own := paragraphs(document))]
            for part in PARTS
        }
        if empty := [part for part, own in self.parts.items() if not own]:
            raise InputError(f"The corpus has no implicit relations in its {empty[0]} part; give the whole release.")

    def gold(self, part: str) -> list[list[tuple[int, ...]]]:
        """The right senses of each implicit relation, by document."""
        return [[r.senses for each in own for r in each.relations if r.implicit] for own in self.parts[part]]

    def counts(self) -> list[dict[str, Any]]:
        firsts = {part: [senses[0] for document in self.gold(part) for senses in document] for part in PARTS}
        return [{"part": part} | {name: firsts[part].count(i) for i, name in enumerate(SENSES)} for part in PARTS]

    def sense_counts(self, part: str, predicted: Indices) -> Indices:
        """Documents by senses by (correct, predicted, gold). Either of a relation's senses is right."""
        gold = self.gold(part)
        counts, answers = np.zeros((len(gold), len(SENSES), 3), dtype=np.int64), iter(predicted.tolist())
        for own, document in zip(counts, gold, strict=True):
            for senses, answer in zip(document, answers, strict=False):
                own[answer, :2] += (answer in senses, 1)
                own[answer if answer in senses else senses[0], 2] += 1
        return counts

    def macro_f1(self, part: str, predicted: Indices) -> float:
        return float(metrics.f1(self.sense_counts(part, predicted).sum(0)).mean())


@dataclass(frozen=True)
class Experiment:
    corpus: DiscourseCorpus
    settings: DiscourseSettings
    reader: Callable[[], inputs.WordReader]
    reader_stamp: object
    parser: str
    knowledge: KnowledgeSource | None
    folder: Path
    """Where word vectors, events and finished runs are kept."""
    train_share: float = 1.0
    """The share of the training documents that each seed draws."""

    def runs(self, system: str, seeds: Sequence[int]) -> list[Run]:
        parts = cache(lambda: {part: self.part_inputs(self.corpus.parts[part], system) for part in Run._fields})

        def quality(model: ParagraphModel) -> float:
            return self.corpus.macro_f1("dev", training.predict(model, parts()["dev"]))

        def run(seed: int) -> Run:
            taught = self.part_inputs(drawn_share(self.corpus.parts["train"], self.train_share, seed), system)
            model = training.fit(taught, quality, system, self.settings, seed)
            return Run(*(training.predict(model, parts()[part]) for part in Run._fields))

        knowledge = (
            (self.knowledge.fingerprint, encoder_stamp(self.parser)) if self.knowledge and system != BASE else None
        )
        chosen = self.settings.model_dump(exclude={"seeds"} if system == REGULARISER else {"seeds", "regulariser"})
        key = self.corpus.parts, chosen, self.reader_stamp, system, knowledge, self.train_share
        tracked = progress.track(seeds, f"Training {system}")
        return [cached_arrays(self._file("runs", key, seed), Run, partial(run, seed)) for seed in tracked]

    def part_inputs(self, documents: Sequence[list[Paragraph]], system: str) -> list[inputs.Input]:
        tracked = progress.track(documents, "Reading documents")
        return [each for document in tracked for each in self._document_inputs(document, system)]

    @cached_property
    def _reader(self) -> inputs.WordReader:
        return self.reader()

    def _document_inputs(self, document: list[Paragraph], system: str) -> list[inputs.Input]:
        texts = [paragraph.text for paragraph in document]
        file = self._file("words", self.reader_stamp, self.settings.precision, texts)
        words = cached_arrays(file, inputs.Words, lambda: inputs.read_words(document, self._reader))
        plain = list(map(inputs.plain_input, document, np.split(words.vectors, words.counts.cumsum()[:-1])))
        if system == BASE or self.knowledge is None:
            return plain
        file = self._file("events", encoder_stamp(self.parser), texts)
        events = cached_arrays(file, inputs.EventWords, lambda: inputs.find_events(document, self.parser))
        own = [events.paragraphs == number for number in range(len(plain))]
        return [
            inputs.linked_input(each, events.words[rows], events.lemmas[rows].tolist(), self.knowledge.encoder)
            for each, rows in zip(plain, own, strict=True)
        ]

    def _file(self, kind: str, *key: object) -> Path:
        return self.folder / kind / f"{fingerprint(_RESULTS_VERSION, *key)}.npz"


def table(
    corpus: DiscourseCorpus, systems: Mapping[str, Sequence[Run]], seed: int, drawn: bool = False
) -> list[dict[str, Any]]:
    """Test scores averaged over seeds: the macro average with the accuracy, then each sense.

    Where the seeds have `drawn` the training documents, the intervals cover that chance too.
    """
    counts = {
        system: np.stack([corpus.sense_counts("test", run.test) for run in runs], 1) for system, runs in systems.items()
    }
    rows = []
    for number, name in enumerate(("macro", *SENSES)):
        senses = slice(number - 1, number) if number else slice(None)
        for system, own in counts.items():
            by_seed = [np.mean([metrics.scores(*sense) for sense in run[senses]], 0) for run in own.sum(0)]
            gain = None
            if BASE in counts and system != BASE:
                gain = metrics.paired_bootstrap(counts[BASE][:, :, senses], own[:, :, senses], seed, drawn)
            paper_f1, paper_accuracy = ({} if drawn else _PUBLISHED).get(system, ([None] * 5, None))
            accuracy = round(metrics.scores(*own.sum((0, 1, 2))).recall, 1)
            rows.append(
                {"system": system, "scope": "all", "sense": name}
                | score_columns(by_seed)
                | {"paper": paper_f1[number]}
                | gain_columns(gain)
                | {"accuracy": None if number else accuracy, "paper_accuracy": None if number else paper_accuracy}
            )
    return rows
