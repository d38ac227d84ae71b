import json

import pytest

from tests.navigation.helpers import CONTRACT, pdf, run_over


@pytest.fixture(scope="module")
def run():
    files = {
        "a.txt": CONTRACT,
        "b.md": "# Guide\n## Été\nHot.\n### Detail\nVery.\n## Notes\nOne.\n## Notes\nTwo.\n",
        "c.pdf": pdf(["First page."], [], ["Third page."], ["Fourth page."]),
        "d.csv": "name,price\nhammer,12\nsaw,20\n",
        "empty.txt": "",
    }
    return run_over(files, max_pdf_pages=3)


def test_lines_come_numbered_and_verbatim():
    reply = run_over({"a.txt": "one\r\n\r\n\tthree\x0cfour\rfive"}).read_file("a.txt")
    assert reply.text == "1\tone\n2\t\n3\t\tthree\x0cfour\n4\tfive"
    assert (reply.start_line, reply.end_line, reply.total_lines, reply.next_start_line) == (1, 4, 4, None)


@pytest.mark.parametrize(
    ("file", "section", "lines"),
    [
        ("a.txt", "Section 2.1", (17, 19)),
        ("a.txt", "2.1", (17, 19)),
        ("a.txt", "§2.1(a)", (17, 19)),
        ("a.txt", "late payment", (20, 23)),
        ("a.txt", "l'article 2", (15, 23)),
        ("a.txt", "article ii", (15, 23)),
        ("a.txt", "exhibit b", (24, 27)),
        ("b.md", "## ete", (2, 5)),
    ],
)
def test_a_section_is_read_with_its_subsections(run, file, section, lines):
    reply = run.read_file(file, section=section)
    assert (reply.start_line, reply.end_line) == lines


def test_every_listed_heading_can_be_read(run):
    for heading in run.list_files("a.txt").files[0].headings:
        assert run.read_file("a.txt", section=heading.text).start_line == heading.line_number


def test_namesakes_are_named_and_can_be_reached(run):
    assert "line 8" in run.read_file("b.md", section="Notes").message
    assert run.read_file("b.md", section="Notes", start_line=8).text.endswith("Two.")


def test_pages(run):
    reply = run.read_file("c.pdf", page=3)
    assert (reply.page, reply.total_pages, reply.text.partition("\t")[2]) == (3, 4, "Third page.")
    assert reply.notices == []
    assert run.read_file("c.pdf", page=2).message == "Page 2 has no text."
    assert run.read_file("c.pdf").end_page == 4


def test_rows_come_with_their_header_and_end_line_is_clamped(run):
    reply = run.read_file("d.csv", start_line=3, end_line=99)
    assert (reply.header, reply.text) == ("name,price", "3\tsaw,20")


def test_an_empty_file_says_so(run):
    assert run.read_file("empty.txt").message.startswith("The file has no text.")


def test_sloppy_arguments_are_forgiven(run):
    arguments = {"file": "A.TXT", "start_line": "13", "end_line": 13, "page": "None", "section": "", "x": 1}
    assert json.loads(run.call("read_file", arguments))["text"].startswith("13\t1.1 Goods")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ({}, "invalid_arguments", "file (required)"),
        ({"file": "a.text"}, "unknown_file", "a.txt"),
        ({"file": "../a.txt"}, "unknown_file", "Nearest"),
        ({"file": "*.txt"}, "invalid_arguments", "a.txt, empty.txt"),
        ({"file": "a.txt", "section": "Section 2.3"}, "unknown_section", "2.2 Late Payment"),
        ({"file": "a.txt", "section": "Lat Paymnt"}, "unknown_section", "Nearest: 2.2 Late Payment"),
        ({"file": "d.csv", "section": "x"}, "unknown_section", "no headings"),
        ({"file": "a.txt", "start_line": 28}, "invalid_arguments", "lines 1-27"),
        ({"file": "a.txt", "start_line": 0}, "invalid_arguments", "start_line"),
        ({"file": "a.txt", "start_line": 5, "end_line": 4}, "invalid_arguments", "end_line"),
        ({"file": "a.txt", "section": "2.1", "end_line": 4}, "invalid_arguments", "lines 17-19"),
        ({"file": "a.txt", "column": 99}, "invalid_arguments", "16 characters"),
        ({"file": "a.txt", "page": 2}, "invalid_arguments", "no pages"),
        ({"file": "c.pdf", "page": 5}, "invalid_arguments", "1-4"),
    ],
)
def test_a_mistake_says_what_is_valid(run, arguments, code, words):
    reply = json.loads(run.call("read_file", arguments))
    assert reply["error"] == code
    assert words in reply["message"]


@pytest.mark.slow
def test_a_long_section_is_paged_to_its_own_end_with_every_reference():
    run = run_over({"a.txt": "1. Term\nA year.\n2. Fees\n" + "See Section 1.\n" * 2_000 + "3. End\nDone.\n"})
    replies = [run.read_file("a.txt", section="Fees")]
    while replies[-1].next_start_line:
        assert replies[-1].notices[0].code == "reply_shortened"
        replies.append(run.read_file("a.txt", section="Fees", start_line=replies[-1].next_start_line))
    assert len(replies) > 1
    assert replies[-1].end_line == 2_003
    assert [one.from_line for reply in replies for one in reply.references] == list(range(4, 2_004))
