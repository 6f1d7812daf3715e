"""Every mention of an event in a corpus, found without parsing all of it.

A parsed sample of the corpus shows how often each word is an event, and between which neighbours. That tells "the
landing" from "the landing gear" in the rest of the text, in any domain.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

from subevent import schema
from subevent.files import fingerprint
from subevent.ingest import compounds
from subevent.ingest.arguments import counted, is_name, is_time, of_object, patient_and_agent, whole_word
from subevent.ingest.blocks import Block
from subevent.ingest.commitment import EXPECTING, NEGATING
from subevent.ingest.corpus import Corpus
from subevent.ingest.event_phrases import tree_for, triggers
from subevent.ingest.event_terms import terms_of
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.mining import Rules, rules_fingerprint
from subevent.ingest.numbered_words import TOKEN, NumberedWords
from subevent.ingest.refinements import is_empty
from subevent.ingest.sentence_cache import SentenceCache
from subevent.ingest.shards import Shards
from subevent.ingest.tokens import Parse
from subevent.ingest.word_search import word_forms
from subevent.phrase import Phrase
from subevent.tables import scan_tables

VERSION = 1
"""Increase this when a code change alters what is cached for a sentence of the sample."""

PARSED_SAMPLE, RANDOM_SAMPLE = 30_000, 3_000
"""The most sentences that are sampled among those that have hits, and so parses, and among all."""
BLOCKS_PER_TASK = 12

_USES = dict.fromkeys(("word", "before", "after", "term", "particular"), pl.String) | {"verb": pl.Boolean}
_LEAST_ODDS = 0.2
_LEAST_USES_OF_AN_EXPRESSION = 2

_NONE = ["no", "nobody", "none", "nothing", "neither"]
_NOT = [*_NONE, "not", "never", "nor", "without", "cannot"]
_UNREAL = (
    "will would could may might should must can if whether denied denies deny denying possible possibly potential "
    "possibility risk threat fear fears prevent avoid"
).split()
_AIMS = frozenset(
    """try attempt effort plot conspire threaten want hope aim seek bid pressure intention ability chance
    opportunity""".split()
)
_NEW_CLAUSE = ["and", "but", "when", "after", "before", "that", "which", "only", *".,;:?!"]
_TAKEN_FOR_GRANTED = [
    *_NEW_CLAUSE,
    *"so then causing resulting".split(),
    *"the his her its their this during in on at from for by with since until while as because although who".split(),
]
"""These end the reach of a denial or a supposition: "did not keep control during landing" tells of a landing."""
_PASSIVE = ["was", "were", "is", "are", "been", "being"]


@dataclass(frozen=True)
class EventWords:
    """What a parsed sample says about the words of a corpus."""

    words: pl.DataFrame
    """Each `word` that was ever an event, with its `term`, the `odds` that it is one, and how often it is a `verb`."""
    neighbours: dict[str, tuple[pl.DataFrame, pl.DataFrame]]
    """How the word `before` and the word `after` change those log-odds: for each word, and for any."""
    expressions: pl.DataFrame
    """The `particular` term that a `term` becomes with a `companion` word in a `role`: modifier, particle or object."""


def learn_event_words(corpus: Corpus, rules: Rules, parsed: pl.Series, shards: Shards) -> EventWords:
    """Learn from a sample that depends on the text alone. `parsed` lists the sentences that have hits."""
    everything = corpus.sentences().select("id").sort("id").head(RANDOM_SAMPLE).collect().to_series()
    sample = pl.concat([parsed.unique().sort().head(PARSED_SAMPLE).rename("id"), everything]).unique()
    key = fingerprint(VERSION, rules_fingerprint(rules.settings))
    cache = SentenceCache("words", key, rules.learnt_nouns, _USES, partial(_uses, rules))
    uses = cache.gather(corpus, sample, rules.settings.parser, shards, "Learning the words for events")
    uses, tokens = uses.drop_nulls("word"), NumberedWords(corpus.texts(sample)).spelt()

    def counts(*keys: str) -> pl.DataFrame:
        seen = tokens.join(uses, on="word", how="semi").group_by(keys).len("seen")
        events = pl.min_horizontal(pl.col("events").fill_null(0), "seen")
        return seen.join(uses.group_by(keys).len("events"), on=keys, how="left").with_columns(events=events)

    commonest = uses.group_by("word").agg(pl.col("term").mode().min(), pl.col("verb").mean())
    words = counts("word").join(commonest, on="word").with_columns(rate=(pl.col("events") + 0.5) / (pl.col("seen") + 1))
    words = words.select("word", "term", "verb", "rate", odds=_log_odds(pl.col("rate")))

    def shifts(side: str) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A neighbour's effect on all words is the prior for its effect on one."""
        table = counts("word", side).join(words, on="word")
        seen, events, usual = pl.sum("seen"), pl.sum("events"), (pl.col("seen") * pl.col("rate")).sum().round(6)
        change = _log_odds((events + 2) / (seen + 4)) - _log_odds((usual + 2) / (seen + 4))
        general = table.group_by(side).agg(change.alias(f"any_{side}"))
        prior = 1 / (1 + (-pl.col("odds") - pl.col(f"any_{side}")).exp())
        change = _log_odds((pl.col("events") + prior) / (pl.col("seen") + 1)) - pl.col("odds")
        return table.join(general, on=side).select("word", side, change.alias(f"own_{side}")), general

    return EventWords(words.drop("rate"), {side: shifts(side) for side in ("before", "after")}, _expressions(uses))


