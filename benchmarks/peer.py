"""spaCy's small pipeline, against which the product's work on text is timed."""

import json
import lzma
import time
from pathlib import Path

import spacy
from threadpoolctl import threadpool_limits

from subevent import assets


def read_texts(file: Path) -> list[str]:
    """Return the `text` of each line of a JSON Lines file, which may be compressed as xz."""
    with (lzma.open if file.suffix == ".xz" else open)(file, "rt", encoding="utf-8") as lines:
        return [json.loads(line)["text"] for line in lines]


def words(texts: list[str]) -> int:
    return sum(len(text.split()) for text in texts)


def spacy_seconds(texts: list[str], sampled_words: int = 60_000) -> float:
    """Return spaCy's CPU time on one core, once it is loaded. It is timed on evenly spaced texts, and scaled."""
    pipeline, sample = spacy.load(assets.spacy_model("en_core_web_sm")), texts[:: 1 + words(texts) // sampled_words]
    paragraphs = [paragraph for text in sample for paragraph in text.split("\n\n")]
    with threadpool_limits(1):
        start = time.process_time()
        sum(map(len, pipeline.pipe(paragraphs, batch_size=64)))
        return (time.process_time() - start) * words(texts) / words(sample)
