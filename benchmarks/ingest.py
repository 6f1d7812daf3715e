"""`ingest` from a cold cache, beside spaCy's small pipeline over the same paragraphs on one core.

    python benchmarks/ingest.py CORPUS.jsonl.xz [DOCUMENTS]

Recall is measured on every 25th document.
"""

import json
import lzma
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from measuring import Memory, compare, timed
from peer import spacy_seconds, words

from subevent import Project, process
from subevent.ingest.lexicon import event_nouns
from subevent.ingest.parser import load_parser
from subevent.ingest.patterns import Patterns
from subevent.ingest.sentences import split_sentences

SAMPLED = 25


def recall(texts: list[str]) -> str:
    """The share of the pairs from parsing every sentence that are also in the sentences that `ingest` parses."""
    parses = load_parser().parse([sentence for text in texts for sentence in split_sentences(text)])
    load_parser().recognise_names(parses)
    patterns = Patterns(event_nouns())
    found = [((h.relation, h.source.phrase, h.target.phrase), parse) for parse in parses for h in patterns.hits(parse)]
    every, kept = {pair for pair, _ in found}, {pair for pair, parse in found if patterns.may_match(parse.text)}
    parsed = sum(patterns.may_match(parse.text) for parse in parses) / len(parses)
    return f"Parses {parsed:.0%} of sentences and keeps {len(kept) / len(every):.1%} of {len(every):,} pairs."


def main(corpus: Path, documents: int | None = None) -> None:
    with lzma.open(corpus, "rt", encoding="utf-8") as file:
        lines = list(islice(file, documents))
    texts = [json.loads(line)["text"] for line in lines]
    peer = spacy_seconds(texts)
    process.claim()  # as the command does
    seconds = {}
    with tempfile.TemporaryDirectory() as scratch:
        part = Path(scratch) / "part.jsonl"
        part.write_text("".join(lines), encoding="utf-8")
        for workers in (2, 1):
            with Memory() as memory, Project(Path(scratch) / str(workers), workers=workers) as project:
                start = time.process_time()
                seconds[workers] = timed(lambda project=project: project.ingest(part))[1]
                cpu = time.process_time() - start  # one worker is this process itself
            print(f"{workers} workers: {words(texts) / seconds[workers]:,.0f} words a second, {memory.total:.1f} GB")
    compare(f"Ingest of {words(texts):,} words, in CPU time", peer, cpu, recall(texts[::SAMPLED]))
    compare("Two workers against one", seconds[1], seconds[2])


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
