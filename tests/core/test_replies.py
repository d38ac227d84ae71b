"""Arguments as models send them, and the shape and size of replies."""

import asyncio
import json

import pytest

from file_search import Attachment, FileSearch, FileSearchError
from tests.core.helpers import all_matches, codes, places, run_on, search

ROWS = "".join(f"order {number} shipped\n" for number in range(102))


def call(arguments, files=ROWS, name="file_search"):
    return json.loads(run_on(files).call(name, arguments))


def test_a_reply_leaves_out_what_does_not_apply_and_keeps_accents():
    text = run_on({"é.log": "café"}).call("file_search", '{"query": "café"}')
    assert "café" in text
    reply = json.loads(text)
    assert list(reply) == ["query", "mode", "total_keyword_matches", "matches"]
    assert list(reply["matches"][0]) == [
        "file",
        "line_number",
        "snippet",
        "score",
        "keyword_hits",
        "fuzzy_ratio",
    ]


def test_five_hits_are_not_mistaken_for_all():
    reply = search(ROWS, "shipped")
    assert (len(reply.matches), reply.total_keyword_matches, reply.next_offset) == (5, 102, 5)


def test_an_offset_past_the_end_says_so():
    reply = search(ROWS, "shipped", offset=10**30)
    assert reply.matches == []
    assert "only 102 matches" in reply.message


@pytest.mark.parametrize(
    ("extra", "count"),
    [({"top_k": "3"}, 3), ({"top_k": 3.0}, 3), ({"top_k": 0}, 1), ({"top_k": -4}, 1), ({"top_k": 999}, 25)]
    + [
        ({name: value}, 5)
        for name in ("top_k", "mode", "file", "context_lines", "offset")
        for value in (None, "", "None")
    ]
    + [({"mode": " KeyWord"}, 5), ({"sessionId": [1]}, 5)],
)
def test_sloppy_arguments_are_forgiven(extra, count):
    assert len(call({"query": "shipped", **extra})["matches"]) == count


def test_odd_queries_are_still_queries():
    assert call({"query": 101})["matches"][0]["line_number"] == 102
    assert call({"query": "None"}, "None of it")["total_keyword_matches"] == 1
    assert call('{"query": "shipped \\ud800"}')["matches"]
    assert call(json.dumps(json.dumps({"query": "shipped"})))["matches"]
    assert call({"query": "\u200b"})["matches"] == []


