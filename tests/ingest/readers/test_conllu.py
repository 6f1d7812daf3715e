import pytest

from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.records import ReadOptions
from subevent.ingest.tokens import Parse


def sentence(*lines):
    """From `ID FORM LEMMA UPOS HEAD DEPREL MISC` lines and comments."""
    rows = [line if line[0] == "#" else "{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t{}".format(*line.split()) for line in lines]
    return "\n".join(rows) + "\n\n"


LEFT = sentence("1 Troops troop NOUN 2 nsubj _", "2 left _ VERB 0 root _")


@pytest.mark.parametrize("name", ["a.conllu", "no-extension"])
def test_contractions_empty_nodes_and_ner_tags(name, read):
    text = sentence(
        "1 Ann Ann PROPN 4 nsubjpass ner=S-PERSON",
        "2-3 wasn’t _ _ _ _ _",
        "2 was be AUX 4 auxpass ner=O",
        "3 n’t not PART 4 advmod _",
        "4 hurt hurt VERB 0 root SpaceAfter=No",
        "4.1 hurt hurt VERB _ _ _",
        "5 . . PUNCT 4 punct _",
    )
    (document,) = read(name, text.replace("\n", "\r\n"))
    assert document.sentences == ["Ann wasn't hurt."]
    assert document.parses == [
        Parse(
            "Ann wasn't hurt.",
            [0, 4, 7, 11, 15],
            ["Ann", "was", "n't", "hurt", "."],
            ["ann", "be", "not", "hurt", "."],
            ["PROPN", "AUX", "PART", "VERB", "PUNCT"],
            [3, 3, 3, -1, 3],
            ["nsubj:pass", "aux:pass", "advmod", "root", "punct"],
            ["person", "", "", "", ""],
        )
    ]


def test_only_the_names_among_entity_mentions_get_a_type(read):
    text = sentence(
        "# global.Entity = GRP-etype-infstat",
        "1 The the DET 2 det Entity=(1-person-new",
        "2 mayor mayor NOUN 6 nsubj _",
        "3 of of ADP 5 case _",
        "4 New New ADJ 5 amod Entity=(2-place-new",
        "5 York York PROPN 2 nmod Entity=2)1)",
        "6 met meet VERB 0 root _",
        "7 Ann Ann PROPN 6 obj Entity=(3-person-new)",
    )
    assert read("a.conllu", text)[0].parses[0].names == ["", "", "", "location", "location", "", "person"]


def test_documents_and_bad_sentences(read, report):
    cycle = sentence("1 a a X 2 dep _", "2 b b X 1 dep _")
    stray = sentence("1 a a X 9 dep _")
    documents = read("a.conllu", "# newdoc id = x\n" + LEFT + cycle + stray + LEFT + "# newdoc\n" + LEFT.rstrip())
    assert [(each.key, each.sentences) for each in documents] == [("x", ["Troops left"] * 2), ("2", ["Troops left"])]
    assert [each.line for each in report.skipped] == [5, 8]
    assert documents[0].parses[0].names == ["", ""]


def test_gum(shared, report):
    files = sorted(shared("gum-ud").rglob("*.conllu"))
    documents = {each.key: each for file in files for each in read_documents(file, ReadOptions(), report)}
    assert (len(documents), report.skipped) == (72, [])
    parses = [parse for each in documents.values() for parse in each.parses]
    assert [parse.text for parse in parses] == [text for each in documents.values() for text in each.sentences]
    assert all(parse.text[slice(*parse.span(i))] == word for parse in parses for i, word in enumerate(parse.words))
    korea = documents["GUM_news_korea"]
    assert (korea.date, korea.parses[0].names[:4]) == ("2015-08-21", ["organization", "organization", "", ""])


@pytest.mark.parametrize(
    "other",
    [
        sentence("1 Crews crew _ 4 nsubj _", "2 did do _ 4 aux _", "3 n't not _ 4 advmod _", "4 go go _ 0 root _"),
        sentence("1 Crews _ NOUN 4 nsubj _", "2 did _ AUX 4 aux _", "3 n't _ PART 4 neg _", "4 go _ VERB 0 root _"),
        sentence("1 Crews crew NOUN 2 nsubj _", "2 did do AUX 0 ROOT _", "3 n't not X 2 prep _", "4 go go X 3 pobj _"),
        sentence("1 Crews crew NOUN _ _ _", "2 did do AUX _ _ _", "3 n't not PART _ _ _", "4 go go VERB _ _ _"),
    ],
    ids=["no tags", "no lemmas", "other labels", "no tree"],
)
def test_what_is_not_universal_dependencies_gives_only_its_words(other, read, report):
    (document,) = read("a.conllu", LEFT + other)
    assert (document.sentences, document.parses, report.skipped) == (["Troops left", "Crews didn't go"], None, [])


def test_other_conll_layouts_give_their_words(sentences):
    text = "-DOCSTART- -X- O\n\nCrews NNS O\nleft VBD O\nKent NNP B-LOC\n. . O\n\n"
    assert sentences("train.txt", text * 2) == [["Crews left Kent."]] * 2


def test_a_stray_byte_does_not_spoil_the_words(read):
    rows = ["1 Do do AUX _ _ 3 aux _ _", "2 n’t not PART _ _ 3 advmod _ _", "3 go go VERB _ _ 0 root _ _"]
    (document,) = read("a.conllu", b"# note = \xe9\n" + "\n".join(rows).replace(" ", "\t").encode())
    assert document.parses[0].words == ["Do", "n't", "go"]


def test_tagged_tokens_are_known_without_an_extension(sentences):
    assert sentences("train.txt", "Crews\tO\nleft\tO\nKent\tB-LOC\n.\tO\n\n") == [["Crews left Kent."]]
