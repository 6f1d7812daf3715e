"""Finding a corpus's files and dividing it into training, development and test sentences."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from subevent import progress
from subevent.errors import InputError
from subevent.experiments.corpus_files import reading
from subevent.experiments.detection import ace
from subevent.experiments.detection.json_corpora import read_m2e2, read_minion, read_oneie
from subevent.experiments.draws import drawn_share
from subevent.files import fingerprint
from subevent.models.detector.records import Annotated

READERS = {
    "ace": ace.read_ace,
    "geneva": read_oneie,
    "m2e2": read_m2e2,
    "minion": read_minion,
    "oneie": read_oneie,
    "wikievents": read_oneie,
}
_PARTS = {"train": "train", "training": "train", "dev": "dev", "val": "dev", "valid": "dev", "test": "test"}
_JSON = (".json", ".jsonl")
_HELD_OUT = 5  # one document in this many, where a corpus has no split


@dataclass
class DetectionDataset:
    train: list[Annotated] = field(default_factory=list)
    dev: list[Annotated] = field(default_factory=list)
    test: list[Annotated] = field(default_factory=list)

    @property
    def sentences(self) -> list[Annotated]:
        return self.train + self.dev + self.test

    @property
    def training(self) -> list[Annotated]:
        """What a detector learns from: the training part, or for want of one the development part."""
        return self.train or self.dev

    def drawn_training(self, share: float, seed: int) -> list[Annotated]:
        """Return the sentences of a share of the training documents."""
        documents = set(drawn_share(sorted({sentence.document for sentence in self.training}), share, seed))
        drawn = [sentence for sentence in self.training if sentence.document in documents]
        if not any(sentence.events for sentence in drawn):
            raise InputError("The drawn training documents have no events; raise --train-share.")
        return drawn

    def trigger_words(self) -> list[str]:
        """The text of every trigger, in every part."""
        return [" ".join(s.words[event.first : event.last + 1]) for s in self.sentences for event in s.events]

    def with_test_part(self) -> "DetectionDataset":
        """Return the dataset as it is if it has both parts, and otherwise with a fifth of its documents held out."""
        if self.test and any(sentence.events for sentence in self.training):
            return self
        documents = sorted({sentence.document for sentence in self.sentences}, key=fingerprint)
        if len(documents) < 2:
            raise InputError("One document cannot be split for training and testing; give a train and a test file.")
        held = set(documents[::_HELD_OUT])
        progress.log.info("The corpus has no split, so %d of %d documents are held out.", len(held), len(documents))
        train = [sentence for sentence in self.sentences if sentence.document not in held]
        if not any(sentence.events for sentence in train):
            raise InputError("The corpus has too few events to split for training and testing; give a larger one.")
        return DetectionDataset(train, [], [sentence for sentence in self.sentences if sentence.document in held])


def read_dataset(
    path: str | os.PathLike[str], name: str, split: str | os.PathLike[str] | None = None
) -> DetectionDataset:
    """A corpus from its folder or one of its files. `split` is a folder of train, dev and test lists of ids."""
    path, name = Path(path).expanduser(), name.lower()
    if name not in READERS:
        raise InputError(f"There is no detection dataset {name!r}; choose one of {', '.join(READERS)}.")
    if not path.exists():
        raise InputError(f"{path} does not exist; give the corpus's folder or file.")
    if name == "m2e2" and (path / "text_only_event.json").exists():
        if split is None and (path / "textee-splits" / "split1").is_dir():
            split = path / "textee-splits" / "split1"
        path = path / "text_only_event.json"  # the published protocol leaves the multimedia file out
    parts: dict[str, list[Annotated]] = defaultdict(list)
    for file in _files(path, name):
        parts[(path.is_dir() and name != "ace" and _part(file)) or "train"] += READERS[name](file)
    dataset = DetectionDataset(**parts)
    if not any(sentence.events for sentence in dataset.sentences):
        raise InputError(f"{path} holds no {name} event annotation; check the path and --dataset.")
    if split is not None:
        return _as_listed(dataset.sentences, Path(split).expanduser())
    if name == "ace" and path.is_dir():
        return _divided(dataset.train, ace.standard_split({sentence.document for sentence in dataset.train}))
    return dataset


def _files(path: Path, name: str) -> list[Path]:
    if name == "ace":
        return ace.annotation_files(path)
    if path.is_file():
        return [path]
    files = [file for file in sorted(path.glob("[!.]*")) if file.suffix.lower() in _JSON and file.is_file()]
    named = [file for file in files if _part(file)] or files
    if others := ", ".join(file.name for file in files if file not in named):
        progress.log.warning("Not reading %s: beside other parts, a file's name needs train, dev or test.", others)
    return named


def _part(file: Path) -> str | None:
    return next((_PARTS[word] for word in re.findall("[a-z]+", file.stem.lower()) if word in _PARTS), None)


def _as_listed(sentences: list[Annotated], folder: Path) -> DetectionDataset:
    """A line is an id, or as in ACE's lists a path that ends in one."""
    files = {part: file for file in sorted(folder.glob("[!.]*")) if (part := _part(file))}
    if not {"train", "test"} <= files.keys():
        raise InputError(f"{folder} is not a split; it needs train.txt and test.txt, with an id on each line.")
    with reading(folder, "a split"):
        lines = {part: file.read_text(encoding="utf-8-sig").splitlines() for part, file in files.items()}
    known = {id for sentence in sentences for id in (sentence.id, sentence.document)}
    lists = {
        part: {id if id in known else id.rpartition("/")[2] for id in map(str.strip, own) if id}
        for part, own in lines.items()
    }
    for part, ids in lists.items():
        if (ids or part == "train") and ids.isdisjoint(known):
            raise InputError(f"The {part} list in {folder} names nothing in the corpus; check that it belongs to it.")
    dataset = _divided(sentences, lists)
    if shared := {sentence.document for sentence in set(dataset.train).intersection(dataset.test)}:
        raise InputError(f"The split in {folder} has {min(shared)!r} in both training and test; remove it from one.")
    return dataset


def _divided(sentences: list[Annotated], lists: dict[str, set[str]]) -> DetectionDataset:
    return DetectionDataset(
        **{part: [s for s in sentences if s.id in ids or s.document in ids] for part, ids in lists.items()}
    )
