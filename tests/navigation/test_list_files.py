import json

import pytest

from file_search import Attachment, FileSearch, FileSearchError
from tests.navigation.helpers import CONTRACT, pdf, run_over


def test_one_call_previews_every_file():
    files = [Attachment("a.txt", CONTRACT, id="f1"), Attachment("b.pdf", pdf(["Annual Report"], ["More."]))]
    reply = FileSearch(files).run().list_files()
    contract, report = reply.files
    assert (contract.file, contract.file_id, contract.title) == ("a.txt", "f1", "SUPPLY AGREEMENT")
    assert (contract.date, contract.size, contract.lines) == ("2025-03-03", len(CONTRACT), 27)
    assert contract.preview == "\n".join(filter(None, CONTRACT.split("\n")))
    assert (report.title, report.pages) == ("Annual Report", 2)
    assert (reply.total_files, reply.next_offset) == (2, None)


@pytest.mark.parametrize(("count", "low", "high"), [(1, 2_990, 3_000), (5, 1_490, 1_500), (40, 70, 200)])
def test_previews_shrink_so_that_all_files_fit(count, low, high):
    reply = run_over({f"{n}.txt": "some words here.\n" * 400 for n in range(count)}).list_files()
    assert len(reply.files) == count
    assert all(low <= len(entry.preview) <= high and entry.preview.endswith("…") for entry in reply.files)


def test_a_single_file_has_its_full_outline_and_others_their_top():
    text = "".join(f"# Part {n}\n" + "".join(f"## Step {n}.{m}\n" for m in range(9)) for n in range(5))
    run = run_over({"a.md": text, "b.md": text})
    assert [heading.text for heading in run.list_files().files[0].headings] == [f"Part {n}" for n in range(5)]
    assert len(run.list_files("a.md").files[0].headings) == 50


def test_an_outline_too_long_for_the_reply_says_so():
    reply = run_over({"a.md": "".join(f"# Heading {n}\n" for n in range(2_000))}).list_files()
    assert 300 < len(reply.files[0].headings) < 2_000
    assert [notice.code for notice in reply.notices] == ["reply_shortened"]


def test_pattern_is_a_glob():
    run = run_over({"a.md": "x", "sub/b.md": "x", "c.txt": "x"})
    assert [entry.file for entry in run.list_files("*.md").files] == ["a.md", "sub/b.md"]
    with pytest.raises(FileSearchError, match=r"c\.txt"):
        run.list_files("c.text")


def test_unreadable_files_are_listed_with_their_notice():
    reply = run_over({"bad.pdf": b"%PDF-1.7 broken"}).list_files()
    assert [(entry.file, entry.lines) for entry in reply.files] == [("bad.pdf", 0)]
    assert [notice.code for notice in reply.notices] == ["unreadable"]


def test_nothing_to_list():
    assert json.loads(run_over({}).call("list_files"))["message"].startswith("No indexable files attached")
    assert "past the last" in run_over({"a.txt": "x"}).list_files(offset=1).message


@pytest.mark.parametrize(
    ("name", "text", "title"),
    [
        ("a.md", "---\ntitle: 'Field Guide'\n---\nText.\n", "Field Guide"),
        ("a.md", "Intro text.\n\n# The *Guide*\n", "The Guide"),
        ("a.txt", "Exhibit 10.3\nEXECUTION COPY\n\nLoan Agreement\nbetween us\n", "Loan Agreement"),
        ("a.txt", "LOAN AGREEMENT This Loan Agreement is made by us. " * 9, "LOAN AGREEMENT"),
        ("a.txt", "EXHIBIT B\nPrice List\n", "EXHIBIT B - Price List"),
        ("a.txt", "It was a dark night.\n", None),
        ("a.csv", "Name,Price\nHammer,12\n", None),
    ],
)
def test_titles(name, text, title):
    assert run_over({name: text}).list_files().files[0].title == title


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("Policy\nEffective: 2025-06-01\n", "2025-06-01"),
        ("Policy\nIt is made by the two of us this 7th day of September, 1999.\n", "1999-09-07"),
        ("Policy Update, March 2026\n", "2026-03"),
        ("Letter\n\n3 Feb 2024\n\nDear customer,\n", "2024-02-03"),
        ("Avenant du 1er août 2011\n", "2011-08-01"),
        ("Note\nFait à Paris, le 03/04/2025 par les parties.\n", "2025-04-03"),
        ("Memo\nDate: 04/23/2025\n", "2025-04-23"),
        ("Memo\nDate: 03/04/2025\n", None),
        ("Memo\nDate: February 30, 2025\n", None),
        ("History\nThe old bridge fell down on May 4, 1987 in a storm.\n", None),
    ],
)
def test_stated_dates(text, date):
    assert run_over({"a.txt": text}).list_files().files[0].date == date
