"""Whether a sentence states, expects or does not assert what a pattern finds in it."""

import pytest

from subevent.ingest import lexicon
from subevent.ingest.event_phrases import events
from tests.extracting import pairs, parsed, whole_hits


@pytest.mark.parametrize(
    ("sentence", "child", "status"),
    [
        ("Nobody was hurt during the evacuation.", "not [hurt] person", "stated"),
        ("Neither team scored a goal during the match.", "not [score] goal", "stated"),
        ("Not one window was broken during the storm.", "not [break] window", "stated"),
        ("None of the passengers were injured during the landing.", "not [injure] passenger", "stated"),
        ("At no point during the flight did the engine lose power.", "not [lose] power", "stated"),
        ("Officers no longer carry guns during patrols.", "not [carry] gun", "stated"),
        ("The crew didnt lower the flaps during the approach.", "not [lower] flap", "stated"),
        ("The pilot forgot to lower the gear during the landing.", "not [lower] gear", "stated"),
        ("The guards refused to open the gates during the riot.", "not [open] gate", "stated"),
        ("The nurse was unable to find a vein during the surgery.", "not [find] vein", "stated"),
        ("The surgeon could not remove the stent during the surgery.", "not [remove] stent", "stated"),
        ("Police prevented the crowd from storming the embassy during the protest.", "not [storm] embassy", "stated"),
        ("Police withdrew instead of firing shots during the riot.", "not [fire] shot", "stated"),
        ("The crew managed to restart the engine during the descent.", "[restart] engine", "stated"),
        ("The crew did not manage to restart the engine during the descent.", "not [restart] engine", "stated"),
        ("The pilot had not yet initiated the turn during the climb.", "not [turn]", "stated"),
        ("Rebels tried to seize the airport during the coup.", "[try] to seize", "stated"),
        ("He was convicted of killing two men during the riot.", "[kill] man", "stated"),
        ("The jet was not able to climb and collided with a fence during the takeoff.", "jet [collide]", "stated"),
        ("Witnesses said that troops burned cars during the riot.", "[burn] car", "stated"),
        ("The inspection failed to take place during the strike.", "not [inspection]", "stated"),
        ("No more miners died during the rescue.", "miner not [die]", "stated"),
        ("The train had yet to stop during the test.", "train not [stop]", "stated"),
        ("The patient stopped breathing during the operation.", "[stop] breathing", "stated"),
        ("The guard put off opening the doors during the fire.", "[put] off opening", "stated"),
        ("The miners escaped being crushed during the collapse.", "[escape] being crushed", "stated"),
        ("The mayor will cut a ribbon during the ceremony.", "[cut] ribbon", "expected"),
        ("The mayor is expected to cut a ribbon during the ceremony.", "[cut] ribbon", "expected"),
        ("Do not open the door during the flight.", "not [open] door", "expected"),
    ],
)
def test_polarity_and_status(sentence, child, status):
    assert [(str(hit.target.phrase), hit.status) for hit in whole_hits(sentence)] == [(child, status)]


@pytest.mark.parametrize("refined", [True, False])
@pytest.mark.parametrize(
    "sentence",
    [
        "The airplane nearly hit a tower during the approach.",
        "It is not true that troops fired shots during the riot.",
        "Police denied claims that officers beat detainees during the raid.",
        "Reports that soldiers looted shops during the siege are false.",
        "That troops fired shots during the riot is untrue.",
        "The army is accused of shelling hospitals during the siege.",
        "The paper falsely reported that police shot protesters during the march.",
        "There were no reports of injuries during the storm.",
        "Investigators found no sign that the storm caused the crash.",
        "Nothing suggests that the storm caused the crash.",
        "The crew was not sure if the door opened during the climb.",
        "Not all voters cast ballots during the election.",
        "Nor did the police fire shots during the riot.",
        "The storm may have caused the crash.",
        "The storm was too weak to cause a flood.",
        "The storm caused neither injuries nor deaths.",
        "The match was not postponed because of the riot.",
        "The curfew led to fewer riots.",
        "If troops fire shots during the protest, the talks will collapse.",
        "Had the pilot flared during the landing, the gear would have held.",
        '"Did police fire shots during the riot?" she asked.',
        "She asked whether police fired shots during the riot.",
        "The mayor was supposed to cut a ribbon during the ceremony.",
        "The engineers did not succeed in restoring power during the blackout.",
        "The guard was not involved in opening the doors during the fire.",
        "The nurse ought to have checked the pulse during the transfusion.",
        "The train was far from stopping during the descent.",
        "The scan was negative for bleeding after the fall.",
        "There is insufficient evidence that the explosion caused the collapse.",
        "Inspectors lack evidence that the explosion caused the collapse.",
        "Contrary to reports that an explosion caused the collapse, the roof was already weak.",
        "The averted strike led to negotiations.",
        "The bomber was arrested before he could detonate the device.",
    ],
)
def test_what_is_denied_asked_or_supposed_is_no_hit(sentence, refined):
    assert whole_hits(sentence, refined) == []


def test_a_word_that_turns_the_meaning_is_kept():
    assert pairs("The crash was caused not by the storm but by an explosion.") == {("[explosion]", "[crash]")}
    assert pairs("The treaty led to the end of the siege.") <= {("[treaty]", "[end] of siege")}
    assert pairs("The war led to the near collapse of the economy.") == {("[war]", "[near collapse] of economy")}
    assert pairs("The ceasefire led to a halt in the fighting.") == {("[ceasefire]", "[halt] in fighting")}
    assert pairs("An inadequate inspection caused the crash.") == {("[inadequate inspection]", "[crash]")}


def test_every_event_has_a_status():
    found = events(parsed("Troops denied killing civilians, and will hold a parade.")[0], lexicon.event_nouns())
    statuses = {str(event.phrase): event.status for event in found}
    assert [statuses[name] for name in ("[deny] killing", "[kill] civilian", "[parade]")] == [
        "stated",
        "not asserted",
        "expected",
    ]
