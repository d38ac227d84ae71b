"""What holds for all four tools, whatever the files."""

import json
import re
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search import Attachment, FileSearch
from file_search.cache.memory import MemoryCache
from file_search.extract import Document
from file_search.runs.corpus import File
from file_search.structure import Structure
from file_search.structure.labels import any_of
from tests.navigation.helpers import CONTRACT, run_over

LIMIT = 30_000


def call(run, name, **arguments):
    text = run.call(name, arguments)
    assert len(text) <= LIMIT
    return json.loads(text)


def read_whole(run, file):
    """Every line by number, through as many replies as it takes."""
    lines, position = {}, {}
    while True:
        reply = call(run, "read_file", file=file, **position)
        for line in reply["text"].split("\n"):
            number, _, text = line.partition("\t")
            lines[int(number)] = lines.get(int(number), "") + text
        if "next_start_line" not in reply:
            return lines
        position = {"start_line": reply["next_start_line"], "column": reply.get("next_column")}


@settings(max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.booleans(),
            st.text("ab é語😀\t\x0b\x0c\x1c\x85\u2028\u2029", max_size=8),
            st.sampled_from(["\n", "\r\n", "\r"]),
        ),
        max_size=20,
    ),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_all_four_tools_number_lines_as_an_editor_does(rows, encoding):
    text = (
        "".join(("# needle " if marked else "") + words + end for marked, words, end in rows) + "# needle end"
    )
    lines = dict(enumerate(re.split(r"\r\n|\r|\n", text), 1))
    expected = [(number, line) for number, line in lines.items() if "needle" in line]
    run = run_over({"a.md": text.encode(encoding)})

    assert read_whole(run, "a.md") == lines
    assert [(match.line_number, match.snippet) for match in run.grep_files("needle").matches] == expected
    hits = run.file_search("needle", top_k=25, mode="keyword").matches
    assert sorted((match.line_number, match.snippet) for match in hits) == expected
    entry = run.list_files().files[0]
    assert entry.lines == len(lines)
    assert [heading.line_number for heading in entry.headings] == [number for number, _ in expected]


FRAGMENTS = [
    *(
        "Section ",
        "ARTICLE ",
        "Exhibit ",
        "l'annexe ",
        "art. ",
        "§",
        "1",
        "2.",
        "1.1 ",
        "IV",
        "A",
        "1er",
        "(a)",
    ),
    *(
        " of the ",
        "Agreement",
        " and ",
        ", ",
        ". ",
        "\n",
        "\n\n",
        "# ",
        "```",
        "---",
        "Term",
        " ",
        "[x](",
        ")",
        "#",
    ),
    *("b.md", "2025", "May ", "İ", "ſ", "²", "٣", "\xa0", '"', "Inc.", " - "),
]
SOUP = st.lists(st.sampled_from(FRAGMENTS), max_size=40).map("".join)


@settings(max_examples=150)
@given(first=SOUP, second=SOUP, section=SOUP)
def test_headings_and_references_always_name_real_lines(first, second, section):
    run = run_over({"a.txt": first, "b.md": second})
    sizes = {entry.file: entry.lines for entry in run.list_files().files}
    for file in sizes:
        call(run, "read_file", file=file, section=section)
        for heading in run.list_files(file).files[0].headings:
            reply = run.read_file(file, section=heading.text, start_line=heading.line_number)
            assert reply.start_line == heading.line_number <= reply.end_line
        for reference in run.read_file(file).references:
            assert reference.text.split()[0] in run.read_file(file, reference.from_line).text
            assert reference.file is None or 1 <= reference.line_number <= max(sizes[reference.file], 1)


HOSTILE = {
    "one long line": "x " * 60_000,
    "quotes": '"\\x' * 30_000,
    "controls": ("# x" + "\x1b" * 150 + " some words to keep it text" * 30 + "\n") * 80,
    "blank lines": "x" + "\n" * 9_000 + "x",
    "references in one line": "# 1. Term\nx " + "§1 " * 600,
    "headings": "".join(f"# {n} x{chr(34) * 200} [x](#{n})\n" for n in range(300)),
}


@pytest.mark.parametrize("text", HOSTILE.values(), ids=HOSTILE)
def test_replies_fit_and_reading_on_loses_nothing(text):
    name = '"' * 250 + ".md"
    run = FileSearch([Attachment(name, text, id="\x01" * 255)]).run()
    assert read_whole(run, name) == dict(enumerate(text.removesuffix("\n").split("\n"), 1))
    assert call(run, "list_files")["files"]
    assert call(run, "grep_files", pattern="x")["matches"]
    assert call(run, "file_search", query="x", top_k=25, context_lines=5)["matches"]
    for tool, argument in (("read_file", "section"), ("read_file", "file"), ("grep_files", "pattern")):
        call(run, tool, **{"file": name, argument: "(\x01" * 1_000})


