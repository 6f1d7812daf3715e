"""How well `extract` reads one kind of text, by the model-labelled samples in labels/.

    python benchmarks/extraction.py DOMAIN CORPUS.jsonl.xz

DOMAIN is news (Wikinews), aviation (NTSB reports) or construction (OSHA reports). Only documents whose id has an odd
checksum are read; the rules were developed on the others. With another version of the package first on PYTHONPATH,
this measures that version.
"""

import csv
import json
import lzma
import sys
import tempfile
import zlib
from collections import Counter
from pathlib import Path
from typing import Any

from subevent import Project
from subevent.ingest.sentences import normalise

LABELS = Path(__file__).parents[1] / "labels"
WORDS = 150_000
CLAIM = ("relation", "source", "target")

Row = dict[str, Any]


def held_out(corpus: Path) -> dict[str, str]:
    """The text of each document of the sample, by its id."""
    with lzma.open(corpus, "rt", encoding="utf-8") as file:
        documents = sorted(
            (zlib.crc32(each["id"].encode()), each["id"], each["text"]) for each in map(json.loads, file)
        )
    texts, words = {}, 0
    for checksum, id, text in documents:
        if checksum % 2 and words < WORDS:
            texts[id], words = text, words + len(text.split())
    return texts


def extracted(texts: dict[str, str]) -> list[Row]:
    with tempfile.TemporaryDirectory() as scratch, Project(Path(scratch) / "project", workers=1) as project:
        file = Path(scratch) / "sample.jsonl"
        file.write_text("".join(json.dumps({"id": id, "text": text}) + "\n" for id, text in texts.items()))
        return project.extract(file).rows


def labelled(name: str, domain: str, texts: dict[str, str]) -> list[Row]:
    """A label file's rows for one domain, each with the text of its `sentence`."""
    with (LABELS / name).open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["domain"] == domain]
    return [row | {"sentence": normalise(texts[row["document"]][int(row["start"]) : int(row["end"])])} for row in rows]


def claims_in(sentence: str, hits: list[Row]) -> set[tuple[str, ...]]:
    """The stated hits in a sentence, even if this version takes it for a part of a longer one."""
    own = (hit for hit in hits if sentence in hit["sentence"] and hit.get("status", "stated") == "stated")
    return {tuple(hit[name] for name in CLAIM) for hit in own}


def main(domain: str, corpus: Path) -> None:
    texts = held_out(corpus)
    hits, judged = extracted(texts), labelled("extraction-hits.tsv", domain, texts)
    verdicts = {(row["sentence"], *(row[name] for name in CLAIM)): row["label"] for row in judged}

    drawn = [row for row in judged if row["drawn"] == "at random"]
    found = [row["label"] for row in drawn if tuple(row[name] for name in CLAIM) in claims_in(row["sentence"], hits)]
    print(f"Of {len(drawn)} stated hits drawn at random, {len(found)} are found: {dict(Counter(found))}.")

    stating = [row["sentence"] for row in labelled("extraction-sentences.tsv", domain, texts) if row["label"] == "Y"]
    labels = [
        {verdicts.get((each, *claim)) for claim in claims_in(each, hits) if claim[0] == "subevent"} for each in stating
    ]
    true, unknown = sum("T" in each for each in labels), sum("T" not in each and None in each for each in labels)
    print(f"Of {len(stating)} sentences that state a subevent, {true} give a true hit; {unknown} lack a label.")

    in_capitals = extracted({id: text.upper() for id, text in texts.items()})
    normal, kept = ({tuple(hit[name] for name in CLAIM) for hit in each} for each in (hits, in_capitals))
    print(f"In capitals, the text gives {len(normal & kept) / len(normal):.1%} of its {len(normal):,} pairs.")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
