"""What `annotate` makes of an annotated corpus's mentions, from the shipped classifier alone."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from subevent.experiments.relations.datasets import instances
from subevent.ingest.parser import load_parser
from subevent.ingest.repairs import repaired
from subevent.ingest.tokens import Parse
from subevent.models.common.labels import BACKWARD, FORWARD, OTHER
from subevent.models.common.mentions import head_token, one_line
from subevent.models.relations.document import EventDocument
from subevent.models.statements.classifier import load_classifier
from subevent.models.statements.inputs import Sentence
from subevent.models.statements.linking import links


def document_sentences(document: EventDocument, parses: Mapping[int, Parse]) -> list[Sentence]:
    """Return the sentences that hold a mention, as the classifier reads them. `parses` is by sentence."""
    return [
        Sentence(repaired(parses[index]), [head_token(parses[index], *document.in_sentence(i)[1]) for i in mentions])
        for index, mentions in document.mentions_by_sentence().items()
    ]


def parsed_sentences(document: EventDocument, parser: str) -> list[Sentence]:
    indices = list(document.mentions_by_sentence())
    parses = load_parser(parser).parse([one_line(document.sentence(index)) for index in indices])
    return document_sentences(document, dict(zip(indices, parses, strict=True)))


def predictions(documents: Sequence[EventDocument], dataset: str, parser: str) -> pl.DataFrame:
    """Return each subevent instance's `document`, `scope`, gold `label` and `predicted` label."""
    rows = []
    for number, document in enumerate(documents):
        sentences = parsed_sentences(document, parser)
        found = np.full((len(document.mentions),) * 2, OTHER)
        for link in links(load_classifier(), sentences):
            if link.relation == "subevent":
                found[link.source, link.target], found[link.target, link.source] = FORWARD, BACKWARD
        rows += [
            (number, pair.scope, pair.label, int(found[pair.first, pair.second]))
            for pair in instances(document, dataset, "subevent")
        ]
    return pl.DataFrame(rows, ["document", "scope", "label", "predicted"], orient="row")
