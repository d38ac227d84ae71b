"""`read_file(compare_to=)` gives the passages that differ, and nothing else."""

import io
import textwrap

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from file_search import Attachment, FileSearch, FileSearchError, Limits
from file_search_api.cli import app

HEIRS = ["heirs", "assigns", "agents", "lenders", "insurers", "tenants", "trustees"]
CLAUSES = [
    f"{number}. Acme’s duty number {number} runs for thirty days, and binds its {HEIRS[number % 7]} alike."
    for number in range(1, 41)
]
AMENDED = [clause.replace("thirty", "ninety") if clause.startswith("7.") else clause for clause in CLAUSES]


def as_text(clauses, width=60):
    return "\n\n".join(textwrap.fill(clause, width) for clause in clauses).replace("’", "'")


def as_word(clauses):
    document = docx.Document()
    for clause in clauses:
        document.add_paragraph(clause)
    document.save(out := io.BytesIO())
    return out.getvalue()


def as_pdf(clauses):
    lines, canvas = as_text(clauses, 45).split("\n"), Canvas(out := io.BytesIO())
    for page, first in enumerate(range(0, len(lines), 37), 1):
        canvas.drawString(72, 810, "Supply Agreement, confidential")
        for number, line in enumerate(lines[first : first + 37]):
            canvas.drawString(72, 740 - 16 * number, line)
        canvas.drawString(290, 30, f"Page {page}")
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def run_of(old, new, old_name="old.txt", new_name="new.txt", **settings):
    return FileSearch(
        [Attachment(old_name, old), Attachment(new_name, new)], navigation=True, **settings
    ).run()


def changes(old, new, kind="txt"):
    reply = run_of(old, new, f"old.{kind}", f"new.{kind}").read_file(f"new.{kind}", compare_to=f"old.{kind}")
    return [(one.old_line, one.old, one.new_line, one.new) for one in reply.changes]


@pytest.mark.parametrize(("name", "make"), [("old.txt", as_text), ("old.docx", as_word), ("old.pdf", as_pdf)])
def test_wrapping_pages_and_formats_make_no_difference(name, make):
    run = run_of(make(CLAUSES), as_text(AMENDED, 78), name)
    [change] = run.read_file("new.txt", compare_to=name).changes
    assert "thirty days" in change.old
    assert change.new.endswith("duty number 7 runs for ninety days, and binds its heirs alike.")
    assert "number 7" in run.read_file(name, change.old_line, change.old_end_line or change.old_line).text
    assert "ninety" in run.read_file("new.txt", change.new_line, change.new_end_line).text


def test_equal_texts_are_said_to_be_equal():
    reply = run_of(as_text(CLAUSES), as_text(CLAUSES, 90)).read_file("new.txt", compare_to="old.txt")
    assert (reply.total_changes, reply.changes) == (0, [])
    assert "same text" in reply.message


def test_an_added_and_a_removed_sentence_stand_alone():
    old = "First comes rent.\nThen come fees.\nThen taxes apply.\nLast comes the deposit.\n"
    new = "First comes rent.\nPets are banned.\nThen come fees.\nThen taxes apply.\n"
    assert changes(old, new) == [(2, "", 2, "Pets are banned."), (4, "Last comes the deposit.", 4, "")]


@pytest.mark.parametrize(
    ("old", "new"), [("is -5", "is 5"), ("- 5 | 6", "5 | 6"), ("2**3", "23"), ("May", "may")]
)
def test_a_sign_or_a_capital_is_a_difference(old, new):
    assert len(changes(f"The change {old} here.", f"The change {new} here.")) == 1


def test_code_and_data_are_compared_by_line():
    assert changes("if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n", "py") == [(3, "    c()", 3, "c()")]
    assert changes("id,n\n1,5\n2,6\n", "id,n\r\n1,5\r\n2,7\r\n", "csv") == [(3, "2,6", 3, "2,7")]


def test_a_change_past_the_cut_is_found():
    old = "The rent is due monthly.\n" * 12_000
    assert changes(old + "Pets are welcome.", old + "Pets are banned.") == [
        (12_001, "Pets are welcome.", 12_001, "Pets are banned.")
    ]


def test_text_that_is_now_hidden_is_a_change():
    old = "<p>Rent is due.</p>\n<p>Pets are banned.</p>\n"
    [(_, _, _, new)] = changes(old, old.replace("<p>Pets", "<p hidden>Pets"), "html")
    assert new == "⟦hidden: Pets are banned.⟧"


def test_a_file_with_no_text_is_not_compared():
    reply = run_of(b"%PDF-1.4 broken", "Rent is due.", "old.pdf").read_file("new.txt", compare_to="old.pdf")
    assert reply.total_changes is None
    assert [notice.file for notice in reply.notices] == ["old.pdf"]


