"""Whether an event happened: whether its sentence states it, expects it or does not assert it, and with what polarity.

A token's fact combines what its own words say with what it inherits from the word that governs it.
"""

from itertools import pairwise
from typing import NamedTuple

from subevent.ingest import commitment as words
from subevent.ingest.arguments import is_denied, only_happens, patient_and_agent, preposition
from subevent.ingest.fragments import is_past
from subevent.ingest.tokens import Parse

STATED, EXPECTED, NOT_ASSERTED = "stated", "expected", "not asserted"
_STRENGTH = (NOT_ASSERTED, EXPECTED, STATED)

_MODALS = frozenset("will shall may might can could would should must ought".split())
_TEMPORAL_MARKS = frozenset({"when", "while", "as", "after", "before", "until", "since", "because", "once", "upon"})
_UNREAL_MARKS = frozenset({"of", "about", "against", "toward", "towards", "at", "than", "to"})
_ONGOING_NOUNS = frozenset({"process", "act", "course", "midst", "middle", "minute", "hour", "day", "result"})
_SETTINGS = frozenset({"during", "in", "after", "before", "following", "amid", "throughout", "at", "on", "upon"})
_MOST_DEPTH = 40


class Fact(NamedTuple):
    status: str = STATED
    negated: bool = False

    def within(self, outer: "Fact") -> "Fact":
        """Combine two facts. Two negations rarely amount to a statement, so they assert nothing."""
        if self.negated and outer.negated:
            return _UNASSERTED
        return Fact(weakest(self.status, outer.status), self.negated or outer.negated)


_UNASSERTED = Fact(NOT_ASSERTED)


def weakest(*statuses: str) -> str:
    return min(statuses, key=_STRENGTH.index)


def fact(parse: Parse, token: int) -> Fact:
    """Return what the sentence says of the event or predicate at a token."""
    if token not in parse.facts:
        if _depth(parse, token) > _MOST_DEPTH:
            return _UNASSERTED
        if _is_in_unreal_stretch(parse, token):
            parse.facts[token] = _UNASSERTED
        elif _is_predicate(parse, token):
            parse.facts[token] = _own_fact(parse, token).within(_inherited(parse, token))
        else:
            parse.facts[token] = _noun_fact(parse, token)
    return Fact(*parse.facts[token])


def _depth(parse: Parse, token: int) -> int:
    depth = 0
    while token >= 0 and depth <= _MOST_DEPTH:
        token, depth = parse.heads[token], depth + 1
    return depth


def _is_in_unreal_stretch(parse: Parse, token: int) -> bool:
    """Whether the order of words alone puts a token in a question, a condition or a denied clause.

    The tree shows these too, but a parser often misreads them, and the hit would then say the opposite of the text.
    """
    if next((word for word in parse.words[token:] if word[0] in "?;:"), "").startswith("?"):
        return True
    for i in reversed(range(token)):
        lemma = parse.lemmas[i]
        if lemma in (",", ";", ":", "but", "and", "however", '"', ")", "—", "--"):
            break
        doubted = lemma == "that" and i > 0 and parse.lemmas[i - 1] in words.DOUBTING
        if doubted or lemma in ("if", "whether", "unless"):
            return True
    first = next((word.lower() for word in parse.words if word.isalpha()), "")
    if first == "nor" or (first in ("neither", "never") and parse.lemmas[1:2] == ["do"]):  # "Nor did he brake"
        return True
    if first in ("had", "should", "were"):  # "Had he braked, …"
        return "," not in parse.words[:token] and "," in parse.words[token:]
    judged = (word for before, word in pairwise(parse.lemmas[token:]) if before == "be")
    return first == "that" and not words.DOUBTING.isdisjoint(judged)  # "That he braked is untrue"


def _is_predicate(parse: Parse, token: int) -> bool:
    return parse.pos[token] in ("VERB", "AUX", "ADJ") or parse.child(token, "cop") is not None


def _lemmas(parse: Parse, token: int, *deps: str) -> list[str]:
    return [parse.lemmas[i] for i in parse.children(token, *deps)]


