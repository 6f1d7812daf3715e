"""Candidate patterns (Definition 4): each type's confident pattern, cloned for each of its new triggers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from subevent.models.detector.candidates import Candidate, Imported, Usage, propose
from subevent.models.detector.choice import choose
from subevent.models.detector.context import TrainingSentence
from subevent.models.detector.dictionary import Dictionary
from subevent.models.detector.neighbours import Space
from subevent.models.detector.patterns import OVERALL, Pattern, PatternSet, confident_patterns
from subevent.models.detector.records import REVIEW
from subevent.settings.detector import DetectorSettings


@dataclass
class TriggerSources:
    """What expansion draws on beside the corpus."""

    spaces: dict[str, Space]
    dictionary: Dictionary | None = None
    edits: Mapping[str, str] = field(default_factory=dict)
    """The user's type for an anchor; empty for a word that is never a trigger."""


def candidate_triggers(
    examples: Sequence[TrainingSentence], knowledge: TriggerSources, settings: DetectorSettings
) -> list[Candidate]:
    """Every candidate with its automatic choice. All the spaces inform the choice; the settings say which propose."""
    usage = Usage(examples)
    imported = Imported(knowledge.dictionary, usage) if knowledge.dictionary else None
    proposing: dict[str, Space] = {
        name: space for name, space in knowledge.spaces.items() if name in settings.neighbours
    }
    candidates = propose(usage, imported, proposing)
    if candidates:
        choose(candidates, usage, imported, list(knowledge.spaces.values()), settings.trigger_confidence)
    return candidates


def candidate_patterns(trained: PatternSet, candidates: Sequence[Candidate], edits: Mapping[str, str]) -> PatternSet:
    confident = confident_patterns(trained)
    automatic = [
        confident[candidate.type].cloned(candidate.anchor, "+".join(candidate.options[candidate.type]))
        for candidate in candidates
        if candidate.type and candidate.anchor not in edits
    ]
    chosen = [_certain(confident[name].cloned(key, REVIEW)) for key, name in sorted(edits.items()) if name]
    return PatternSet([*automatic, *chosen])


def _certain(pattern: Pattern) -> Pattern:
    """The user's word must match even if the type's best pattern is a poor one."""
    pattern.tallies = {OVERALL: [100, 0]}
    return pattern
