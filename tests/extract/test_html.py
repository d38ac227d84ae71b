"""HTML tables, forms and pictures, and the shapes of CSV files."""

import base64
import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from file_search.extract import ExtractOptions, extract
from file_search.extract.html.pages import html_grids
from tests.extract.helpers import hit, hits, needs_tesseract, notices

SALES = """<p>Before</p>
<table>
<thead>
<tr><th rowspan=2>Region<th rowspan=2>Town<th colspan="2">2025
<tr><th>Q1<th>Q2
</thead>
<tr>
  <td rowspan=2>Nord</td>
  <td>Lille</td>
  <td colspan=2>closed</td>
</tr><tr>
  <td>Douai</td>
  <td></td>
  <td>70</td>
</tr>
</table>
"""


def test_a_row_is_one_record_with_its_header_and_the_cells_merged_into_it():
    found = hit("sales.html", SALES, "Nord Douai 70")
    assert "<td>Douai</td>" in found["snippet"]
    assert "<td>70</td>" in found["snippet"]
    assert found["header"] == "Region | Town | 2025 Q1 | 2025 Q2"
    assert not hits("sales.html", SALES, "Lille 70")
    (grid,) = html_grids(SALES.encode())
    assert [row.cells for row in grid.rows(3)] == [["Nord", "Lille", "closed"], ["Nord", "Douai", "", "70"]]


def test_a_table_that_lays_out_a_page_has_no_rows_but_the_one_inside_it_has():
    page = f"<table>\n<tr><td>Menu<td>News\n<tr><td>Links<td>\n{SALES}</table>"
    (table,) = extract("page.html", page.encode(), ExtractOptions()).tables
    assert (table.first_line, table.last_line) == (11, 17)


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("The limit is 10<sup>6</sup> cells", "The limit is 10⁶ cells"),
        ("le 1<SUP>er</SUP> mai, 2<sup>n</sup>", "le 1er mai, 2^n"),
        ("<input type=checkbox>Yes <input checked type='radio'/>No <option selected>Red", "☐Yes ☒No ☒Red"),
    ],
)
def test_raised_text_and_tick_boxes_keep_their_meaning(page, shown):
    assert (
        extract("a.html", page.encode(), ExtractOptions()).readable.decode().replace("\0", "") == f"{shown}\n"
    )
    assert hit("a.html", page, shown)["snippet"] == page


def page_with_picture():
    picture = Image.new("L", (900, 200), "white")
    ImageDraw.Draw(picture).text((30, 70), "Serial number KESTREL 4471", font=ImageFont.load_default(48))
    picture.save(saved := io.BytesIO(), "PNG")
    encoded = base64.b64encode(saved.getvalue()).decode()
    return f'<p>The plate:</p>\n<img src="data:image/png;base64,{encoded}">\n'


@needs_tesseract
def test_an_embedded_picture_is_read():
    assert hit("a.html", page_with_picture(), "kestrel")["snippet"] == "Serial number KESTREL 4471"


def test_a_picture_that_is_not_read_gets_a_notice_and_an_ornament_none():
    (remark,) = extract("a.html", page_with_picture().encode(), ExtractOptions(tesseract=None)).remarks
    assert remark.message.startswith("A picture in it was not searched.")
    assert "only linked" in notices("a.html", '<p>See <img src="chart.png" width=600>')["skipped"]
    assert not notices("a.html", '<p>See <img src="logo.png"><img src="a.png" width=16 height=16>')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "start", "unit"),
    [
        ("a.html", "", "<table><td>a"),
        ("a.html", "<table>", "<tr><td rowspan=99999 colspan=99999>a\n"),
        ("a.html", "<table><tr>", "<th>a"),
        ("a.html", "", "<sup>a"),
        ("a.html", "", "<b hidden>a</i>b<!--c-->"),
        ("a.html", "<style>", "@media{a b{color:red}"),
        ("a.md", "", "<!--a-->b-\nc `"),
        ("a.json", "", '"text":["a",{"text":'),
        ("a.html", '<img src="data:">', "data:image/png;base64,AAAA"),
        ("a.csv", "a,b\n", ',"'),
        ("a.csv", "a,b\n", ',"a"x'),
        ("a.csv", "a,b\n", ',""'),
        ("a.csv", "a,b\n", '"a"\n"\n'),
        ("a.csv", '"', '""a'),
    ],
)
def test_repeated_openings_take_linear_time(name, start, unit):
    data = (start + unit * (400_000 // len(unit))).encode()
    assert not extract(name, data, ExtractOptions(max_text_bytes=None)).transient
