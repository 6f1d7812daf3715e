import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent import Phrase, wordnet
from subevent.errors import InputError
from subevent.phrase import readings


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("[burn] tyre", "[burn] tyre"),
        ("  [Burn]   Tyres ", "[burn] tyre"),
        ("people be [killed]", "[kill] people"),
        ("bridge be [blown] up", "[blow] up bridge"),
        ("weapon not be [found]", "not [find] weapon"),
        ("be [arrested] by police", "police [arrest]"),
        ("[found] company", "[found] company"),
        ("[talks] with leaders", "[talk] with leader"),
        ("he [testify]", "person [testify]"),
        ("[visit]_of_president", "[visit] of president"),
        ("[Landing Rolls]", "[landing roll]"),
        ("airplane [ground loop]", "airplane [ground loop]"),
        ("[blow up] bridges", "[blow] up bridge"),
        ("heart attacks", "[heart attack]"),
        ("killing people", "[kill] people"),
        ("Election", "[election]"),
        ("the elections", "[election]"),
        ("people vote", "people [vote]"),
        ("People were killed.", "[kill] people"),
        ("witness testifies", "witness [testify]"),
        ("blow up bridges", "[blow] up bridge"),
        ("visit of the president", "[visit] of president"),
        ("attack on troops", "[attack] on troops"),
        ("didn't find weapons", "not [find] weapon"),
        ("to sign an agreement", "[sign] agreement"),
    ],
)
def test_canonical_form(text, canonical):
    assert str(Phrase.parse(text)) == canonical


def test_ambiguous_wording_has_every_reading():
    assert {"[bombing]", "[bomb]"} <= set(map(str, readings("bombing")))
    assert "[kill] people" in map(str, readings("people killed"))


@pytest.mark.parametrize("text", ["", "  ", "?!", "[]", "[a] [b]", "[open", "word " * 13])
def test_what_is_no_phrase_is_refused(text):
    with pytest.raises(InputError):
        Phrase.parse(text)


def test_parts():
    phrase = Phrase.split("person not [blow] up")
    assert (phrase.trigger, phrase.argument, phrase.negated) == ("blow", "person", True)
    assert phrase.name == "person not blow up"
    assert Phrase.split("[war]").argument is None


def test_a_name_of_several_words_is_a_kind_of_its_last():
    phrase = Phrase.split("not [landing roll] of jet")
    assert (phrase.trigger, phrase.term, phrase.words[phrase.position]) == ("roll", "landing roll", "roll")
    assert (str(phrase.kind_of), phrase.kind_of.kind_of) == ("not [roll] of jet", None)
    assert "[landing roll]" in map(str, readings("the landing roll"))
    assert "airplane [ground loop]" in map(str, readings("airplane ground loops"))


WORDS = "people be not the killed found saw leaves talks crises attack of up by he bombing series troops xyzzy".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), st.integers(-1, 3))
def test_a_canonical_phrase_parses_to_itself(words, trigger):
    phrase = Phrase.parse(" ".join(f"[{word}]" if i == trigger else word for i, word in enumerate(words)))
    assert Phrase.parse(str(phrase)) == phrase == Phrase.split(str(phrase))


@pytest.mark.parametrize(
    ("word", "lemma"), [("hoped", "hope"), ("singing", "sing"), ("fell", "fall"), ("put", "put"), ("tries", "try")]
)
def test_verb_lemmas(word, lemma):
    assert wordnet.verb_lemma(word, inflected=True) == lemma


def test_wordnet_senses_come_commonest_first_without_examples():
    first = wordnet.senses("election", "n")[0]
    assert (first.synset, first.supersense) == ("election.n.01", "noun.act")
    assert first.gloss.startswith("a vote to select") and '"' not in first.gloss
    assert "elect" in wordnet.derivations("election", "n", "v")
