"""The patient and agent of a verb, and the word that stands for an argument in a phrase (Appendix A)."""

import re
from functools import lru_cache

from subevent import wordnet
from subevent.ingest.commitment import OCCURRING
from subevent.ingest.event_kinds import verb_class
from subevent.ingest.fragments import PLURALS, is_headline, is_past
from subevent.ingest.sentences import TITLES
from subevent.ingest.tokens import Parse
from subevent.phrase import PERSONAL_PRONOUNS

_SOMEBODY = frozenset("who whom someone somebody anyone anybody everyone everybody nobody".split())
_RELATIVE = frozenset({"who", "whom", "which", "that"})
_QUANTITIES = frozenset(
    "number dozen hundred thousand million ten score lot couple handful total series string wave spate variety kind "
    "sort type pair majority rest half percent some many most all several few much none neither both each any".split()
)
# A past form of these with no object is active: "was shot and died", "Engine failed during climb".
_INTRANSITIVE = frozenset(
    "die flee escape fall collapse sink crash leave return go come run retreat surrender survive explode drown "
    "withdraw resign arrive land remain become begin fail stall stop start end break burn erupt collide clash fight "
    "vote protest riot rally strike win lose compete meet gather work play increase decrease rise drop slip leak "
    "occur happen continue separate bounce skid veer roll flip nose slide descend climb shift open close".split()
)
# A past form of these with no object is passive, even without "was": "Two killed in the crash".
_TRANSITIVE = frozenset(
    "kill injure wound hurt arrest detain destroy damage rescue stab rob kidnap abduct murder electrocute trap "
    "evacuate steal jail charge sentence assault hospitalize hospitalise cancel ban".split()
)
_ACTED_ON = frozenset("verb.contact verb.change verb.competition verb.possession verb.social verb.creation".split())
_UNITS = frozenset("foot ft inch yard mile meter metre kilometer kilometre km degree knot story storey".split())
_TIMES = frozenset(
    "date day week month year night morning afternoon evening weekend hour time minute second moment today "
    "yesterday tomorrow tonight daylight daytime nighttime lifetime timeframe".split()
)


class NamesNeeded(Exception):
    """A phrase has a name in it, and the sentence's names have not been recognised yet."""


def patient_and_agent(parse: Parse, verb: int) -> tuple[int | None, int | None]:
    """Footnote 23, extended to the arguments that a verb shares with a conjunct or takes from its governor."""
    subject, passive = _subject(parse, verb)
    direct = parse.child(verb, "obj")
    if direct is None and not passive:
        # Treebanks call the one object of "told them" indirect, and spaCy calls it direct.
        direct = _shared_object(parse, verb) if (indirect := parse.child(verb, "iobj")) is None else indirect
    if direct is not None and _is_measure(parse, verb, direct):
        direct = None
    subject, direct = (_antecedent(parse, token) for token in (subject, direct))
    if passive:
        return subject if direct is None else direct, parse.child(verb, "obl:agent")
    return direct, subject


def only_happens(parse: Parse, verb: int) -> bool:
    """Whether a verb says no more than that its subject happened: "occurred", "took place"."""
    words = [parse.lemmas[i] for i in (verb, *parse.children(verb, "obj", "compound:prt"))]
    return (len(words) == 1 and words[0] in OCCURRING) or words in (["take", "place"], ["break", "out"])


def _is_measure(parse: Parse, verb: int, token: int) -> bool:
    """Whether an object only tells how far something moved: "fell 20 feet"."""
    unit = parse.lemmas[token] in _UNITS or parse.pos[token] == "NUM"
    return unit and verb_class(parse.lemmas[verb]) == "verb.motion" and of_object(parse, token) is None


