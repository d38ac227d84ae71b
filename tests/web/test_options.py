"""The form's further settings, a file's metadata, the other arguments of a test, and SQL."""

import subprocess
import sys

import pytest

from tests.web.driver import PHONE, expect

pytestmark = pytest.mark.browser

SALES = "region,amount,note\nNorth,10,<b>first</b>\nSouth,32,\nNorth,5,last\n"


def set_option(modal, label, value):
    box = modal.panel.get_by_label(label, exact=True)
    box.fill(value)
    box.blur()


def test_further_settings_are_folded_away_and_saved(modal, server):
    page = modal.page
    expect(modal.field("name")).to_be_visible()
    for label in ("SQL on tables", "Other wordings"):
        expect(page.get_by_label(label)).to_be_hidden()
    page.get_by_text("More settings").click()
    page.get_by_label("Whole files on request").uncheck()
    page.get_by_label("SQL on tables").check()
    page.get_by_label("Page pictures").check()
    page.get_by_label("Metadata keys").fill("year, customer ,year")
    page.get_by_label("Longest reply").fill("2000")
    modal.add({"a.txt": "A walrus.\n" * 150})
    modal.assert_accessible()
    expected = {"allow_whole_files": False, "tables": True, "page_images": True}
    expected |= {"metadata_keys": ["year", "customer"], "max_reply_characters": 2000}
    assert server.get(f"/tools/{modal.save()}").items() >= expected.items()
    page.reload()
    expect(page.get_by_label("Metadata keys")).to_have_value("year, customer")
    # The model's small budget is not the viewer's.
    modal.button("a.txt").click()
    expect(modal.dialog.locator(".line")).to_have_count(150)


def test_metadata_is_typed_stored_and_filtered_by(modal, server):
    modal.add({"old.txt": "Walrus one.\n", "new.txt": "Walrus two.\n"})
    for name, year in (("old.txt", "2023"), ("new.txt", "2024")):
        modal.button(f"Metadata of {name}").click()
        for key, value in (("year", year), ("zip", "01234")):
            modal.dialog.get_by_label("Key", exact=True).last.fill(key)
            modal.dialog.get_by_label("Value").last.fill(value)
            modal.button("Add a key").click()
        modal.assert_accessible()
        modal.button("Apply").click()
        expect(modal.row(name)).to_contain_text(f"year: {year} · zip: 01234")
    tool = server.get(f"/tools/{modal.save()}")
    assert (tool["metadata_keys"], tool["files"][0]["metadata"]) == (
        ["year", "zip"],
        {"year": 2023, "zip": "01234"},
    )

    modal.search("walrus")
    modal.button("Options").click()
    modal.button("Add a filter").click()
    modal.panel.get_by_label("Comparison").select_option("gte")
    set_option(modal, "Value", "2024")
    expect(modal.hits).to_contain_text(["new.txt"])
    expect(modal.hits).to_have_count(1)
    modal.assert_accessible()
    modal.button("Remove this filter").click()
    expect(modal.hits).to_have_count(2)


def test_each_option_reaches_the_search(modal):
    long = "A narwhal.\nOne.\nTwo.\n" + "Filler text.\n" * 17_000 + "The last walrus.\n"
    modal.add({"many.txt": "A walrus.\n\nAnother walrus.\n", "long.txt": long, "none.txt": "Nothing.\n"})
    modal.search("walrus")
    quotes = modal.hits.locator("blockquote")
    expect(quotes).to_have_count(2)
    modal.button("Options").click()
    set_option(modal, "Hits per file", "1")
    expect(quotes).to_have_count(1)
    expect(modal.panel.locator(".by-file")).to_contain_text("none.txt")
    set_option(modal, "Other wordings", "narwhal")
    set_option(modal, "Context lines", "8")
    expect(modal.hits.filter(has_text="narwhal").locator(".context")).to_have_count(8)
    set_option(modal, "Other wordings", "")
    modal.panel.get_by_label("Read past the cuts").check()
    modal.hits.filter(has_text="last walrus").get_by_role("button").click()
    expect(modal.dialog.locator("[aria-current]")).to_have_text("17004The last walrus.")


