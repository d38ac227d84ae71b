"""Five hits are five different answers, and a reply sends each line once."""

import json
import uuid
from random import Random

import pytest
from reportlab.pdfgen.canvas import Canvas

from file_search import Attachment, FileSearch
from tests.core.helpers import search

RARE = ("the certificate has expired", "the disk is full", "the export found no input")


def log_of(messages):
    return "".join(
        f"2030-01-01 10:{at // 60 % 60:02}:{at % 60:02} {one}\n" for at, one in enumerate(messages)
    )


def all_hits(run, query, **arguments):
    hits, offset = [], 0
    while offset is not None:
        reply = run.file_search(query, top_k=25, offset=offset, context_lines=0, **arguments)
        hits, offset = hits + reply.matches, reply.next_offset
    return hits


@pytest.mark.parametrize("name", ["a.log", "a.txt"])
@pytest.mark.parametrize("alternatives", [None, ["failure"]])
def test_each_kind_of_log_line_comes_before_any_repeat_and_paging_reaches_all(name, alternatives):
    repeated = [f"ERROR worker {at} timed out after {at * 7} ms" for at in range(600)]
    run = FileSearch([Attachment(name, log_of([*repeated, *(f"ERROR {one}" for one in RARE)]))]).run()
    hits = all_hits(run, "ERROR", alternatives=alternatives)
    assert {hit.line_number: hit.similar for hit in hits[:4]} == {1: 599, 601: None, 602: None, 603: None}
    assert sorted(hit.line_number for hit in hits) == [*range(1, 604)]


def test_ids_and_the_names_of_days_and_months_are_no_difference():
    bits = Random(0).getrandbits
    days = ["Sun Dec 31", "Mon Jan  1"] * 100
    text = "".join(f"[{day} 10:00:00] job {uuid.UUID(int=bits(128))} failed\n" for day in days)
    assert search({"a.log": text}, "failed").matches[0].similar == 199


def test_numbers_of_several_parts_and_ids_in_mixed_case_are_no_difference():
    values = ["15", "1.5", "1,500.25", "10.0.0.7", "2001:db8::7", "JbGBFcBMKMC7b5", "dcfbde"]
    text = log_of([f"ERROR got {value} and failed" for value in values] + ["ERROR got none and failed"])
    matches = search({"a.log": text}, "failed").matches
    assert {match.line_number: match.similar for match in matches[:2]} == {1: 6, 8: None}


def test_words_that_differ_late_or_in_their_order_are_a_difference():
    messages = ["ConnectionResetFailure", "ConnectionRetryFailure", "left to right", "right to left"]
    matches = search({"a.log": log_of(f"ERROR {one}" for one in messages)}, "ERROR").matches
    assert [match.similar for match in matches] == [None] * 4


def test_a_number_that_the_query_names_is_a_difference():
    messages = ["status 200 took 500 ms"] * 9 + ["status 404 took 3 ms"] * 5 + ["status 500 took 3 ms"] * 3
    matches = search({"a.log": log_of(messages)}, "status 500", mode="fuzzy").matches
    assert {(match.line_number, match.similar) for match in matches[:3]} == {(15, 2), (1, 8), (10, 4)}


def test_the_repeats_of_a_keyword_match_stay_ahead_of_looser_hits():
    text = log_of(["login accepted for bob", *["login refused for ann"] * 3])
    assert [match.line_number for match in search({"a.log": text}, "login refused").matches] == [2, 3, 4, 1]


def test_lines_are_similar_only_within_one_log():
    text = log_of(["ERROR timed out"] * 3)
    matches = search({"a.log": text, "b.log": text}, "ERROR").matches
    assert [(match.file, match.similar) for match in matches[:2]] == [("a.log", 2), ("b.log", 2)]


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.py"])
def test_rows_prose_and_code_are_never_similar(name):
    text = "item,amount\n" + "".join(f"refund,{at}\n" for at in range(9))
    assert [match.similar for match in search({name: text}, "refund").matches] == [None] * 5


