"""Repairs of the mistakes that a small parser makes again and again. Tokens keep their places."""

from dataclasses import replace

from subevent import wordnet
from subevent.ingest.arguments import is_time, preposition
from subevent.ingest.factuality import UNCHANGING_VERBS
from subevent.ingest.fragments import is_past
from subevent.ingest.lexicon import eventness
from subevent.ingest.tokens import Parse
from subevent.phrase import PARTICLES

_OPENERS = ("while", "when", "as")
_LEAST_EVENTNESS = 0.5
_NOMINAL = ("NOUN", "PROPN", "PRON")
_TWO_WORD_PREPOSITIONS = {("prior", "to"), ("subsequent", "to"), ("owing", "to"), ("due", "to")}


def repaired(parse: Parse) -> Parse:
    """Return a copy with better tags and attachments."""
    tree = replace(parse, lemmas=[*parse.lemmas], pos=[*parse.pos], heads=[*parse.heads], deps=[*parse.deps])
    for token in range(1, len(tree.words)):
        for repair in _REPAIRS.get(tree.pos[token], ()):
            repair(tree, token)
    return tree


def _take_place(tree: Parse, token: int, old: int, dep: str) -> None:
    """Put a token where one of its ancestors is, and hang that word and its dependents on it."""
    tree.attach(token, tree.heads[old], tree.deps[old])
    for child in tree.children(old):
        tree.attach(child, token, tree.deps[child])
    tree.attach(old, token, dep)


def _verb_of_two_words(tree: Parse, verb: int) -> None:
    """In "the airplane ground looped" and "it crash landed" the noun is a part of the verb."""
    noun, word = verb - 1, tree.words[verb - 1].lower()
    if verb < 2 or tree.pos[verb - 2] not in (*_NOMINAL, "CCONJ", "AUX") or not is_past(tree.words[verb].lower()):
        return
    name = f"{word}_{tree.lemmas[verb]}"
    kinds = [sense.supersense for sense in wordnet.senses(name, "n")]
    if not (wordnet.senses(name, "v") or "noun.event" in kinds) or not wordnet.senses(word, "n"):
        return
    if tree.heads[verb] == noun:
        _take_place(tree, verb, noun, "compound")
    elif tree.heads[noun] == verb:
        subject = verb - 2 if tree.heads[verb - 2] == noun and tree.pos[verb - 2] in _NOMINAL else None
        if subject is not None:
            _take_place(tree, subject, noun, "compound")
        tree.attach(noun, verb, "compound")
    else:
        return
    tree.pos[noun], tree.lemmas[noun] = "NOUN", word


def _direction(tree: Parse, verb: int) -> None:
    """In "veered left" nobody leaves."""
    if tree.words[verb] == "left" and tree.deps[verb] in ("advcl", "xcomp", "ccomp", "acl", "dep", "conj"):
        before = tree.pos[verb - 1]
        if before in ("VERB", "DET") or (before == "ADV" and tree.deps[verb] != "conj"):
            tree.pos[verb] = "ADV"
            for child in tree.children(verb, "conj", "cc", "obl", "advcl"):
                tree.attach(child, tree.heads[verb], tree.deps[child])


def _particle(tree: Parse, verb: int) -> None:
    """In "nosed over in the mud" and "kicked back" the second word is a particle."""
    word = verb + 1
    if word < len(tree.words) and tree.lemmas[word] in PARTICLES and tree.deps[word] != "compound:prt":
        alone = tree.heads[word] == verb or tree.pos[word + 1 : word + 2] == ["ADP"]
        listed = wordnet.senses(f"{tree.lemmas[verb]}_{tree.lemmas[word]}", "v") or tree.lemmas[word] == "over"
        if alone and listed and tree.lemmas[word + 1 : word + 2] != ["of"] and not tree.children(word):
            tree.attach(word, verb, "compound:prt")


def _conjunct_of_other_tense(tree: Parse, verb: int) -> None:
    """In "veered off after landing and nosed over" the last verb continues the first, whose tense it has."""
    word = tree.words[verb].lower()
    if tree.deps[verb] != "conj" or not (is_past(word) or word in UNCHANGING_VERBS or tree.children(verb, "nsubj")):
        return
    if "or" in (tree.lemmas[verb - 1], tree.lemmas[verb - 2]):
        return
    first = tree.heads[verb]
    while first >= 0 and not _has_tense(tree, first):
        if is_past(tree.words[first].lower()) and not tree.children(verb, "nsubj", "nsubj:pass", "aux", "aux:pass"):
            return
        first = tree.heads[first]
    if 0 <= first < verb:
        tree.attach(verb, first, "conj")


def _has_tense(tree: Parse, token: int) -> bool:
    if tree.pos[token] not in ("VERB", "AUX"):
        return False
    helpers = [tree.lemmas[i] for i in tree.children(token, "aux", "aux:pass")]
    if helpers or tree.words[token].endswith("ing"):
        return bool(helpers) and "to" not in helpers
    return tree.deps[token] in ("root", "conj") or bool(tree.children(token, "nsubj", "nsubj:pass", "expl"))


