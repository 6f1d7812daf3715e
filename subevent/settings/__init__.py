"""One settings model. Flags win over the environment, then `subevent.toml`, then the preset."""

import re
import tomllib
from pathlib import Path
from typing import Any, Literal

import tomlkit
from loky import cpu_count
from pydantic import Field, PositiveInt, field_validator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict, SettingsError

from subevent.errors import InputError
from subevent.files import replacing
from subevent.settings.classifier import ClassifierSettings
from subevent.settings.detector import DetectorSettings
from subevent.settings.discourse import DiscourseSettings
from subevent.settings.embeddings import EmbeddingSettings
from subevent.settings.graph import CheckSettings, DatabaseSettings, IngestSettings
from subevent.settings.relations import RelationSettings
from subevent.settings.section import Section, validated

FILE = "subevent.toml"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="SUBEVENT_", env_nested_delimiter="__", extra="forbid", frozen=True)

    preset: Literal["default", "paper"] = "default"
    seed: int = Field(13, ge=0, lt=2**31)
    workers: PositiveInt = Field(default_factory=cpu_count)
    """The number of worker processes: by default the cores that may be used, which a container's quota limits."""
    device: str = Field("auto", pattern=r"^(auto|cpu|cuda(:\d+)?)$")
    """Where neural models run. A GPU that cannot run gives way to the CPU."""
    ray: str | None = None
    """The address of a Ray cluster to run shard work on."""
    namespace: str = ""
    """Which graph of a shared database to write or read."""
    vectors: str = "en_core_web_lg"
    """A spaCy pipeline's name, a word2vec file, or `corpus`."""
    database: DatabaseSettings = Field(default_factory=DatabaseSettings)
    ingest: IngestSettings = Field(default_factory=IngestSettings)
    check: CheckSettings = Field(default_factory=CheckSettings)
    classifier: ClassifierSettings = Field(default_factory=ClassifierSettings)
    embeddings: EmbeddingSettings = Field(default_factory=EmbeddingSettings)
    relations: RelationSettings = Field(default_factory=RelationSettings)
    discourse: DiscourseSettings = Field(default_factory=DiscourseSettings)
    detector: DetectorSettings = Field(default_factory=DetectorSettings)

    @field_validator("namespace")
    @classmethod
    def namespace_name(cls, name: str) -> str:
        """Return a namespace as it is spelt at the end of a label."""
        if not re.fullmatch(r"[A-Za-z0-9_-]{0,40}", name):
            raise PydanticCustomError("namespace", "it can have up to 40 letters, digits, _ and -")
        return name.lower().replace("-", "_")

    @classmethod
    def load(cls, folder: Path | None = None, **overrides: Any) -> "Settings":
        """The settings of a project folder. `overrides` are flags; a dict sets keys within a section."""
        stored = cls.stored(folder) if folder else {}
        try:
            environment = EnvSettingsSource(cls)()
        except SettingsError as error:
            raise InputError(f"Cannot read a SUBEVENT_ variable: {error}.") from error
        settings: Settings = validated(cls, _merged(stored, environment, overrides))
        if settings.preset == "paper":
            sections = {name: value.as_published() for name, value in settings if isinstance(value, Section)}
            return settings.model_copy(update=sections)
        return settings

    @staticmethod
    def stored(folder: Path) -> dict[str, Any]:
        """Return the keys that a project's `subevent.toml` sets."""
        path = folder / FILE
        try:
            return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
            raise InputError(f"Cannot read {path}: {error}.") from error


def save_setting(folder: Path, name: str, value: Any) -> None:
    """Set one key, such as `seed` or `check.threshold`, in `subevent.toml`. The user's comments and layout stay."""
    path = folder / FILE
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    section, _, key = name.rpartition(".")
    (document.setdefault(section, {}) if section else document)[key] = value
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), encoding="utf-8")


def _merged(*layers: dict[str, Any]) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            if isinstance(value, dict) and isinstance(merged.get(key, {}), dict):
                merged[key] = _merged(merged.get(key, {}), value)
            elif value is not None:
                merged[key] = value
    return merged
