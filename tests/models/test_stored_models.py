"""The contract of every kind of stored model, tested on those that release 0.1.0 wrote."""

import shutil

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

from subevent.errors import ProjectError
from subevent.files import read_json, write_json
from subevent.models.classifier import folder as classifier
from subevent.models.classifier.network import load_classifier
from subevent.models.common.storage import DamagedModel
from subevent.models.detector import folder as detector
from subevent.models.embeddings import folder as embeddings
from subevent.models.relations import model as relations
from tests.newsroom import contents
from tests.release.archive import unpack


def copy_classifier(source, target):
    model = load_classifier(source)
    model.text.save(target)
    classifier.FORMAT.save(target, classifier.read_details(source), model.head)


def copy_embeddings(source, target):
    trained, events = embeddings.read(source)
    embeddings.write_model(target, trained)
    embeddings.write_events(target, events)


KINDS = {
    "classifier": (classifier.FORMAT, load_classifier, copy_classifier),
    "embeddings": (embeddings.FORMAT, embeddings.read, copy_embeddings),
    "relations/subevent": (
        relations.FORMAT,
        relations.RelationModel.load,
        lambda source, target: relations.RelationModel.load(source).save(target),
    ),
    "detector": (detector.FORMAT, detector.read, lambda source, target: detector.write(target, detector.read(source))),
}
pytestmark = pytest.mark.parametrize("kind", KINDS)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    unpack(folder)
    return folder / "project" / "models"


@pytest.fixture
def folder(released, kind, tmp_path):
    return shutil.copytree(released / kind, tmp_path / "model", ignore=shutil.ignore_patterns("knowledge"))


def test_saving_a_loaded_model_loses_nothing(kind, folder, tmp_path):
    layout, load, copy = KINDS[kind]
    (again := tmp_path / "again").mkdir()
    copy(folder, again)
    load(again)
    assert contents(again).keys() == contents(folder).keys()
    assert read_json(again / layout.manifest).keys() == read_json(folder / layout.manifest).keys()
    for file in folder.glob("*.safetensors"):
        np.testing.assert_equal(load_file(again / file.name), load_file(file))


def test_loading_prints_nothing_and_changes_nothing(kind, folder, capfd):
    files, random = contents(folder), torch.get_rng_state()
    KINDS[kind][1](folder)
    assert capfd.readouterr() == ("", "")
    assert contents(folder) == files
    assert torch.equal(torch.get_rng_state(), random)


@pytest.mark.parametrize("harm", ["missing", "empty", "cut"])
def test_harm_to_any_file_is_reported_as_damage(kind, folder, harm):
    for name, whole in contents(folder).items():
        if harm == "missing":
            (folder / name).unlink()
        else:
            (folder / name).write_bytes(whole[: len(whole) // 2 * (harm == "cut")])
        with pytest.raises(DamagedModel, match=str(folder)):
            KINDS[kind][1](folder)
            pytest.fail(f"{name} was {harm}, and the model loaded")
        (folder / name).write_bytes(whole)


def test_a_newer_model_is_refused_and_is_not_damaged(kind, folder):
    layout, load, _ = KINDS[kind]
    write_json(folder / layout.manifest, {"format": layout.version + 1})
    with pytest.raises(ProjectError, match="upgrade subevent"):
        load(folder)
