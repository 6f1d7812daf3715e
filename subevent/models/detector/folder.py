"""A detector as a folder of JSON and safetensors files."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent.models.common.storage import ModelFormat
from subevent.models.detector.baseline import Baseline
from subevent.models.detector.cameo import CameoCoder
from subevent.models.detector.context import EntityMention
from subevent.models.detector.detector import Detector
from subevent.models.detector.dictionary import Dictionary, Line, VerbEntry
from subevent.models.detector.maxent import Maxent
from subevent.models.detector.patterns import Argument, Pattern, PatternSet
from subevent.settings.detector import DetectorSettings

if TYPE_CHECKING:
    from subevent.models.detector.encoder_tagger import EncoderTagger

MANIFEST = "detector.json"
FORMAT = ModelFormat("detector", MANIFEST, "encoder.safetensors", "run `subevent train detector` again")


def write(folder: Path, detector: Detector | CameoCoder) -> None:
    if isinstance(detector, CameoCoder):
        FORMAT.save(folder, {"dictionary": vars(detector.dictionary)})
        return
    stored: dict[str, Any] = {
        "settings": detector.settings.model_dump(),
        "patterns": list(map(vars, detector.baseline.patterns)),
        "maxent": asdict(detector.baseline.model),
        "imported": list(map(vars, detector.imported)),
        "blocked": sorted(detector.blocked),
    }
    if encoder := detector.encoder:
        stored["encoder"] = {"name": encoder.name, "types": encoder.types, "triggers": encoder.triggers}
    FORMAT.save(folder, stored, encoder.weights if encoder else None)


def read(folder: Path, with_encoder: bool = True) -> Detector | CameoCoder:
    """Load a detector. Without its encoder, that imports no torch."""
    with FORMAT.reading(folder) as stored:
        if "dictionary" in stored:
            return CameoCoder(_dictionary(**stored["dictionary"]))
        settings = DetectorSettings(**stored["settings"])
        return Detector(
            settings,
            Baseline(_patterns(stored["patterns"]), Maxent(**stored["maxent"]), settings.refined),
            _patterns(stored["imported"]),
            frozenset(stored["blocked"]),
            _encoder(folder, stored["encoder"], settings.precision) if with_encoder and "encoder" in stored else None,
        )


def _dictionary(prefixes: bool, entries: list[Any], synonyms: dict[str, list[str]]) -> Dictionary:
    return Dictionary(prefixes, [VerbEntry(*([Line(*line) for line in part] for part in e)) for e in entries], synonyms)


def _patterns(stored: list[dict[str, Any]]) -> PatternSet:
    def pattern(arguments: list[Any], rest: list[str], **fields: Any) -> Pattern:
        typed = tuple(Argument(role, path, EntityMention(*mention)) for role, path, mention in arguments)
        return Pattern(arguments=typed, rest=tuple(rest), **fields)

    return PatternSet(pattern(**fields) for fields in stored)


def _encoder(folder: Path, stored: dict[str, Any], precision: str) -> "EncoderTagger":
    from subevent.models.detector.encoder_tagger import EncoderTagger

    return EncoderTagger(**stored, precision=precision, weights=FORMAT.load_arrays(folder))