@pytest.mark.slow
def test_thousands_of_files_with_long_names_are_paged_without_loss():
    names = [f"{n}{chr(34) * (240 if n % 10 == 0 else 1)}.txt" for n in range(2_000)]
    run = run_over(
        {name: f"Title {n}\nx\n" + "cut\n" * 20 for n, name in enumerate(names)}, max_text_bytes=40
    )
    for tool, key, arguments in (("list_files", "files", {}), ("grep_files", "matches", {"pattern": "x"})):
        seen, offset = [], 0
        while offset is not None:
            reply = call(run, tool, offset=offset, **arguments)
            seen += [item["file"] for item in reply[key]]
            offset = reply.get("next_offset")
        assert seen == names


@pytest.mark.parametrize(
    "unit",
    [
        " ",
        ".",
        ". ",
        "1.",
        "1.1 A. ",
        "[",
        "[a](",
        "Section ",
        "Section 1, ",
        "A ",
        "#",
        "_",
        "a.md ",
        "\n1. A",
        "\n\nAb Cd",
        "\n ",
        ". -1- ",
        "Section 1 of the A ",
        "\n[a]: ",
    ],
)
def test_repetitive_text_does_not_stall_the_tools(unit):
    """Quadratic work on these would run into the suite's timeout."""
    run = run_over({"a.md": "1.1 Term x " + unit * (200_000 // len(unit))})
    assert call(run, "list_files")["files"]
    assert call(run, "read_file", file="a.md")["text"]
    assert call(run, "grep_files", pattern="x")["matches"]


@pytest.mark.parametrize(
    "unit",
    ['"', "'a", '"\\', "/*", "`", "a(", "a(\n", "a a a a " * 30 + "(){\n", "def a(\n ", "{", '{"a":', " "],
)
def test_repetitive_code_does_not_stall_the_tools(unit):
    run = run_over({"a.js": '{"x": 1,' + unit * (200_000 // len(unit)) + " needle"})
    assert call(run, "list_files")["files"]
    assert call(run, "grep_files", pattern="needle|x")["matches"]


def test_threads_get_the_same_references():
    run = run_over({"a.txt": CONTRACT + "Read by many threads."})
    with ThreadPoolExecutor(8) as pool:
        replies = set(pool.map(lambda _: run.call("read_file", {"file": "a.txt"}), range(16)))
    assert len(replies) == 1


def structure_of(text, cache):
    return Structure([File(name="a.txt", document=Document(text=text.encode()), key=text)], cache)


def test_an_outline_is_shared_between_runs_and_outlives_its_text():
    cache = MemoryCache(2**30)
    outline = structure_of(CONTRACT, cache).outline(0)
    assert structure_of(CONTRACT, cache).outline(0) is outline
    assert outline.at(17).text == "2.1 Price"


def test_an_outline_holds_no_more_than_it_tells_the_cache():
    text = "".join(
        f"{one}.{two} Term. {'It runs on. ' * 20}\n" for one in range(1, 41) for two in range(1, 26)
    )
    first, second = (structure_of(text, MemoryCache(2**30)) for _ in range(2))
    first.outline(0)  # Labels are shared between files, so this one pays for them.
    tracemalloc.start()
    try:
        outline = second.outline(0)
        held_bytes = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert len(outline.sections) == 1_000
    assert held_bytes < 300 * 1_000 < outline.nbytes


@settings(deadline=None, derandomize=True)
@given(st.lists(st.text("ab.§", min_size=1, max_size=4), min_size=1), st.text("ab.§", max_size=5))
def test_a_pattern_for_words_takes_the_longest_that_fits(words, text):
    match = re.match(any_of(words), text)
    assert (match and match[0]) == max(filter(text.startswith, words), key=len, default=None)


def test_no_pattern_has_a_possessive_group_which_early_python_3_11_mishandles():
    modules = [module for name, module in sys.modules.items() if name.startswith("file_search.structure.")]
    patterns = [one for module in modules for one in vars(module).values() if isinstance(one, re.Pattern)]
    assert patterns
    possessive_group = re.compile(r"(?<!\\)\)(?:[?*+]|\{[\d,]+\})\+")
    assert [one.pattern for one in patterns if possessive_group.search(str(one.pattern))] == []


@pytest.mark.parametrize("navigation", [False, True])
def test_instructions_name_exactly_the_tools_on_offer(navigation):
    node = FileSearch(navigation=navigation)
    named = set(re.findall(r"file_search|list_files|read_file|grep_files", node.instructions))
    assert named == {schema["name"] for schema in node.tool_schemas()}
    assert len(named) == (4 if navigation else 1)
