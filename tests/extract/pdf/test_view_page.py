import io
import json

import pytest
from PIL import Image, ImageChops, ImageOps
from pypdf.generic import RectangleObject
from typer.testing import CliRunner

from file_search import Attachment, FileSearch, Limits
from file_search_api.cli import app
from tests.extract.helpers import needs_tesseract
from tests.extract.makers import pdf, picture, saved, scan, write, zipped
from tests.extract.pdf.drawing import cells_at
from tests.extract.test_pdf import LEFT, RIGHT, rewritten, turned

TWO_PAGES = pdf(["Cover"], ["Terms", "The fee is due."])


def view(data, name="a.pdf", settings=None, **arguments):
    with FileSearch([Attachment(name, data)], page_images=True, **settings or {}).run() as run:
        return run.reply("view_page", {"file": name, **arguments})


def view_hit(data, query, name="a.pdf", position=-1):
    with FileSearch([Attachment(name, data)], page_images=True).run() as run:
        found = run.file_search(query, mode="keyword").matches[position]
        return run.reply("view_page", {"file": found.file, "line_number": found.line_number})


def opened(reply):
    return Image.open(io.BytesIO(reply.image)).convert("RGB")


def assert_marks(reply, unmarked, without_the_line):
    """The mark is drawn tightly around the ink that goes when the line is left out."""
    ink = ImageChops.difference(opened(unmarked), opened(without_the_line)).getbbox()
    drawn = ImageChops.difference(opened(unmarked), opened(reply)).getbbox()
    assert drawn == pytest.approx(ink, abs=10)
    assert [
        share * side for share, side in zip(reply.box, opened(reply).size * 2, strict=True)
    ] == pytest.approx(drawn, abs=1)


def test_the_picture_is_no_part_of_the_json():
    reply = view(TWO_PAGES, page=2)
    width, height = opened(reply).size
    assert json.loads(reply.model_dump_json()) == {
        "file": "a.pdf",
        "page": 2,
        "total_pages": 2,
        "media_type": "image/png",
        "width": width,
        "height": height,
    }


@pytest.mark.parametrize(
    ("degrees", "crop"), [(0, None), (90, None), (180, None), (270, [250, 500, 560, 760])]
)
def test_a_line_is_marked_in_its_column_however_the_page_is_turned_or_cropped(degrees, crop):
    def made(right):
        def page(canvas):
            write(canvas, RIGHT)
            write(canvas, right, x=310)

        def change(writer):
            writer.pages[0].rotate(degrees).cropbox = RectangleObject(crop or writer.pages[0].mediabox)

        return rewritten(pdf(page), change)

    same_words_twice = made(RIGHT)
    without = made([RIGHT[0], "", *RIGHT[2:]])
    shown = 0 if crop else -1  # The column that is cropped away is hidden, and comes last.
    assert_marks(
        view_hit(same_words_twice, "invoices", position=shown), view(same_words_twice), view(without)
    )


def test_text_that_runs_up_the_page_is_marked():
    left, top, right, bottom = view_hit(pdf(turned, pagesize=(842, 842)), "warehouse").box
    assert (left * 842, right * 842) == pytest.approx((104, 119), abs=3)
    assert (1 - bottom) * 842 == pytest.approx(28, abs=3)
    assert bottom - top > len(LEFT[1]) * 5 / 842


def test_a_row_that_goes_on_from_the_page_before_is_marked_whole():
    def made(last):
        first = [["Entry", "Debit", "Credit"], ["Postage", "2.50"], ["Refund", "", "9.00"]]
        return pdf(*(cells_at(rows, (60, -260, -340)) for rows in (first, [["Gift", "", "1.00"], last])))

    data = made(["Deposit", "", "500.00"])
    assert_marks(view_hit(data, "deposit"), view(data, page=2), view(made([]), page=2))


