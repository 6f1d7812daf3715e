"""How the default preset mends the patterns' links: each function mends one kind of bad or missed candidate."""

from functools import lru_cache

from subevent import wordnet
from subevent.ingest import commitment
from subevent.ingest.arguments import (
    counted,
    is_common_noun,
    is_time,
    of_object,
    only_happens,
    patient_and_agent,
    preposition,
)
from subevent.ingest.event_phrases import CHANGES, trigger_at
from subevent.ingest.factuality import is_forgone, is_infinitive
from subevent.ingest.lexicon import Lexicon
from subevent.ingest.tokens import Parse

# With "in" and no determiner these are set phrases: "in addition", "in response to".
_BARE_IDIOMS = frozenset(
    "addition response order return exchange turn effect case charge connection relation support favor favour "
    "opposition comparison contrast conjunction accordance compliance advance place line view anticipation "
    "preparation retaliation revenge reaction reply answer reference regard violation breach search pursuit need use "
    "force practice control custody touch contact question conclusion summary protest defiance recognition celebration "
    "honor honour memory agreement collaboration cooperation association combination parallel succession progress "
    "office command service business detail passing keeping writing hiding jeopardy trouble violation total "
    "solidarity defense defence development existence circulation possession detention retrospect".split()
)
# These are set phrases with any determiner: "in the wake of", "in an effort to".
_IDIOMS = frozenset(
    "wake aftermath absence lead runup run-up buildup build-up way end case move bid effort face name interest hope "
    "direction position role capacity manner fashion sense form making running process beginning future past".split()
)
_PURPOSES = frozenset({"attempt", "push", "drive", "step"})
# "in the course of the trial" and "during two years of war" speak of the event after "of".
_STRETCHES = frozenset(
    "course midst middle height stage phase period part portion segment leg round bout duration remainder process "
    "second minute hour day night week month year decade moment".split()
)
_STARTS, _ENDS = frozenset({"beginning", "start", "outset", "onset"}), frozenset({"end", "conclusion", "close"})
# The edges of an event that can stand for it after a word. "Led to the end of the war" is no cause of the war.
_EDGES = {"after": _ENDS, "following": _ENDS, "before": _STARTS, "prior to": _STARTS}
_EDGES |= {"result of": frozenset({"result"})}
_CONTAINING = frozenset({"during", "in", "amid", "throughout", "at", "on"})
# Nouns that WordNet counts as acts, but that name things, texts, bodies or fields in running text.
_NO_PARENTS = frozenset(
    "statement report document letter note post message article story book paper filing complaint law bill act "
    "agreement contract policy plan program programme system industry business economy market government "
    "administration organization organisation service force division department building housing settlement "
    "post line point term thing job work use control support interest history life number record result order "
    "section collection production version publication release video film movie photo picture series list "
    "politics science art education medicine sport society world account claim view decision opinion "
    "situation condition instance pattern formation favor favour relation email tweet news path song novel coalition "
    "third agriculture riding funding constitution treaty comment ruling finding possession aid care gift flame "
    "allegation measure".split()
)
_NO_PERIODS = frozenset("administration government life history term interest line point number".split())
_LOOKED_THROUGH = (commitment.IMPLYING | {"fail", "refuse", "decline", "neglect", "forget", "unable"}).union(
    "have force elect choose see hear observe report become expect schedule slate set due likely".split()
) - {"allow", "permit", "let", "enable", "remember"}
_REPORTING = frozenset("report describe recall deny cause".split())
_DEPENDENTS = ("obj", "obl", "nmod", "obl:agent", "obl:unmarked", "advmod", "appos", "xcomp", "advcl")
_PATHS = frozenset({"into", "over", "through", "off", "down", "under"})
_NAMED_AFTER = frozenset("name model pattern style look take chase seek".split())
_EMPTY_VERBS = frozenset(
    "occur happen come go become seem appear remain involve participate engage result follow lead cause mean exist "
    "need want tend depend relate regard concern feature represent culminate specialize believe consider know "
    "expect like accord base locate situate bear interest succeed begin start continue end last stand lie".split()
)
_EMPTY_OBJECTS = {"take": {"place", "part", "effect"}, "play": {"role", "part"}, "make": {"sense", "way", "use"}}
_EMPTY_NOUNS = frozenset(
    "role part involvement participation use way thing point result effect case place position interest issue "
    "job post term time lead activity event action factor risk chance need".split()
)
_TIME_WORDS = frozenset({"during", "throughout", "amid", "in", "while", "when", "after", "before", "following"}).union(
    ("as", "on", "upon", "at", "into", "prior to", "part of", "result of")
)


