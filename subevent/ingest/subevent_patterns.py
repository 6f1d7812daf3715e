"""The ways of saying that one event is a part of another which the default preset adds to the paper's."""

from collections.abc import Iterator

from subevent.ingest import adverbs, event_kinds, refinements
from subevent.ingest.arguments import counted, is_time, of_object, patient_and_agent, preposition, whole_word
from subevent.ingest.event_phrases import trigger_at
from subevent.ingest.fragments import is_past
from subevent.ingest.lexicon import Lexicon, wordnet_event_nouns
from subevent.ingest.links import Link, conjuncts, governors, introduced
from subevent.ingest.tokens import Parse

LIKE = {
    "while": "while",
    "when": "when",
    "as": "when",
    "and": "when",
    "participle": "when",
    "by": "when",
    "on": "in",
    "at": "in",
    "subject": "in",
    "with": "in",
    "upon": "during",
    "into": "during",
    "part of": "during",
    "adverb": "during",
}
"""Each pattern, with the one of the scorer's that it is most like."""

# With these verbs "on" and "at" name a topic or a target.
_TAKE_ON = frozenset(
    "rely depend focus comment report agree base blame decide insist embark concentrate brief call count spend "
    "capitalize capitalise elaborate reflect act work advise update impose put place speculate bet plan vote rule "
    "centre center hinge dwell train go be".split()
)
_TAKE_AT = frozenset("look aim direct target hint point arrive scoff balk laugh marvel guess be".split())
_NO_EVENTS = frozenset({"root", "det", "case", "punct", "nsubj", "cc", "mark"})
_PLACING = ("in", "on", "at", "during")
_FEATURING = frozenset("feature involve see include consist comprise".split())
_OPENING = frozenset("begin start open end close conclude culminate continue finish".split())
_REMOTE = frozenset(
    "cause result lead prompt force leave allow make say add note state use follow accord bring seek owe "
    "prevent".split()
)


def links(parse: Parse, nouns: Lexicon) -> Iterator[Link]:
    for token, dep in enumerate(parse.deps):
        if parse.pos[token] in ("VERB", "AUX") and not dep.startswith("aux"):
            yield from _clause(parse, token, nouns)
            yield from _relative_clause(parse, token, nouns)
            yield from _parent_as_subject(parse, token, nouns)
            yield from _interrupted(parse, token, nouns)
        elif dep in _NO_EVENTS:
            continue
        elif setting := adverbs.setting(parse, token):
            for event in governors(parse, parse.heads[token], token, setting.place, nouns):
                ends = (event, token) if setting.place == "before" else (token, event)
                yield Link("subevent" if setting.place == "during" else "before", "adverb", *ends)
        elif dep in ("obl", "nmod", "advcl", "conj"):
            yield from _prepositional(parse, token, nouns)


def _prepositional(parse: Parse, token: int, nouns: Lexicon) -> Iterator[Link]:
    """Find "on final approach", "at the meeting", "an hour into the flight" and "as part of the raid"."""
    words = preposition(parse, token).split()
    word, noun, head = "".join(words[-1:]), parse.lemmas[token], parse.heads[token]
    case = min(parse.children(token, "case", "mark"), default=0)
    if not {"while", "when"}.isdisjoint(parse.lemmas[max(0, case - 1) : case + 1]) and word in (
        "in",
        "during",
        "on",
        "at",
    ):
        yield from introduced(parse, token, "subevent", word, True, nouns)
    elif (word, noun) == ("as", "part") and of_object(parse, token) is not None:
        yield from introduced(parse, token, "subevent", "part of", True, nouns)
    elif (word, noun) == ("at", "time") and of_object(parse, token) is not None:
        for parent in _background(parse, head, nouns):  # "was welding at the time of the blast"
            parent = refinements.meant_event(parse, parent, nouns)
            yield Link("subevent", "at", parent, refinements.whole_event(parse, token, word))
    elif word == "into":
        measure = parse.children(token, "case", "mark")[0] - 1
        is_length = parse.pos[measure] == "NOUN" and is_time(parse.lemmas[measure])
        if is_length or parse.lemmas[measure] in ("halfway", "midway"):
            yield from introduced(parse, token, "subevent", "into", True, nouns)
    elif word in ("on", "at", "upon") and _is_setting(parse, token, word, nouns):
        yield from introduced(parse, token, "subevent", word, True, nouns)


