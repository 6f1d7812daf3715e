import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subevent.errors import InputError
from subevent.experiments.detection import ace
from subevent.experiments.detection.datasets import read_dataset
from subevent.experiments.detection.segments import sentences
from subevent.models.detector.records import Annotated, Entity, GoldEvent
from tests.detection_corpus import ATTACK, DIE, corpus, sentence, write_minion

SGM = """<DOC>
<DOCID> NAME </DOCID>
<BODY
 lang="en"><TEXT>
AT&amp;T said little. Rebels gunned
down the mayor on Monday in a counterattack.
</TEXT></BODY>
</DOC>
"""
PLAIN = "\n NAME \n\nAT&amp;T said little. Rebels gunned\ndown the mayor on Monday in a counterattack.\n\n\n"


def charseq(tag, text):
    start = PLAIN.index(text)
    return f'<{tag}><charseq START="{start}" END="{start + len(text) - 1}">{text}</charseq></{tag}>'


APF = f"""<?xml version="1.0"?>
<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">
<source_file><document>
<entity TYPE="PER" SUBTYPE="Individual">
<entity_mention ID="E1">{charseq("extent", "the mayor")}{charseq("head", "mayor")}</entity_mention></entity>
<timex2><timex2_mention ID="T1">{charseq("extent", "Monday")}</timex2_mention></timex2>
<event TYPE="Life" SUBTYPE="Die"><event_mention>
{charseq("extent", "Rebels gunned" + chr(10) + "down the mayor")}{charseq("anchor", "gunned" + chr(10) + "down")}
<event_mention_argument REFID="E1" ROLE="Victim"/><event_mention_argument REFID="T1" ROLE="Time-Within"/>
</event_mention></event>
<event TYPE="Conflict" SUBTYPE="Attack"><event_mention>
{charseq("extent", "counterattack")}{charseq("anchor", "attack")}</event_mention></event>
</document></source_file>
"""


def write_ace(folder, name, sgm=SGM):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.sgm").write_bytes(sgm.encode())
    (folder / f"{name}.apf.xml").write_text(APF)


@pytest.mark.parametrize("sgm", [SGM, SGM.replace("\n", "\r\n")])
def test_ace_offsets_skip_tags_and_count_entities_as_written(tmp_path, sgm):
    write_ace(tmp_path / "nw" / "timex2norm", "AFP_ENG_20030401.0476", sgm)
    write_ace(tmp_path / "nw" / "adj", "AFP_ENG_20030401.0476")
    write_ace(tmp_path / "bc" / "timex2norm", "CNN_CF_20030303.1900.00")
    dataset = read_dataset(tmp_path, "ACE")
    assert [" ".join(each.words) for each in dataset.test] == [
        "NAME",
        "AT & T said little .",
        "Rebels gunned down the mayor on Monday in a counter attack .",
    ]
    mayor, monday = Entity(4, 4, "PER", "Individual"), Entity(6, 6, "TIME")
    assert dataset.test[2].entities == (mayor, monday)
    assert dataset.test[2].events == (
        GoldEvent(1, 2, DIE, (("Victim", mayor), ("Time-Within", monday)), (0, 4)),
        GoldEvent(10, 10, ATTACK, (), (9, 10)),
    )
    assert {each.document for each in dataset.train} == {"CNN_CF_20030303.1900.00"}


def test_ace_text_that_does_not_fit_its_annotation_is_refused(tmp_path):
    write_ace(tmp_path, "DOC", SGM.replace("&amp;", "&"))
    with pytest.raises(InputError, match="not the trigger"):
        read_dataset(tmp_path, "ace")
    (tmp_path / "DOC.sgm").unlink()
    with pytest.raises(InputError, match="has no text beside it"):
        read_dataset(tmp_path, "ace")


def test_the_ace_split_has_the_usual_test_documents(shared):
    folder = shared("detection/ace2005-splits") / "standard"
    lists = {file.stem: {line.split("/")[-1] for line in file.read_text().split()} for file in folder.iterdir()}
    split = ace.standard_split(set().union(*lists.values()))
    assert split["test"] == lists["test"]
    assert [len(split[part]) for part in ("train", "dev", "test")] == [529, 30, 40]


def test_a_minion_passage_is_cut_into_sentences(tmp_path):
    write_minion(tmp_path / "dev.json", [sentence("Mr. Li passed/D away/+ . They attacked/A us .")])
    dataset = read_dataset(tmp_path, "minion")
    assert [each.events for each in dataset.dev] == [(GoldEvent(2, 3, DIE),), (GoldEvent(1, 1, ATTACK),)]
    assert dataset.training == dataset.dev
    assert dataset.trigger_words() == ["passed away", "attacked"]


def test_oneie_lines_as_windows_saves_them(tmp_path):
    record = {
        "doc_id": "d",
        "sent_id": "d-0",
        "tokens": ["Kim", "died"],
        "entity_mentions": [{"id": "e", "start": 0, "end": 1, "entity_type": "PER"}],
        "event_mentions": [
            {"event_type": DIE, "trigger": {"start": 1, "end": 2}, "arguments": [{"entity_id": "e", "role": "Victim"}]}
        ],
    }
    (tmp_path / "train.oneie.json").write_bytes(f"\ufeff{json.dumps(record)}\r\n\r\n".encode())
    kim = Entity(0, 0, "PER")
    expected = Annotated("d", "d-0", ("Kim", "died"), (GoldEvent(1, 1, DIE, (("Victim", kim),)),), (kim,))
    assert read_dataset(tmp_path, "oneie").train == [expected]