def _senses(parse: Parse, token: int) -> set[str]:
    """A word as `commitment` lists it. With a particle it is another word: `rule_out`."""
    lemma = parse.lemmas[token]
    return {lemma, *(f"{lemma}_{particle}" for particle in _lemmas(parse, token, "compound:prt"))}


def _is_past_tense(parse: Parse, verb: int) -> bool:
    first = min([verb, *parse.children(verb, "aux", "aux:pass")])
    return parse.words[first].lower() in ("was", "did") or is_past(parse.words[first].lower())


def is_infinitive(parse: Parse, verb: int) -> bool:
    return "to" in _lemmas(parse, verb, "aux", "mark") and (
        not parse.words[verb].endswith("ing") or parse.words[verb] == parse.lemmas[verb] or "be" in _lemmas(parse, verb)
    )


def is_forgone(parse: Parse, verb: int) -> bool:
    """Whether a verb in -ing is the complement of one such as "stop" or "put off"."""
    head = parse.heads[verb]
    if parse.deps[verb] not in ("xcomp", "advcl") or head < 0 or words.FORGOING.isdisjoint(_senses(parse, head)):
        return False
    start = _first_token(parse, verb)
    particles = parse.children(head, "compound:prt")
    adjoins = start - 1 in (head, *particles) and parse.words[start] != ","
    is_gerund = any(parse.words[i].endswith("ing") for i in (verb, *parse.children(verb, "aux:pass")))
    refused = parse.lemmas[head] in words.NEGATING | words.FORBIDDING
    return adjoins and is_gerund and not refused and preposition(parse, verb) in ("", "on" if particles else "")


def _own_fact(parse: Parse, verb: int) -> Fact:
    """What a predicate's auxiliaries, adverbs, arguments and conditions say of it."""
    negated = _is_negated(parse, verb)
    modified = (verb, *parse.children(verb, "nsubj", "nsubj:pass", "obj"))
    adverbs = [i for i in parse.children(verb, "advmod") if i < verb]
    adverbs += [i for each in modified for i in parse.children(each) if parse.lemmas[i] in ("hardly", "scarcely")]
    partly = (
        i for i in modified[1:] if parse.lemmas[_first_token(parse, i) :][:2] in (["not", "all"], ["not", "every"])
    )
    conditions = (i for i in parse.children(verb, "advcl") if _is_supposed(parse, i) and not _is_concession(parse, i))
    if any(parse.lemmas[i] in words.DOUBTING_ADVERBS for i in adverbs) or any(True for _ in (*conditions, *partly)):
        return _UNASSERTED
    return Fact(_modality(parse, verb, negated), negated)


def _modality(parse: Parse, verb: int, negated: bool) -> str:
    auxiliaries = _lemmas(parse, verb, "aux", "aux:pass")
    modal = next((word for word in auxiliaries if word in _MODALS), None)
    if modal is None:
        times = [i for each in parse.children(verb, "obl:unmarked", "advmod") for i in (each, *parse.children(each))]
        later = any(parse.lemmas[i] in ("tomorrow", "next") for i in times) and not _is_past_tense(parse, verb)
        return EXPECTED if later else STATED
    if "have" in auxiliaries and modal != "will":  # "should have lowered"
        return NOT_ASSERTED
    if modal == "could" and preposition(parse, verb) in ("before", "until"):
        return NOT_ASSERTED
    perceived = modal == "could" and parse.lemmas[verb] in ("see", "hear", "feel", "smell")
    reported = parse.deps[verb] == "ccomp" and {"he", "she", "they", "we", "i"} & {*_lemmas(parse, verb, "nsubj")}
    refused = negated and (modal == "could" or (modal == "would" and not reported))  # "the engine would not start"
    return STATED if perceived or refused else EXPECTED


