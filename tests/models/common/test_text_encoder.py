import logging
import shutil
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file, save_file
from transformers.utils.logging import is_progress_bar_enabled

from subevent.errors import AssetError
from subevent.models.common import hub
from subevent.models.common.encoder import TextEncoder
from subevent.models.common.hub import SMALL_ENCODER
from subevent.settings import Settings
from tests.release.archive import unpack

COMMIT = hub.REVISIONS[SMALL_ENCODER]


@pytest.fixture(scope="module")
def encoder():
    return TextEncoder(SMALL_ENCODER)


@pytest.fixture
def tiny(tmp_path):
    unpack(tmp_path)
    return tmp_path / "project" / "tiny-encoder"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """The small encoder's files, in a copy of the hub's cache."""
    real = hub.encoder_folder(SMALL_ENCODER).parents[1]
    copy = shutil.copytree(real, tmp_path / "hub" / real.name, symlinks=True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(copy.parent))
    return copy / "snapshots" / COMMIT


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_every_encoder_of_a_preset_is_pinned(preset):
    names = {getattr(section, "encoder", "") for _, section in Settings.load(preset=preset)}
    assert set() < names - {"", "vectors"} <= hub.REVISIONS.keys()
    assert hub.pinned_name(SMALL_ENCODER) == hub.encoder_stamp(SMALL_ENCODER) == f"{SMALL_ENCODER}@{COMMIT}"


def test_an_interrupted_download_is_finished(cache, capfd):
    shutil.rmtree(cache.parents[1] / "trees", ignore_errors=True)  # release 0.1.0 left no list of files
    for file in [*cache.glob("*token*"), cache / "vocab.txt"]:
        file.resolve().unlink()
        file.unlink()
    assert hub.cached_encoder(SMALL_ENCODER) is None
    assert TextEncoder(SMALL_ENCODER).tokenizer.tokenize("People voted") == ["people", "voted"]
    assert hub.cached_encoder(SMALL_ENCODER) == cache
    assert capfd.readouterr() == ("", "")


def test_a_file_that_fails_its_checksum_is_fetched_again(cache):
    blob = (cache / "config.json").resolve()
    whole = blob.read_bytes()
    blob.write_text("<html>blocked</html>")
    TextEncoder(SMALL_ENCODER)
    assert blob.read_bytes() == whole


def test_offline_a_whole_download_loads_and_part_of_one_is_refused(cache, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert len(TextEncoder(SMALL_ENCODER).tokenizer) == 30_522
    for name in ("tokenizer.json", "vocab.txt"):
        (cache / name).unlink()
    with pytest.raises(AssetError, match=r"check the network|no vocabulary"):
        TextEncoder(SMALL_ENCODER)


def test_a_folder_without_its_tokenizer_is_refused(tiny):
    for file in tiny.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(AssetError, match="no vocabulary"):
        TextEncoder(tiny)


def test_a_folder_without_some_weights_is_refused(tiny):
    weights = load_file(tiny / "model.safetensors")
    save_file(
        {name: each.copy() for name, each in weights.items() if "layer.1" not in name}, tiny / "model.safetensors"
    )
    with pytest.raises(AssetError, match="lacks the weights"):
        TextEncoder(tiny)


def test_a_folders_stamp_follows_its_files(tiny, monkeypatch):
    monkeypatch.chdir(tiny.parent)
    stamp = hub.encoder_stamp(tiny.name)
    assert stamp == hub.encoder_stamp(tiny) and Path(hub.pinned_name(tiny.name)) == tiny
    (tiny / "model.safetensors").touch()
    assert hub.encoder_stamp(tiny) != stamp


def test_loading_uses_no_hub_kernels_and_leaves_logging_alone(tiny, caplog):
    caplog.set_level(logging.INFO, "transformers")
    assert not TextEncoder(tiny).model.train().use_kernels
    assert logging.getLogger("transformers").level == logging.INFO and is_progress_bar_enabled()


@given(words=st.lists(st.sampled_from(["war", "defenestrated", "[SEP]", "café", "well-armed", "2,000"]), min_size=1))
def test_each_word_gets_exactly_its_own_pieces(encoder, words):
    starts = [sum(len(word) + 1 for word in words[:i]) for i in range(len(words))]
    ids, ranges = encoder.pieces("\n".join(words), [(at, at + len(w)) for at, w in zip(starts, words, strict=True)])
    assert [ids[start:end] for start, end in ranges] == [encoder.pieces(word, [])[0] for word in words]
    assert encoder.tokenizer.sep_token_id not in ids


@torch.inference_mode()
def test_padding_does_not_change_a_state(encoder):
    short, long = (encoder.wrap(encoder.pieces(text, [])[0]) for text in ("War ended.", "People voted all day long."))
    alone, together = (encoder.run(batch).last_hidden_state[0, : len(short)] for batch in ([short], [short, long]))
    assert torch.allclose(alone, together, atol=1e-4)
