"""A blind reading of summaries, by labels/summary-guide.md.

python benchmarks/summaries.py draw BUILT_PROJECT NAME EVENTS [unseen]   writes NAME.txt for a labeller, and NAME.tsv
python benchmarks/summaries.py score NAME.tsv [ANSWERS.txt…]             fills in any answers, and reports

It draws the rows of the first so many main events, a counted document for each of 200 rows, and 300 pairs of phrases
that share a concept, a trigger or an SLPA community. With `unseen` it takes the main nouns among the events that
the shipped model of steps has no labels for, and no pairs.
"""

import random
import sys
from itertools import combinations, islice
from pathlib import Path

import polars as pl

from subevent import Project
from subevent.experiments.precision import wilson
from subevent.models.steps.summary import main_events
from subevent.stages.runner import whole_corpus
from subevent.stages.steps import stored_index
from subevent.workspace import Workspace

DOCUMENTS, PAIRS_PER_GROUPING = 200, 100
GROUPINGS = ("concept", "trigger", "community")
CHILDREN = """MATCH (parent:Event)-[:HAS_SUBEVENT]->(e:Event)-[:WORDING_OF]->(c:Concept)
RETURN parent.phrase AS parent, e.phrase AS phrase, c.name AS concept, e.trigger AS trigger,
       e.communities[0] AS community ORDER BY parent, phrase"""


def unseen_events(project: Project) -> list[str]:
    """Return the events that labels/steps.tsv lacks under all their terms, the most prominent first."""
    index = stored_index(Workspace(project.folder))
    labelled = pl.read_csv(Path(__file__).parents[1] / "labels" / "steps.tsv", separator="\t").select(term="event")
    unseen = index.concepts.join(index.terms.join(labelled, on="term"), on="concept", how="anti")
    names = dict(unseen.filter(pl.col("verb") < 0.5).select("concept", "name").rows())
    return [names[event] for event in main_events(index, len(index.concepts)) if event in names]


def draw(project: Project, name: str, most: int, unseen: bool) -> None:
    chance, items, key, shown = random.Random(Path(name).name), [], [], []
    events = unseen_events(project) if unseen else [each["event"] for each in project.summary(limit=most)]
    summaries = ((event, rows) for event in events if (rows := project.summary(event)))
    for number, (event, rows) in enumerate(islice(summaries, most)):
        lines = (f"  {i}. {row['step']} | {row['example'][:240]}\n" for i, row in enumerate(rows, 1))
        items.append(f"r{number} EVENT: {event}\n{''.join(lines)}")
        key += [{"id": f"r{number}", "first": event, "second": row["step"]} for row in rows]
        shown += [(event, row["step"]) for row in rows]
    corpus = whole_corpus(Workspace(project.folder))
    documents, texts = (
        dict(corpus.documents().select("id", "sentences").collect().rows()),
        dict(corpus.sentences().collect().rows()),
    )
    for number, (event, step) in enumerate(chance.sample(shown, min(DOCUMENTS, len(shown)))):
        row = chance.choice(project.summary_documents(event, step))
        sentences = [texts[id] for id in documents[row["document"]]]
        at = sentences.index(row["example"]) if row["example"] else 0
        opening, passage = (
            " ".join([row["title"] or "", *sentences[:2]])[:450],
            " ".join(sentences[max(0, at - 1) : at + 1]),
        )
        items.append(f"d{number} EVENT: {event} STEP: {step}\n  Opening: {opening}\n  Passage: {passage[-700:]}\n")
        key.append({"id": f"d{number}", "first": event, "second": step, "document": row["document"]})
    siblings = pl.DataFrame(project.query(CHILDREN)).partition_by("parent")
    pairs = [pair for own in siblings for pair in combinations(own.sample(min(len(own), 30), seed=0).to_dicts(), 2)]
    drawn = []
    for grouping in () if unseen else GROUPINGS:
        merged = [(a, b) for a, b in pairs if a[grouping] is not None and a[grouping] == b[grouping]]
        drawn += [(a, b, grouping, len(merged)) for a, b in chance.sample(merged, min(PAIRS_PER_GROUPING, len(merged)))]
    for number, (a, b, grouping, size) in enumerate(chance.sample(drawn, len(drawn))):
        items.append(f"p{number} {a['phrase']} | {b['phrase']}\n")
        key.append(
            {"id": f"p{number}", "first": a["phrase"], "second": b["phrase"], "grouping": grouping, "merged": size}
        )
    Path(f"{name}.txt").write_text("\n".join(items))
    pl.DataFrame(key, infer_schema_length=None).write_csv(f"{name}.tsv", separator="\t")


def share(rows: pl.DataFrame, *labels: str) -> str:
    count = int(rows["label"].is_in(labels).sum())
    low, high = wilson(count / len(rows), len(rows))
    return f"{count / len(rows):.1%} of {len(rows)} ({low:.0%} to {high:.0%})"


def score(file: Path, answers: list[Path]) -> None:
    key = pl.read_csv(file, separator="\t", infer_schema_length=None)
    if answers:
        lines = [line.split() for each in answers for line in each.read_text().splitlines() if line.strip()]
        labels = {(id, turn): label for id, *own in lines for turn, label in enumerate(own)}
        places = key.select("id", turn=pl.int_range(pl.len()).over("id")).rows()
        key = key.with_columns(label=pl.Series([labels[place] for place in places]))
        key.write_csv(file, separator="\t")
    rows, documents = (key.filter(pl.col("id").str.starts_with(kind)) for kind in "rd")
    print(f"{rows['id'].n_unique()} events. Real steps: {share(rows, 'Y', 'R')}. Repeats: {share(rows, 'R')}.")
    print(f"Counted documents that bear their step out: {share(documents, 'Y')}")
    for grouping in GROUPINGS if "grouping" in key else ():
        pairs = key.filter(grouping=grouping)
        print(f"Of {pairs['merged'][0]:,} pairs that one {grouping} merges, the same happening: {share(pairs, 'Y')}")


if __name__ == "__main__":
    if sys.argv[1] == "draw":
        with Project(sys.argv[2]) as opened:
            draw(opened, sys.argv[3], int(sys.argv[4]), "unseen" in sys.argv[5:])
    else:
        score(Path(sys.argv[2]), list(map(Path, sys.argv[3:])))