def _is_negated(parse: Parse, verb: int) -> bool:
    if parse.lemmas[max(0, verb - 3) : verb] == ["have", "yet", "to"]:
        return True
    for i in parse.children(verb):
        lemma, following = parse.lemmas[i], parse.lemmas[i + 1 : i + 2]
        if lemma in ("not", "never", "nowhere") and following not in (["only"], ["just"]):
            if not (i > verb and parse.pos[verb] == "VERB" and parse.pos[i + 1 : i + 2] == ["ADP"]):
                return True
        elif (lemma in ("neither", "nor") and i < verb) or _is_never(parse, i):
            return True
    if any(is_denied(parse, i) for i in parse.children(verb, "nsubj", "nsubj:pass")):
        return True
    roles = patient_and_agent(parse, verb) if parse.pos[verb] == "VERB" else ()
    return any(role is not None and _is_denied_role(parse, verb, role) for role in roles)


def _is_never(parse: Parse, token: int) -> bool:
    """Whether a token ends "no longer", "at no point" or the like."""
    if parse.lemmas[token] == "longer":
        return parse.lemmas[token - 1] == "no"
    return parse.lemmas[token] in ("time", "point", "stage", "circumstance", "way", "case") and is_denied(parse, token)


def _is_denied_role(parse: Parse, verb: int, role: int) -> bool:
    """Whether a denied argument negates this verb. In "nobody tried to help" the verb above carries the negation."""
    shared = parse.heads[role] != verb and parse.deps[verb] in ("xcomp", "advcl", "acl", "acl:relcl")
    return is_denied(parse, role) and not shared


def _is_supposed(parse: Parse, verb: int) -> bool:
    """Whether a clause is a condition or an indirect question."""
    marks = _lemmas(parse, verb, "mark")
    if parse.deps[verb] == "advcl" and parse.words[verb].lower() in ("assuming", "supposing"):
        return verb < parse.heads[verb] and bool(parse.children(verb, "ccomp"))
    if words.SUPPOSING_MARKS.intersection(marks) or {"as", "though"} <= set(marks):
        return True
    first = min([verb, *parse.children(verb, "aux", "aux:pass")])
    subject = parse.child(verb, "nsubj", "nsubj:pass")
    inverted = parse.words[first].lower() in ("had", "should", "were") and (first == 0 or first < (subject or 0))
    opening = " ".join(parse.lemmas[max(0, _first_token(parse, verb) - 3) : _first_token(parse, verb) + 3])
    return (inverted and parse.deps[verb] == "advcl") or "in case " in opening or "in the event" in opening


def _first_token(parse: Parse, token: int) -> int:
    while (children := parse.children(token)) and children[0] < token:
        token = children[0]
    return token


def _is_concession(parse: Parse, clause: int) -> bool:
    """Whether the main clause holds whatever the truth of this one: "as if", "even if"."""
    return not {"as", "even"}.isdisjoint(_lemmas(parse, clause, "mark", "advmod"))


def _inherited(parse: Parse, token: int) -> Fact:
    """What a predicate's place in the sentence says of it."""
    dep, head = parse.deps[token].partition(":")[0], parse.heads[token]
    if _is_supposed(parse, token) or is_forgone(parse, token):
        return _UNASSERTED
    if head < 0:
        return Fact(EXPECTED if _is_imperative(parse, token) else STATED)
    if _is_replaced(parse, token) or preposition(parse, token) == "without":
        return Fact(fact(parse, head).status, negated=True)
    if dep == "conj":
        return _as_conjunct(parse, token, head)
    if dep == "acl":
        return _under_noun(parse, token, head)
    if dep == "xcomp" or (dep == "ccomp" and is_infinitive(parse, token)):
        return _as_open_complement(parse, token, head)
    if dep in ("ccomp", "csubj"):
        return _as_reported(parse, token, head)
    return _as_adverbial(parse, token, head)


def _is_imperative(parse: Parse, verb: int) -> bool:
    bare = parse.pos[verb] == "VERB" and parse.words[verb].lower() == parse.lemmas[verb]
    opens = not any(parse.deps[i] in ("nsubj", "nsubj:pass", "expl", "csubj") for i in parse.children(verb))
    return bare and opens and parse.lemmas[verb] not in UNCHANGING_VERBS


