"""What a model is offered, and the arguments that reach further than one query on the cut files."""

import json

import pytest

from file_search import Attachment, FileSearch
from file_search.hosts.schemas import strict
from tests.core.helpers import codes, places, run_on

YEARS = {"2022.txt": "The fee is 10.", "2023.txt": "The fee is 20.", "2024.txt": "The fee is 30."}
LOG = "INFO all is well here\n" * 300 + "FATAL disk full\n"


def call(run, tool="file_search", **arguments):
    return json.loads(run.call(tool, arguments))


def offered(**settings):
    schemas = FileSearch(navigation=True, **settings).tool_schemas()
    return {schema["name"]: schema["parameters"]["properties"] for schema in schemas}


def test_the_default_tool_costs_under_2600_characters():
    (schema,) = FileSearch().tool_schemas()
    assert len(json.dumps(schema | {"parameters": strict(schema["parameters"])})) < 2_600
    assert "alternatives" in schema["description"]


@pytest.mark.parametrize(
    ("settings", "count"), [({}, 2), ({"whole_files": True}, 0), ({"allow_whole_files": False}, 0)]
)
def test_whole_files_is_offered_only_where_it_does_something(settings, count):
    assert sum("whole_files" in properties for properties in offered(**settings).values()) == count
    assert ("whole_files" in FileSearch(**settings).instructions) == bool(count)


def test_filters_are_offered_with_their_keys_in_strict_form():
    assert not any("filters" in properties for properties in offered().values())
    (schema,) = FileSearch(metadata_keys=["year"]).tool_schemas()
    condition = strict(schema["parameters"])["properties"]["filters"]["anyOf"][0]["items"]
    assert condition["properties"]["key"]["enum"] == ["year"]
    assert (condition["required"], condition["additionalProperties"]) == (["key", "op", "value"], False)
    assert "$ref" not in json.dumps(schema)


@pytest.mark.parametrize("file", [["2023.txt", "2024.txt"], '["2023.txt", "2024.txt"]', "202{3,4}.txt"])
def test_file_names_several(file):
    run = run_on(YEARS)
    for reply in (call(run, query="fee", file=file), call(run, "grep_files", pattern="fee", file=file)):
        assert sorted(match["file"] for match in reply["matches"]) == ["2023.txt", "2024.txt"]


@pytest.mark.parametrize("empty", [[], None, "", "[]"])
def test_an_empty_list_means_not_given(empty):
    run = run_on(YEARS)
    assert call(run, query="fee", file=empty, alternatives=empty, filters=empty) == call(run, query="fee")


@pytest.mark.parametrize(
    "alternatives", [["vacation"], "vacation", '["vacation"]', ["", "vacation", "\ud800"]]
)
def test_alternatives_as_models_send_them(alternatives):
    reply = call(run_on("Vacation is 25 days."), query="holiday", alternatives=alternatives)
    assert [match["line_number"] for match in reply["matches"]] == [1]


def test_a_fifth_alternative_is_left_out_with_a_notice():
    reply = run_on("zebra").file_search("ant", alternatives=["bee", "cat", "dog", "eel", "zebra"])
    assert (reply.matches, codes(reply)) == ([], [(None, "ignored_argument")])


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("file_search", {"query": "fee", "files": ["2024.txt"]}, "did you mean file?"),
        ("file_search", {"query": "fee", "limit": 3}, "did you mean top_k?"),
        ("file_search", {"query": "fee", "sessionId": 3}, "Valid: query, alternatives"),
        ("grep_files", {"pattern": "fee", "ignoreCase": True}, "did you mean ignore_case?"),
        ("read_file", {"file": "2024.txt", "pages": 1}, "did you mean page?"),
        ("list_files", {"file": "2024.txt"}, "did you mean pattern?"),
    ],
)
def test_an_unknown_argument_gets_a_notice(tool, arguments, words):
    (notice,) = call(run_on(YEARS), tool, **arguments)["notices"]
    assert notice["code"] == "ignored_argument"
    assert words in notice["message"]


