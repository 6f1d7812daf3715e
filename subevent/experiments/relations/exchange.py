"""Instances for other people's models, and those models' predictions."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.experiments.relations.cross_validation import Predictions
from subevent.experiments.relations.task import Task
from subevent.files import replacing
from subevent.ingest.readers.tables import read_table
from subevent.kg.pair_export import write_pairs
from subevent.models.common.labels import CLASSES
from subevent.models.embeddings.knowledge_source import KnowledgeSource
from subevent.models.relations.document import EventDocument, Instance
from subevent.models.relations.knowledge import link_features
from subevent.models.relations.preparing import Preparer

_SUFFIXES = (".jsonl", ".parquet", ".csv", ".tsv")
_INSTANCES, _DOCUMENTS = "instances.parquet", "documents.jsonl"
_CLASSES = {spelling: number for number, name in enumerate(CLASSES) for spelling in (name, str(number), f"{number}.0")}


def instance_id(task: Task, document: EventDocument, instance: Instance) -> str:
    return f"{task.relation}/{document.id}/{instance.first}/{instance.second}"


def require_writable(path: Path) -> None:
    if path.is_dir():
        if {file.name for file in path.iterdir()} not in (set(), {_INSTANCES, _DOCUMENTS}):
            raise InputError(f"{path} holds files that are not an export of instances; name a new folder.")
    elif path.suffix.lower() not in _SUFFIXES and (path.suffix or path.exists()):
        raise InputError(f"Cannot write {path}; name a folder, or a file that ends in {', '.join(_SUFFIXES)}.")


def write_instances(tasks: Sequence[Task], preparer: Preparer, knowledge: KnowledgeSource | None, path: Path) -> int:
    """One table; or a folder with that table and the documents' text. Returns the number of instances."""
    table = pl.concat(part for task in tasks for part in _tables(task, preparer, knowledge))
    is_folder = path.is_dir() or not path.suffix
    with replacing(path) as scratch:
        if is_folder:
            scratch.mkdir()
            write_pairs(table, scratch / _INSTANCES)
            documents = {document.id: document for task in tasks for document in task.documents}
            write_pairs(pl.DataFrame(list(map(_document_row, documents.values()))), scratch / _DOCUMENTS)
        elif path.suffix.lower() in (".csv", ".tsv"):
            spaced = pl.col(pl.List(pl.Float32)).cast(pl.List(pl.String)).list.join(", ")
            write_pairs(table.with_columns(("[" + spaced + "]").name.keep()), scratch)
        else:
            write_pairs(table, scratch)
    return len(table)


def _tables(task: Task, preparer: Preparer, knowledge: KnowledgeSource | None) -> Iterator[pl.DataFrame]:
    parts = list(zip(task.examples(preparer, "pair"), task.instances, task.folds, strict=True))
    for example, instances, fold in progress.track(parts, "Listing instances"):
        document = example.document
        mentions = pl.DataFrame([_mention_row(document, index) for index in range(len(document.mentions))])
        pairs = pl.DataFrame(
            {
                "id": [instance_id(task, document, instance) for instance in instances],
                "relation": task.relation,
                "document": document.id,
                "fold": fold,
                "scope": [instance.scope for instance in instances],
                "label": [CLASSES[instance.label] for instance in instances],
            }
        )
        if knowledge:
            phrases = preparer.phrases(example)
            forward, backward = link_features(knowledge.encoder, phrases, example.pairs).T
            pairs = pairs.with_columns(links_forward=forward, links_backward=backward)
            vectors = pl.Series(knowledge.encoder.encode(phrases).round(4)).arr.to_list()
            mentions = mentions.with_columns(phrase=pl.Series(list(map(str, phrases))), embedding=vectors)
        for side, indices in zip(("first_", "second_"), example.pairs.T, strict=True):
            pairs = pairs.hstack(mentions[indices].select(pl.all().name.prefix(side)))
        yield pairs


def _mention_row(document: EventDocument, index: int) -> dict[str, Any]:
    start, end, sentence = document.mentions[index]
    where = {"sentence": document.sentence(sentence), "sentence_start": document.sentences[sentence][0]}
    return {"text": document.words(index), "start": start, "end": end} | where


def _document_row(document: EventDocument) -> dict[str, Any]:
    spans = {"sentences": list(map(list, document.sentences)), "mentions": [list(m[:2]) for m in document.mentions]}
    return {"document": document.id, "text": document.text} | spans


def read_predictions(file: Path, tasks: Sequence[Task]) -> dict[str, Predictions]:
    """Return a file's predictions by relation. It must cover the whole of each relation that it speaks of."""
    ids = {
        task.relation: [
            [instance_id(task, document, instance) for instance in instances]
            for document, instances in zip(task.documents, task.instances, strict=True)
        ]
        for task in tasks
    }
    known = {id for documents in ids.values() for document in documents for id in document}
    given: dict[str, int] = {}
    for line, row in read_table(file, ["id", "prediction"]):
        id, answer = row["id"], _CLASSES.get(row["prediction"].lower())
        if answer is None:
            raise InputError(f"{file}, line {line}: the prediction {row['prediction']!r} is not {', '.join(CLASSES)}.")
        if id not in known:
            raise InputError(f"{file}, line {line}: there is no instance {id!r}; use the options of the export.")
        if given.setdefault(id, answer) != answer:
            raise InputError(f"{file}, line {line}: {id} has two different predictions; keep one.")
    if not given:
        raise InputError(f"{file} holds no predictions; give a row with id and prediction for each instance.")
    spoken_of = {id.partition("/")[0] for id in given}
    if missing := sorted(id for id in known - given.keys() if id.partition("/")[0] in spoken_of):
        raise InputError(
            f"{file} lacks {len(missing):,} of the instances, such as {missing[0]}; predict each, also those of "
            "the class other."
        )
    return {name: [np.array([given[id] for id in document]) for document in ids[name]] for name in spoken_of}
