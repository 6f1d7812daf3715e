"""From real parses to pattern hits."""

from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subevent import Phrase, wordnet
from subevent.api.building import demo_corpus
from subevent.ingest import cues, lexicon
from subevent.ingest.arguments import NamesNeeded
from subevent.ingest.event_phrases import events
from subevent.ingest.parser import load_parser
from subevent.ingest.patterns import Patterns
from subevent.ingest.sentences import split_sentences
from subevent.ingest.tokens import Parse
from tests.extracting import hits, parsed


@pytest.mark.parametrize(
    ("sentence", "phrases"),
    [
        ("Protesters burned tyres.", ["[burn] tyre"]),
        ("Three people were killed by soldiers.", ["[kill] people"]),
        ("She testified.", ["person [testify]"]),
        ("Rebels blew up the bridge.", ["[blow] up bridge"]),
        ("Police did not find weapons.", ["not [find] weapon"]),
        ("No weapons were found.", ["not [find] weapon"]),
        ("Police arrested John Smith.", ["[arrest] person"]),
        ("Soldiers killed three Palestinians.", ["[kill] person"]),
        ("The army invaded France.", ["[invade] location"]),
        ("Dozens of houses were destroyed.", ["[destroy] house"]),
        ("They looted and burned the shops.", ["[loot] shop", "[burn] shop"]),
        ("The man was shot and died.", ["[shoot] man", "man [die]"]),
        ("The company owns a ship and has a crew.", []),
        ("He certainly did.", []),
        ("It was the visit by the queen of the island.", ["[visit] by queen"]),
        ("It was an attack on the troops.", ["[attack] on troops"]),
        ("It was the destruction of the town by the army.", ["[destruction] of town"]),
    ],
)
def test_event_phrases(sentence, phrases):
    assert [str(event.phrase) for event in events(parsed(sentence)[0], lexicon.event_nouns())] == phrases


@pytest.mark.parametrize("refined", [True, False])
@pytest.mark.parametrize(
    ("sentence", "hit"),
    [
        ("Protesters burned tyres during the riot.", ("subevent", "during", "[riot]", "[burn] tyre")),
        ("Ten people were killed in the attack.", ("subevent", "in", "[attack]", "[kill] people")),
        ("Shops were looted amid the riots.", ("subevent", "amid", "[riot]", "[loot] shop")),
        ("The crowd cheered throughout the ceremony.", ("subevent", "throughout", "[ceremony]", "crowd [cheer]")),
        ("Delegates voted within the meeting.", ("subevent", "within", "[meeting]", "delegate [vote]")),
        ("There were celebrations, including a parade.", ("subevent", "including", "[celebration]", "[parade]")),
        ("The minister resigned after the election.", ("before", "after", "[election]", "minister [resign]")),
        ("Police closed the road following the crash.", ("before", "following", "[crash]", "[close] road")),
        ("Residents fled before the army attacked the town.", ("before", "before", "resident [flee]", "[attack] town")),
        ("The protests led to arrests.", ("causes", "lead to", "[protest]", "[arrest]")),
        ("The explosion resulted in a fire.", ("causes", "result in", "[explosion]", "[fire]")),
        ("The fire resulted from an explosion.", ("causes", "result from", "[explosion]", "[fire]")),
        ("The earthquake caused a landslide.", ("causes", "cause", "[earthquake]", "[landslide]")),
        ("The fire was caused by an explosion.", ("causes", "cause by", "[explosion]", "[fire]")),
        ("Flights were cancelled due to the storm.", ("causes", "due to", "[storm]", "[cancel] flight")),
        ("Schools were closed because of the strike.", ("causes", "because of", "[strike]", "[close] school")),
    ],
)
def test_the_papers_patterns(sentence, hit, refined):
    assert hits(sentence, refined) == {hit}
    assert Patterns(lexicon.event_nouns()).may_match(sentence)


