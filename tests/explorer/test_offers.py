"""The explorer offers what its run does: SQL, pictures, filters, and reading past the cuts."""

import json

import pytest

from file_search import Attachment, FileSearch
from tests.explorer.scripted import POLICIES, answer, call, cite, kinds

ORDERS = Attachment("orders.csv", "item,amount\n" + "pencils,1\n" * 200 + "desks,800\n")
TOTAL = {"claim": "The orders come to 1,000.", "sql": "SELECT sum(amount) AS total FROM orders"}
ABSENT = answer("Not said.", found=False)


def computed(*computations, evidence=()):
    return call("answer", answer="1,000.", found=True, evidence=evidence, computations=computations)


def arguments_of(model, tool):
    (found,) = (one["function"] for one in model.requests[0]["tools"] if one["function"]["name"] == tool)
    return set(found["parameters"]["properties"])


def test_tools_and_arguments_follow_the_nodes_settings(explore, model):
    node = FileSearch(ORDERS, tables=True, page_images=True, metadata_keys=["year"], name="shop")
    explore(computed(TOTAL), files=node)
    assert model.offered()[-3:] == ["query_tables", "view_page", "answer"]
    assert {"alternatives", "per_file", "whole_files", "filters"} <= arguments_of(model, "file_search")
    assert "Length" not in json.dumps(model.requests[0]["tools"])

    model.requests.clear()
    explore(call("grep_files", pattern="x"), ABSENT, files=FileSearch(ORDERS, allow_whole_files=False))
    assert not {"whole_files", "filters"} & arguments_of(model, "file_search")
    assert "computations" not in arguments_of(model, "answer")


def test_a_total_is_computed_again_and_a_row_past_the_cut_is_quoted(explore):
    largest = call("query_tables", sql="SELECT _line FROM orders ORDER BY amount DESC LIMIT 1")
    final = computed(TOTAL, evidence=[cite("orders.csv", 202, "desks,800")])
    node = FileSearch(ORDERS, tables=True, max_text_bytes=100)
    result, steps = explore(call("query_tables"), largest, final, files=node)
    assert (kinds(steps), steps[1].text[-5:]) == (["call", "call"], "1 row")
    assert (result.verdict, result.evidence[0].verified, result.files_consulted) == (
        "answered",
        True,
        ["orders.csv"],
    )
    assert (result.computations[0].columns, result.computations[0].rows) == (["total"], [[1000]])


@pytest.mark.parametrize(
    "draft",
    [
        answer("1,000.", cite("orders.csv", 1, "1000")),
        computed(TOTAL | {"sql": "SELECT 1000"}),
        computed(TOTAL | {"sql": "SELECT sum(price) FROM orders"}),
    ],
    ids=["quoted", "made up", "wrong"],
)
def test_a_total_with_no_working_sql_supports_nothing(explore, draft):
    result, steps = explore(*[draft] * 3, files=FileSearch(ORDERS, tables=True))
    assert (kinds(steps), result.verdict) == (["rejected"] * 2, "unsupported")


def test_a_page_reaches_the_model_as_a_picture(explore, model):
    node = FileSearch(POLICIES.with_name("market") / "hosting-agreement.pdf", page_images=True)
    _, steps = explore(call("view_page", file="hosting-agreement.pdf"), ABSENT, files=node)
    *_, result, shown = model.requests[1]["messages"]
    assert steps[0].text.startswith("view_page hosting-agreement.pdf: page 1 of")
    assert len(result["content"]) < 1_000
    assert "image_url" in [part["type"] for part in shown["content"]]


@pytest.mark.parametrize(
    ("reads_on", "allowed", "verdict"),
    [(True, True, "not_in_files"), (False, True, "unfinished"), (False, False, "not_in_files")],
)
def test_absence_is_not_concluded_from_the_start_of_a_cut_file(explore, reads_on, allowed, verdict):
    search = call("file_search", query="sofas", alternatives=["couches"])
    then = call("file_search", query="sofas", whole_files=True) if reads_on else ABSENT
    node = FileSearch(ORDERS, max_text_bytes=100, allow_whole_files=allowed)
    result, steps = explore(search, ABSENT, then, ABSENT, files=node)
    assert steps[0].text == 'file_search "sofas" or "couches": 0 hits'
    assert (result.verdict, "rejected" in kinds(steps)) == (verdict, allowed)
    assert ("up to their cut" in (result.message or "")) == (verdict == "unfinished")


def test_absence_is_not_concluded_from_one_table_while_another_file_is_cut(explore):
    notes = Attachment("notes.txt", "Filler.\n" * 50 + "We sell sofas.\n")
    node = FileSearch([ORDERS, notes], tables=True, max_text_bytes=100)
    query = call("query_tables", sql="SELECT * FROM orders WHERE item = 'sofas'")
    result, _ = explore(query, *[ABSENT] * 3, files=node)
    assert result.verdict == "unfinished"


@pytest.mark.parametrize(
    "look",
    [
        call("read_file", file="travel.md"),
        call("grep_files", pattern="pets", file="travel.md"),
        call("file_search", query="pets", file="travel.md", whole_files=True),
    ],
)
def test_absence_is_not_concluded_from_one_file_of_several(explore, look):
    result, steps = explore(look, *[ABSENT] * 3)
    assert (result.verdict, kinds(steps)) == ("unfinished", ["call", "rejected", "rejected"])
    assert "without searching all the files" in result.message


def test_a_comparison_and_a_count_are_steps_like_any_other(explore):
    compare = call("read_file", file="travel.md", compare_to="expenses.md")
    result, steps = explore(compare, call("grep_files", pattern="Policy", limit=0), ABSENT)
    assert ([step.tool for step in steps], result.verdict) == (["read_file", "grep_files"], "not_in_files")