def fault(parse: Parse, relation: str, pattern: str, source: int, target: int) -> str | None:
    """Why a pattern's two triggers are no pair, if they are not."""
    if pattern == "in" and _is_idiom(parse, source):
        return "idiom"
    if _is_other_sense(parse, pattern, source, target):
        return "another sense of the word"
    no_parents = _NO_PERIODS if pattern == "during" else _NO_PARENTS
    if relation == "subevent" and parse.pos[source] != "VERB" and parse.lemmas[source] in no_parents:
        return "parent is no event"
    if is_empty(parse, source, as_parent=True) or is_empty(parse, target):
        return "empty event"
    if same_event(parse.lemmas[source], parse.lemmas[target]):
        return "one event named twice"
    return None


def is_never_parent(noun: str, bare: bool) -> bool:
    """Whether `fault` drops every link with a noun after "in", whatever the tree. A `bare` one has no determiner."""
    return noun in _IDIOMS or noun in _NO_PARENTS or (bare and noun in _BARE_IDIOMS)


def _is_other_sense(parse: Parse, pattern: str, source: int, target: int) -> bool:
    """Whether a pattern's word tells no time here: "named after the battle", "a reduction in deaths"."""
    if pattern == "after":
        return (
            parse.lemmas[target] in _NAMED_AFTER and parse.pos[source] != "VERB" and not parse.children(target, "obj")
        )
    return pattern == "in" and parse.pos[target] != "VERB" and parse.lemmas[target] in CHANGES


def _is_idiom(parse: Parse, noun: int) -> bool:
    lemma = parse.lemmas[noun]
    if lemma in _BARE_IDIOMS and parse.words[noun].lower() == lemma:
        return not parse.children(noun, "det", "nmod:poss")
    following = parse.lemmas[noun + 1 : noun + 2]
    if lemma == "fall":  # the season, unless it is the fall of a city
        return following != ["of"] or not parse.words[min(noun + 2, len(parse.words) - 1)].istitle()
    return lemma in _IDIOMS or (lemma in _PURPOSES and following == ["to"]) or [lemma, *following] == ["event", "of"]


def is_empty(parse: Parse, token: int, as_parent: bool = False) -> bool:
    """Whether a trigger says too little to be an event: "take place", "involvement"."""
    lemma = parse.lemmas[token]
    if parse.pos[token] != "VERB":
        return lemma in _EMPTY_NOUNS and not (as_parent and lemma in ("event", "action", "activity", "use"))
    direct = parse.child(token, "obj")
    if direct is not None and parse.lemmas[direct] in _EMPTY_OBJECTS.get(lemma, ()):
        return True
    if lemma in _LOOKED_THROUGH and _verbal_complement(parse, token) is not None:
        return True
    if lemma == "start" and any(
        is_common_noun(parse.lemmas[i], ("noun.artifact",)) for i in parse.children(token, "nsubj")
    ):
        return False  # "the pump did not start"
    if lemma in ("lead", "cause", "begin", "start", "end"):  # "led troops" is an event, and "led to" a pattern
        return direct is None
    if lemma in ("go", "come") and any(preposition(parse, i) in _PATHS for i in parse.children(token, "obl")):
        return False
    return lemma in _EMPTY_VERBS and parse.child(token, "compound:prt") is None


@lru_cache(maxsize=1 << 16)
def same_event(first: str, second: str) -> bool:
    """Whether two triggers are one word, forms of one root, or the commonest words for one sense."""
    if first == second or root(first) == root(second):
        return True
    senses = wordnet.senses(first, "n")[:1] + wordnet.senses(second, "n")[:1]
    return len(senses) == 2 and senses[0].synset == senses[1].synset


@lru_cache(maxsize=1 << 16)
def root(trigger: str) -> str:
    """The verb that a trigger comes from, by which an event's noun and verb forms pool their evidence."""
    if trigger.endswith("ing") and (verbs := wordnet.bases(trigger, "v")):
        return verbs[0]
    if wordnet.senses(trigger, "v"):
        return trigger
    verbs = tuple(verb for verb in wordnet.derivations(trigger, "n", "v") if verb[:2] == trigger[:2])
    return max(verbs, key=lambda verb: wordnet.uses(verb, "v"), default=trigger)