@pytest.mark.parametrize(
    ("sentence", "pairs"),
    [
        ("A nurse was injured while evacuating patients.", {("[evacuate] patient", "[injure] nurse")}),
        ("Two people were killed when a bomb exploded.", {("bomb [explode]", "[kill] people")}),
        ("The shooting took place during the robbery.", {("[robbery]", "[shooting]")}),
        ("A volcano erupted during the election.", {("[election]", "volcano [erupt]")}),
        ("Witnesses testified in the course of the trial.", {("[trial]", "witness [testify]")}),
        ("Homes were flooded during Hurricane Katrina.", {("[hurricane]", "[flood] home")}),
        ("The city was bombed during the Second World War.", {("[world war]", "[bomb] city")}),
        (
            "During the raid, police seized drugs and arrested suspects.",
            {("[raid]", "[seize] drug"), ("[raid]", "[arrest] suspect")},
        ),
        ("On final approach, the engine lost power.", {("[final approach]", "[lose] power")}),
        ("She sang a song at the wedding.", {("[wedding]", "[sing] song")}),
        ("She was trying to move a beam when it struck a wall.", {("[try] to move", "[strike] wall")}),
        ("The jet was in a descent at the time of the explosion.", {("[descent]", "[explosion]")}),
        ("The screw broke on insertion.", {("[insertion]", "screw [break]")}),
        ("The pump did not start during use.", {("[use]", "pump not [start]")}),
        ("Upon impact, the tank ruptured.", {("[impact]", "tank [rupture]")}),
        ("Ten minutes into the flight, the door opened.", {("[flight]", "door [open]")}),
        ("Police searched ten flats as part of the raid.", {("[raid]", "[search] flat")}),
        ("There was a riot, during which a bank was burned.", {("[riot]", "[burn] bank")}),
        ("As the crane lifted the beam, a cable snapped.", {("[lift] beam", "cable [snap]")}),
        ("The earthquake destroyed a bridge.", {("[earthquake]", "[destroy] bridge")}),
        ("The festival featured a parade.", {("[festival]", "[parade]")}),
        ("The ceremony ended with a prayer.", {("[ceremony]", "[prayer]")}),
        ("The needle broke intraoperatively.", {("[operation]", "needle [break]")}),
        ("A bomb exploded, killing a guard.", {("bomb [explode]", "[kill] guard")}),
        ("Climbing the ladder, she dropped a hammer.", {("[climb] ladder", "[drop] hammer")}),
        ("Farmers protested by blocking roads.", {("farmer [protest]", "[block] road")}),
        ("He was welding a pipe and burned his hand.", {("[weld] pipe", "[burn] hand")}),
        ("The glider was in a climb when the rope broke.", {("[climb]", "rope [break]")}),
        ("During the race, a runner suffered a heart attack.", {("[race]", "[heart attack]")}),
        ("She quit in May and her fans burned flags during the riot.", {("[riot]", "[burn] flag")}),
        ("He checked the oil prior to the flight.", {("[check] oil", "[flight]")}),
        ("She opened the valve and then lit the burner.", {("[open] valve", "[light] burner")}),
        (
            "The truck skidded, hit a wall, and overturned.",
            {("truck [skid]", "[hit] wall"), ("[hit] wall", "truck [overturn]")},
        ),
        ("The roof collapsed as a result of the storm.", {("[storm]", "roof [collapse]")}),
        ("The blasting caused the collapse.", {("[blast]", "[collapse]")}),
        (
            "The train braked, skidded, derailed and hit a bridge.",
            {("train [brake]", "train [skid]"), ("train [skid]", "train [derail]"), ("train [derail]", "[hit] bridge")},
        ),
        (
            "Some props installed before the blast were crushed in the collapse.",
            {("[install] prop", "[blast]"), ("[collapse]", "[crush] prop")},
        ),
        ("The street was named after the revolution.", set()),
        ("Medics arrived within seconds of the crash.", set()),
        ("They commented on the trip.", set()),
        ("Prices rose while wages fell.", set()),
        ("He resigned in the wake of the scandal.", set()),
    ],
)
def test_what_the_default_adds(sentence, pairs):
    assert {hit[2:] for hit in hits(sentence)} == pairs
    assert not pairs or Patterns(lexicon.event_nouns()).may_match(sentence)


