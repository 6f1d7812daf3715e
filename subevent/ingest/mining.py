"""From a corpus to its pattern hits (section 4.1): learn the event nouns, then apply the patterns, block by block."""

import hashlib
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import polars as pl

from subevent.files import fingerprint
from subevent.ingest import cues, lexicon, name_types, noun_learning, patterns
from subevent.ingest.blocks import Block, ParsedBlock
from subevent.ingest.commitment import SUPPORTING
from subevent.ingest.corpus import Corpus
from subevent.ingest.event_phrases import Event, event_at
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.parser import parser_version
from subevent.ingest.patterns import Hit, Patterns
from subevent.ingest.sentence_cache import SentenceCache
from subevent.ingest.shards import Shards
from subevent.ingest.tokens import Parse
from subevent.schema import SENTENCES
from subevent.settings.graph import IngestSettings
from subevent.tables import scan_tables, write_table

CUES = ("verb_parent", "verb_child", "definite", "bare", "plural", "fronted", "direct", "close", "unreal")
"""What a hit's sentence shows about it, for the scorer."""

HITS: dict[str, Any] = {
    "relation": pl.String,
    "pattern": pl.String,
    "source": pl.String,
    "target": pl.String,
    "status": pl.String,
    "former_source": pl.String,
    "former_target": pl.String,
    "wording": pl.UInt64,
    "length": pl.Int32,
    "spans": pl.List(pl.Int32),
    **dict.fromkeys(CUES, pl.Boolean),
}
_NOUN_USES = {"noun": pl.String, "use": pl.String, "count": pl.Int64}
_FAULT = {"fault": pl.String}
_CACHE_LAYOUT = 3

_WORDING_MARGIN = 4


@dataclass(frozen=True)
class Rules:
    """All that a worker needs to find hits. Small, since it travels with each task."""

    settings: IngestSettings
    learnt_nouns: tuple[str, ...] = ()

    @property
    def patterns(self) -> Patterns:
        return _patterns(self)


@cache
def _patterns(rules: Rules) -> Patterns:
    settings = rules.settings
    return Patterns(lexicon.event_nouns(rules.learnt_nouns, settings.add_nouns, settings.block_nouns, settings.refined))


def rules_fingerprint(settings: IngestSettings) -> str:
    return fingerprint(patterns.VERSION, parser_version(settings.parser), settings.model_dump(exclude={"parser"}))


def rules_with(nouns: list[noun_learning.Noun], settings: IngestSettings) -> Rules:
    """Return the rules with those of `corpus_nouns` that were learnt."""
    return Rules(settings, tuple(sorted(each.noun for each in nouns if each.learnt)))


def corpus_nouns(corpus: Corpus, settings: IngestSettings, shards: Shards) -> list[noun_learning.Noun]:
    """Return the nouns and names that the corpus teaches, and those that it nearly does. Blocks cache their counts."""
    key = fingerprint(patterns.VERSION, parser_version(settings.parser), settings.refined)
    missing = [block for block in corpus.blocks if not block.cache("nouns", key).exists()]
    shards.map(partial(_find_nouns, settings, key), missing, "Learning event nouns")
    corpus.keep_cache("nouns", key)
    uses = scan_tables([block.cache("nouns", key) for block in corpus.blocks], _NOUN_USES).group_by("noun", "use").sum()
    return noun_learning.judged_nouns(Counter({(noun, use): count for noun, use, count in uses.collect().rows()}))


def find_hits(corpus: Corpus, rules: Rules, shards: Shards) -> tuple[pl.LazyFrame, Counter[str]]:
    """Every hit of the corpus with its `sentence`, and the number that refinements dropped for each reason."""
    name_types.update(corpus)
    key = fingerprint(_CACHE_LAYOUT, rules_fingerprint(rules.settings))
    findings = SentenceCache("hits", key, rules.learnt_nouns, HITS | _FAULT, partial(_rows, rules))
    behind = [block for block in corpus.blocks if not findings.are_current(block)]
    shards.map(partial(_find_hits, rules, findings), behind, "Parsing and matching patterns")
    corpus.keep_cache("hits", key)
    rows = scan_tables([block.cache("hits", key) for block in corpus.blocks], {"sentence": pl.UInt64} | HITS | _FAULT)
    dropped = rows.drop_nulls("fault").group_by("fault").len().collect()
    return rows.drop_nulls("relation").drop("fault"), Counter(dict(dropped.rows()))


