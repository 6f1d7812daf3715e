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
    "The twin lost an engine on day {}.",
    "The engine lost power, and the pilot was injured on day {}.",
]


@pytest.fixture(scope="module")
def mentions(tmp_path_factory):
    root = tmp_path_factory.mktemp("mentions")
    (root / "a.txt").write_text(" ".join(sentence.format(number) for sentence in PARSED for number in range(4)))
    project = new_project(root / "p")
    project.ingest(root / "a.txt")
    known = learn_event_words(corpus_of(project), Rules(project.settings.ingest), pl.Series(dtype=pl.UInt64), Shards())
    return lambda text: dict(mentions_in(pl.DataFrame({"id": [1], "text": [text]}), known).drop("id").rows())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The landing gear was new.", set()),
        ("A glider NOSED OVER in the landing on grass.", {"[nose] over", "[landing]"}),
        ("She lost all directional control.", {"[lose] control"}),
        ("It lost engine power.", {"[lose] power"}),
        ("It lost all engine power.", {"[lose] power"}),
        ("It lost power and engines.", {"[lose] power"}),
        ("Power was lost and he was injured.", {"[lose] power", "[injure]"}),
        ("The pilot wasn't injured, but the wing collapsed.", {"not [injure]", "[collapse]"}),
        ("Nobody was injured.", {"not [injure]"}),
        ("The wing could have collapsed.", set()),
        ("In May wings collapsed.", {"[collapse]"}),
        ("They were expected to be injured.", set()),
        ("There was no sign of any earlier or later landing.", set()),
        ("He could not see a wire as wings collapsed.", {"[collapse]"}),
        ("The dent was due to landing on grass.", {"[landing]"}),
        ("They planned to quickly attempt another landing.", set()),
        ("No fewer than twenty people were injured.", {"[injure]"}),
        ("He could not stop so both wings collapsed.", {"[collapse]"}),
        ("Not far away a long wing collapsed.", {"[collapse]"}),
        ("Was anyone injured?", set()),
    ],
)
def test_unparsed_text_is_read_as_the_sample_was(mentions, text, expected):
    assert set(mentions(text)) == expected


@pytest.mark.parametrize(
    ("text", "in_name"),
    [
        ("They sailed slowly to the Great Landing on Monday.", True),
        ("They sailed to the Great Landing on Monday after the landing on grass.", False),
        ("Great Landing on Monday looked empty.", True),
        ("Crew Hurt during Rough Landing on Grass", False),
        ("The Landing on grass ended badly.", False),
    ],
)
def test_a_word_of_a_proper_name_is_marked(mentions, text, in_name):
    assert mentions(text)["[landing]"] == in_name