@pytest.mark.parametrize(
    ("arguments", "error", "advice"),
    [
        ({}, "invalid_arguments", "query (required)"),
        ({"query": "  "}, "invalid_arguments", "at least one word"),
        ({"query": ["a"]}, "invalid_arguments", "string"),
        ({"query": "a", "mode": "semantic"}, "invalid_arguments", "'keyword', 'fuzzy' or 'both'"),
        ({"query": "a", "top_k": "many"}, "invalid_arguments", "integer"),
        ({"query": "a", "context_lines": 41}, "invalid_arguments", "40"),
        ({"query": "a", "offset": -1}, "invalid_arguments", "offset"),
        ('{"query": ', "invalid_arguments", "not valid JSON"),
        ("[" * 100_000, "invalid_arguments", "not valid JSON"),
        ("[1]", "invalid_arguments", "JSON object"),
        ({"query": "a" * 2001}, "limit_exceeded", "max_query_characters"),
        ({"query": "a", "file": "note.txt"}, "unknown_file", "notes.txt"),
        ({"query": "a", "file": "/etc/passwd"}, "unknown_file", "notes.txt"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_gets_an_error_that_says_what_is_valid(arguments, error, advice):
    reply = call(arguments)
    assert list(reply) == ["error", "message"]
    assert reply["error"] == error
    assert advice in reply["message"]


def test_an_unknown_tool_gets_the_list():
    reply = call({}, name="search")
    assert (reply["error"], "file_search" in reply["message"]) == ("unknown_tool", True)


def test_python_methods_raise():
    with pytest.raises(FileSearchError) as raised:
        search(ROWS, "a", mode="semantic")
    assert raised.value.code == "invalid_arguments"


def test_acall_gives_the_same_text():
    run = run_on(ROWS)
    assert asyncio.run(run.acall("file_search", {"query": "7"})) == run.call("file_search", {"query": "7"})


def test_a_call_overrides_the_node_s_mode():
    run = run_on("pricing", mode="keyword")
    assert (run.file_search("pricng").mode, run.file_search("pricng").matches) == ("keyword", [])
    assert run.file_search("pricng", mode="both").matches


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("a[1].txt", ["a[1].txt"]),
        ("*.MD", ["docs/b.md", "docs/deep/c.md"]),
        ("c.md", ["docs/deep/c.md"]),
        ("docs", ["docs/b.md", "docs/deep/c.md"]),
        ("docs/**/*.md", ["docs/b.md", "docs/deep/c.md"]),
    ],
)
def test_file_narrows_by_name_then_by_glob(pattern, names):
    files = dict.fromkeys(["a[1].txt", "a1.txt", "docs/b.md", "docs/deep/c.md"], "word")
    reply = search(files | {"empty.txt": ""}, "word", file=pattern)
    assert ([match.file for match in reply.matches], reply.total_keyword_matches) == (names, len(names))
    assert reply.notices == []


def test_words_are_corrected_within_the_chosen_file():
    reply = search({"a.txt": "the contact", "b.txt": "the contract"}, "contact", file="b.txt")
    assert (places(reply), reply.corrections) == ([("b.txt", 1)], {"contact": "contract"})


def test_context_skips_blank_lines_and_keeps_the_nearest_characters():
    text = f"one\n{'é' * 900}END\n\n  \nhit\n\nSTART{'é' * 900}\nlast"
    (match,) = search(text, "hit", context_lines=2).matches
    assert match.before == ["one", "…" + "é" * 196 + "END"]
    assert match.after == ["START" + "é" * 194 + "…", "last"]
    (bare,) = search(text, "hit", context_lines=0).matches
    assert bare.before == bare.after == []


def test_over_the_budget_context_goes_first():
    reply = search(
        (f"hit {'word ' * 80}\n" + f"{'word ' * 80}\n" * 10) * 30, "hit", top_k=25, context_lines=5
    )
    assert len(reply.model_dump_json()) <= 30_000
    assert (len(reply.matches), codes(reply)) == (25, [(None, "reply_shortened")])
    assert {len(match.after) for match in reply.matches} == {1, 2}


def test_over_the_budget_the_last_hits_go_and_paging_still_reaches_them():
    text = "Plain words. " * 4000 + "\n" + ("hit " + '"\\' * 300 + "\n") * 40
    run = run_on({'"' * 250 + ".log": text})
    reply = run.file_search("hit", top_k=25, context_lines=5)
    assert len(reply.model_dump_json()) <= 30_000
    assert reply.next_offset == len(reply.matches) < 25
    assert len({match.line_number for match in all_matches(run, "hit")}) == 40


@pytest.mark.parametrize("query", ["\x01" * 1990 + " hit", "ﷺ" * 2000, " ".join(f"w{n}" for n in range(400))])
def test_no_query_and_no_number_of_notices_breaks_the_budget(query):
    files = {'"' * 240 + f"{number}.bin": bytes(range(256)) for number in range(300)} | {
        "a.txt": "hit\n" * 40
    }
    text = run_on(files).call("file_search", {"query": query, "top_k": 25})
    assert len(text) <= 30_000
    assert "299 more files were skipped" in text


def test_with_nothing_to_search_the_reply_says_so():
    for files in ([], [Attachment("empty.txt", b"")]):
        reply = FileSearch(files).run().file_search("anything", file="*")
        assert reply.matches == []
        assert reply.message.startswith("No indexable files attached")


def test_a_cut_is_told_and_whole_files_lifts_it():
    text = "padding line\n" * 20_000 + "zebra"
    cut = run_on(text).file_search("zebra")
    assert (cut.matches, codes(cut)) == ([], [("notes.txt", "truncated")])
    assert "see notices" in cut.message
    whole = run_on(text, whole_files=True).file_search("zebra")
    assert (places(whole), whole.notices) == ([("notes.txt", 20_001)], [])


def test_schemas_follow_the_navigation_setting():
    (schema,) = FileSearch().tool_schemas()
    assert (schema["name"], schema["parameters"]["required"]) == ("file_search", ["query"])
    assert len(FileSearch(navigation=True).tool_schemas()) == 4