def corpus_mentions(corpus: Corpus, known: EventWords, shards: Shards) -> pl.DataFrame:
    """Return `mentions_in` for every sentence of the corpus."""
    starts = range(0, len(corpus.blocks), BLOCKS_PER_TASK)
    groups = [corpus.blocks[start : start + BLOCKS_PER_TASK] for start in starts]
    found = shards.map(partial(_mentions_in_blocks, known), groups, "Finding the mentions of events")
    return pl.concat([pl.DataFrame(schema={"id": pl.UInt64, "term": pl.String, "in_name": pl.Boolean}), *found])


def mentions_in(texts: pl.DataFrame, known: EventWords) -> pl.DataFrame:
    """Return the `id` of each `text` with the `term` of each event that it says happened, or says did not.

    `in_name` says that the word is only part of a proper name, as in "Geological Survey" and "Hurricane Katrina".
    """
    words = NumberedWords(texts.filter(~pl.col("text").str.ends_with("?")))
    word, among = pl.col("word"), words.is_among
    around = {
        f"{side}_{n}": word.shift(n * sign, fill_value=0)
        for side, sign in (("before", 1), ("after", -1))
        for n in (2, 3)
    }
    aims = word_forms((EXPECTING | _AIMS) - {"due"})["form"]  # "due to a stall" tells of one
    is_in_doubt = among("word", [*_NOT, *_UNREAL], contracted=True) | among("word", ["to"]) & among("before", aims)
    events = words.table.with_columns(
        **around,
        is_of_none=_follows(among("word", _NONE), among("word", _NEW_CLAUSE)),
        is_in_doubt=_follows(is_in_doubt, among("word", _TAKEN_FOR_GRANTED)),
    ).filter(among("word", known.words["word"]))
    is_passive, negating = among("before", _PASSIVE), word_forms(NEGATING)["form"]
    negated = _preceded_by(words, _NOT) | (among("before", ["to", "from"]) & among("before_2", negating))
    negated |= pl.col("is_of_none") & is_passive  # "none of the crew was injured"
    is_real = ~_preceded_by(words, _UNREAL) | _preceded_by(words, ["could"]) & pl.col("negated")
    events = events.with_columns(
        negated=negated, passive=pl.when(is_passive).then("before_2"), is_open=~among("after", _NEW_CLAUSE)
    ).filter(is_real, pl.col("negated") | ~pl.col("is_in_doubt"))
    events = _with_terms(_likely_events(events, words, known), words, known)
    term = pl.when("negated").then("not " + pl.col("term")).otherwise("term")
    return events.group_by("id", term=term).agg(pl.all("in_name"))


def _likely_events(events: pl.DataFrame, words: NumberedWords, known: EventWords) -> pl.DataFrame:
    """Keep the words that are likely to be events between their neighbours, and add each one's plain `term`."""
    events = events.join(words.numbered(known.words.drop("verb"), "word"), on="word")
    odds = [pl.col("odds")]
    for side, (own, general) in known.neighbours.items():
        events = events.join(words.numbered(own, "word", side), on=["word", side], how="left")
        events = events.join(words.numbered(general, side), on=side, how="left")
        odds.append(pl.coalesce(f"own_{side}", f"any_{side}"))
    return events.filter(pl.sum_horizontal(odds) >= _LEAST_ODDS)


def _with_terms(events: pl.DataFrame, words: NumberedWords, known: EventWords) -> pl.DataFrame:
    """Make each `term` the particular one that the words around it call for."""
    places = {"modifier": ["before"], "particle": ["after"], "object": ["after", "after_2", "after_3", "passive"]}
    expressions = words.numbered(known.expressions, "companion")
    for role, columns in places.items():
        for column in columns:
            table = expressions.filter(role=role).select(
                "term", "companion", pl.col("particular").alias(f"{role} {column}")
            )
            events = events.join(table, left_on=["term", column], right_on=["term", "companion"], how="left")
    first, second, third = (pl.col(f"object {column}") for column in places["object"][:3])
    # Of two nouns in a row, the second is the object: "lost engine power".
    found = pl.when(second.is_not_null()).then(pl.coalesce(third, second)).otherwise(pl.coalesce(first, third))
    return events.with_columns(
        term=pl.coalesce("modifier before", "particle after", pl.when("is_open").then(found), "object passive", "term")
    )


