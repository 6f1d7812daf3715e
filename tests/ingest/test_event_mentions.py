import polars as pl
import pytest

from subevent.ingest.event_mentions import learn_event_words, mentions_in
from subevent.ingest.mining import Rules
from subevent.ingest.shards import Shards
from tests.newsroom import corpus_of, new_project

PARSED = [
    "The landing gear collapsed during the landing on runway {}.",
    "The airplane nosed over after the landing on runway {}.",
    "The pilot lost control during the landing roll on runway {}.",
    "The engine lost power, and the pilot was injured on day {}.",
]


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    root = tmp_path_factory.mktemp("mentions")
    (root / "a.txt").write_text(" ".join(sentence.format(number) for sentence in PARSED for number in range(4)))
    project = new_project(root / "p")
    project.ingest(root / "a.txt")
    known = learn_event_words(corpus_of(project), Rules(project.settings.ingest), pl.Series(dtype=pl.UInt64), Shards())
    return lambda text: set(mentions_in(pl.DataFrame({"id": [1], "text": [text]}), known)["term"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The landing gear was new.", set()),
        ("A glider NOSED OVER in the landing on grass.", {"[nose] over", "[landing]"}),
        ("She lost all directional control.", {"[lose] control"}),
        ("Power was lost and he was injured.", {"[lose] power", "[injure]"}),
        ("The pilot wasn't injured, but the wing collapsed.", {"not [injure]", "[collapse]"}),
        ("Nobody was injured.", {"not [injure]"}),
        ("The wing could have collapsed.", set()),
        ("In May wings collapsed.", {"[collapse]"}),
        ("They were expected to be injured.", set()),
        ("Was anyone injured?", set()),
    ],
)
def test_unparsed_text_is_read_as_the_sample_was(terms, text, expected):
    assert terms(text) == expected
