import pytest

from subevent.ingest.readers.records import Document

FIRST, SECOND = "Crews from B&Q didn't close the road during the flood.", "Divers found the car during the search."
ESCAPED = FIRST.replace("&", "&amp;")

LAYOUTS = {
    "rss": '<?xml version="1.0"?><rss><channel><title>Post</title><link>x</link>{}</channel></rss>'
    "|<item><title>Flood</title><guid>{id}</guid><pubDate>Sun, 14 Mar 2021 09:00:00 GMT</pubDate>"
    "<description>Read on</description><content:encoded><![CDATA[<p>{text}</p>]]></content:encoded></item>",
    "atom": "<feed><id>f</id>{}</feed>"
    '|<entry><id>{id}</id><title type="text">Flood</title><updated>2021-03-14T09:00:00Z</updated>'
    '<content type="xhtml"><div><p>{text}</p></div></content></entry>',
    "no root": '{}|<doc id="{id}" title="Flood" date="2021-03-14">\n{text}\n</doc>\n',
    "newswire": '<!DOCTYPE wire SYSTEM "wire.dtd">\n{}'
    "|<WIRE NEWID={id}><DATE>14-MAR-2021 09:00</DATE><TEXT>&#2;<TITLE>Flood</TITLE><DATELINE>KENT -</DATELINE>"
    "<BODY>{text}&#3;</BODY></TEXT></WIRE>",
    "attributes": '<posts>{}</posts>|<row Id="{id}" Title="Flood" CreationDate="2021-03-14" Body="{text}"/>',
    "nested": "<export><made>today</made><year>{}</year></export>"
    "|<case><id>{id}</id><subject>Flood</subject><when><date>2021-03-14</date></when>"
    "<details><account>{text}</account></details></case>",
    "named fields": '<dump>{}</dump>|<row><field name="id">{id}</field><field name="Title">Flood</field>'
    '<field name="date">2021-03-14</field><field name="body">{text}</field></row>',
    "items in items": "<all>{}</all>|<item><id>{id}</id><title>Flood</title><date>2021-03-14</date>"
    "<text>{text}</text><tags><item>rain</item></tags></item>",
    "paragraphs": "<all>{}</all>"
    '|<piece id="{id}"><headline>Flood</headline><date>2021-03-14</date><para><name>{text}</name></para></piece>',
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("count", [1, 2])
def test_every_layout_gives_the_same_documents(layout, count, read, report):
    whole, record = LAYOUTS[layout].split("|")
    records = [record.format(id=key, text=text) for key, text in (("7", ESCAPED), ("9", SECOND))]
    expected = [Document("7", "Flood", "2021-03-14", [FIRST]), Document("9", "Flood", "2021-03-14", [SECOND])]
    assert read("piped", whole.format("".join(records[:count]))) == expected[:count]
    assert not report.skipped


def test_a_cut_record_is_reported(sentences, report):
    assert sentences("a.xml", f"<all><case><text>{FIRST}</text></case>\n<case><text>Divers fou") == [[FIRST]]
    assert [(each.line, each.reason) for each in report.skipped] == [(2, "<CASE> is never closed")]


def test_elements_are_columns(read):
    xml = f'<all><case site="Dock"><seen>{FIRST}</seen><done>{SECOND}</done></case></all>'
    (document,) = read("a.xml", xml, text=("done",), keep=("site",))
    assert (document.sentences, document.columns) == ([SECOND], {"site": "Dock"})


def test_notes_and_marks_step_out_of_a_sentence(sentences):
    xml = f"<doc><p>Crews did not<xref>4</xref><note>{SECOND}</note> close<lb/>the <del>old </del>road.</p></doc>"
    assert sentences("a.xml", xml) == [["Crews did not close the road.", SECOND]]


def test_a_declared_entity_is_neither_fetched_nor_left_in_the_text(sentences, write, report):
    other = write("other.txt", "Hidden words.")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a><row>{SECOND} &e;</row><row>{SECOND}</row></a>'
    assert sentences("a.xml", xml) == [[SECOND]]
    assert "entity &e; is not expanded" in report.skipped[0].reason


TREE = "( (S (NP (NNS Crews)) (VP (VBD did) (RB n't) (VP (VB close) (NP (NN Kent) (POS 's) (NN road)))) (. .)))"


def test_annotated_gigaword_gives_the_leaves_of_its_trees(read):
    xml = (
        '<FILE id="x">\n<DOC id="XYZ_ENG_20010401.0001" type="story">\n<HEADLINE>\n( (NP (NN Flood)))\n</HEADLINE>\n'
        f"<TEXT>\n<P>\n{TREE}\n{TREE}\n</P>\n</TEXT>\n<sentences><sentence><tokens><token><word>Crews</word></token>"
        f"</tokens><parse>{TREE * 3}</parse></sentence></sentences>\n</DOC>\n</FILE>"
    )
    assert read("a.xml", xml) == [
        Document("XYZ_ENG_20010401.0001", "Flood", "2001-04-01", ["Crews didn't close Kent's road."] * 2)
    ]


def test_a_file_of_trees(sentences):
    assert sentences("a.mrg", TREE.replace(" (VP", "\n  (VP")) == [["Crews didn't close Kent's road."]]