def _follows(opens: pl.Expr, closes: pl.Expr) -> pl.Expr:
    """Whether a word comes after an opening one, with no closing one between."""
    return pl.when(opens).then(True).when(closes).then(False).forward_fill().shift(1).fill_null(False)


def _preceded_by(words: NumberedWords, wanted: list[str]) -> pl.Expr:
    """Whether one of some words stands at most three before the event, in the same clause."""
    found, is_open = pl.lit(False), pl.lit(True)
    for place in ("before", "before_2", "before_3"):
        found |= is_open & words.is_among(place, wanted, contracted="not" in wanted)
        is_open &= ~words.is_among(place, _NEW_CLAUSE)
    return found


def _mentions_in_blocks(known: EventWords, blocks: list[Block]) -> pl.DataFrame:
    return mentions_in(scan_tables([block.path for block in blocks], schema.SENTENCES).collect(), known)


def _log_odds(rate: pl.Expr) -> pl.Expr:
    return (rate / (1 - rate)).log()


def _expressions(uses: pl.DataFrame) -> pl.DataFrame:
    repeated = uses.drop_nulls("particular").group_by("term", "particular").len()
    rows = []
    for term, particular, count in repeated.filter(pl.col("len") >= _LEAST_USES_OF_AN_EXPRESSION).rows():
        phrase = Phrase.split(particular)
        if phrase.modifiers:
            rows.append((term, "modifier", phrase.modifiers[-1], particular, count))
        elif phrase.after:
            rows.append(
                (term, "object" if len(terms_of(phrase)) > 1 else "particle", phrase.after[-1], particular, count)
            )
    columns = dict.fromkeys(("term", "role", "lemma", "particular"), pl.String) | {"count": pl.Int64}
    table = pl.DataFrame(rows, columns, orient="row")
    forms = word_forms(table["lemma"]).filter(
        ~pl.col("form").str.contains("(ed|ing)$") | (pl.col("form") == pl.col("lemma"))
    )
    table = table.join(forms.rename({"form": "companion"}), on="lemma").sort(-pl.col("count"), "particular")
    return table.unique(["term", "role", "companion"], keep="first").select("term", "role", "companion", "particular")


def _uses(rules: Rules, parse: Parse) -> list[tuple[Any, ...]]:
    """Return a row for each event of a sentence. This needs no names, whose recognition costs more than a parse."""
    nouns, tokens = rules.patterns.nouns, list(re.finditer(TOKEN, parse.text))
    tree, starts = tree_for(parse, nouns), [token.start() for token in tokens]
    words, rows = [".", *(token[0].lower() for token in tokens), "."], []
    for trigger in triggers(tree, nouns):
        place, phrase = bisect_right(starts, tree.span(trigger)[0]), _phrase(tree, trigger, nouns)
        if not place or is_empty(tree, trigger, as_parent=True) or not words[place][0].isalpha():
            continue
        terms = terms_of(phrase)
        if terms[0].trigger != phrase.trigger:  # the event is the verb's object
            continue
        term = terms[0] if "-" in words[place] and not terms[0].after else Phrase(phrase.trigger)
        particular = str(terms[0]) if terms[0] != term else None
        rows.append(
            (words[place], words[place - 1], words[place + 1], str(term), particular, tree.pos[trigger] == "VERB")
        )
    return rows


def _phrase(tree: Parse, trigger: int, nouns: Lexicon) -> Phrase:
    """Return an event's phrase with no argument but an object that is a common noun."""
    is_verb = tree.pos[trigger] == "VERB"
    word = tree.lemmas[trigger] if is_verb else whole_word(tree, trigger)
    names = (
        name for name in compounds.candidates(tree, trigger, word) if name in nouns or compounds.is_in_wordnet(name)
    )
    modifiers = tuple(next(names, word).split()[:-1])
    if is_verb and (particle := tree.child(trigger, "compound:prt")) is not None:
        return Phrase(word, (), (tree.lemmas[particle],), modifiers)
    argument = patient_and_agent(tree, trigger)[0] if is_verb else of_object(tree, trigger)
    if argument is None or tree.pos[argument := counted(tree, argument)] != "NOUN" or is_name(tree, argument):
        return Phrase(word, modifiers=modifiers)
    noun = whole_word(tree, argument)
    after = () if is_time(noun) or not noun.isalpha() else (noun,) if is_verb else ("of", noun)
    return Phrase(word, (), after, modifiers)
