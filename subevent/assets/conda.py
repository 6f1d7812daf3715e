"""Packages from conda-forge, through rattler: spaCy's pipelines, and programs that the machine lacks."""

import os
import shutil
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from subevent.assets import transfer
from subevent.assets.cache import cache_folder, cached
from subevent.errors import AssetError, SubeventError

SOURCE = "conda-forge"
SPACY_MODEL_VERSION = "3.8.0"

# Where a package's programs are. On Windows they are under `Library`.
_PROGRAM_FOLDERS = ("lib/jvm/bin", "Library/lib/jvm/bin", "bin", "Library/bin")


def spacy_cache_name(name: str) -> str:
    return f"{name}-{SPACY_MODEL_VERSION}"


def spacy_model(name: str) -> Path:
    """Return the folder of one of spaCy's English pipelines, such as `en_core_web_sm`."""
    return cached(spacy_cache_name(name), lambda folder: download_spacy_model(name, folder))


def download_spacy_model(name: str, folder: Path) -> None:
    """Put the files of a spaCy pipeline into `folder`."""
    from rattler.package_streaming import download_and_extract

    spec = f"spacy-model-{name} =={SPACY_MODEL_VERSION}"

    async def fetch(client: Any, gateway: Any, scratch: Path) -> None:
        found = await gateway.query([SOURCE], ["noarch"], [spec], recursive=False)
        records = [record for channel in found for record in channel]
        if not records:
            raise LookupError("there is no such package")
        record = min(records, key=lambda each: each.build_number)  # so that a later build changes nothing
        # This function takes an expected digest too, but does not compare it with what arrives.
        sha256, _ = await download_and_extract(client, record.url, scratch / "package")
        if sha256 != record.sha256:
            raise ValueError(f"the checksum of {record.file_name} is not the published one")
        for part in (scratch / "package" / "site-packages" / name / f"{name}-{SPACY_MODEL_VERSION}").iterdir():
            part.rename(folder / part.name)

    _download(spec, folder, fetch)


def program(command: str, cache_name: str, spec: str, with_dependencies: bool = True) -> Path:
    """Return the path of a command in the package `spec`, which is installed as the cache entry `cache_name`."""

    def install(folder: Path) -> None:
        import rattler

        async def fetch(client: Any, gateway: Any, scratch: Path) -> None:
            machine = rattler.VirtualPackage.detect()
            records = await rattler.solve([SOURCE], [spec], gateway=gateway, virtual_packages=machine)
            await rattler.install(
                [record for record in records if with_dependencies or record.name.normalized == spec.split()[0]],
                folder,
                cache_dir=scratch / "packages",
                client=client,
                show_progress=False,
                execute_link_scripts=False,
                alternative_target_prefix=cache_folder() / cache_name,
            )

        _download(spec, folder, fetch)

    prefix = cached(cache_name, install)
    found = shutil.which(command, path=os.pathsep.join(str(prefix / folder) for folder in _PROGRAM_FOLDERS))
    if found is None:
        raise AssetError(
            f"{prefix} has no `{command}` that can be run; delete that folder, or install {spec} yourself."
        )
    return Path(found)


def mirrors() -> list[str]:
    """Return the mirrors of conda-forge that the user has set."""
    import rattler

    channel = rattler.Channel(SOURCE).base_url
    configured = rattler.Config.load_from_default_locations("rattler").mirrors
    return [url for original, urls in configured.items() if channel.startswith(original) for url in urls]


def _download(what: str, folder: Path, fetch: Callable[[Any, Any, Path], Awaitable[None]]) -> None:
    """Run `fetch(client, gateway, scratch)`. The scratch folder is inside `folder`, so a kill leaves nothing else."""
    import asyncio  # this and rattler are slow to import, and needed only on first use

    import rattler

    given_up = False

    async def run(scratch: Path) -> None:
        client = rattler.Client.from_config(rattler.Config.load_from_default_locations("rattler"))
        task = asyncio.ensure_future(
            fetch(client, rattler.Gateway(cache_dir=scratch / "index", client=client), scratch)
        )
        while not (task.done() or given_up):  # leaving the loop cancels the task
            await asyncio.wait([task], timeout=0.1)
        task.result()

    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as scratch:
        try:
            transfer.run_watched(lambda: asyncio.run(run(Path(scratch))), folder)
        except SubeventError:
            raise
        except Exception as error:  # rattler's errors have no common base class
            raise transfer.failure(what, SOURCE, error) from error
        finally:
            given_up = True