@pytest.mark.slow
@needs_tesseract
def test_a_line_is_marked_on_a_scan_that_lies_on_its_side():
    def made(*lines):
        return rewritten(
            pdf(scan("The invoice is overdue.", *lines)), lambda writer: writer.pages[0].rotate(90)
        )

    data = made("Pay it before Monday.")
    assert_marks(view_hit(data, "monday"), view(data), view(made()))


@pytest.mark.slow
@needs_tesseract
def test_a_line_is_marked_on_a_picture_file():
    data, without = (
        saved(picture("The invoice is overdue.", *more), format="PNG") for more in (["Pay on Monday."], [])
    )
    assert_marks(view_hit(data, "monday", "a.png"), view(data, "a.png"), view(without, "a.png"))


def test_a_picture_file_is_shown_upright_without_ocr(monkeypatch):
    monkeypatch.setenv("FILE_SEARCH_OCR_LANGUAGES", "none")
    exif = Image.Exif()
    exif[0x0112] = 6
    assert opened(view(saved(picture().rotate(90, expand=True), format="JPEG", exif=exif), "a.jpg")).size == (
        900,
        260,
    )


@pytest.mark.parametrize("arguments", [{"page": 2}, {"line_number": 3}])
def test_a_page_past_the_cut_is_shown_unless_the_builder_forbids_it(arguments):
    reply = view(TWO_PAGES, settings={"max_pdf_pages": 1}, **arguments)
    assert (reply.page, reply.line_number) == (2, arguments.get("line_number"))
    refused = view(TWO_PAGES, settings={"max_pdf_pages": 1, "allow_whole_files": False}, **arguments)
    assert refused.error == "invalid_arguments"


def test_a_member_of_an_archive_is_shown():
    reply = view_hit(zipped({"deal.pdf": TWO_PAGES}), "fee", "all.zip")
    assert (reply.file, reply.page, reply.line_number) == ("all.zip/deal.pdf", 2, 3)


def test_a_large_page_is_scaled_down_and_the_limit_named():
    reply = view(
        pdf(["Poster"], pagesize=(14_000, 14_000)), settings={"limits": Limits(max_page_pixels=90_000)}
    )
    assert 80_000 < reply.width * reply.height <= 90_000
    assert "max_page_pixels" in reply.message
    assert ImageOps.invert(opened(reply)).getbbox() is not None


@pytest.mark.parametrize(
    ("name", "data", "arguments", "cause"),
    [
        ("a.txt", b"The fee is due.", {}, "neither a PDF nor a picture"),
        ("a.pdf", TWO_PAGES, {"page": 3}, "pages 1-2"),
        ("a.pdf", TWO_PAGES, {"line_number": 9}, "lines 1-3"),
        ("a.pdf", TWO_PAGES, {"page": 1, "line_number": 3}, "on page 2"),
        ("a.pdf", TWO_PAGES[:200], {}, "damaged"),
        ("a.pdf", rewritten(TWO_PAGES, lambda writer: writer.encrypt("secret")), {}, "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_shown_says_why(name, data, arguments, cause):
    assert cause in view(data, name, **arguments).message


def test_the_command_saves_the_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deal.pdf").write_bytes(TWO_PAGES)
    command = ["view", "deal.pdf", "--no-cache", "--line", "3"]
    assert CliRunner().invoke(app, command).output == "deal-page-2.png\n"
    assert Image.open("deal-page-2.png").tobytes() == opened(view(TWO_PAGES, line_number=3)).tobytes()
    CliRunner().invoke(app, [*command, "-o", "page.jpg"])
    assert Image.open("page.jpg").format == "JPEG"
    assert "could not be written" in CliRunner().invoke(app, [*command, "-o", "missing/page.png"]).output


def test_no_side_of_a_picture_is_too_long_for_a_model():
    screenshot = saved(Image.new("L", (600, 2600), 255), format="PNG")
    with FileSearch([Attachment("a.png", screenshot)], page_images=True).run() as run:
        assert run.view_page("a.png").height == 2000
    assert 1990 < view(pdf(["Receipt"], pagesize=(200, 1800))).height <= 2000