def _subject_of_other_number(tree: Parse, verb: int) -> None:
    """In "tents put up before the storm were destroyed" the plural verb is the main one, and the storm no subject."""
    subject, mark, main = tree.child(verb, "nsubj", "nsubj:pass"), tree.child(verb, "mark"), tree.heads[verb]
    if subject is None or mark is None or tree.deps[verb] != "advcl" or tree.pos[subject] != "NOUN" or main > verb:
        return
    plural_verb = any(tree.words[i] in ("were", "are", "have") for i in tree.children(verb, "aux", "aux:pass"))
    real = tree.heads[main] if tree.deps[main] == "acl" else tree.child(main, "nsubj")
    singular = tree.lemmas[subject] == tree.words[subject].lower() and not tree.children(subject, "conj", "nmod")
    if not (plural_verb and singular) or real is None or real < 0 or tree.lemmas[real] == tree.words[real].lower():
        return
    if tree.lemmas[mark] in ("before", "after") and not tree.children(main, "aux", "obj"):
        top = real if tree.deps[main] == "acl" else main
        if top == real and tree.heads[real] >= 0:
            return
        tree.attach(verb, tree.heads[top], tree.deps[top])
        tree.attach(real, verb, tree.deps[subject])
        tree.attach(main, real, "acl")
        tree.attach(subject, main, "obl")
        tree.attach(mark, subject, "case")


def _participle_before_object(tree: Parse, verb: int) -> None:
    """In "the saw kicked back, striking employee" the participle has an object, and describes none."""
    noun = tree.heads[verb]
    if tree.deps[verb] not in ("amod", "compound") or not tree.words[verb].endswith("ing") or noun != verb + 1:
        return
    opens = tree.words[verb - 1] == "," or tree.pos[verb - 1] in ("NOUN", "ADV")
    main = next((i for i in reversed(range(verb)) if tree.pos[i] == "VERB"), None)
    loose = tree.deps[noun] in ("obj", "appos", "dep", "obl:unmarked") and tree.children(noun)[0] == verb
    if opens and loose and main is not None and not tree.is_under(main, noun):
        tree.attach(verb, main, "advcl")
        tree.attach(noun, verb, "obj")


def _opening_clause_as_main(tree: Parse, verb: int) -> None:
    """In "while he was painting the ladder slipped" the clause with "while" is not the main one."""
    mark = next((i for i in tree.children(verb, "mark", "advmod") if tree.lemmas[i] in _OPENERS), None)
    if mark is None:
        return
    if mark + 1 < verb and tree.heads[mark + 1] == verb and tree.deps[mark + 1].startswith("csubj"):
        tree.attach(mark, mark + 1, tree.deps[mark])  # "while landing the airplane bounced"
        tree.deps[mark + 1] = "advcl"
    elif tree.deps[verb] == "root":
        later = (i for i in range(verb + 1, len(tree.words)) if tree.pos[i] == "VERB" and tree.deps[i][:3] == "acl")
        main = next((i for i in later if is_past(tree.words[i]) and not tree.children(i, "obl:agent")), None)
        if main is not None:
            subject = tree.heads[main]
            tree.attach(main, -1, "root")
            tree.attach(verb, main, "advcl")
            if not tree.children(main, "nsubj", "nsubj:pass"):
                tree.attach(subject, main, "nsubj")


def _gerund_after_during(tree: Parse, verb: int) -> None:
    """Only a noun can follow "during"."""
    if tree.lemmas[verb - 1] == "during" and tree.heads[verb - 1] == verb and not tree.children(verb, "obj"):
        tree.pos[verb], tree.lemmas[verb] = "NOUN", tree.words[verb].lower()
        tree.deps[verb], tree.deps[verb - 1] = "nmod" if tree.deps[verb] == "acl" else "obl", "case"


def _adjective_as_verb_or_noun(tree: Parse, token: int) -> None:
    """In "touched down, bounced and veered" and "made landfall" there are no adjectives."""
    word, head = tree.words[token].lower(), tree.heads[token]
    if is_past(word) and (tree.children(token, "aux:pass") or (tree.deps[token], tree.pos[head]) == ("conj", "VERB")):
        tree.pos[token], tree.lemmas[token] = "VERB", wordnet.verb_lemma(word, inflected=True)
    is_noun = not wordnet.senses(word, "a") and (wordnet.senses(word, "n") or preposition(tree, token) == "during")
    is_event = tree.children(token, "case") and eventness(word) >= _LEAST_EVENTNESS  # "on short final"
    if (is_noun or is_event) and tree.deps[token] in ("obj", "obl", "nmod", "nsubj", "nsubj:pass"):
        tree.pos[token] = "NOUN"


def _preposition_of_two_words(tree: Parse, token: int) -> None:
    """Make "prior to" introduce its noun, as "before" does."""
    if tuple(tree.lemmas[token - 1 : token + 1]) in _TWO_WORD_PREPOSITIONS:
        first, dependent = token - 1, tree.heads[token]
        if dependent >= 0 and tree.heads[dependent] == first and tree.heads[first] >= 0:
            tree.attach(dependent, tree.heads[first], "advcl" if tree.pos[dependent] == "VERB" else "obl")
            tree.attach(first, dependent, tree.deps[token])


def _object_as_adverbial(tree: Parse, noun: int) -> None:
    """In "encountered wind shear" the noun is an object, since it tells no time or measure."""
    verb = tree.heads[noun]
    if tree.deps[noun] != "obl:unmarked" or tree.pos[verb] != "VERB" or not 0 < noun - verb <= 3:
        return
    if not (is_time(tree.lemmas[noun]) or tree.children(noun, "nummod") or tree.children(verb, "obj", "aux:pass")):
        tree.deps[noun] = "obj"


_REPAIRS = {
    "VERB": (
        _verb_of_two_words,
        _particle,
        _conjunct_of_other_tense,
        _subject_of_other_number,
        _participle_before_object,
        _opening_clause_as_main,
        _gerund_after_during,
        _direction,
    ),
    "ADJ": (_adjective_as_verb_or_noun,),
    "ADP": (_preposition_of_two_words,),
    "NOUN": (_object_as_adverbial,),
}
