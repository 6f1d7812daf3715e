import csv
import re
import shutil

import numpy as np
import pytest

from subevent import load_encoder, vectors
from subevent.errors import InputError, SubeventError
from subevent.files import read_json, write_json
from subevent.ingest.parser import load_parser
from subevent.models.embeddings import folder as stored
from subevent.models.embeddings.edges import Edges
from subevent.models.embeddings.encoder import encoded_events
from subevent.models.embeddings.phrase_list import read_phrases
from subevent.models.embeddings.picture import colour_groups
from subevent.models.embeddings.pipeline import train
from subevent.settings.embeddings import EmbeddingSettings
from tests.topical_pairs import PAIRS

TEXT = "A headline\n\nThe storm came at night.  Two houses were\ndestroyed, and troops blew up the bridge."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path, edges = tmp_path_factory.mktemp("encoder") / "encoder", Edges.of((*pair, 1.0) for pair in PAIRS)
    trained = train(
        path, edges, vectors.load(), EmbeddingSettings(members=2, output_size=16, epochs=4), 1, parser="en_core_web_sm"
    )
    stored.write_events(path, encoded_events(trained, edges.phrases, PAIRS))
    return path


@pytest.fixture(scope="module")
def encoder(folder):
    return load_encoder(folder)


def test_the_report_covers_the_saved_split(folder, encoder):
    with (folder / "split.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert sorted((row["parent"], row["child"]) for row in rows) == sorted(PAIRS)
    overall = [row for row in encoder.trained.details["report"] if row["phrases"] == "all"]
    assert {row["edges"] for row in overall} == {sum(row["part"] == "test" for row in rows)} == {28}
    mrr = {row["system"]: row["mrr"] for row in overall if row["predict"] == "parent"}
    assert len(overall) == 2 * len(mrr) == 8
    # Training takes a held-out pair of triggers for a negative, so its edges do not all come first.
    assert mrr["bilstm"] >= 0.5 > mrr["most frequent"]


def test_phrases_with_words_that_training_never_saw_find_their_parents(encoder):
    scores = encoder.score(["battle", "dinner", "hurricane"], ["shooting troops", "bake pie", "[wreck] cottage", "x"])
    assert scores.shape == (3, 4)
    assert scores.argmax(axis=0).tolist()[:3] == [0, 1, 2]


def test_every_wording_of_a_phrase_has_one_vector(encoder):
    found = encoder.encode(["[kill] soldier", "Killing soldiers", "soldiers be [killed]", "[kill]_soldier"])
    assert found.dtype == np.float32
    assert (found == encoder.events.vectors[encoder.events.phrases.index("[kill] soldier")]).all()


def test_a_vector_does_not_depend_on_its_batch(encoder):
    phrases = [f"[zorb{i % 700}] of quux" if i % 3 else "[siege]" for i in range(1100)]
    together = encoder.encode(iter(phrases))
    for i in (0, 1, 1099):
        np.testing.assert_allclose(together[i], encoder.encode(phrases[i])[0], atol=1e-5)
    assert not np.allclose(together[1], together[2])
    assert [len(batch) for batch in encoder.encode_batches("siege")] == [1]
    assert encoder.encode([]).shape == (0, 32)
    assert encoder.score([], ["siege"]).shape == (0, 1)


def test_mentions_take_their_arguments_from_the_text(encoder):
    spans = [(TEXT.index(words), TEXT.index(words) + len(words)) for words in ("blew up", "\nThe storm", "destroyed")]
    expected = ["[blow] up bridge", "[storm]", "[destroy] house"]
    assert list(map(str, encoder.mention_phrases(TEXT, spans))) == expected
    np.testing.assert_array_equal(encoder.encode_mentions(TEXT, spans), encoder.encode(expected))
    assert encoder.encode_mentions("", []).shape == (0, 32)


@pytest.mark.parametrize("gap", ["\r\n", "   ", " \u200b", "\t\u00a0"])
def test_the_spacing_of_a_text_changes_no_mention(encoder, gap):
    text = "\ufeffThe \ufb01rst rebels burned tyres, closed the road and recorded the deaths.".replace(" ", gap)
    spans = [found.span() for found in re.finditer("burned|closed|recorded", text)]
    assert list(map(str, encoder.mention_phrases(text, spans))) == ["[burn] tyre", "[close] road", "[record] death"]


def test_mentions_of_ready_parses(encoder):
    [parse] = load_parser().parse(["The police questioned John Smith."])
    np.testing.assert_array_equal(encoder.encode_tokens([(parse, 2)]), encoder.encode(["[question] person"]))


@pytest.mark.parametrize("span", [(5, 5), (-1, 3), (0, 999), (10, 12), (1, 2, 3), 3, (0.0, 1.0)])
def test_a_span_that_marks_no_word_is_refused(encoder, span):
    with pytest.raises(InputError, match="marks no word"):
        encoder.encode_mentions(TEXT, [span])


def test_links_are_counted_by_trigger_lemma_in_both_directions(encoder):
    pairs = [("battle", "kill"), ("Killed", "battles"), ("[battle] of town", "[kill] king"), ("dinner", "kill")]
    assert encoder.link_counts(pairs).tolist() == [[7, 0], [0, 7], [7, 0], [0, 0]]
    assert encoder.link_counts([]).shape == (0, 2)
    with pytest.raises(InputError, match="not a pair"):
        encoder.link_counts(["ab", "cd"])


def test_a_missing_damaged_or_newer_folder_is_explained(folder, tmp_path):
    with pytest.raises(InputError, match="holds no encoder"):
        load_encoder(tmp_path)
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(InputError, match="damaged"):
        load_encoder(copy)
    write_json(copy / stored.MANIFEST, read_json(copy / stored.MANIFEST) | {"format": 99})
    with pytest.raises(SubeventError, match="upgrade"):
        load_encoder(copy)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "\ufeff[burn] tyre\r\n\r\n  people  vote \r\n".encode()),
        ("list.txt", "[burn] tyre\npeople vote".encode("utf-16")),
        ("list.csv", b"id;Phrase\n1;[burn] tyre\n2;people vote\n"),
    ],
)
def test_a_phrase_list_is_read_as_users_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_phrases(tmp_path / name) == ["[burn] tyre", "people vote"]


def test_a_bad_phrase_in_a_list_is_named_by_its_line(tmp_path):
    (tmp_path / "list.txt").write_text("war\n[a] [b]\n")
    with pytest.raises(InputError, match="line 2"):
        read_phrases(tmp_path / "list.txt")


def test_the_map_colours_an_event_by_its_smallest_shared_community():
    assert colour_groups([[1], [1, 2], [1], [2], [9], []]) == {1: [0, 2], 2: [1, 3]}