def test_per_file_answers_for_25_files_in_one_call():
    clause = "This Agreement is governed by the laws of Ohio. " + "It binds the parties and heirs. " * 20
    files = {f"{'long name ' * 9}{n}.txt": f"{clause}\n" * (1 + n % 4) for n in range(25)}
    run = run_on(files | {"menu.txt": "Soup.", "broken.pdf": b"%PDF-1.7"})
    reply = run.file_search("governed laws", top_k=25, per_file=1)
    assert sorted(match.file for match in reply.matches) == sorted(files)
    assert {one.file: one.total_keyword_matches for one in reply.by_file} == {
        name: text.count("\n") for name, text in files.items()
    }
    assert (reply.files_without_match, reply.next_offset) == (["menu.txt"], None)
    assert "25 files have a hit. Raise top_k" in run.file_search("governed laws", per_file=1).message


def test_files_too_many_to_name_are_counted():
    reply = run_on({f"{'n' * 90}{n}.txt": "hit" if n % 2 else "no" for n in range(140)}).file_search(
        "hit", per_file=1
    )
    assert "70 files have a hit and 70 have none" in reply.notices[0].message


def test_the_cut_notice_leads_to_the_rest():
    run = run_on({"a.log": LOG}, max_text_bytes=1_024)
    assert "whole_files true" in run.file_search("FATAL").notices[0].message
    assert call(run, "read_file", file="a.log", start_line=301)["text"] == "301\tFATAL disk full"
    assert "notices" not in call(run, "grep_files", pattern="FATAL", whole_files=True)
    whole = run.file_search("FATAL", whole_files=True)
    assert (places(whole), whole.notices) == ([("a.log", 301)], [])
    assert run.grep_files("FATAL", whole_files=True).total_matches == 1
    assert run.read_file("a.log", 301, whole_files=True).text == "301\tFATAL disk full"
    assert run.list_files(whole_files=True).files[0].lines == 301


def test_a_cut_file_is_not_said_to_have_no_match_nor_given_a_length():
    run = run_on({"a.log": LOG, "b.txt": "fine", "c.txt": "FATAL"}, max_text_bytes=1_024)
    cut, whole = (run.file_search("FATAL", per_file=1, whole_files=one) for one in (False, True))
    assert (cut.files_cut, cut.files_without_match) == (["a.log"], ["b.txt"])
    assert (whole.files_cut, len(whole.by_file)) == ([], 2)
    long, short, _ = run.list_files().files
    assert (long.lines, 0 < long.lines_read < 301, short.lines, short.lines_read) == (None, True, 1, None)


def test_a_cut_that_only_the_builder_can_lift_says_so():
    run = run_on({"a.log": LOG}, max_text_bytes=1_024, allow_whole_files=False)
    reply = run.file_search("FATAL", whole_files=True)
    assert reply.matches == []
    assert "Only the builder" in reply.notices[0].message
    assert "whole_files" not in reply.notices[0].message


def test_filters_narrow_each_tool_and_list_files_shows_their_values():
    files = [Attachment(name, text, metadata={"year": int(name[:4])}) for name, text in YEARS.items()]
    run, recent = FileSearch(files).run(), [{"key": "year", "op": "gte", "value": 2024}]
    assert places(run.file_search("fee", filters=recent)) == [("2024.txt", 1)]
    assert places(run.grep_files("fee", filters=recent)) == [("2024.txt", 1)]
    assert [entry.metadata for entry in run.list_files(filters=recent).files] == [{"year": 2024}]
    assert run.list_files().metadata_values == {"year": [2022, 2023, 2024]}
    for tool, arguments in (("file_search", {"query": "fee"}), ("list_files", {})):
        reply = call(run, tool, filters=json.dumps({"key": "year", "value": 1999}), **arguments)
        assert reply["message"] == "No file meets the filters."


def test_a_late_file_cannot_be_read_and_says_why():
    run = run_on(YEARS)
    run.load()
    run.add_files([Attachment("new.txt", "x")])
    assert "awaits the next run" in call(run, "read_file", file="new.txt")["message"]


def test_of_many_cut_files_the_one_with_the_best_hit_has_its_own_notice():
    run = run_on({f"{n}.log": f"maker{n}x\n{LOG}" for n in range(40)}, max_text_bytes=1_024)
    assert codes(run.file_search("maker37x")) == [("37.log", "truncated"), (None, "truncated")]
