"""Applying trained relation models to the events of a user's document."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from subevent.ingest.tokens import Parse
from subevent.models.common.encoder import windows
from subevent.models.common.hierarchy import LINK_NAMES, PASSAGE_EVENTS, Found
from subevent.models.common.knowledge import GraphEncoder
from subevent.models.common.labels import FORWARD
from subevent.models.relations.cues import document_cues
from subevent.models.relations.document import EventDocument
from subevent.models.relations.example import Example
from subevent.models.relations.model import RelationModel
from subevent.models.relations.preparing import Preparer


class Annotator:
    def __init__(self, models: Sequence[tuple[RelationModel, GraphEncoder | None]], parser: str) -> None:
        self.models = models
        readers = {(model.design.encoder, model.design.precision) for model, _ in models}
        self.preparers = {(name, precision): Preparer(name, parser, precision=precision) for name, precision in readers}

    def links(self, document: EventDocument, parses: Mapping[int, Parse]) -> Iterator[Found]:
        """A long document is taken in passages, and no link joins two of them."""
        for start, end in passages(document) if self.models else ():
            passage = replace(document, mentions=document.mentions[start:end])
            for found in self._passage_links(passage, parses) if end - start > 1 else ():
                yield found._replace(source=start + found.source, target=start + found.target)

    def _passage_links(self, passage: EventDocument, parses: Mapping[int, Parse]) -> Iterator[Found]:
        pairs = np.array(passage.pairs())
        cues, read = document_cues(passage, pairs, parses), dict[tuple[Preparer, str], Example]()
        apart = np.diff(np.array([mention.sentence for mention in passage.mentions])[pairs])[:, 0]
        for model, knowledge in self.models:
            design = model.design
            preparer = self.preparers[design.encoder, design.precision]
            if (key := (preparer, design.recipe)) not in read:
                read[key] = preparer.example(passage, pairs, np.zeros(len(pairs), np.int64), design.recipe, cues)
            example = preparer.with_knowledge(read[key], design.system, knowledge)
            [probabilities] = model.probabilities([example])
            if not design.exhaustive:
                probabilities[apart > 1] = 0  # such corpora annotate few pairs that are further apart
            classes = model.decode(example, probabilities)
            for row in np.flatnonzero(classes):
                ends = pairs[row] if classes[row] == FORWARD else pairs[row, ::-1]
                confidence = round(float(probabilities[row, classes[row]]), 3)
                yield Found(LINK_NAMES[design.relation], int(ends[0]), int(ends[1]), confidence)


def passages(document: EventDocument) -> Iterator[tuple[int, int]]:
    """Ranges of mentions that end with a sentence, unless one sentence alone has too many."""
    sentences = [(mentions[0], mentions[-1] + 1) for mentions in document.mentions_by_sentence().values()]
    return windows(sentences, PASSAGE_EVENTS) if sentences else iter(())
