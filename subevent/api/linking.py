"""Linking a document's events with the models that a project has trained, and with the shipped one for the rest."""

from collections.abc import Sequence

import polars as pl

from subevent.errors import DamagedFile
from subevent.experiments.classifier.shipped import document_sentences
from subevent.ingest.refinements import root
from subevent.ingest.tokens import Parse
from subevent.models.common.hierarchy import LINK_NAMES, Found, nearest_parents
from subevent.models.relations.document import EventDocument
from subevent.models.statements import linking
from subevent.models.statements.classifier import load_classifier
from subevent.phrase import TRIGGER_PATTERN
from subevent.stages.statements import EDGES
from subevent.tables import read_table
from subevent.workspace import Workspace
from subevent.workspace.contents import ingest_settings, relation_folder


class Linker:
    def __init__(self, workspace: Workspace) -> None:
        trained = [relation for relation in LINK_NAMES if relation_folder(workspace, relation).exists()]
        self._shipped = {name for relation, name in LINK_NAMES.items() if relation not in trained}
        self._annotator = None
        if trained:  # these import torch
            from subevent.models.relations.annotator import Annotator
            from subevent.stages.relation_model import load_relation_model

            models = [load_relation_model(relation_folder(workspace, relation)) for relation in trained]
            self._annotator = Annotator(models, ingest_settings(workspace).parser)
        self._graph = _graph_edges(workspace)

    def link(self, document: EventDocument, parses: Sequence[Parse]) -> tuple[list[Found], dict[int, int]]:
        """Return the links, and each subevent's parent. Of several mentions of one parent, that is the first."""
        by_sentence = dict(enumerate(parses))
        found = list(self._annotator.links(document, by_sentence)) if self._annotator else []
        first: dict[int, int] = {}
        if self._shipped:
            sentences = document_sentences(document, by_sentence)
            shipped = sorted(linking.links(load_classifier(), sentences, self._graph))
            found += [link for link in shipped if link.relation in self._shipped]
            for link in shipped if "subevent" in self._shipped else ():
                if link.relation == "same":
                    first.setdefault(link.target, first.get(link.source, link.source))
        distinct = {link[:3]: link for link in found}
        for relation, source, target in list(distinct):
            if source in first and (relation, first[source], target) in distinct:
                del distinct[relation, source, target]
        return found, nearest_parents(list(distinct.values()))


def _graph_edges(workspace: Workspace) -> set[linking.Edge]:
    try:
        edges = read_table(workspace.folder / EDGES)
    except DamagedFile:
        return set()
    triggers = edges.select("relation", pl.col("source", "target").str.extract(TRIGGER_PATTERN))
    return {
        linking.Edge(relation, root(source), root(target))
        for relation, source, target in triggers.unique().drop_nulls().rows()
    }
