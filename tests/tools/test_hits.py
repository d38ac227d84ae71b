"""What a hit shows beside its snippet, and what a reply costs."""

import json

import pytest

from file_search import FileSearch
from file_search.cache.memory import MemoryCache
from file_search.extract import Document, Remark
from file_search.runs.corpus import Corpus, File
from file_search.settings import NodeSettings
from file_search.tools.context import Context
from file_search.tools.grep import GREP_FILES
from file_search.tools.notices import notices_for
from file_search.tools.read import READ_FILE
from tests.core.helpers import codes, run_on

LONG = "The tenant must not, " + "whether in person or through an agent, " * 12 + "sublet the flat."
FILLING = {f"field_{n}": "some ordinary value" for n in range(20)}


def test_context_that_was_cut_says_so_and_is_whole_when_reading_on():
    run = run_on(f"{LONG}\nBreach ends the lease.\n{LONG}")
    (glance,) = run.file_search("breach").matches
    assert (glance.before[0][0], glance.after[0][-1]) == ("…", "…")
    assert LONG.endswith(" " + glance.before[0][1:])
    (reading,) = run.file_search("breach", context_lines=6).matches
    assert reading.before == reading.after == [LONG]


def test_context_is_cut_at_a_sentence_where_one_ends_near():
    sentence = "The tenant " + "really " * 20 + "pays."
    (match,) = run_on(f"{LONG} {sentence}\nBreach.\n{sentence} {LONG}").file_search("breach").matches
    assert (match.before, match.after) == ([f"…{sentence}"], [f"{sentence}…"])


def test_reading_on_gives_the_rest_of_the_hit_s_own_line():
    line = f"{LONG} Breach ends the lease. {LONG}"
    (match,) = run_on(line).file_search("breach", context_lines=6).matches
    assert "".join([*match.before, match.snippet, *match.after]) == line


def test_forty_lines_of_context():
    run = run_on("".join(f"line {n}\n\n" for n in range(99)))
    (match,) = run.grep_files("line 50", context_lines=40).matches
    assert (match.before[0], match.after[-1]) == ("line 10", "line 90")


def film(title, director):
    return json.dumps({"Title": title, "cast": {"lead": "X"}, **FILLING, "Director": director})


@pytest.mark.parametrize(
    ("name", "text", "field"),
    [
        ("a.json", f"[\n{film('Harbour', 'Ada Quill')}\n]", '"Title": "Harbour"'),
        (
            "a.json",
            f"[{film('Dune', 'Bo')}, {film('Harbour', 'Ada Quill')}, {film('Up', 'Cy')}]",
            '"Title": "Harbour"',
        ),
        ("a.jsonl", f"{film('Dune', 'Bo')}\n{film('Harbour', 'Ada Quill')}", '"Title": "Harbour"'),
        ("a.csv", f'title,plot,director\n"Harbour, The",{"word " * 150},Ada Quill\n', '"Harbour, The"'),
        ("a.txt", f"{LONG} Ada Quill", None),
    ],
    ids=["a record a line", "minified", "lines", "csv", "prose"],
)
def test_a_long_record_keeps_its_first_field_in_view(name, text, field):
    run = run_on({name: text})
    assert run.grep_files("Ada Quill").matches[0].first_field == field
    assert run.file_search("Ada Quill").matches[0].first_field == field


def test_the_count_of_whole_numbers_is_given_when_it_differs():
    run = run_on({"a.csv": "date,volume\n2002-05-15,1420200000\n2020-04-17,57\n"})
    reply = run.file_search("2020", mode="keyword")
    assert (reply.total_keyword_matches, reply.whole_word_matches) == (2, 1)
    assert run.file_search("volume").whole_word_matches is None


def test_a_query_in_another_language_is_told_the_files_language():
    run = run_on("La désignation de l'assureur a lieu en mars.\nLe préavis de démission est de trois mois.")
    reply = run.file_search("resignation")
    assert reply.matches == []
    assert "The files are in French" in reply.message


def test_highlights_come_only_on_request():
    run = run_on("é " * 400 + "the prices rose")
    (match,) = run.file_search("prices", highlights=True).matches
    assert [match.snippet[start:end] for start, end in match.highlights] == ["prices"]
    assert "highlights" not in run.call("file_search", {"query": "prices"})