def _subject(parse: Parse, verb: int) -> tuple[int | None, bool]:
    own = max(parse.children(verb, "nsubj", "nsubj:pass"), default=None)  # of several, the first is mostly a date
    passive = bool(parse.children(verb, "nsubj:pass", "aux:pass", "obl:agent"))
    dep, head = parse.deps[verb], parse.heads[verb]
    word = parse.words[verb].lower()
    participle = (
        word != parse.lemmas[verb]
        and not word.endswith(("ing", "s"))
        and parse.lemmas[verb] not in _INTRANSITIVE
        and not parse.children(verb, "aux", "obj", "ccomp")
    )
    if dep == "conj" and parse.pos[head] in ("VERB", "AUX"):
        shared, first_is_passive = _subject(parse, head)
        return shared if own is None else own, passive or (first_is_passive and participle)
    if own is not None or head < 0:
        return own, passive or (own is not None and _is_clipped_passive(parse, verb, own))
    if dep == "acl" and parse.child(verb, "mark") is None and not parse.children(verb, "aux"):
        return head, passive or participle or word == parse.lemmas[verb]
    if dep == "advcl" and word.endswith("ing") and (controller := parse.child(head, "nsubj", "nsubj:pass")) is not None:
        dangles = verb < head and is_common_noun(parse.lemmas[controller], ("noun.act", "noun.phenomenon"))
        return None if dangles else controller, passive
    if dep == "xcomp" and parse.pos[head] == "ADJ" and parse.deps[head] == "xcomp":  # "was unable to climb"
        return _subject(parse, parse.heads[head])[0], passive
    if dep == "xcomp" and (controller := parse.child(head, "obj")) is not None:
        return controller, passive or participle
    if dep in ("xcomp", "advcl") and parse.pos[head] in ("VERB", "AUX"):
        return _subject(parse, head)[0], passive or participle
    return None, passive


def _is_clipped_passive(parse: Parse, verb: int, subject: int) -> bool:
    """Whether "was" has been left out, as in a headline. There an active verb would be in the present tense."""
    lemma, word = parse.lemmas[verb], parse.words[verb].lower()
    if not (is_past(word) or word in ("hurt", "hit")) or lemma in _INTRANSITIVE or parse.pos[subject] == "PRON":
        return False
    if parse.children(verb, "aux", "obj", "ccomp", "xcomp") or _shared_object(parse, verb) is not None:
        return False
    if lemma in _TRANSITIVE:
        return True
    bare_singular = parse.lemmas[subject] == parse.words[subject].lower() and parse.lemmas[subject] not in PLURALS
    clipped = is_headline(parse) and (parse.words[-1] != "." or (bare_singular and parse.pos[subject] != "PROPN"))
    return clipped and verb_class(lemma) in _ACTED_ON


def _shared_object(parse: Parse, verb: int) -> int | None:
    """In "burnt and looted shops" both verbs have the object."""
    following = parse.child(verb, "conj")
    if following is None or following - verb != 2 or parse.words[verb + 1] == ",":
        return None
    if verb_class(parse.lemmas[verb]) == "verb.motion":
        return None
    return parse.child(following, "obj")


def _antecedent(parse: Parse, token: int | None) -> int | None:
    if token is None or parse.lemmas[token] not in _RELATIVE:
        return token
    clause = parse.heads[token]
    return parse.heads[clause] if parse.deps[clause] == "acl:relcl" else token


def preposition(parse: Parse, token: int) -> str:
    """The words that introduce a noun or clause, such as "during" or "because of"; "" if there are none."""
    first = parse.children(token, "case", "mark")
    if not first:
        return ""
    tokens = sorted([*first, *(fixed for each in first for fixed in parse.children(each, "fixed"))])
    return " ".join(parse.words[i].lower() for i in tokens if parse.pos[i] != "PART" or parse.lemmas[i] == "to")


def of_object(parse: Parse, token: int) -> int | None:
    return next((i for i in parse.children(token, "nmod", "obl") if preposition(parse, i) == "of"), None)


def counted(parse: Parse, token: int) -> int:
    """What a quantity counts: "people" in "dozens of people". Any other token is returned as it is."""
    while parse.lemmas[token] in _QUANTITIES or parse.pos[token] == "NUM":
        inner = of_object(parse, token)
        if inner is None:
            break
        token = inner
    return token


def is_denied(parse: Parse, token: int) -> bool:
    """Whether there is said to be none of something: "no weapons", "not one shot", "neither A nor B"."""
    if parse.lemmas[token] in ("nobody", "no-one", "none", "nothing", "neither", "zero"):
        return parse.lemmas[token + 1 : token + 2] not in (["but"], ["except"])
    for i in parse.children(token):
        lemma, following = parse.lemmas[i], parse.lemmas[i + 1] if i < token else ""
        if lemma in ("no", "neither", "zero", "0") and i < token and not (following[0].isdigit() or following == "."):
            return following not in ("fewer", "less", "more") or i + 2 == token
        if parse.lemmas[max(i - 1, 0) : i + 1] in (["not", "one"], ["no", "more"]) and following != "than":
            return i < token
        if lemma == "not" and following in ("a", "one", "any"):
            return i < token
    head = parse.heads[token]
    if parse.deps[token] == "conj":
        joiners = {parse.lemmas[i] for i in (*parse.children(head, "cc"), *parse.children(token, "cc"))}
        return joiners.isdisjoint(("and", "but")) and is_denied(parse, head)
    return head >= 0 and parse.lemmas[head] in ("none", "neither") and of_object(parse, head) == token