UNCHANGING_VERBS = frozenset("hit cut put set shut quit split hurt burst cast spread let beat".split())
"""Their past tense is spelt like their infinitive."""


def _is_replaced(parse: Parse, token: int) -> bool:
    """Whether a word follows "instead of", "rather than" or "contrary to"."""
    first = _first_token(parse, token)
    nearby = " ".join(parse.lemmas[max(0, first - 2) : min(first + 2, token)])
    return any(phrase in nearby for phrase in ("instead of", "rather than", "contrary to"))


def _as_conjunct(parse: Parse, token: int, first: int) -> Fact:
    if not _is_predicate(parse, first):
        return Fact(fact(parse, first).status)
    around = _inherited(parse, first)
    if parse.children(token, "nsubj", "nsubj:pass", "expl"):
        return Fact(around.status if parse.heads[first] >= 0 else STATED)
    joiners = {parse.lemmas[i] for i in (*parse.children(token, "cc"), *parse.children(first, "cc")) if i < token}
    has_own_tense = any(lemma != "to" for lemma in _lemmas(parse, token, "aux", "aux:pass"))
    active_past = is_past(parse.words[token].lower()) and parse.words[first].lower() == parse.lemmas[first]
    if "but" in joiners or has_own_tense or active_past or parse.pos[first] == "ADJ":
        return Fact(around.status)
    own = _own_fact(parse, first)
    shares_auxiliary = bool(parse.children(first, "aux", "aux:pass"))
    bare = parse.words[token].lower() == parse.lemmas[token] and parse.lemmas[token] not in UNCHANGING_VERBS
    negated = "nor" in joiners or (own.negated and ("or" in joiners or bare or (shares_auxiliary and not joiners)))
    if negated and _is_negated(parse, token):  # both share "no one"
        negated = False
    return Fact(own.status if shares_auxiliary else STATED, negated).within(around)


def _as_open_complement(parse: Parse, token: int, head: int) -> Fact:
    """For a complement with no tense of its own: "failed to climb", "denied killing", "was unable"."""
    above, senses = fact(parse, head), _senses(parse, head)
    if parse.pos[token] == "ADJ":
        return above
    if parse.lemmas[head] in ("be", "become", "seem", "appear", "prove") and is_infinitive(parse, token):
        adjective = next((i for i in parse.children(head, "xcomp") if i < token), None)
        if adjective is not None and parse.pos[adjective] == "ADJ":  # "it was impossible to land"
            return _as_open_complement(parse, token, adjective)
        if parse.lemmas[head] == "be":  # "is to speak", and "was to have spoken"
            return _UNASSERTED if "have" in _lemmas(parse, token, "aux") else Fact(EXPECTED).within(above)
    if senses & words.NEGATING or "too" in _lemmas(parse, head, "advmod"):
        return Fact(negated=True).within(above)
    if senses & words.FORBIDDING:
        return Fact(EXPECTED, negated=True).within(above)
    if senses & words.EXPECTING or parse.words[head].lower() in ("going", "have", "has", "supposed"):
        helpers = {parse.words[i].lower() for i in parse.children(head, "aux", "aux:pass")}
        given_up = "had" in helpers or (helpers & {"was", "were"} and senses & {"suppose", "go"})
        omitted = "have" in _lemmas(parse, token, "aux")  # "ought to have checked"
        return _UNASSERTED if given_up or omitted else Fact(EXPECTED).within(above)
    if senses & words.DOUBTING or words.DISCREDITING_ADVERBS.intersection(_lemmas(parse, head, "advmod")):
        return _UNASSERTED
    if senses & words.IMPLYING:
        return above
    happened = senses & words.ENTAILING or not is_infinitive(parse, token)
    return above if happened and not above.negated else _UNASSERTED