def test_build_leftovers_cost_one_short_notice():
    run = run_on(
        {f"m{n}.{kind}": bytes(range(99)) for n in range(9) for kind in ("pyc", "o")} | {"a.py": "x"}
    )
    listed = run.list_files()
    assert ([entry.file for entry in listed.files], codes(listed)) == (["a.py"], [(None, "skipped")])
    assert len(listed.notices[0].message) < 80


@pytest.mark.parametrize("count", [25, 50])
def test_a_first_list_stays_under_10000_characters(count):
    run = run_on({f"{'long name ' * 8}{n}.md": f"# Title {n}\n{LONG}\n## Part\n" * 9 for n in range(count)})
    assert len(run.call("list_files")) < 10_000
    first = run.list_files()
    assert len(first.files) + len(run.list_files(offset=first.next_offset or count).files) == count


CALLS = [
    ("file_search", {"query": "合同 " * 300, "top_k": 25, "context_lines": 40}),
    ("file_search", {"query": "合同", "top_k": 25, "per_file": 2, "unknown" * 50: 1}),
    ("grep_files", {"pattern": "合同", "context_lines": 40}),
    ("read_file", {"file": "*0.md"}),
    ("read_file", {"file": "*0.md", "section": "合" * 900}),
    ("list_files", {}),
    ("list_files", {"pattern": "*0.md"}),
]


@pytest.mark.parametrize("budget", [2_000, 30_000])
@pytest.mark.slow
def test_every_tool_keeps_to_the_budget_and_chinese_counts_double(budget):
    text = "".join(f"# 第{n}条{'合同' * 50}\n{'合同双方' * 150}\n" for n in range(60))
    files = {f"{'名' * 40}{n}.md": text for n in range(8)} | {"a.pdf": b"%PDF-", "b.bin": bytes(range(99))}
    run = run_on(files, max_reply_characters=budget, max_text_bytes=100_000)
    for tool, arguments in CALLS:
        reply = run.call(tool, arguments)
        assert len(reply) + sum(character > "\u2e80" for character in reply) <= budget, tool
        assert "合同" in reply or "section" in arguments or tool == "list_files"


def test_a_hit_names_its_table_only_where_sql_is_offered():
    files = {"sales.csv": "product,amount\nhammer,12\nsaw,30\n"}
    assert run_on(files, tables=True).file_search("hammer").matches[0].table == "sales"
    assert run_on(files).file_search("hammer").matches[0].table is None
    assert "Never add up" in FileSearch(tables=True).instructions


def context_of(documents, **settings):
    files = [File(name=f"report {n}.pdf", document=one, key=str(n)) for n, one in enumerate(documents)]
    return Context(corpus=Corpus(files, MemoryCache(2**30)), settings=NodeSettings(**settings))


@pytest.mark.parametrize("page_images", [False, True])
def test_pictures_in_thirty_files_cost_one_short_notice(page_images):
    remark = Remark("needs_ocr", "Pictures on pages 3 and 9 were not read.")
    context = context_of(
        [Document(text=b"x\n", format="pdf", remarks=(remark,))] * 30, page_images=page_images
    )
    (notice,) = notices_for(context)
    assert len(notice.model_dump_json()) < 300
    assert ("view_page" in notice.message) == page_images


def test_ocr_is_marked_by_line():
    context = context_of([Document(text=b"typed\nscanned\n", page_starts=(1,), ocr_lines=((2, 2),))])
    found = GREP_FILES.execute(context, GREP_FILES.parse({"pattern": "ed"}))
    assert [match.ocr for match in found.matches] == [None, True]
    for end_line, ocr in ((1, None), (2, True)):
        assert READ_FILE.execute(context, READ_FILE.parse({"file": "*", "end_line": end_line})).ocr == ocr


def test_a_log_s_last_match_is_given_however_it_ranks():
    run = run_on({"app.log": "FATAL\nINFO fine\n" * 201})
    assert run.file_search("FATAL").last_match.line_number == 401
    assert run_on({"notes.txt": "FATAL\n" * 200}).file_search("FATAL").last_match is None


@pytest.mark.parametrize(
    "files",
    [{"a.html": "<p>Hi <span hidden>a bursary is</span> there</p>"}, {"a.md": "Hi <!-- bursary --> there"}],
)
def test_a_match_in_the_hidden_part_of_a_line_is_highlighted(files):
    (match,) = run_on(files).file_search("bursary", highlights=True).matches
    assert (match.hidden, [match.snippet[start:end] for start, end in match.highlights]) == (
        True,
        ["bursary"],
    )