def test_numbers_may_stand_for_entity_types_and_roles(tmp_path):
    event = {"event_type": DIE, "trigger": {"start": 1, "end": 2}, "arguments": [{"entity_id": 0, "role": 7}]}
    entity = {"id": 0, "start": 0, "end": 1, "entity_type": 3}
    record = {"tokens": ["Kim", "died"], "entity_mentions": [entity], "event_mentions": [event]}
    (tmp_path / "own.json").write_text(json.dumps(record))
    [read] = read_dataset(tmp_path, "oneie").train
    assert read.events[0].arguments == (("7", Entity(0, 0, "3")),)


def test_one_file_is_split_by_document(tmp_path):
    dataset = read_dataset(write_minion(tmp_path / "all.json", corpus()), "minion").with_test_part()
    training, test = ({each.document for each in part} for part in (dataset.training, dataset.test))
    assert (len(training), len(test), training & test) == (4, 2, set())


def split_corpus(folder, train, test):
    """A corpus of three documents, divided by these lists."""
    write_minion(
        folder / "all.json", [sentence(f"{len(name)} died/D .", name) for name in ("Home", "Home rule", "AC/DC")]
    )
    (folder / "train.txt").write_text(train)
    (folder / "test.txt").write_text(test)
    return read_dataset(folder / "all.json", "minion", folder)


def test_a_split_has_an_id_on_each_line(tmp_path):
    dataset = split_corpus(tmp_path, "Home rule \r\n\r\nAC/DC\r\n", "nw/timex2norm/Home\n")
    assert [[each.document for each in part] for part in (dataset.train, dataset.test)] == [
        ["Home rule", "AC/DC"],
        ["Home"],
    ]


def test_a_split_that_would_train_on_the_test_part_is_refused(tmp_path):
    [home] = split_corpus(tmp_path, "Home", "AC/DC").train
    with pytest.raises(InputError, match="'Home' in both"):
        split_corpus(tmp_path, "Home", home.id)
    with pytest.raises(InputError, match="train list"):
        split_corpus(tmp_path, "Elsewhere", "Home")


def test_a_file_that_is_in_no_part_is_named_and_a_hidden_one_is_ignored(tmp_path, caplog):
    for name in ("mine.json", "test.json"):
        write_minion(tmp_path / name, [sentence("Kim died/D .")])
    (tmp_path / "._test.json").write_bytes(b"\0\5\26\7")
    assert len(read_dataset(tmp_path, "minion").sentences) == 1
    assert "mine.json" in caplog.text


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ('{"tokens": ["a"], "labels": ["O"]}\n{"tokens": ', "minion", "line 2, is not JSON"),
        ('{"tokens": ["a"], "labels": []}', "minion", "1 tokens and 0 labels"),
        ('{"tokens": ["a"], "labels": ["Attack"]}', "minion", "the label 'Attack'"),
        ('{"tokens": ["a"], "labels": ["O"]}', "minion", "holds no minion event annotation"),
        ('{"tokens": ["a"], "labels": ["O"]}', "oneie", "it has no 'event_mentions'"),
        ('{"tokens": ["a"], "event_mentions": [{"trigger": {"start": 0, "end": 2}}]}', "oneie", "span 0-2"),
        ('{"tokens": ["cut\\ud83d"], "labels": ["B_Attack"]}', "minion", "line 1, .* surrogates"),
        ("[1]", "m2e2", "record 1, is not in the M2E2 format"),
        ("", "maven", "choose one of ace"),
    ],
)
def test_a_malformed_corpus_is_named_with_its_fault(tmp_path, content, name, message):
    (tmp_path / "file.json").write_text(content)
    with pytest.raises(InputError, match=message):
        read_dataset(tmp_path / "file.json", name)


@given(st.lists(st.integers(0, 12)), st.lists(st.tuples(st.integers(0, 9), st.integers(0, 2))))
def test_cutting_loses_no_word_and_no_trigger(starts, spans):
    words = tuple(map(str, range(12)))
    events = tuple(GoldEvent(first, first + more, "T") for first, more in spans)
    parts = list(sentences(Annotated("d", "d", words, events), starts))
    assert sum((part.words for part in parts), ()) == words
    triggers = sorted(part.words[e.first : e.last + 1] for part in parts for e in part.events)
    assert triggers == sorted(words[e.first : e.last + 1] for e in events)


@pytest.mark.parametrize(
    ("archive", "name", "triggers"),
    [
        ("minion-en", "minion", [0, 1688, 1763]),
        ("m2e2-text", "m2e2", [748, 183, 174]),
        ("wikievents", "oneie", [0, 345, 365]),
    ],
)
def test_the_public_corpora_are_read_whole(shared, archive, name, triggers):
    dataset = read_dataset(shared(f"detection/{archive}"), name)
    assert [sum(len(each.events) for each in part) for part in (dataset.train, dataset.dev, dataset.test)] == triggers
