"""One table gives the same header on a hit, and the same rows to SQL, whatever file it comes in."""

import csv
import io
from html import escape

import docx
import pytest

from file_search.extract import ASIDE, Document, Table, encode_lines
from file_search.extract.grids import grids_of
from tests.extract import makers
from tests.extract.helpers import hit
from tests.tables.helpers import ask, workbook

# Each has its rows, the header of a hit on "Lyon", and its records.
TABLES = {
    "plain": (
        [["City", "Opened", "Staff"], ["Paris", "2024-01-31", "12"], ["Lyon", "2025-06-02", "7"]],
        ["City", "Opened", "Staff"],
        [["Paris", "2024-01-31", 12], ["Lyon", "2025-06-02", 7]],
    ),
    "amounts, gaps and bars": (
        [["City", "Note", "Rent"], ["Paris", "a | b", "$1,200.50"], ["Lyon", "", "($300.00)"]],
        ["City", "Note", "Rent"],
        [["Paris", "a | b", 1200.5], ["Lyon", None, -300]],
    ),
    "a total": (
        [["City", "Rent"], ["Paris", "120"], ["Lyon", "75"], ["Nice", "31"], ["Total", "226"]],
        ["City", "Rent"],
        [["Paris", 120], ["Lyon", 75], ["Nice", 31]],
    ),
    "two header rows": (
        [
            ["City", "2024", "", "2025", ""],
            ["", "H1", "H2", "H1", "H2"],
            ["Paris", *"1528"],
            ["Lyon", *"9473"],
        ],
        ["City", "2024 H1", "2024 H2", "2025 H1", "2025 H2"],
        [["Paris", 1, 5, 2, 8], ["Lyon", 9, 4, 7, 3]],
    ),
}


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode()


def as_html(rows):
    body = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>\n" for row in rows)
    return f"<html><body><table>\n{body}</table></body></html>".encode()


def as_epub(rows):
    container = '<container><rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    package = """<package><manifest><item id="one" href="one.xhtml" media-type="application/xhtml+xml"/>
        </manifest><spine><itemref idref="one"/></spine></package>"""
    parts = {"mimetype": "application/epub+zip", "META-INF/container.xml": container, "book.opf": package}
    return makers.zipped({**parts, "one.xhtml": as_html(rows)})


def as_word(rows):
    table = (document := docx.Document()).add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return makers.saved(document)


def as_markdown(rows):
    lines = [
        [cell.replace("|", "\\|") for cell in row] for row in (rows[0], ["---"] * len(rows[0]), *rows[1:])
    ]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines).encode()


WRAPPERS = {
    "a.csv": as_csv,
    "b.xlsx": lambda rows: workbook({"1": [[cell or None for cell in row] for row in rows]}),
    "c.ods": makers.ods,
    "d.html": as_html,
    "e.eml": lambda rows: b"From: a@example.org\nContent-Type: text/html\n\n" + as_html(rows),
    "f.epub": as_epub,
    "g.docx": as_word,
    "h.md": as_markdown,
}


@pytest.mark.parametrize("name", WRAPPERS)
@pytest.mark.parametrize("table", TABLES)
def test_a_table_is_the_same_in_any_file(table, name):
    rows, header, records = TABLES[table]
    data = WRAPPERS[name](rows)
    found = hit(name, data, "Lyon", tables=True)
    assert found["header"] == ("," if name == "a.csv" else " | ").join(header)
    reply = ask({name: data}, f"SELECT * EXCLUDE (_line) FROM {found['table']}")
    assert (reply["columns"], reply["rows"]) == (header, records)


def test_tables_that_are_only_marked_still_give_their_cells():
    """As a third party's extractor gives them, and as earlier releases stored a workbook."""
    lines = ["Rates", "Item | Rate", "a \\| b | 7.5%"]
    document = Document(
        text=encode_lines(lines),
        readable=encode_lines([*lines[:2], f"{lines[2]}{ASIDE} | 0.075"]),
        tables=(Table(1, 1, sheet="Rates"), Table(3, 3, "Item | Rate", "Rates", (5,))),
    )
    (grid,) = grids_of(document)
    assert [(row.number, row.line, row.values) for row in grid.rows()] == [
        (4, 2, ["Item", "Rate"]),
        (5, 3, ["a | b", "0.075"]),
    ]