@lru_cache(maxsize=1 << 16)
def is_time(noun: str) -> bool:
    """Whether a noun mostly names a time or a length of time."""
    return noun in _TIMES or any(sense.supersense == "noun.time" for sense in wordnet.senses(noun, "n")[:1])


def whole_word(parse: Parse, token: int) -> str:
    """A noun's lemma, joined to what a tokeniser cut from it at a hyphen if the two make a word: "cease-fire"."""
    lemma = wordnet.noun_lemma(parse.words[token].lower())  # parsers' own lemmas differ: "people" or "person"
    if parse.pos[token] == "NOUN" and re.search(r"..[^sui]s$", lemma) and not wordnet.senses(lemma, "n"):
        lemma = lemma[:-1]  # the plural of a word that WordNet lacks
    if token >= 2 and parse.words[token - 1] == "-" and parse.starts[token - 1] + 1 == parse.starts[token]:
        first = parse.words[token - 2].lower()
        return next((word for word in (first + lemma, f"{first}-{lemma}") if wordnet.senses(word, "n")), lemma)
    return lemma


def is_name(parse: Parse, token: int) -> bool:
    """Whether a token is a proper name, and not a common noun that has a capital only because it opens the sentence."""
    word = parse.words[token]
    if parse.pos[token] != "PROPN" or (word.replace("-", "").isalpha() and word.islower()):
        return False
    return token > 0 or not word.istitle() or not is_common_noun(wordnet.noun_lemma(word.lower()), ("noun.person",))


@lru_cache(maxsize=1 << 16)
def is_common_noun(noun: str, supersenses: tuple[str, ...]) -> bool:
    """Whether a noun is well attested as a kind of thing in one of these supersenses. "Smith" and "Baker" are not."""
    first = wordnet.senses(noun, "n")[:1]
    return any(s.supersense in supersenses and s.uses > 0 and bool(wordnet.linked(s.synset, "@")) for s in first)


def _recognised(parse: Parse, token: int) -> str:
    if parse.names is None:
        raise NamesNeeded
    return parse.names[token]


def _name_type(parse: Parse, token: int) -> str | None:
    """A name's type, if it has a known one. The words around it and its document overrule the recogniser."""
    titles = [parse.lemmas[i].rstrip(".") for i in parse.children(token, "compound") if i < token][:2]
    if any(title in TITLES for title in titles) or parse.lemmas[token + 1 : token + 3] == [",", "who"]:
        return "person"
    if parse.words[token] in parse.document_names and not parse.children(token, "det"):
        return parse.document_names[parse.words[token]]
    noun, recognised = wordnet.noun_lemma(parse.words[token].lower()), _recognised(parse, token)
    if recognised not in ("", "misc"):
        return recognised
    senses = wordnet.senses(noun, "n")
    if senses and senses[0].supersense == "noun.person" and (recognised or titles or not senses[0].uses):
        return "person"  # "three Australians"
    if any(is_common_noun(title, ("noun.person",)) for title in titles):
        return "person"  # "candidate White"
    is_thing = bool(senses) and not wordnet.senses(noun, "a") and bool(wordnet.linked(senses[0].synset, "@"))
    return noun if is_thing and not recognised else None


def argument_word(parse: Parse, token: int, refined: bool) -> str | None:
    """An argument's lemma, or its type for a name or personal pronoun. None for a word that says nothing."""
    token = counted(parse, token)
    pos, word = parse.pos[token], parse.words[token].lower()
    if is_name(parse, token):
        return _name_type(parse, token) if refined else _recognised(parse, token) or "misc"
    if word in _SOMEBODY or (word in PERSONAL_PRONOUNS) or (word == "one" and is_denied(parse, token)):
        return "person"
    if word in ("none", "nothing", "neither"):
        return None
    if pos == "NUM":
        return "date" if len(word) == 4 and word[:2] in ("15", "16", "17", "18", "19", "20") else "number"
    if word == "%":
        return "percent"
    lemma = whole_word(parse, token)
    if pos in ("NOUN", "PROPN") or (pos == "ADJ" and word in _QUANTITIES):
        return lemma if len(lemma) > 1 and all(map(str.isalpha, lemma.split("-"))) else None
    return None
