"""Write `written-by-0.1.0.tar.xz` by running release 0.1.0 (commit a412765) in /tmp/example.

    PYTHONPATH=CHECKOUT_OF_a412765 python tests/release/write_archive.py

The imports below are that checkout's. The archive is a record of what users have, so a later release adds an archive
of its own and leaves this one alone.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

import subevent
from subevent.ingest.readers.records import ReadOptions
from subevent.models.classifier.network import load_classifier
from tests import classifier_corpus, detection_corpus, newsroom, relation_corpora

ARCHIVE = Path(__file__).resolve().with_name("written-by-0.1.0.tar.xz")
ROOT = Path("/tmp/example")

SETTINGS = """workers = 1
[database]
heap = "512m"
page_cache = "32m"
[check]
runs = 2
[classifier]
encoder = "tiny-encoder"
fewest_seeds = 10
budget = 0
epochs = 12
batch_size = 8
learning_rate = 0.003
frozen_layers = 0
selection = "majority"
votes = 3
[embeddings]
members = 2
hidden_size = 4
output_size = 4
epochs = 4
vocabulary = 0
[relations]
encoder = "tiny-encoder"
epochs = 8
[detector]
encoder = "sentence-transformers/all-MiniLM-L6-v2"
neighbours = []
"""
STORY = "Troops killed rebels during the battle. They also captured officers. The mayor said so."
MARKED = [
    ("The riot was fierce: the youths overturned cars.", [4, 8, 32, 42]),
    ("The war is long over, and nowadays the miners have baked cakes instead.", [4, 7, 51, 56]),
]
PHRASES = ["[riot]", "[burn] tyre", "[topple] statue", "crowd [disperse]"]
OWN_DATA = """MATCH (e:Event {phrase: '[riot]'})
CREATE (:Note {text: 'Ask the night desk about this one.'})-[:ABOUT {since: 2024}]->(e)"""


def write_inputs(folder):
    folder.mkdir()
    classifier_corpus.write(folder / "news.jsonl", classifier_corpus.documents())
    classifier_corpus.write_seeds(folder / "seeds.txt")
    (folder / "candidates.txt").write_text("< [election] > -> < [count] ballot >\n< [drawer] > -> < [find] key >\n")
    (folder / "before.txt").write_text("< [storm] > -> < [repair] roof >\n")
    newsroom.story_files(folder, "attack")
    with (folder / "desk.csv").open("w", encoding="cp1252", newline="") as file:
        rows = [
            ("ref", "slug", "day", "lead", "text"),
            ("r1", "Café ballot", "2024-03-01", newsroom.STORIES["vote"], "Guests ate lunch during the wedding."),
            ("r2", "Gale", "2024-03-02", newsroom.STORIES["storm"], "Fans sang songs during the concert."),
        ]
        csv.writer(file).writerows(rows)
    (folder / "story.txt").write_text(STORY)
    relation_corpora.write_hieve(folder / "hieve")
    detection_corpus.write_minion(folder / "minion.json", detection_corpus.corpus()[:38])
    (folder / "small.verbs").write_text(detection_corpus.TABARI)


def write_tiny_encoder(folder):
    """An untrained BERT of width 16 that knows the words of the inputs."""
    stories = [" ".join(words) for words in relation_corpora.STORIES.values()] + list(relation_corpora.STORIES)
    text = " ".join([*classifier_corpus.documents(), *stories, STORY]).lower()
    words = sorted({word.strip(".,:") for word in text.split()} | set(".,:"))
    vocabulary = {word: i for i, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])}
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(vocabulary), max_position_embeddings=128, **sizes)).save_pretrained(folder)
    BertTokenizer(vocab=vocabulary, model_max_length=128).save_pretrained(folder)


def build(project):
    project.ingest(["inputs/news.jsonl", "inputs/attack.txt"])
    project.ingest("inputs/desk.csv", ReadOptions(text=("lead",), id="ref", title="slug", date="day"))
    command = [sys.executable, "-m", "subevent", "ingest", "-", "--project", "project"]
    subprocess.run(command, input=newsroom.STORIES["war"], text=True, check=True)
    project.import_pairs("inputs/candidates.txt")
    project.import_pairs("inputs/seeds.txt", "subevents")
    project.import_pairs("inputs/before.txt", "before")
    project.check()
    project.review([("[attack]", "[wound] soldier", False), ("[election]", "[print] poster", True)])
    project.build()
    project.sample("sample.csv", 4)
    project.export_embeddings("encoder")
    project.train_relations("inputs/hieve", "hieve", knowledge="encoder")
    project.train_detector("inputs/minion.json", "minion", "inputs/small.verbs")
    project.query(OWN_DATA, write=True)


def answers(project):
    with Path("sample.csv").open() as file:
        labels = [f"{row['id']},{'YN'[number % 3 == 0]}\n" for number, row in enumerate(csv.DictReader(file))]
    Path("sample-labelled.csv").write_text("id,label\n" + "".join(labels))
    encoder, (texts, spans) = subevent.load_encoder("encoder"), zip(*MARKED, strict=True)
    classes = load_classifier(project.folder / "models" / "classifier").probabilities(texts, spans)
    return {
        "status": project.status(),
        "documents": project.corpus().documents().sort("id").collect().to_dicts(),
        "children": {event: project.children(event) for event in ("riot", "attack", "election", "siege")},
        "similar": {"riot": project.similar("riot")},
        "reviewed": project.reviewed(),
        "sample_precision": project.sample_precision("sample-labelled.csv"),
        "annotations": project.annotate("inputs/story.txt").rows,
        "graph": [json.loads(row) for row in newsroom.dump(project.graph())],
        "classifier": {"texts": texts, "spans": spans, "probabilities": classes.tolist()},
        "encoder": {
            "phrases": PHRASES,
            "vectors": encoder.encode(PHRASES).tolist(),
            "scores": encoder.score(PHRASES, PHRASES).tolist(),
        },
    }


def anonymous(member):
    """Leave out the server's logs, and its configuration, which is written anew at each start."""
    if member.name.startswith(tuple(f"project/neo4j/{name}" for name in ("logs", "console.log", "conf"))):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main():
    torch.cpu.get_capabilities = dict  # as on a CPU without bfloat16, so that the answers are float32
    ROOT.mkdir()
    os.chdir(ROOT)
    write_inputs(ROOT / "inputs")
    write_tiny_encoder(ROOT / "project" / "tiny-encoder")
    with newsroom.new_project(ROOT / "project", SETTINGS) as project:
        try:
            build(project)
            Path("answers.json").write_text(json.dumps(answers(project), indent=1, default=str))
        finally:
            project.db_stop()
    with tarfile.open(ARCHIVE, "w:xz", preset=9) as archive:
        for path in sorted(ROOT.iterdir()):
            archive.add(path, path.name, filter=anonymous)
    shutil.rmtree(ROOT)


if __name__ == "__main__":
    main()
