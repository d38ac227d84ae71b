"""Highlighting, further hits, and the file opened at a hit."""

import io
import json

import pytest
from openpyxl import Workbook

from tests.web.driver import expect

pytestmark = pytest.mark.browser


def test_marks_are_the_engines_in_the_hit_and_in_the_file(modal):
    modal.add({"a.txt": "😀😀 Le délai de résiliation, et les délais.\n"})
    modal.search("delai")
    expect(modal.hits.locator("mark")).to_have_text(["délai", "délais"])
    modal.hits.get_by_role("button").click()
    expect(modal.dialog.locator("mark")).to_have_text(["délai", "délais"])


def test_typo_is_marked_and_explained(modal):
    modal.add({"a.txt": "The walrus eats shellfish.\n"})
    modal.search("shelfish xylophone")
    expect(modal.hits.locator("mark")).to_have_text("shellfish")
    expect(modal.panel).to_contain_text("“shellfish” instead of “shelfish”. Found nowhere: “xylophone”.")


def test_more_hits_follow_the_first_five(modal):
    modal.add({"a.txt": "".join(f"Walrus number {number}.\n\n" for number in range(7))})
    modal.search("walrus")
    expect(modal.panel).to_contain_text("5 hits · 7 lines with every word")
    modal.button("More hits").click()
    expect(modal.hits).to_have_count(7)
    expect(modal.hits.nth(5).get_by_role("button")).to_be_focused()
    assert len(set(modal.hits.locator("blockquote").all_text_contents())) == 7
    expect(modal.button("More hits")).to_have_count(0)


def test_failure_of_more_hits_is_shown_where_it_was_asked(modal):
    modal.add({"a.txt": "".join(f"Before.\nWalrus number {number}.\nAfter.\n\n" for number in range(7))})
    modal.search("walrus")
    modal.page.route("**/calls/*", lambda route: route.abort())
    modal.button("More hits").click()
    expect(modal.panel.get_by_role("alert")).to_be_in_viewport(ratio=0.9)
    expect(modal.hits).to_have_count(5)
    modal.page.unroute_all()
    modal.button("More hits").click()
    expect(modal.hits).to_have_count(7)


def test_query_over_the_limit_gets_the_servers_reason(modal):
    modal.search("walrus " * 400)
    expect(modal.panel.get_by_role("alert")).to_contain_text("max_query_characters")


def test_expired_test_run_is_replaced_unseen(modal, server):
    modal.add({"a.txt": "A walrus.\nA narwhal.\n"})
    run_id = modal.search("walrus").url.split("/")[-3]
    server.delete(f"/runs/{run_id}")
    modal.search("narwhal")
    expect(modal.hits.locator("blockquote")).to_have_text("A narwhal.")


def test_reference_opens_its_target(modal):
    modal.add({"deal.md": "# Deal\n\nThe walrus is paid as Exhibit B says.\n\n## Exhibit B\n\nIn fish.\n"})
    modal.search("walrus")
    modal.button("Exhibit B · line 5").click()
    current = modal.dialog.locator("[aria-current]")
    expect(current).to_have_text("5## Exhibit B")
    modal.button("close").click()

    modal.hits.get_by_role("button").first.click()
    modal.dialog.get_by_role("button", name="Exhibit B").click()
    expect(current).to_have_text("5## Exhibit B")
    modal.button("Back").click()
    expect(current).to_have_text("3The walrus is paid as Exhibit B says.")
    expect(current.locator("mark")).to_have_text("walrus")


def test_reference_that_wraps_is_a_link_on_its_first_line(modal):
    modal.add({"deal.md": "# Deal\n\nAn Exhibit, paid as Exhibit\nB says.\n\n## Exhibit B\n\nIn fish.\n"})
    modal.button("deal.md").click()
    expect(modal.dialog.locator(".line").nth(2)).to_have_text("3An Exhibit, paid as Exhibit")
    modal.button("Exhibit").click()
    expect(modal.dialog.locator("[aria-current]")).to_have_text("6## Exhibit B")


def test_row_comes_with_its_sheet_and_its_whole_header(modal):
    book = Workbook()
    book.active.title = "Stock"
    names = [f"A rather long column name {number}" for number in range(20)]
    for row in (names, ["seal", *range(19)], ["walrus", *range(19)]):
        book.active.append(row)
    book.save(saved := io.BytesIO())
    modal.add({"stock.xlsx": saved.getvalue()})
    modal.search("walrus")
    modal.hits.get_by_role("button").click()
    expect(modal.dialog.locator(".facts")).to_contain_text("sheet Stock · row 3")
    for header in (modal.hits.locator(".header"), modal.dialog.locator(".table-header")):
        expect(header).to_contain_text(names[-1])
        assert header.evaluate("one => one.scrollWidth <= one.clientWidth")
    modal.assert_accessible()


@pytest.mark.parametrize(
    "lines",
    [
        [f"Line {number}" if number != 300 else "The\twalrus" for number in range(1, 701)],
        ["first", "é😀 " * 12_000 + "walrus " + "word " * 9_000, "", "last"],
    ],
    ids=["many lines", "one long line"],
)
def test_file_opens_at_the_hit_and_unfolds_to_its_exact_text(modal, lines):
    modal.add({"a.txt": "\n".join(lines)})
    modal.search("walrus")
    modal.hits.get_by_role("button").click()
    expect(modal.dialog.locator("mark")).to_be_in_viewport()
    gaps = modal.dialog.locator(".gap")
    assert gaps.count() == 2
    while gaps.count():
        gaps.first.get_by_role("button").click()
        expect(modal.dialog.locator(".waiting")).to_have_count(0)
    shown = {}
    for number, text in modal.dialog.locator(".line").evaluate_all(
        "rows => rows.map(row => [parseInt(row.firstChild.textContent), row.lastChild.textContent])"
    ):
        shown[number] = shown.get(number, "") + text
    assert list(shown.items()) == list(enumerate(lines, 1))


def test_hit_says_whose_it_is_how_many_are_like_it_and_what_is_hidden(modal):
    log = "".join(f"2024-01-01 10:00:{second:02} ERROR walrus {second} left\n" for second in range(9))
    paths = json.dumps({"zoo": {"pool": {"x": 1, "y": 2, "animal": "walrus"}}}, indent=1)
    page = '<p>Price list</p>\n<p>A <span style="display:none">walrus costs 99</span> today</p>\n'
    modal.add({"app.log": log, "api.json": paths, "page.html": page})
    modal.search("walrus")
    expect(modal.hits.filter(has_text="app.log").first).to_contain_text("8 more lines like it")
    expect(modal.hits.filter(has_text="api.json").locator(".record")).to_contain_text("pool")

    modal.search("costs")
    hit = modal.hits.filter(has_text="Hidden text")
    expect(hit.locator(".hidden-text")).to_contain_text("walrus costs 99")
    modal.assert_accessible()
    hit.get_by_role("button").click()
    expect(modal.dialog.locator(".hidden-text")).to_have_text("walrus costs 99")
    expect(modal.dialog).not_to_contain_text("⟦")
