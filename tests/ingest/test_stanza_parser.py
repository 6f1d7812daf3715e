import socket
import sys
from functools import partial

import pytest

from subevent.errors import AssetError
from subevent.ingest.stanza_parser import StanzaParser, as_document, from_sentence
from subevent.ingest.tokens import Parse

stanza = pytest.importorskip("stanza")

WAY_OUT = 'ingest.parser = "en_core_web_sm"'
TEXT = "Ann wasn't hurt Monday."


def sentence(tagged):
    words = [
        ("Ann", "Ann", "PROPN", 4, "nsubj:pass", "S-PERSON"),
        ("was", "be", "AUX", 4, "aux:pass", None),
        ("n't", "not", "PART", 4, "advmod", None),
        ("hurt", None, "VERB", 0, "root", "O"),
        ("Monday", "Monday", "PROPN", 4, "obl:tmod", "S-DATE"),
        (".", ".", "PUNCT", 4, "punct", "O"),
    ]
    fields = ["text", "lemma", "upos", "head", "deprel", "ner"][: 6 if tagged else 5]
    entries = [{"id": (i,), **dict(zip(fields, word, strict=False))} for i, word in enumerate(words, 1)]
    entries.insert(1, {"id": (2, 3), "text": "wasn't"})
    return stanza.Document([entries], TEXT).sentences[0]


def test_a_stanza_sentence_becomes_a_parse():
    assert from_sentence(sentence(tagged=True), TEXT) == Parse(
        TEXT,
        [0, 4, 7, 11, 16, 22],
        ["Ann", "was", "n't", "hurt", "Monday", "."],
        ["ann", "be", "not", "hurt", "monday", "."],
        ["PROPN", "AUX", "PART", "VERB", "PROPN", "PUNCT"],
        [3, 3, 3, -1, 3, 3],
        ["nsubj:pass", "aux:pass", "advmod", "root", "obl:unmarked", "punct"],
        ["person", "", "", "", "date", ""],
    )
    assert from_sentence(sentence(tagged=False)).names is None


def test_given_tokens_become_a_document_that_can_take_entities():
    document = as_document([["Troops", "left"], ["Ann", "Lee", "fled"]])
    assert [each.text for each in document.sentences] == ["Troops left", "Ann Lee fled"]
    document.set(["ner"], ["O", "O", "B-PERSON", "E-PERSON", "O"], to_token=True)
    assert [entity.text for entity in document.build_ents()] == ["Ann Lee"]


def test_a_missing_extra_names_the_way_out(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(AssetError, match=f"`stanza` extra.*{WAY_OUT}"):
        StanzaParser()


def test_a_stalled_download_names_the_way_out_and_leaves_no_models(monkeypatch, tmp_path):
    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path))
    monkeypatch.setenv("SUBEVENT_DOWNLOAD_TIMEOUT", "0.4")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url, common = f"http://127.0.0.1:{silent.getsockname()[1]}", stanza.resources.common
        monkeypatch.setattr(
            common, "download_resources_json", partial(common.download_resources_json, resources_url=url)
        )
        with pytest.raises(AssetError, match=f"nothing arrived.*{WAY_OUT}"):
            StanzaParser()
    assert not list(tmp_path.glob("stanza*"))


def test_damaged_models_name_the_way_out(monkeypatch, tmp_path):
    monkeypatch.setenv("SUBEVENT_CACHE", str(tmp_path))
    (tmp_path / f"stanza-en-{stanza.__resources_version__}").mkdir()
    with pytest.raises(AssetError, match=WAY_OUT):
        StanzaParser()
