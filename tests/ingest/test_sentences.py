import textwrap
from pathlib import Path

import pytest
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

from subevent.ingest.sentences import document_spans, normalise, split_sentences

ARTICLES = [" ".join(line.split()) for line in Path(datapath("lee_background.cor")).read_text().splitlines()]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met Gen. J. Smith in the U.S. Senate.", '"Why?" he asked.', "It cost $3.5 million."],
        ["They left the U.S.", "The war went on...", "Nobody knew!"],
        ["THEY LEFT THE U.S.", "THE WAR WENT ON.", "SGT. LEE STAYED."],
        ["dr. lee left the u.s. in may.", "why?", "nobody knew."],
        ["The mill burned.12", "Rain fell.[citation needed]", "He fell 12 ft.", "He lived."],
        ["Troops left.", "Łódź was quiet.", "Полиция ушла."],
    ],
)
def test_sentences_end_at_stops_but_not_at_abbreviations(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_lost_space_still_ends_a_sentence():
    assert split_sentences("See the report.The pilot left example.com early.") == [
        "See the report.",
        "The pilot left example.com early.",
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "lines",
    [
        ["Troops fire during riot", "Police arrest a leader", "Shops burn in old town"],
        ["The riot", "Police fired during the riot.", "Aftermath", "Shops reopened."],
        ["troops fired during the riot .", "police left ."],
    ],
)
def test_headings_and_single_lines_are_not_glued(lines, line_end):
    assert split_sentences(line_end.join(lines)) == lines


def test_a_heading_above_wrapped_text_stands_alone():
    text = f"Fires in the Highlands\n{textwrap.fill(ARTICLES[0], 70)}\nWhat next\n{textwrap.fill(ARTICLES[1], 70)}"
    first, second = map(split_sentences, ARTICLES[:2])
    assert split_sentences(text) == ["Fires in the Highlands", *first, "What next", *second]


@given(
    st.lists(st.sampled_from(ARTICLES), min_size=1, max_size=3),
    st.integers(40, 120),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_wrapping_changes_no_sentence(articles, width, line_end):
    wrapped = "\n\n".join(textwrap.fill(article, width) for article in articles).replace("\n", line_end)
    assert split_sentences(wrapped) == split_sentences("\n\n".join(articles))


def test_typography_changes_no_sentence():
    fancy = "\ufeff“It’s a \ufb01re\u00ad\u00a0drill…” They  left."
    assert split_sentences(fancy) == split_sentences("``It's a fire drill...'' They left.")
    assert split_sentences(fancy) == ['"It\'s a fire drill..."', "They left."]


@given(st.text("aB .!\"'`’\n\r\t-\u00a0\u200b", max_size=40))
def test_spans_are_in_order_and_lose_no_character(text):
    spans = list(document_spans(text))
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())
    assert all(normalise(sentence) == sentence for sentence in split_sentences(text))
