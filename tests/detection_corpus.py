"""A small annotated corpus and dictionary for the event detector, written for these tests."""

import json

from subevent.ingest.parser import load_parser
from subevent.models.detector.context import Context
from subevent.models.detector.records import Annotated, GoldEvent

ATTACK, DIE, END, MOVE = "Conflict:Attack", "Life:Die", "Personnel:End-Position", "Movement:Transport"
_TYPES = {"A": ATTACK, "D": DIE, "E": END, "M": MOVE}
_TEMPLATES = [
    "The {person} attacked/A the {place} .",
    "The {person} bombed/A the {place} .",
    "The {person} raided/A the {place} .",
    "The attack/A on the {place} surprised the {person} .",
    "The invasion/A of the {place} angered the {person} .",
    "The {person} fired/A at the {place} .",
    "The company fired/E the {person} .",
    "The {person} resigned/E from the company .",
    "The {person} died/D in the {place} .",
    "The storm killed/D the {person} .",
    "A stranger murdered/D the {person} .",
    "The {person} passed/D away/+ in the {place} .",
    "The {person} passed the exam .",
    "The {person} traveled/M to the {place} .",
    "The {person} migrated/M to the {place} .",
    "The {person} moved/M to the {place} .",
    "The {person} painted the {place} and sang .",
    "The {person} wrote a poem and read it .",
    "The {person} ate dinner and slept .",
]
_PEOPLE = ["soldier", "manager", "teacher", "farmer", "rebel", "doctor"]
_PLACES = ["village", "city", "town", "province", "capital", "region"]

TABARI = """\
ASSAULT  [180] ;ab 10 Jul 2003
- * PROPOSAL  [---]
- $ * + IN_ ATTACK [180]
BOMBARD  [194]
- * AFTER RAID [194]
ASSASSINAT  [186] ;a comment with [010] in it
- MURDER * [186]
- KILL * [186:043]
EMIGRAT [---]
- * TO_ + [042:043]
- MIGRAT * { ABROAD | OVERSEAS } [042]
- ATTACKER PLAN * MILLION DOLLAR AFTERNOON [042!]
CALLED_OFF [160]
- * STRIKE [0833]
~~FINISH
IGNORED [010]
"""


def sentence(text, document="d"):
    words, events = [], []
    for i, token in enumerate(text.split()):
        word, _, mark = token.partition("/")
        words.append(word)
        if mark == "+":
            events[-1] = events[-1]._replace(last=i)
        elif mark:
            events.append(GoldEvent(i, i, _TYPES[mark]))
    return Annotated(document, text, tuple(words), tuple(events))


def corpus():
    return [
        sentence(template.format(person=person, place=place), person)
        for person, place in zip(_PEOPLE, _PLACES, strict=True)
        for template in _TEMPLATES
    ]


def write_minion(path, sentences):
    with path.open("w") as file:
        for each in sentences:
            labels = ["O"] * len(each.words)
            for event in each.events:
                labels[event.first : event.last + 1] = [f"I_{event.type}"] * (event.last - event.first + 1)
                labels[event.first] = f"B_{event.type}"
            print(json.dumps({"tokens": each.words, "labels": labels, "title": each.document}), file=file)
    return path


def contexts(*texts):
    return [Context(parse) for parse in load_parser().parse(texts)]


def found(detector, text):
    """Each trigger's words and type."""
    [context] = contexts(text)
    [detections] = detector.detect([context])
    return [(" ".join(context.parse.words[each.first : each.last + 1]), each.type) for each in detections]