def _find_nouns(settings: IngestSettings, key: str, block: Block) -> None:
    parsed = ParsedBlock(block, settings.parser)
    cued = [id for id, text in parsed.texts.items() if noun_learning.may_teach(text, settings.refined)]
    found = parsed.apply(partial(noun_learning.noun_uses, refined=settings.refined), cued)
    uses = Counter(use for uses in found.values() for use in uses)
    rows = [(*use, count) for use, count in uses.items()]
    write_table(pl.DataFrame(rows, _NOUN_USES, orient="row"), block.cache("nouns", key))


def _find_hits(rules: Rules, findings: SentenceCache, block: Block) -> None:
    """The cache holds the sentences that had a cue. Only those with a noun learnt or lost since are tested again."""
    matcher, nouns = rules.patterns, findings.changed_nouns(block)
    cued = set() if nouns is None else findings.cached_sentences(block)
    is_untested = pl.lit(True) if nouns is None else cues.may_have(frozenset(nouns))
    for id, text in scan_tables([block.path], SENTENCES).filter(is_untested).collect().iter_rows():
        (cued.add if block.has_trees or matcher.may_match(text) else cued.discard)(id)
    findings.of(ParsedBlock(block, rules.settings.parser), cued, keep_others=False)


def _rows(rules: Rules, parse: Parse) -> list[tuple[Any, ...]]:
    """A row for each hit, and one with only a `fault` for each that was dropped."""
    dropped: Counter[str] = Counter()
    rows = [(*_row(parse, hit, rules.patterns.nouns), None) for hit in rules.patterns.hits(parse, dropped)]
    return rows + [(*[None] * len(HITS), reason) for reason in dropped.elements()]


def wording(parse: Parse, first: int, second: int) -> int:
    """A hash of the words around two triggers. Lightly edited copies of a sentence share it, and so count once."""
    words = [(i, word.lower()) for i, word in enumerate(parse.words) if word.isalnum() or i in (first, second)]
    start, end = sorted(position for position, (i, _) in enumerate(words) if i in (first, second))
    text = " ".join(word for _, word in words[max(0, start - _WORDING_MARGIN) : end + _WORDING_MARGIN + 1])
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def _former_phrase(parse: Parse, event: Event, nouns: Lexicon) -> str:
    """An event as Appendix A alone would spell it, under which a verdict or an import may be stored."""
    token, verb = event.token, parse.heads[event.token]
    if parse.deps[token] in ("obj", "nsubj:pass") and parse.pos[verb] == "VERB" and parse.lemmas[verb] in SUPPORTING:
        token = verb
    former = event_at(parse, token, replace(nouns, refined=False)).phrase
    return str(former if former.negated == event.phrase.negated else event.phrase)


def _row(parse: Parse, hit: Hit, nouns: Lexicon) -> tuple[Any, ...]:
    source, target = hit.source.token, hit.target.token
    determiners = [parse.lemmas[i] for i in parse.children(source, "det", "nmod:poss")]
    shown = {
        "verb_parent": parse.pos[source] == "VERB",
        "verb_child": parse.pos[target] == "VERB",
        "definite": bool(determiners) and determiners[0] not in ("a", "an"),
        "bare": not determiners,
        "plural": parse.pos[source] != "VERB" and parse.words[source].lower() != hit.source.phrase.trigger,
        "fronted": source < target,
        "direct": parse.heads[source] == target or parse.heads[target] == source,
        "close": abs(source - target) <= 5,
        "unreal": any(parse.lemmas[i] not in ("be", "have", "do") for i in parse.children(target, "aux")),
    }
    ends = str(hit.source.phrase), str(hit.target.phrase)
    former = (_former_phrase(parse, end, nouns) for end in (hit.source, hit.target))
    place = wording(parse, source, target), len(parse.text), [*parse.span(source), *parse.span(target)]
    return hit.relation, hit.pattern, *ends, hit.status, *former, *place, *(shown[name] for name in CUES)
