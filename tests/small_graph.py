"""A graph small enough to know by heart, with every kind of node and edge, a cycle, and markup in its text."""

import polars as pl

from subevent.phrase import Phrase
from tests.newsroom import writing_graph

MARKUP = '</script><img src=x onerror="window.hacked=1"> [bold]&amp;'
ODD_PHRASE = '=1+1 [throw] <b>"stone",'

SENTENCES = {
    "s1": "Ten people were killed during the attack.",
    "s2": f"\U0001f4a5 The attack; it killed people, {MARKUP}\nand more.",
    "s3": "People voted in the election.",
}
DOCUMENTS = [("news.txt#1", f"Title {MARKUP}", "2020-01-02"), ("news.txt#2", None, None)]
PRINTED_IN = [("s1", "news.txt#1"), ("s1", "news.txt#2"), ("s2", "news.txt#1"), ("s3", "news.txt#2")]

# parent, child, confidence, support, source, evidence, spans
SUBEVENTS = [
    ("[attack]", "[kill] people", 0.95, 7, "pattern", ["s1", "s2"], [34, 40, 16, 22, 6, 12, 17, 23]),
    ("[attack]", "[injure] people", 0.9, 3, "pattern", [], []),
    ("[attack]", "[explosion]", 0.8, 2, "classifier", [], []),
    ("[attack] on village", "[burn] house", 0.85, 1, "pattern", [], []),
    ("[bombing]", "[kill] people", 0.9, 2, "pattern", [], []),
    ("[bombing]", "[injure] people", 0.8, 2, "pattern", [], []),
    ("[bombing]", "[explosion]", 0.75, 1, "pattern", [], []),
    ("[explosion]", "[shatter] window", 0.75, 1, "pattern", [], []),
    ("[explosion]", "[war]", 0.7, 1, "import", [], []),
    ("[war]", "[attack]", 1.0, 1, "import", [], []),
    ("[riot]", "[injure] people", 0.8, 1, "pattern", [], []),
    ("[riot]", ODD_PHRASE, 0.75, 1, "pattern", [], []),
    ("[election]", "people [vote]", 0.99, 9, "pattern", ["s3"], [20, 28, 7, 12]),
]
REJECTED = [("[attack]", "[eat] lunch", 0.2, 1, "no shared community")]
COMMUNITIES = {"[attack]": [1, 2], "[kill] people": [1], "[bombing]": [2], "[election]": [3], "[eat] lunch": [4]}
CONCEPTS = [
    ("[attack]", ["attack"], 2, 3.0),
    ("[kill] people", ["kill", "die", "death"], 1, 0.0),
    ("[explosion]", ["explosion", "explode"], 1, 0.0),
    ("[election]", ["election"], 1, 1.0),
    ("people [vote]", ["vote"], 1, 0.0),
]
# Each has the event and the step's concept, and then the properties in the order that `fill` names them.
STEPS = [
    (
        "[attack]",
        "[kill] people",
        "[kill] people",
        2,
        1.0,
        0.95,
        2,
        1,
        ["[kill] people", "[die]"],
        ["s1", "s2"],
        "news.txt#1",
        [],
        [],
    ),
    (
        "[attack]",
        "[explosion]",
        "[explode]",
        1,
        0.5,
        0.8,
        1,
        2,
        ["[explode]"],
        ["s2"],
        "news.txt#1",
        ["[kill] people"],
        [1],
    ),
    (
        "[election]",
        "people [vote]",
        "people [vote]",
        1,
        1.0,
        0.9,
        None,
        1,
        ["people [vote]"],
        ["s3"],
        "news.txt#2",
        [],
        [],
    ),
]
GLOSS = "an offensive against an enemy"


def fill(project):
    phrases = sorted(
        {phrase for edge in SUBEVENTS + REJECTED for phrase in edge[:2]}
        | {"[retaliate]", "not [retaliate]", "[kill] soldier"}
    )
    events = [
        (text, Phrase.split(text).trigger, Phrase.split(text).name, len(text), COMMUNITIES.get(text, []))
        for text in phrases
    ]
    candidates = [
        (parent, child, support, [f"during: {support}"], 0.75, confidence, True, None, evidence, spans)
        for parent, child, confidence, support, source, evidence, spans in SUBEVENTS
        if source == "pattern"
    ] + [(p, c, n, [f"in: {n}"], 0.0, confidence, False, reason, [], []) for p, c, confidence, n, reason in REJECTED]
    nodes = {
        "Event": ("phrase trigger name mentions communities", events),
        "Definition": ("synset gloss communities", [("attack.n.01", GLOSS, [1])]),
        "Concept": ("name words documents prominence", CONCEPTS),
        "Sentence": ("id text", list(SENTENCES.items())),
        "Document": ("id title date", DOCUMENTS),
    }
    edges = {
        "HAS_SUBEVENT": ("confidence support origin evidence spans", SUBEVENTS),
        "CANDIDATE": ("support patterns agreement confidence accepted reason evidence spans", candidates),
        "SIMILAR_TO": ("weight", [("[attack]", "[bombing]", 0.6), ("[riot]", "[attack]", 0.4)]),
        "DEFINED_BY": ("", [("[attack]", "attack.n.01")]),
        "SUGGESTS": ("weight", [("attack.n.01", "[kill] people", 0.5), ("attack.n.01", "[burn] house", 0.4)]),
        "BEFORE": ("support", [("[riot]", "[attack]", 2), ("[attack]", "[retaliate]", 3)]),
        "CAUSES": (
            "support",
            [("[attack]", "[war]", 2), ("[election]", "[attack]", 1), ("[explosion]", "[kill] people", 4)],
        ),
        "WORDING_OF": ("", [(concept[0], concept[0]) for concept in CONCEPTS] + [("[kill] soldier", "[kill] people")]),
        "HAS_STEP": (
            "step documents share confidence position rank wordings evidence document precedes precedes_documents",
            STEPS,
        ),
        "IN": ("", PRINTED_IN),
    }
    with writing_graph(project, "check", "small") as store:
        for label, (columns, rows) in nodes.items():
            store.sync_nodes(label, pl.DataFrame(rows, columns.split(), orient="row"))
        for kind, (columns, rows) in edges.items():
            table = pl.DataFrame(rows, ["source", "target", *columns.split()], orient="row")
            if "evidence" in columns:
                table = table.with_columns(example=pl.col("evidence").list.first().replace_strict(SENTENCES))
            store.sync_edges(kind, table)
    return project