def _as_reported(parse: Parse, token: int, head: int) -> Fact:
    """For a clause that is said, believed or judged: "denied that", "it is false that"."""
    predicates = [i for i in parse.children(head, "xcomp", "obj") if i < token or parse.deps[token] == "csubj"]
    nouns = [i for i in predicates if parse.pos[i] == "NOUN"]
    senses = _senses(parse, head).union(parse.lemmas[i] for i in predicates if parse.pos[i] == "ADJ")
    mistaken = parse.words[head].lower() == "believed" and not parse.children(head, "aux:pass")
    if senses & words.DOUBTING or mistaken or any(_casts_doubt(parse, noun) for noun in nouns):
        return _UNASSERTED
    if words.DISCREDITING_ADVERBS.intersection(_lemmas(parse, head, "advmod")):
        return _UNASSERTED
    spliced = token < head and parse.deps[token] == "ccomp" and not parse.children(token, "mark")
    if spliced or senses & words.PRESUPPOSING:
        return Fact()
    above = fact(parse, head)
    if above.negated or any(fact(parse, i).negated for i in predicates) or senses & words.HINDERING - {"keep"}:
        return _UNASSERTED
    return Fact(weakest(above.status, EXPECTED if senses & words.EXPECTING - {"agree", "likely"} else STATED))


def _casts_doubt(parse: Parse, noun: int) -> bool:
    """Whether a noun leaves its content unasserted: "rumours", "no evidence", "false reports"."""
    doubted = (words.DOUBTING | words.WEAK_EVIDENCE).intersection(_lemmas(parse, noun, "amod"))
    said = fact(parse, noun)
    return parse.lemmas[noun] in words.DOUBTING_NOUNS or bool(doubted) or said.negated or said.status == NOT_ASSERTED


def _as_adverbial(parse: Parse, token: int, head: int) -> Fact:
    above, senses, mark = fact(parse, head), _senses(parse, head), preposition(parse, token)
    if is_infinitive(parse, token):
        if senses & (words.NEGATING | words.FORBIDDING | words.IMPLYING - {"be", "go", "come"}) or (
            parse.pos[head] == "ADJ" or senses & {"use", "force", "cause"}
        ):
            return _as_open_complement(parse, token, head)
        return Fact() if "only" in _lemmas(parse, token, "advmod") else _UNASSERTED  # a purpose
    if mark in ("from", "of", "in") and senses & words.HINDERING:
        return Fact(negated=True).within(above)
    if mark == "that" or (senses & words.DOUBTING and mark not in _TEMPORAL_MARKS and mark):
        return _as_reported(parse, token, head) if mark == "that" else _UNASSERTED
    admitted = senses & {"convict", "guilty", "admit", "confess", "resort", "lead", "contribute", "due"}
    if (mark in _UNREAL_MARKS and not admitted) or (mark == "with" and "charge" in senses) or mark.startswith("so"):
        return _UNASSERTED if not (mark.startswith("so") and _is_past_tense(parse, token)) else Fact()
    if (admitted or mark in ("in", "for", "with")) and above.negated:  # "did not succeed in landing"
        return _UNASSERTED
    discredited = words.DISCREDITING_ADVERBS.intersection(_lemmas(parse, head, "advmod"))
    if (mark == "for" and (discredited or senses & _SEEKING)) or (mark, parse.lemmas[head]) == ("from", "far"):
        return _UNASSERTED
    is_own_clause = mark or "when" in _lemmas(parse, token, "advmod")
    if not is_own_clause and preposition(parse, head) == "without" and "or" in parse.lemmas[token:]:
        return _UNASSERTED  # "without braking, turning or signalling", misread as no list
    return Fact(STATED if is_own_clause and _is_past_tense(parse, token) else above.status)