def test_a_section_narrows_the_changes():
    old = "# Rent\n\nIt is ten pounds.\n\n# Pets\n\nThey are welcome.\n"
    run = run_of(old, old.replace("ten", "six").replace("welcome", "banned"), "old.md", "new.md")
    [change] = run.read_file("new.md", section="Pets", compare_to="old.md").changes
    assert (change.section, change.new.endswith("They are banned.")) == ("Pets", True)


@pytest.mark.parametrize("separator", ["\n", " "])
def test_going_on_gives_every_change_once(separator):
    old = separator.join(
        f"Item {number} costs ten pounds. It is in stock. It ships fast." for number in range(90)
    )
    run, found, place = run_of(old, old.replace("ten", "six"), max_reply_characters=2_000), [], {}
    while place is not None:
        reply = run.read_file("new.txt", compare_to="old.txt", **place)
        assert len(reply.model_dump_json()) <= 2_000
        found += [change.new for change in reply.changes]
        place = reply.next_start_line and {"start_line": reply.next_start_line, "column": reply.next_column}
    assert found == [f"Item {number} costs six pounds." for number in range(90)]


def test_files_too_unlike_for_the_time_allowed_get_an_error():
    old, new = (" ".join(f"{letter}{number}" for number in range(150_000)) for letter in "ab")
    with pytest.raises(FileSearchError) as raised:
        run_of(old, new, limits=Limits(call_timeout_seconds=2)).read_file("new.txt", compare_to="old.txt")
    assert raised.value.code == "limit_exceeded"


LINES = st.lists(st.sampled_from(["a = 1", "b = 2", "c = 3", "d = 4"]), min_size=1, max_size=12)


@given(LINES, LINES)
def test_the_changes_turn_the_old_lines_into_the_new(old, new):
    made = list(old)
    for old_line, was, new_line, now in reversed(
        changes("\n".join([*old, "end"]), "\n".join([*new, "end"]), "py")
    ):
        assert now.splitlines() == new[new_line - 1 :][: len(now.splitlines())]
        made[old_line - 1 : old_line - 1 + len(was.splitlines())] = now.splitlines()
    assert made == new


def test_the_command_prints_both_sides_and_exits_as_diff_does(tmp_path):
    for folder, text in (
        ("v1", as_text(CLAUSES)),
        ("v2", as_text(AMENDED, 78)),
        ("v3", as_text(CLAUSES, 30)),
    ):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "terms.txt").write_text(text)

    def diff(old, new):
        paths = [str(tmp_path / folder / "terms.txt") for folder in (old, new)]
        return CliRunner().invoke(app, ["diff", *paths])

    result = diff("v1", "v2")
    _, was, now = result.stdout.splitlines()
    assert (result.exit_code, was[0], "thirty" in was, now[0], "ninety" in now) == (1, "-", True, "+", True)
    assert [diff("v1", other).exit_code for other in ("v3", "v1", "missing")] == [0, 0, 2]


def test_a_change_has_its_own_section_where_clauses_run_together():
    old = "1.1 Term.   It runs  for a year.  1.2 Fees. They are ten euros. 1.3 Notices. They go by post.\n"
    new = old.replace("ten", "nine").replace("post", "mail")
    run = FileSearch([Attachment("old.txt", old), Attachment("new.txt", new)]).run()
    found = run.read_file("new.txt", compare_to="old.txt").changes
    assert [change.section for change in found] == ["1.2 Fees", "1.3 Notices"]
    [change] = run.read_file("new.txt", compare_to="old.txt", section="1.2").changes
    assert change.new == "They are nine euros."


def test_markdown_s_links_and_emphasis_are_no_change_from_a_page():
    old = Attachment("a.md", "# Rules\n\nSee [the policy](policy.md) and *this* one.\n")
    new = Attachment("b.html", "<h1>Rules</h1><p>See the policy and <i>this</i> one.</p>")
    assert FileSearch([old, new]).run().read_file("b.html", compare_to="a.md").total_changes == 0


def test_data_in_two_formats_differs_by_its_rows():
    old = Attachment("a.csv", 'item;price\ntea;"1,5"\nrice;2,5\nsalt;3\n')
    new = Attachment("b.json", '[["item", "price"],\n["tea", "1,5"],\n["rice", "2,9"],\n["salt", 3]]')
    [change] = FileSearch([old, new]).run().read_file("b.json", compare_to="a.csv").changes
    assert (change.old, change.new) == ("rice;2,5", '["rice", "2,9"],')


def test_a_change_is_shown_however_far_into_a_minified_line_it_lies():
    old = "{" + ",".join(f'"k{number}":{number}' for number in range(3_000)) + "}"
    [(_, was, _, now)] = changes(old, old.replace(":2000,", ":7,"), "json")
    assert '"k2000":2000,' in was
    assert '"k2000":7,' in now
