"""Small corpora, written to the formats of the real ones, and an encoder that knows their events."""

import random

from subevent import vectors
from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.edges import Edges
from subevent.models.embeddings.encoder import encoded_events
from subevent.models.embeddings.pipeline import train
from subevent.settings.embeddings import EmbeddingSettings
from tests.topical_pairs import PAIRS, QUICK

STORIES = {
    "election": ("People", "cast", "votes", "counted", "ballots"),
    "battle": ("Troops", "killed", "rebels", "captured", "officers"),
    "storm": ("Waves", "flooded", "roads", "destroyed", "houses"),
    "concert": ("Artists", "sang", "songs", "performed", "hymns"),
    "banquet": ("Guests", "ate", "soup", "cooked", "fish"),
}


def write_encoder(folder, pairs=PAIRS, further=None, **changes):
    edges = Edges.of((*pair, 1.0) for pair in pairs)
    settings = EmbeddingSettings(**QUICK | {"epochs": 1, "test_edges": 0} | changes)
    trained = train(folder, edges, vectors.load(), settings, 1, parser="en_core_web_sm")
    phrases = sorted({end for each in (pairs, *(further or {}).values()) for pair in each for end in pair})
    stored.write_events(folder, encoded_events(trained, phrases, pairs, further))
    return folder


def hieve_xml(text, events, links):
    """`events` are (anchor, position), numbered from 1; `links` are (parent, child, type)."""
    mentions = "".join(
        f"<EventMentionInfo><ID>{number}</ID><AnchorText>{anchor}</AnchorText><Position>{at}</Position></EventMentionInfo>"
        for number, (anchor, at) in enumerate(events, 1)
    )
    relations = "".join(
        f"<HierarchyRelationInfo><SuperEventID>{parent}</SuperEventID><SubEventID>{child}</SubEventID>"
        f"<Type>{kind}</Type></HierarchyRelationInfo>"
        for parent, child, kind in links
    )
    return (
        f"<ArticleInfo><Text>{text}</Text><Events>{mentions}</Events><Relations>{relations}</Relations></ArticleInfo>"
    )


def write_hieve(folder, count=15):
    """Each article has a parent, a child in its sentence and one in the next, and an event that is part of nothing."""
    folder.mkdir(exist_ok=True)
    for number in range(count):
        parent = list(STORIES)[number % 5]
        who, first, thing, second, other = STORIES[parent]
        opening = [f"{who} {first} {thing} during the {parent}.", f"In the {parent}, {who.lower()} {first} {thing}."]
        speaker = ("A reporter", "The mayor", "One witness")[number % 3]
        text = f"{opening[number % 2]} They also {second} {other}. {speaker} said so on day {number}."
        events = [(word, text.index(word)) for word in (parent, first, second, "said")]
        (folder / f"article-{number:02}.xml").write_text(
            hieve_xml(text, events, [(1, 2, "SuperSub"), (1, 3, "SuperSub")])
        )
    return folder


def write_red(root, name, text, entities, relations):
    """`entities` are (type, words), numbered from 1; `relations` are (type, [(property, number or text)])."""

    def value(item):
        return f"{item}@e@{name}@gold" if isinstance(item, int) else item

    parts = [
        f"<entity><id>{value(number)}</id><span>{text.index(words)},{text.index(words) + len(words)}</span>"
        f"<type>{kind}</type><properties/></entity>"
        for number, (kind, words) in enumerate(entities, 1)
    ]
    for number, (kind, properties) in enumerate(relations):
        inner = "".join(f"<{tag}>{value(item)}</{tag}>" for tag, item in properties)
        parts.append(
            f"<relation><id>{number}@r@{name}@gold</id><type>{kind}</type><properties>{inner}</properties></relation>"
        )
    source = root / "data" / "source" / "deft" / name
    annotation = root / "data" / "annotation" / "deft" / f"{name}.RED-Relation.gold.completed.xml"
    for file, content in ((source, text), (annotation, f"<data><annotations>{''.join(parts)}</annotations></data>")):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())


def tlink(source, label, target):
    return "TLINK", [("Source", source), ("Type", label), ("Target", target)]


def pipe_row(count, cells):
    return "|".join(str(cells.get(column, "")) for column in range(count))


def write_pdtb(root, second_sentence=None):
    """Eight paragraphs in each of eight files. The second sentence of a paragraph gives its sense away.

    `second_sentence` writes another from the first one's event and the sense.
    """
    seconds = {
        "Comparison.Contrast": "Nobody else agreed at all.",
        "Contingency.Cause": "The reason was simple hunger.",
        "Expansion.Instantiation": "People cast votes.",
        "Temporal.Asynchronous": "An hour later it was night.",
    }
    shuffled = random.Random(0)
    for number, section in enumerate(["00", "02", "03", "04", "05", "20", "21", "23"]):
        text, rows = ".START \n\n", []
        for sense in shuffled.sample(2 * list(seconds), 8):
            event = shuffled.choice(list(STORIES))
            first = f"The {event} was on day {number}."
            start, middle = len(text), len(text) + len(first)
            text += f"{first} {second_sentence(event, sense) if second_sentence else seconds[sense]}\n\n"
            spans = {22: f"{start}..{middle}", 32: f"{middle + 1}..{len(text) - 2}"}
            rows.append(pipe_row(48, {0: "Implicit", 1: section, 11: sense} | spans))
        for file, content in (
            (f"raw/wsj/{section}/wsj_{section}01", text),
            (f"{section}/wsj_{section}01.pipe", "\n".join(rows)),
        ):
            (root / file).parent.mkdir(parents=True, exist_ok=True)
            (root / file).write_text(content)
    return root