def test_sql_result_is_a_grid_whose_line_opens_the_row(visit, server):
    modal = visit(server.url, viewport=PHONE)
    modal.add({"sales.csv": SALES, "other.csv": "a,b\n1,2\n"})
    modal.tab("sql")
    modal.button("Turn on SQL for this tool").click()
    modal.button("sales").click()
    grid = modal.panel.get_by_role("table")
    expect(grid.get_by_role("row")).to_have_count(4)
    expect(grid).to_contain_text("<b>first</b>")
    modal.assert_accessible()
    modal.button("Open sales.csv at line 3").click()
    expect(modal.dialog.locator("[aria-current]")).to_have_text("3South,32,")
    expect(modal.dialog.locator(".table-header")).to_contain_text("region,amount,note")
    modal.button("close").click()

    modal.run_sql("SELECT region, sum(amount) AS total FROM sales GROUP BY 1 ORDER BY 1")
    expect(grid.get_by_role("cell")).to_have_text(["North", "15", "South", "32"])
    modal.assert_fits()
    modal.run_sql("SELECT file, line_number FROM lines WHERE text = '1,2'")
    expect(modal.button("Open other.csv at line 2")).to_be_visible()
    modal.run_sql("SELECT nothing FROM sales")
    expect(modal.panel.get_by_role("alert")).to_contain_text("nothing")
    expect(grid).to_have_count(0)


def test_by_file_tells_exact_loose_cut_and_none_apart_and_use_it_keeps_the_options(modal):
    files = {"exact.txt": "A late penalty.\n", "loose.txt": "A late fee.\n", "none.txt": "Nothing.\n"}
    modal.add(files | {"cut.txt": "Filler text.\n" * 17_000 + "A late penalty.\n"})
    modal.search("late penalty")
    modal.button("Options").click()
    set_option(modal, "Hits per file", "1")
    by_file = modal.panel.locator(".by-file")
    summary = "By file: 1 with every word, 1 with only a loose hit, 1 cut before any hit, 1 with none"
    expect(by_file.locator("summary")).to_have_text(summary)
    expect(by_file.locator("li, p")).to_contain_text(["exact.txt", "loose.txt", "cut.txt", "none.txt"])

    set_option(modal, "Only in", "*t.txt")
    modal.panel.get_by_label("Read past the cuts").check()
    modal.save()
    modal.tab("use")
    ran = subprocess.run([sys.executable, "-c", modal.copied()], capture_output=True, text=True, check=True)
    assert {line.split()[0] for line in ran.stdout.splitlines()} == {"exact.txt", "cut.txt"}


def test_sql_grid_keeps_digits_links_no_data_and_a_slow_query_stops(visit, server):
    data = b"file,line_number,id,amount\nlog.csv,1,9007199254740993,12345678.5\nb,2,2,0.25\n"
    modal = visit(f"{server.url}/?tool={server.tool({'log.csv': data}, tables=True)}")
    modal.tab("sql")
    modal.run_sql("SELECT file, line_number, id, amount FROM log")
    grid = modal.panel.get_by_role("table")
    expect(grid.get_by_role("cell")).to_contain_text(["9007199254740993", "12345678.50", "0.25"])
    expect(grid.get_by_role("button")).to_have_count(0)
    expect(modal.panel.locator(".basis")).to_contain_text("2 records")

    modal.run_sql("SELECT max(hash(range)) FROM range(1000000000000)")
    modal.button("Stop").click()
    expect(modal.panel).to_contain_text("The query was stopped.")
    modal.run_sql("SELECT count(*), max(amount) FROM log")
    expect(grid.get_by_role("cell")).to_have_text(["2", "12345678.50"])