def test_the_paper_preset_has_only_the_papers_patterns_and_phrases():
    assert hits("Upon impact, the tank ruptured, and then a fire destroyed the truck.", refined=False) == set()
    assert {hit[2] for hit in hits("The tyre burst during the landing roll.", refined=False)} == {"[roll]"}


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("In addition, police arrested two men.", "idiom"),
        ("They marched in support of the miners.", "idiom"),
        ("He resigned in a move that shocked voters.", "idiom"),
        ("They lowered prices in an attempt to survive.", "idiom"),
        ("They fixed the fault in the production.", "parent is no event"),
        ("Soldiers took part in the battle.", "empty event"),
        ("Rebels attacked the base during the attack.", "one event named twice"),
    ],
)
def test_what_the_default_drops(sentence, reason):
    dropped = Counter()
    assert hits(sentence, dropped=dropped) == set()
    assert reason in dropped


def test_a_denied_cause_is_none():
    assert hits("The explosion did not cause the fire.") == set()


def test_users_add_and_block_nouns():
    sentence = "Teams wrote code in the hackathon."
    assert hits(sentence) == set()
    assert hits(sentence, add=["Hackathon"]) == {("subevent", "in", "[hackathon]", "[write] code")}
    assert hits("Protesters burned tyres during the riot.", block=["Riots"]) == set()


def test_wordnet_gives_events_and_not_their_agents_or_things():
    nouns = lexicon.wordnet_event_nouns()
    assert {"election", "murder", "earthquake", "meeting", "festival"} <= nouns
    assert not nouns & {"attacker", "governor", "table", "house", "president"}


def test_names_are_asked_for_only_when_a_phrase_has_one():
    patterns = Patterns(lexicon.event_nouns())
    plain, named = load_parser().parse(["Smith burned tyres during the riot.", "Police shot Smith during the riot."])
    assert len(patterns.hits(plain)) == 1
    with pytest.raises(NamesNeeded):
        patterns.hits(named)


def test_every_form_that_the_cheap_filter_takes_for_a_noun_is_tested_again():
    irregular = [form for form, _ in wordnet.irregular_forms("n") if "_" not in form][::20]
    for word in [*irregular, "mice", "cease-fires", "flash-mobs", "firemen", "rallies", "crashes", "heroes", "ax"]:
        for form in (word, f"{word}s"):
            assert len(pl.DataFrame({"text": [form.title()]}).filter(cues.may_have(frozenset([cues._noun(form)]))))
    assert pl.DataFrame({"text": ["A calm day."]}).filter(cues.may_have(frozenset(["rally"]))).is_empty()


def test_the_cheap_filter_spares_most_sentences_and_loses_few_hits():
    articles = demo_corpus().read_text().splitlines()[:80]
    parses = parsed(*(sentence for article in articles for sentence in split_sentences(article)))
    patterns = Patterns(lexicon.event_nouns())
    for preset, floor in ((patterns, 0.94), (Patterns(lexicon.event_nouns(refined=False)), 0.98)):
        kept = [preset.may_match(parse.text) for parse in parses for _ in preset.hits(parse)]
        assert len(kept) > 50 and sum(kept) / len(kept) >= floor
    phrases = [event.phrase for parse in parses for event in events(parse, patterns.nouns)]
    assert phrases == [Phrase.parse(str(phrase)) for phrase in phrases]
    assert sum(patterns.may_match(parse.text) for parse in parses) < 0.55 * len(parses)


DEPS = "nsubj nsubj:pass obj obl nmod advcl acl acl:relcl conj xcomp ccomp mark case aux advmod compound amod det"
WORDS = "during when as while into on not no failed to had the forced landing storm left over which prior being ? ,"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data(), st.integers(1, 9))
def test_no_tree_breaks_the_rules(data, size):
    def column(values):
        return data.draw(st.lists(st.sampled_from(values.split()), min_size=size, max_size=size))

    words, order = column(WORDS), data.draw(st.permutations(range(size)))
    heads = {token: order[data.draw(st.integers(0, i - 1))] if i else -1 for i, token in enumerate(order)}
    deps = ["root" if heads[i] < 0 else dep for i, dep in enumerate(column(DEPS))]
    starts = [sum(len(word) + 1 for word in words[:i]) for i in range(size)]
    pos, tree = column("VERB VERB NOUN NOUN AUX ADP ADJ ADV PROPN"), [heads[i] for i in range(size)]
    parse = Parse(" ".join(words), starts, words, [*words], pos, tree, deps, [""] * size)
    patterns = Patterns(lexicon.event_nouns())
    found = {event.token: event for event in events(parse, patterns.nouns)}
    assert all(found[end.token] == end for hit in patterns.hits(parse) for end in (hit.source, hit.target))
