"""Finding a pretrained encoder's files, by a folder, a hub name or `name@revision`. This needs no torch."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from subevent import progress
from subevent.assets import transfer
from subevent.errors import AssetError
from subevent.files import fingerprint, path_stamp

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISIONS = {
    SMALL_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
}
"""The commit of each encoder that a preset names."""

_WEIGHTS = ("model.safetensors", "model-*.safetensors")
_VOCABULARY = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")
_FILES = [*_WEIGHTS, *_VOCABULARY, "config.json", "tokenizer_config.json", "*tokens*.json", "merges.txt"]
_FILES += ["model.safetensors.index.json"]


def encoder_stamp(name: str | Path) -> str:
    """Return text that changes when a model does: its name and revision, or its folder's file sizes and ages."""
    if folder := _folder(name):
        return f"{folder} {fingerprint(path_stamp(folder))}"
    return "@".join(filter(None, _split(name)))


def absolute_name(name: str) -> str:
    """Return a hub name as it is and a folder in full, so that it means the same from any directory."""
    return str(_folder(name) or name)


def pinned_name(name: str) -> str:
    """Return the name under which a trained model stores its encoder: a full path, or `name@commit`."""
    return str(_folder(name) or f"{_split(name)[0]}@{encoder_folder(name).name}")


def encoder_folder(name: str | Path) -> Path:
    """Return the folder of an encoder's files. They are downloaded on first use, and never asked for again."""
    return cached_encoder(name) or fetch_encoder(name)


def cached_encoder(name: str | Path) -> Path | None:
    """Return the encoder's folder if no download is needed. This uses no network."""
    if folder := _folder(name):
        return folder
    with suppress(OSError, ValueError), errors_only("huggingface_hub"):
        folder = _snapshot(name, local_files_only=True)
        if all(any(any(folder.glob(each)) for each in kind) for kind in (["config.json"], _WEIGHTS, _VOCABULARY)):
            return folder
    return None


def fetch_encoder(name: str | Path) -> Path:
    """Download the files that the cache lacks, and again any that fails its checksum. Returns their folder."""
    if folder := _folder(name):
        return folder
    progress.log.info("Fetching %s (first use only).", name)
    try:
        with errors_only("huggingface_hub"):  # it lists a repository with no time limit, and then remembers the list
            transfer.run_watched(lambda: _snapshot(name, files=["config.json"]))
        for _ in range(2):
            with progress.task(f"Fetching {name}"), errors_only("huggingface_hub"):
                folder = _snapshot(name)
            corrupt = [file for file in folder.iterdir() if not _is_intact(file)]
            if not corrupt:
                return folder
            for file in corrupt:
                file.resolve().unlink(missing_ok=True)
                file.unlink()
        raise OSError(f"{corrupt[0].name} does not match its checksum")
    except Exception as error:  # the hub's client passes on whatever its HTTP and Xet clients raise
        reason = transfer.without_credentials(str(error)).strip().partition("\n")[0][:200].rstrip(".")
        raise AssetError(
            f"Cannot download the encoder {str(name)!r} ({reason or type(error).__name__}); check the network, and "
            "that it names a folder or a model on huggingface.co."
        ) from error


@contextmanager
def errors_only(library: str) -> Iterator[None]:
    """Keep a library from logging anything but errors, within the block alone."""
    logger = logging.getLogger(library)
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def _folder(name: str | Path) -> Path | None:
    path = Path(name).expanduser()
    return path.resolve() if name and path.is_dir() else None


def _split(name: str | Path) -> tuple[str, str | None]:
    repository, _, revision = str(name).partition("@")
    return repository, revision or REVISIONS.get(repository)


def _snapshot(name: str | Path, local_files_only: bool = False, files: list[str] = _FILES) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class NoBar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": True})

    repository, revision = _split(name)
    return Path(
        snapshot_download(
            repository,
            revision=revision,
            allow_patterns=files,
            ignore_patterns="*/*",
            local_files_only=local_files_only,
            tqdm_class=NoBar,
        )
    )


def _is_intact(file: Path) -> bool:
    """The hub's cache links each file to a blob that is named by its SHA-256, or by its git hash if it is small."""
    expected = file.readlink().name if file.is_symlink() else ""
    if len(expected) not in (40, 64):
        return True
    digest = hashlib.sha256() if len(expected) == 64 else hashlib.sha1(b"blob %d\0" % file.stat().st_size)
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, lambda: digest).hexdigest() == expected
