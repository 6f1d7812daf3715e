import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.ingest.parser import load_parser
from subevent.ingest.tokens import Parse
from subevent.models.detector import patterns
from subevent.models.detector.baseline import Baseline
from subevent.models.detector.context import MAX_ARCS, Context, EntityMention, TrainingSentence
from subevent.models.detector.detector import Detector
from subevent.models.detector.patterns import Pattern, PatternSet
from subevent.models.detector.records import Entity, GoldEvent
from subevent.models.detector.training import parsed
from subevent.settings.detector import DetectorSettings
from tests.detection_corpus import ATTACK, DIE, END, contexts, found, sentence


def learnt(*texts):
    return patterns.learn(parsed([sentence(text) for text in texts], load_parser(), names=False))


def test_pass_1_records_the_chunk_path_and_the_dependency_path():
    chunk, syntactic = learnt("The soldier fired/A at the village .")
    assert (chunk.anchor, chunk.type, chunk.syntactic, syntactic.syntactic) == ("fire", ATTACK, False, True)
    assert [(each.role, each.path) for each in chunk.arguments] == [("nsubj", "…left"), ("obl:at", "…right at")]
    assert [(each.path, each.mention.type, each.mention.head) for each in syntactic.arguments] == [
        (">nsubj", "person", "soldier"),
        (">obl:at", "organization", "village"),
    ]


def test_a_passive_has_the_paths_of_its_active_form():
    active, passive = contexts("Rebels attacked the town.", "The town was attacked by rebels.")
    assert active.reach(1)[">obj"] == [3]
    assert (passive.reach(3)[">obj"], passive.reach(3)[">nsubj"]) == ([1], [5])


def test_gold_entities_replace_the_parsers():
    [parse] = load_parser().parse(["Smith shot the man in New York with a gun."])
    shooter, place = Entity(0, 0, "PER", "Individual"), Entity(5, 6, "GPE")
    event = GoldEvent(1, 1, ATTACK, (("Attacker", shooter), ("Place", place)))
    context = Context(parse, [shooter, place])
    assert context.mentions == {
        0: EntityMention("person", "PER:Individual", "smith"),
        6: EntityMention("location", "GPE:", "york"),
    }
    chunk, _ = patterns.collect([TrainingSentence(context, (event,))])
    assert [(each.role, each.path) for each in chunk.arguments] == [("Attacker", "…left"), ("Place", "…right man in")]


def test_pass_2_tallies_successes_and_failures_overall_and_by_role():
    known = learnt("The soldier fired/A at the village .", "The company fired/E the manager .")
    shooting = next(each for each in known if each.syntactic and each.type == ATTACK)
    # Right once with two right arguments; wrong once, where no argument matched.
    assert shooting.tallies == {"": [102, 100], "nsubj": [102, 0], "obl:at": [102, 0]}
    assert (shooting.score(), shooting.score(["obl:at"])) == (24, 45)


def test_an_anchor_inside_the_extent_of_an_event_counts_as_right():
    [parse] = load_parser().parse(["They attacked and attacked ."])
    [pattern] = patterns.learn([TrainingSentence(Context(parse, []), (GoldEvent(1, 1, ATTACK, extent=(0, 3)),))])
    assert pattern.tallies == {"": [200, 0]}


def test_the_confident_pattern_has_the_highest_score():
    known = learnt("He died/D .", "She died/D .", "He fell/D .", "Prices fell .")
    assert patterns.confident_patterns(known)[DIE].anchor == "die"


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_a_score_is_below_50_and_rises_with_successes(good, bad):
    def score(successes):
        return Pattern("a", "T", False, (), tallies={"": [successes, bad]}).score()

    assert score(good) <= score(good + 100) < 50
    assert (score(good) == -1) == (good < bad)


@given(st.lists(st.tuples(st.integers(0, 50), st.sampled_from(["NOUN", "VERB", "ADP"])), min_size=1, max_size=10))
def test_dependency_paths_reach_exactly_the_mentions_within_four_arcs(tokens):
    heads = [number % i if i else -1 for i, (number, _) in enumerate(tokens)]
    words = [f"w{i}" for i in range(len(tokens))]
    context = Context(
        Parse("", [0] * len(words), words, words, [pos for _, pos in tokens], heads, ["dep"] * len(words))
    )

    def upward(i):
        return {i} | upward(heads[i]) if i >= 0 else set()

    start = len(words) - 1
    reached = {i: p.count("<") + p.count(">") for p, ends in context.reach(start).items() if p[0] != "…" for i in ends}
    distances = {i: len(upward(i) ^ upward(start)) for i in context.mentions}
    assert reached == {i: distance for i, distance in distances.items() if 0 < distance <= MAX_ARCS}


@pytest.mark.parametrize("settings", [DetectorSettings(), DetectorSettings().as_published()])
def test_arguments_decide_between_the_types_of_a_trigger(examples, settings):
    detector = Detector(settings, Baseline.train(examples, settings.refined), PatternSet([]))
    assert found(detector, "The policeman fired at the city.") == [("fired", ATTACK)]
    assert found(detector, "The firm fired the engineer.") == [("fired", END)]
    assert found(detector, "The student passed away in the town.") == [("passed away", DIE)]
    assert found(detector, "The student passed the test.") == []
    [[detection]] = detector.detect(contexts("The policeman fired at the city."))
    assert detection[3:] == ("fire (>nsubj person) (>obl:at location)", "training")


def test_as_published_pass_3_has_only_the_anchor_and_the_score(examples):
    assert {name.split("=")[0] for name in Baseline.train(examples * 2, refined=False).model.weights} <= {
        "anchor",
        "score",
    }
