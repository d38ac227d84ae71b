"""Words and phrases that a text format's layout breaks."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from file_search.extract import FILLER, ExtractOptions, extract
from tests.extract.helpers import hit, hits

VTT = (
    "WEBVTT\n\n00:01.000 --> 00:03.000\n<v Ana>We agreed on a late\n\n"
    "end\n00:03.000 --> 00:05.000 line:0\npay<c>ment</c> fee, R&amp;D\n"
)
SRT = (
    "1\n00:00:01,000 --> 00:00:03,000\nWe agreed\non a <i>late</i>\n\n"
    "2\n00:00:03,000 --> 00:00:05,000\n{\\an8}payment fee, R&D\n\n"
)


@pytest.mark.parametrize(("name", "text"), [("a.vtt", VTT), ("a.srt", SRT), ("a.txt", VTT), ("a", SRT)])
def test_a_phrase_runs_over_subtitle_cues(name, text):
    assert "payment" in hit(name, text, '"a late payment fee"')["snippet"].replace("<c>", "")
    assert "03" in hit(name, text, "R&D")["snippet"]
    assert not hits(name, text, '"agreed payment"')


def test_a_cue_is_found_by_its_speaker_and_its_time():
    assert hit("a.vtt", VTT, "Ana agreed")["line_number"] == 3
    assert hit("a.srt", SRT, "00:00:05")["line_number"] == 6


@pytest.mark.parametrize(
    ("name", "text", "query"),
    [
        (
            "a.ics",
            "BEGIN:VEVENT\r\nDESCRIPTION:Bring the Zep\r\n hyr contract\\nto room 4\r\n",
            '"Zephyr contract to room"',
        ),
        ("a.txt", "BEGIN:VCALENDAR\nSUMMARY:signed\n  contract\\\n , sealed\n", '"signed contract, sealed"'),
        (
            "a.vcf",
            "BEGIN:VCARD\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:H=C3=A9l=C3=\n=A8ne Roy\n",
            '"Hélène Roy"',
        ),
        ("a.ldif", "dn: cn=a\ncn:: SMOpbMOo\n bmU=\n", "Hélène"),
    ],
)
def test_a_folded_line_is_read_as_one(name, text, query):
    assert hit(name, text, query)["line_number"] == 2


def test_a_cards_photograph_is_not_searched():
    assert not hits("a.vcf", "PHOTO;ENCODING=b;TYPE=JPEG:QUJD/zebra/\n QUJD\nFN:Ana\n", "zebra")


@given(st.text("abé ", min_size=1, max_size=40), st.integers(1, 9))
def test_a_line_has_the_same_words_wherever_it_is_folded(value, width):
    line = f"NOTE:{value}"
    folded = "\n ".join(line[start : start + width] for start in range(0, len(line), width))
    document = extract("a.vcf", folded.encode(), ExtractOptions())
    assert document.readable_lines(1, document.line_count).replace(FILLER, "").split() == line.split()


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_word_hyphenated_at_a_lines_end_is_whole_and_keeps_its_line(name):
    text = "Terms\n  Notice of any termi-\n  nation is non-\n  exclusive.\n"
    assert hit(name, text, "termination")["line_number"] == 2
    assert hit(name, text, '"is non-exclusive"')["line_number"] == 3


@pytest.mark.parametrize("indent", [1, None])
def test_a_message_that_an_export_split_at_a_bold_word_is_one_sentence(indent):
    runs = ["Pay within ", {"type": "bold", "text": "ninety"}, " days of the café"]
    text = json.dumps({"messages": [{"from": "Ana", "text": runs}]}, indent=indent)
    assert hits("result.json", text, '"within ninety days of the café"')