def test_a_running_header_takes_one_place(tmp_path):
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for page, bird in enumerate(["heron", "stork", "coot", "grebe", "swan", "rail", "crane"], 1):
        canvas.drawString(72, 800, f"Wetland survey, page {page}")
        canvas.drawString(72, 500, f"The {bird} was seen by the water.")
        canvas.drawString(72, 480, "It likes the wetland." if page == 6 else f"No other {bird} came.")
        canvas.showPage()
    canvas.save()
    matches = FileSearch(tmp_path / "a.pdf").run().file_search("wetland survey").matches
    assert [(match.page, match.similar) for match in matches[:2]] == [(1, 6), (6, None)]
    assert matches[2].snippet.startswith("Wetland survey")


@pytest.mark.parametrize("context_lines", [1, 3, 8])
def test_a_line_is_sent_once_and_none_that_was_asked_for_is_lost(context_lines):
    lines = [
        f"Point {at} on the {'remote' if at in (3, 4, 6, 11, 30, 36) else 'agenda'}." for at in range(50)
    ]
    matches = search({"a.txt": "\n".join(lines)}, "remote", top_k=10, context_lines=context_lines).matches
    sent = [line for match in matches for line in (*match.before, match.snippet, *match.after)]
    near = [
        line
        for at, line in enumerate(lines)
        if any(abs(at + 1 - match.line_number) <= context_lines for match in matches)
    ]
    assert sorted(sent, key=lines.index) == near
    for match in matches:
        own = [*match.before, match.snippet, *match.after]
        assert own == lines[match.line_number - 1 - len(match.before) :][: len(own)]


def test_one_word_leads_to_the_file_of_that_name():
    files = {"notes.txt": "Keep passwords safe.", "passwords.txt": "wifi: heron42"}
    assert [match.file for match in search(files, "passwords").matches] == ["notes.txt", "passwords.txt"]
    assert "passwords.txt" in search(files, "passwords", top_k=1).message


def test_empty_files_share_one_short_notice_beside_hits():
    files = {"a.py": "import os", "b/__init__.py": "", "py.typed": "", "c.txt": "\n"}
    notices = search(files, "import").model_dump()["notices"]
    assert json.dumps(notices) == '[{"code": "skipped", "message": "3 files hold no text."}]'
    assert {notice.file for notice in search(files, "zebra").notices} == files.keys() - {"a.py"}


def test_a_line_that_matches_only_by_its_hidden_part_comes_last():
    hidden = '<p>Terms apply. <span style="display:none">The refund period is one refund period.</span></p>\n'
    text = f"<html><body>\n{hidden * 12}<p>Ask for a refund within a week.</p>\n</body></html>"
    matches = search({"a.html": text}, "refund period").matches
    assert [match.hidden for match in matches] == [None, True, True, True, True]


def test_in_one_line_of_json_the_record_is_that_of_the_match():
    paths = {f"/p{at}": {"get": {"summary": "needle" if at == 40 else "other thing"}} for at in range(80)}
    assert search({"a.json": json.dumps({"paths": paths})}, "needle").matches[0].record == "paths"


def test_a_window_has_no_context_that_is_far_from_it():
    line = "The heron came. " + "Words after. " * 60
    (match,) = search({"a.txt": f"Line above.\n{line}\nLine below."}, "heron").matches
    assert (match.before, match.after) == (["Line above."], [])


def test_beside_hits_several_cut_files_share_a_notice():
    files = [Attachment(f"{bird}.txt", f"{bird}\n" * 500) for bird in ("coot", "heron", "swan")]
    notices = FileSearch(files, max_text_bytes=1024).run().file_search("heron").notices
    assert [notice.file for notice in notices] == ["heron.txt", None]
    assert "coot.txt, swan.txt" in notices[1].message