def whole_event(parse: Parse, token: int, word: str) -> int:
    """Return the event of which a noun names a stretch or a number, after the pattern `word`."""
    token = counted(parse, token)
    lemma = parse.lemmas[token]
    edges = _STARTS | _ENDS | {"time"} if word in _CONTAINING else _EDGES.get(word, ())
    if lemma not in edges and (lemma not in _STRETCHES or (word == "within" and is_time(lemma))):
        return token
    clauses = (i for i in parse.children(token, "acl") if preposition(parse, i) == "of")  # "in the process of mixing"
    inner = next(clauses, of_object(parse, token))
    return token if inner is None else whole_event(parse, inner, word)


def reattached(parse: Parse, governor: int, word: str, nouns: Lexicon) -> int:
    """The verb that a time phrase belongs to, where the parser hung it on that verb's object or place."""
    token = governor = parse.heads[governor] if is_forgone(parse, governor) else governor
    while parse.deps[token] in ("xcomp", "advcl") and is_infinitive(parse, token) and parse.heads[token] >= 0:
        tried = parse.lemmas[parse.heads[token]] in ("try", "attempt")
        if not (tried or (parse.deps[token] == "advcl" and word in ("when", "as", "while"))):
            break
        token = governor = parse.heads[token]  # what was only tried or meant has no time of its own
    while word in _TIME_WORDS and parse.pos[token] not in ("VERB", "AUX") and parse.deps[token] in _DEPENDENTS:
        if trigger_at(parse, token, nouns) is not None and not is_empty(parse, token):
            # "launched an attack during the war": the verb phrase says all that the noun does
            verb = parse.heads[token]
            is_object = parse.deps[token] == "obj" and word != "in" and parse.lemmas[verb] not in _REPORTING
            return verb if is_object else token
        if word == "in" and parse.deps[token] in ("obl", "nmod") and not is_time(parse.lemmas[token]):
            break
        token = parse.heads[token]
    return token if parse.pos[token] in ("VERB", "AUX") else governor


def meant_event(parse: Parse, token: int, nouns: Lexicon) -> int:
    """Return the event that a verb only says began, happened or did not.

    These are such as "began to burn", "failed to climb", "the shooting took place" and "suffered a loss of power".
    """
    lemma = parse.lemmas[token]
    if parse.pos[token] not in ("VERB", "AUX", "ADJ"):
        return token
    if lemma in _LOOKED_THROUGH and (complement := _verbal_complement(parse, token)) is not None:
        return meant_event(parse, complement, nouns)
    patient, agent = patient_and_agent(parse, token)
    noun = None
    if only_happens(parse, token):
        noun = patient if agent is None else agent
    elif lemma == "be":
        noun = parse.child(token, "xcomp", "nsubj") if parse.children(token, "expl") else None
    elif lemma in ("involve", "engage"):  # "was engaged in a turn"
        noun = next((i for i in parse.children(token, "obl") if preposition(parse, i) == "in"), None)
    elif lemma == "come":  # "came into contact with"
        noun = next((i for i in parse.children(token, "obl") if parse.lemmas[i] == "contact"), None)
    elif patient is not None and _is_support(parse, token, patient):
        noun = patient
    if noun is not None and trigger_at(parse, noun := counted(parse, noun), nouns) is not None:
        return token if is_empty(parse, noun) else noun
    return token


def _verbal_complement(parse: Parse, token: int) -> int | None:
    """The verb after "began to", "was unable to" or "became", if it has the same subject."""
    complements = [] if parse.children(token, "obj") else parse.children(token, "xcomp")
    verbs = (i for i in complements if parse.pos[i] == "VERB")
    adjectives = (i for i in complements if parse.pos[i] == "ADJ" and parse.lemmas[i] in _LOOKED_THROUGH)
    return next(verbs, next((_verbal_complement(parse, i) for i in adjectives), None))


def _is_support(parse: Parse, verb: int, noun: int) -> bool:
    """Whether a verb adds nothing to its object. With no article, as in "made landfall", the two are one word."""
    lemma, particles = parse.lemmas[verb], [parse.lemmas[i] for i in parse.children(verb, "compound:prt")]
    if particles:
        return (lemma, particles) == ("carry", ["out"])
    if lemma in ("make", "take") and not parse.children(noun, "det", "nmod:poss", "nummod"):
        return False
    return lemma in commitment.SUPPORTING
