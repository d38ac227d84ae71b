"""A hit's page, drawn beside its text."""

import io
import zipfile

import pytest

from tests.extract.helpers import needs_tesseract
from tests.extract.makers import picture
from tests.web import pages
from tests.web.driver import PHONE, expect, pdf

pytestmark = pytest.mark.browser


def open_hit(modal, name, data):
    modal.add({name: data})
    modal.search("walrus")
    modal.hits.get_by_role("button").click()
    page = modal.dialog.get_by_role("img", name="marked")
    expect(page).to_be_visible()
    return page


@pytest.mark.parametrize(
    ("make", "viewport", "x", "y"),
    [
        (pages.two_columns, PHONE, 0.66, 0.585),
        (pages.rotated, None, 0.16, 0.625),
        pytest.param(pages.scanned, None, 0.31, 0.49, marks=needs_tesseract),
    ],
)
def test_line_is_marked_where_it_stands_and_in_view(visit, server, make, viewport, x, y):
    modal = visit(server.url, **({"viewport": viewport} if viewport else {}))
    mark = open_hit(modal, "report.pdf", make()).evaluate(pages.FIND_MARK)
    assert mark == {"x": pytest.approx(x, abs=0.04), "y": pytest.approx(y, abs=0.03), "seen": True}
    modal.assert_fits()
    if viewport:
        modal.assert_accessible()
        modal.choose("Text")
    expect(modal.dialog.locator("[aria-current] mark")).to_be_in_viewport()
    ocr = int(make is pages.scanned)
    for place in (
        modal.hits,
        modal.rows,
        modal.dialog.locator(".facts"),
        modal.dialog.locator(".break:visible"),
    ):
        expect(place.get_by_text("OCR")).to_have_count(ocr)


def test_phone_zooms_no_further_than_the_marked_line_allows(visit, server):
    modal = visit(server.url, viewport=PHONE)
    page = open_hit(modal, "report.pdf", pages.long_line())
    box, desk = page.bounding_box(), modal.dialog.locator(".desk").bounding_box()
    middle = box["x"] + page.evaluate(pages.FIND_MARK)["x"] * box["width"]
    assert box["width"] > 1.5 * desk["width"]
    assert middle == pytest.approx(desk["x"] + desk["width"] / 2, abs=8)


def test_pages_turn_with_their_text_and_the_original_downloads_under_a_key(visit, keyed_server):
    data = pdf([[f"Sheet {page}.", *["A walrus."] * (page == 2)] for page in range(1, 23)])
    modal = visit(keyed_server.url)
    modal.unlock(keyed_server.key)
    open_hit(modal, "long report.pdf", data)
    modal.assert_accessible()
    canvas, number = modal.dialog.get_by_role("img"), modal.dialog.get_by_label("Page number")
    modal.button("Next page").click()
    expect(canvas).to_have_accessible_name("page 3")
    assert canvas.evaluate(pages.FIND_MARK) is None
    expect(modal.dialog.locator(".facts")).to_contain_text("page 3")
    modal.button("Previous page").click()
    expect(canvas).to_have_accessible_name("Page 2, with line 3 marked")
    modal.dialog.get_by_text("Sheet 5.").click()
    expect(canvas).to_have_accessible_name("Page 5, with line 6 marked")
    number.fill("99")
    number.press("Enter")
    expect(canvas).to_have_accessible_name("page 22")
    expect(modal.dialog).to_contain_text("Sheet 22.")
    expect(modal.button("Next page")).to_be_disabled()

    with modal.page.expect_download() as download:
        modal.button("Original").click()
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == (
        "long report.pdf",
        data,
    )


@needs_tesseract
def test_picture_is_shown_with_its_line_marked(modal):
    picture("Seen on the ice today", pages.SOUGHT).save(saved := io.BytesIO(), format="PNG")
    assert open_hit(modal, "note.png", saved.getvalue()).evaluate(pages.FIND_MARK)["seen"]


def test_member_of_an_archive_opens_as_a_file(modal):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("2024/report.pdf", pages.two_columns())
        archive.writestr("notes.txt", "A seal.\n")
        archive.writestr("broken.pdf", b"%PDF-1.4 and no more")
    assert open_hit(modal, "pack.zip", saved.getvalue()).evaluate(pages.FIND_MARK)["seen"]
    expect(modal.dialog.get_by_role("heading")).to_have_text("pack.zip/2024/report.pdf")
    expect(modal.button("Original")).to_have_attribute("title", "Download pack.zip")
    modal.button("close").click()
    expect(modal.rows.locator(".callout")).to_contain_text("broken.pdf")
    modal.page.get_by_text("Files inside").click()
    modal.assert_accessible()
    modal.button("notes.txt").click()
    expect(modal.dialog.locator(".line")).to_have_text("1A seal.")
