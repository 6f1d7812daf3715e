"""Reading, splitting and filtering, beside only unpacking and decoding the same files; and what wrapping changes.

python benchmarks/reading.py CORPUS.jsonl.xz...
"""

import json
import lzma
import resource
import sys
import textwrap
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from subevent.ingest.readers.documents import read_documents, read_texts
from subevent.ingest.readers.mending import mend_characters
from subevent.ingest.readers.records import ReadOptions, Report
from subevent.ingest.sentences import split_sentences

WRAPPED_DOCUMENTS = 500


def main(paths: list[Path]) -> None:
    start, words = time.process_time(), 0
    for path in paths:
        with lzma.open(path) as file:
            words += sum(len(json.loads(line)["text"].split()) for line in file)
    floor = time.process_time() - start

    start, report = time.process_time(), Report()
    sentences = sum(len(each.sentences) for path in paths for each in read_documents(path, ReadOptions(), report))
    ours = time.process_time() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{words:,} words; {sentences:,} sentences kept; dropped {dict(report.dropped)}; peak {megabytes:.0f} MB")
    print(
        f"unpack, decode and count words {floor:.1f} s; read, split and filter {ours:.1f} s; {ours / floor:.1f} times"
    )

    mending = 0.0
    for document in (each for path in paths for each in read_texts(path, ReadOptions(), Report())):
        start = time.process_time()
        mend_characters(document.text)
        mending += time.process_time() - start
    print(f"of which ftfy's mending of characters {mending:.1f} s")

    same = total = 0
    for path in paths:
        for document in islice(read_texts(path, ReadOptions(), Report()), WRAPPED_DOCUMENTS):
            wrapped = "\n\n".join(textwrap.fill(paragraph, 72) for paragraph in document.text.split("\n\n"))
            clean = Counter(split_sentences(document.text))
            same += (clean & Counter(split_sentences(wrapped))).total()
            total += clean.total()
    print(f"wrapped at 72 columns: {same:,} of {total:,} sentences are unchanged ({same / total:.2%})")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