def _under_noun(parse: Parse, token: int, noun: int) -> Fact:
    lemma, mark, said = parse.lemmas[noun], preposition(parse, token), fact(parse, noun)
    if is_infinitive(parse, token):
        if lemma in words.NEGATING:
            return Fact(negated=True).within(said)
        ranked = {lemma, *_lemmas(parse, noun, "amod")} & {"first", "last", "only", "second", "decision"}
        return Fact(said.status) if ranked and not said.negated else _UNASSERTED
    if mark in ("of", "for", "about", "against", "on", "from"):
        return Fact(said.status) if lemma in _ONGOING_NOUNS else _UNASSERTED
    is_content = mark == "that" or (parse.deps[token] == "acl" and parse.children(token, "nsubj", "nsubj:pass"))
    if (is_content and _casts_doubt(parse, noun)) or is_denied(parse, noun):
        return _UNASSERTED
    if parse.deps[token] == "acl" and not mark and not _is_definite(parse, noun):  # "denied reports of men beaten…"
        return _UNASSERTED if said.negated else Fact(said.status)
    return Fact(STATED if _is_past_tense(parse, token) else said.status)


def _is_definite(parse: Parse, noun: int) -> bool:
    determiners = set(_lemmas(parse, noun, "det"))
    named = parse.pos[noun] == "PROPN" or parse.child(noun, "nmod:poss") is not None
    return named or bool(determiners & {"the", "this", "that", "these", "those"})


def _noun_fact(parse: Parse, noun: int) -> Fact:
    head, case = parse.heads[noun], preposition(parse, noun)
    adjectives = {parse.words[i].lower() for i in parse.children(noun, "amod", "compound", "advmod")}
    if adjectives & words.DOUBTING_ADJECTIVES or _is_replaced(parse, noun):
        return _UNASSERTED
    own = Fact(EXPECTED if adjectives & words.EXPECTING_ADJECTIVES else STATED, is_denied(parse, noun))
    if head < 0:
        return own
    if own.negated or case == "without":  # the verb above is negated by this noun, not the other way round
        return Fact(weakest(own.status, fact(parse, head).status), negated=True)
    if parse.deps[noun] in ("conj", "appos") and not _is_predicate(parse, head):
        above = fact(parse, head)
        return own.within(Fact(above.status) if is_denied(parse, head) else above)
    if _is_predicate(parse, head):
        return own.within(_as_argument(parse, noun, head, case))
    supposed = parse.lemmas[head] in ("case", "event") and preposition(parse, head) == "in"
    if case in ("of", "for", "against", "about", "on", "to") and (_casts_doubt(parse, head) or supposed):
        return _UNASSERTED
    return own if case in _SETTINGS or _is_definite(parse, noun) else own.within(Fact(fact(parse, head).status))


def _as_argument(parse: Parse, noun: int, verb: int, case: str) -> Fact:
    senses, above, dep = _senses(parse, verb), fact(parse, verb), parse.deps[noun]
    undergoes = dep in ("obj", "nsubj:pass")
    complement = parse.child(verb, "xcomp") if dep.startswith("nsubj") and not parse.children(verb, "obj") else None
    while complement is not None and not only_happens(parse, complement):
        complement = parse.child(complement, "xcomp")
    if complement is not None and not parse.children(complement, "xcomp"):  # "the inspection failed to take place"
        return fact(parse, complement)
    if undergoes and (senses & (words.AVERTING | words.DOUBTING) or (senses & words.HINDERING and case == "from")):
        return _UNASSERTED
    if (case in ("of", "with", "for", "against", "about") and senses & _SEEKING) or (
        case == "from" and senses & words.HINDERING
    ):
        return _UNASSERTED
    if dep == "nsubj" and words.DOUBTING.intersection(_lemmas(parse, verb, "xcomp")):  # "the reports are false"
        return _UNASSERTED
    if undergoes and senses & words.EXPECTING - {"set"}:
        return Fact(EXPECTED).within(above)
    if case in _SETTINGS and (case, parse.lemmas[verb]) != ("in", "result"):
        return Fact(STATED if _is_definite(parse, noun) else above.status)
    if _is_definite(parse, noun) and not senses & _HAPPENING:
        return Fact()
    return _UNASSERTED if above.negated and not senses & _HAPPENING else above


_SEEKING = frozenset(
    "accuse suspect charge acquit clear call ask hope prepare brace warn protect guard plan push search screen monitor "
    "negative free".split()
)
_HAPPENING = words.SUPPORTING | words.OCCURRING | {"be", "carry_out", "break_out"}
