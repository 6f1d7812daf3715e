import textwrap
from collections import Counter
from pathlib import Path

import pytest
from gensim.test.utils import datapath
from hypothesis import given, settings
from hypothesis import strategies as st

from subevent.ingest.readers.mending import mend, mend_characters
from subevent.ingest.sentences import split_sentences

DENIAL = "The wardens didn't lock the doors during the fire."
ARTICLES = [" ".join(line.split()) for line in Path(datapath("lee_background.cor")).read_text().splitlines()]


@pytest.mark.parametrize(
    "written",
    [
        DENIAL.replace("'", "&#x27;"),
        DENIAL.replace("didn't", "**didn't**").replace("doors", "[doors](https://example.org/a)"),
        DENIAL.replace("'", "&amp;rsquo;"),
        DENIAL.replace(" lock", "\n[Page 4]\nlock"),
        DENIAL.replace(" lock", "\n\n--- Page 5 ---\n\nlock"),
        "> " + DENIAL.replace(" lock", "\n> lock"),
        DENIAL.replace("'", "’".encode().decode("cp1252")),
        *(DENIAL.replace("'", each) for each in ("´", "`", "\ufffd", "?", "''", "\\'", "\\u2019", "\\xe2\\x80\\x99")),
        DENIAL.replace("didn't", "_didn't_").replace("doors", "*doors*"),
        DENIAL.replace(" lock", "\\nlock"),
        DENIAL.replace("didn't", "<del>did</del>didn't<sup><a href='#n'>[4]</a></sup>"),
        DENIAL.replace(" lock", "_x000D_\nlock"),
        f"\x1b[1;31m{DENIAL}\x1b[0m",
        DENIAL.replace("lock", "<em>lock</em>") + "<br />",
        DENIAL.replace("'", "’").encode() + b"\n\n\x9d\xa0",
        DENIAL.replace("wardens", "war-\r\ndens").replace("during", "dur\u00ad\ning"),
        DENIAL.replace(" lock", "\n\n- 7 -\n\n\flock"),
        DENIAL.replace(" lock", "\n\nPage 7 of 9\n\nThe Quay Inquiry\n\nlock"),
    ],
    ids=ascii,
)
def test_damage_is_undone(written, sentences):
    assert sentences("a.txt", written) == [[DENIAL]]


def test_a_compound_keeps_its_hyphen_at_a_lines_end(sentences):
    text = "A long-\nterm fix by Kowal-\nczyk made them re-\nsign, and re-sign they did, as anti-\nFrench talk grew."
    whole = "A long-term fix by Kowalczyk made them re-sign, and re-sign they did, as anti-French talk grew."
    assert sentences("a.txt", text) == [[whole]]


def test_clean_text_is_not_changed():
    for article in ARTICLES:
        assert mend(article, Counter()) == article.replace("<i>", "").replace("</i>", "")


@settings(max_examples=40, derandomize=True)
@given(st.sampled_from([each for each in ARTICLES if "<" not in each]), st.integers(60, 100), st.integers(4, 12))
def test_pages_with_running_heads_change_no_sentence(article, width, height):
    lines = textwrap.wrap(article, width, break_on_hyphens=False)
    pages = ["\n".join(lines[i : i + height]) for i in range(0, len(lines), height)] + ["", ""]
    paged = "\f".join(f"Harbour Board | 2021\n\n{page}\n\nPage {i} of 9\n" for i, page in enumerate(pages, 1))
    assert split_sentences(mend(paged, Counter())) == split_sentences(article)


def test_a_footnote_steps_out_of_the_sentence(sentences):
    text = (
        "The board was told by three of the guests that the wardens did not\n"
        "4 See the second volume of the evidence, which the board has put\nonline.\n12\n"
        "\fFindings\nlock the doors during the fire."
    )
    assert sentences("a.txt", text)[0][0].endswith("that the wardens did not lock the doors during the fire.")
    assert "4 See the second volume of the evidence, which the board has put online." in sentences("a.txt", text)[0]


def test_pages_that_begin_alike_keep_their_first_lines(sentences):
    pages = [f"On {day} May a worker at the mill was\nhurt by {tool}." for day, tool in enumerate(["a saw", "a nail"])]
    assert sentences("a.txt", "\f".join(pages)) == [[page.replace("\n", " ") for page in pages]]


def test_wrapped_capitals_are_joined(sentences):
    text = (
        "THE DRIVER TOLD THE INSPECTOR WHO CAME THAT EVENING THAT HE NEVER TOUCHED EITHER BRAKE PEDAL DURING HIS "
        "LONG DESCENT TOWARDS THE QUAY."
    )
    for width in (66, 72):
        assert sentences("a.txt", textwrap.fill(text, width)) == [[text]]


def test_a_list_with_numbers_is_not_taken_for_a_page_break():
    results = "Fifth place\n\n12\n\nRed Admiral\n\nelapsed time\n\nThe race ended."
    assert mend(results, Counter()) == results


@pytest.mark.parametrize("text", [r"It is in C:\new\Logs.", "Set a_b_c to 2 * 3 * 4.", "See example.org/join?t=1."])
def test_what_only_resembles_damage_stays(text):
    assert mend(text, Counter()) == text


def test_a_less_than_sign_beside_html_swallows_no_text():
    text = "Flow was <normal during the whole test, and >5 after it."
    assert mend(f"<b>Note</b>: {text}", Counter()) == f"Note: {text}"


def test_double_spacing_cuts_no_sentence(sentences):
    lines = ["The board was told by three of the guests that the wardens did not", "lock the doors during the fire."]
    assert sentences("a.txt", "\n\n".join(lines)) == [[" ".join(lines)]]
    assert len(sentences("a.txt", "\n\n".join([lines[0].title(), lines[1]]))[0]) == 2


def test_an_answer_that_two_forms_share_is_no_running_head(sentences):
    answers = ["Fell from ladder during repair", "Cut hand", "Fell from ladder during repair"]
    assert sentences("a.txt", "\f".join(f"Report {i}\n{each}\n" for i, each in enumerate(answers))) == [answers]


@given(
    st.text("éàñœ’“—…£°Åя中😀", min_size=1, max_size=3), st.sampled_from(["latin-1", "sloppy-windows-1252", "macroman"])
)
def test_no_line_that_ftfy_would_mend_is_passed_over(word, encoding):
    line = f"It was the caf{word} that burned.".encode().decode(encoding).replace("\xa0", " ")
    assert mend_characters(line) == mend_characters(f"{line} &amp;").removesuffix(" &")


def test_text_that_repeats_inside_pages_is_no_running_head(sentences):
    assert sentences("a.txt", "\f".join([f"{DENIAL}\n" * 12] * 4)) == [[DENIAL] * 48]