def _is_setting(parse: Parse, token: int, word: str, nouns: Lexicon) -> bool:
    head, event = parse.heads[token], refinements.whole_event(parse, token, word)
    noun, bare = whole_word(parse, event), not parse.children(event, "det", "nmod:poss")
    if parse.lemmas[head] in (_TAKE_AT if word == "at" else _TAKE_ON) or trigger_at(parse, event, nouns) is None:
        return False
    if word == "upon" or event != token or noun not in wordnet_event_nouns():
        return True  # "on the first day of the trial", or on an event that the corpus taught
    if parse.pos[head] != "VERB" and not bare:  # "an attack on the march"
        return word == "at" and event_kinds.is_occasion(noun)
    if word == "at":
        return event_kinds.is_occasion(noun) or (bare and event_kinds.is_movement(noun))
    return event_kinds.is_movement(noun) or (bare and (token < head or event_kinds.is_process(noun)))


def _clause(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    """Find the clauses with "when", "while", "as", "by" or "upon", and those that are only a participle."""
    main, word = parse.heads[verb], preposition(parse, verb).replace("whilst", "while")
    if parse.deps[verb] not in ("advcl", "acl", "acl:relcl", "xcomp", "ccomp") or main < 0:
        return
    when = next((i for i in parse.children(verb, "advmod", "mark") if parse.lemmas[i] == "when"), None)
    gerund = parse.words[verb].endswith("ing") and not parse.children(verb, "aux", "nsubj")
    if when is not None:
        yield from _when(parse, verb, when, nouns)
    elif word == "while" and parse.pos[verb] == "AUX":  # "while it was in flight"
        for parent in _background(parse, verb, nouns):
            for child in governors(parse, main, verb, word, nouns):
                yield Link("subevent", word, parent, child)
    elif word == "while" and parse.pos[parse.children(verb, "mark", "case")[0] + 1 :][:1] != ["ADP"]:
        if is_ongoing(parse, verb) or _is_activity(parse, verb):  # otherwise it mostly draws a contrast
            yield from introduced(parse, verb, "subevent", word, True, nouns)
    elif word == "as" and _tells_time(parse, verb):
        yield from introduced(parse, verb, "subevent", word, True, nouns)
    elif word in ("upon", "on") and gerund and (word == "upon" or verb < main):
        yield from introduced(parse, verb, "subevent", "upon", True, nouns)
    elif word == "by" and gerund and parse.deps[verb] == "advcl":
        yield from _to_each(parse, "by", main, verb, nouns)
    elif gerund and not word and parse.lemmas[verb] not in _REMOTE:
        yield from _participle(parse, verb, nouns)


def _when(parse: Parse, verb: int, when: int, nouns: Lexicon) -> Iterator[Link]:
    main = parse.heads[verb]
    if parse.deps[verb] in ("xcomp", "ccomp"):
        return
    if when > main and (background := _background(parse, main, nouns)):
        for parent in background:
            yield from _to_each(parse, "when", parent, verb, nouns)
    elif parse.deps[verb] == "advcl" and not (when > main and parse.words[when - 1] == ","):  # not "until noon, when"
        yield from introduced(parse, verb, "subevent", "when", True, nouns)


def _background(parse: Parse, token: int, nouns: Lexicon) -> list[int]:
    """The events in progress at or above a token: "was climbing", "began to climb", "was on a climb"."""
    found: list[int] = []
    while token >= 0:
        if parse.pos[token] in ("VERB", "AUX"):
            if is_ongoing(parse, token) and preposition(parse, token) in ("", "that", "as", "while"):
                found.append(token)
            elif parse.lemmas[token] in ("begin", "start", "attempt", "try", "continue") and parse.children(
                token, "xcomp"
            ):
                found += [token] * (not found)
            elif parse.lemmas[token] in ("be", "involve", "engage"):
                places = (i for i in parse.children(token, "obl") if preposition(parse, i) in _PLACING)
                found += [i for i in places if trigger_at(parse, refinements.whole_event(parse, i, "in"), nouns)]
            if parse.children(token, "nsubj", "nsubj:pass") and parse.deps[token] != "acl:relcl":
                break
        token = parse.heads[token]
    return [refinements.whole_event(parse, each, "in") for each in found]


def _to_each(parse: Parse, pattern: str, parent: int, child: int, nouns: Lexicon) -> Iterator[Link]:
    parent = refinements.meant_event(parse, parent, nouns)
    return (Link("subevent", pattern, parent, each) for each in conjuncts(parse, child, nouns))


def is_ongoing(parse: Parse, verb: int) -> bool:
    helpers = parse.children(verb, "aux:pass")
    return parse.pos[verb] == "VERB" and any(parse.words[i].lower().endswith("ing") for i in (verb, *helpers))


def _is_activity(parse: Parse, verb: int) -> bool:
    """Whether a "while" clause in a simple tense is about the same people: "was stabbed while he waited"."""
    subject = parse.child(verb, "nsubj", "nsubj:pass")
    return subject is not None and parse.pos[subject] == "PRON" and is_past(parse.words[verb].lower())


def _tells_time(parse: Parse, verb: int) -> bool:
    """Whether an "as" clause tells of something going on, and gives no reason or comparison."""
    mark = parse.children(verb, "mark", "case")[0]
    if parse.deps[verb] != "advcl" or not parse.children(verb, "nsubj", "nsubj:pass"):
        return False
    if parse.lemmas[max(mark - 1, 0)] in ("such", "well", "soon", "long", "far", "much", "same", "so"):
        return False
    helpers = {parse.lemmas[i] for i in parse.children(verb, "aux", "advmod")}
    stative = not event_kinds.is_dynamic(parse.lemmas[verb]) and parse.lemmas[verb] not in ("speak", "continue")
    return not helpers & {"have", "not", "do", "would", "could", "will", "can"} and (
        is_ongoing(parse, verb) or not stative
    )


def _participle(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    """Find "Walking home, she fell" and "A bomb exploded, killing two"."""
    main = parse.heads[verb]
    if parse.deps[verb] == "acl" and parse.children(verb, "obj") and parse.deps[main] in ("obl", "nmod"):
        for parent in _background(parse, main, nouns)[:1]:  # "was working on the roof installing panels"
            yield from _to_each(parse, "participle", parent, verb, nouns)
    if parse.deps[verb] == "xcomp" and parse.lemmas[main] not in ("work", "assist"):
        return
    if parse.pos[main] != "VERB" or parse.deps[verb] not in ("advcl", "xcomp"):
        return
    if verb < main:
        yield from introduced(parse, verb, "subevent", "participle", True, nouns)
    elif _is_force(parse, patient_and_agent(parse, main)[1], nouns):
        return  # the subject is the parent of both
    elif event_kinds.is_dynamic(parse.lemmas[verb]) and event_kinds.is_dynamic(parse.lemmas[main]):
        yield from _to_each(parse, "participle", main, verb, nouns)


def _interrupted(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    """Find "She was welding a pipe and fell": what is in progress holds what follows in the simple past."""
    first = parse.heads[verb]
    if parse.deps[verb] != "conj" or not is_ongoing(parse, first) or is_ongoing(parse, verb):
        return
    if parse.lemmas[first] == "wear" or parse.pos[verb] == "AUX":  # a state, on either side
        return
    if any(parse.words[i] in ("was", "were") for i in parse.children(first, "aux")):
        yield from _to_each(parse, "and", first, verb, nouns)


def _relative_clause(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    """Find "a landing, during which…", "an attack in which…" and "a meeting where…"."""
    for token in parse.children(verb, "obl", "advmod"):
        word = preposition(parse, token) if parse.lemmas[token] == "which" else ""
        where = parse.lemmas[token] == "where" and event_kinds.is_occasion(parse.lemmas[parse.heads[verb]])
        if token < verb and parse.heads[verb] >= 0 and (word in ("during", "in", "throughout") or where):
            parent = parse.heads[verb]
            while word == "during" and trigger_at(parse, parent, nouns) is None and parse.heads[parent] >= 0:
                parent = parse.heads[parent]  # "a landing on a road, during which"
            yield from _to_each(parse, word or "at", parent, verb, nouns)


def _is_force(parse: Parse, token: int | None, nouns: Lexicon) -> bool:
    trigger = None if token is None else trigger_at(parse, counted(parse, token), nouns)
    return trigger is not None and parse.pos[trigger] != "VERB" and event_kinds.is_force(whole_word(parse, trigger))


def _parent_as_subject(parse: Parse, verb: int, nouns: Lexicon) -> Iterator[Link]:
    """Find "The storm flooded homes", "The festival featured a parade" and "The trial opened with a speech"."""
    lemma = parse.lemmas[verb]
    has_parts = lemma in _OPENING or parse.children(verb, "obj", "obl:agent") or lemma == "consist"
    patient, agent = patient_and_agent(parse, verb) if parse.pos[verb] == "VERB" and has_parts else (None, None)
    if agent is None or trigger_at(parse, counted(parse, agent), nouns) is None:
        return
    parent = counted(parse, agent)
    if lemma in _FEATURING or lemma in _OPENING:
        wanted = ("with", "in") if lemma in _OPENING else ("of",)
        parts = [i for i in parse.children(verb, "obl") if preposition(parse, i) in wanted]
        for part in parts + parse.children(verb, "obj") * (lemma in _FEATURING):
            for child in conjuncts(parse, part, nouns):
                yield Link("subevent", "with" if lemma in _OPENING else "subject", parent, child, verb)
    elif patient is None or parse.lemmas[patient] == "it" or lemma in _REMOTE - {"make"}:
        return
    elif _is_force(parse, agent, nouns) and event_kinds.is_dynamic(lemma):
        yield Link("subevent", "subject", parent, refinements.meant_event(parse, verb, nouns))
