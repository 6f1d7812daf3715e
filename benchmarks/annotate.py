"""`annotate` with its models loaded, beside spaCy's small pipeline on the same documents. Both have one core.

python benchmarks/annotate.py FILE.jsonl[.xz] DOCUMENTS
"""

import sys
import time
from pathlib import Path

from measuring import compare
from peer import read_texts, spacy_seconds, words
from threadpoolctl import threadpool_limits

import subevent


def main(file: Path, documents: int) -> None:
    every = read_texts(file)
    texts = every[1 :: max(1, len(every) // documents)]
    peer = spacy_seconds(texts)
    subevent.annotate(texts=every[:1])
    with threadpool_limits(1):
        start = time.process_time()
        events = len(subevent.annotate(texts=texts).rows)
        seconds = time.process_time() - start
    compare(
        f"{words(texts):,} words with {events:,} events", peer, seconds, f"{words(texts) / seconds:,.0f} words a second"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
