import os

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.extract.helpers import hit, hits, needs_tesseract, notices, search
from tests.extract.makers import pdf, picture, saved, scan, write

WORDS = ("The invoice is overdue.", "Le préavis est de trois mois.")
STAMP = "Envelope ID: 7F3A-22B1 CONFIDENTIAL"
MIXED = pdf(
    ["Typed cover"], scan(*WORDS), scan("Second sheet", stamp=STAMP), ["Typed again"], scan("Last sheet")
)


@pytest.fixture
def without_tesseract(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def test_without_ocr_scanned_pages_are_named_and_typed_ones_searched(without_tesseract):
    reply = search("mixed.pdf", MIXED, "typed")
    assert [match["page"] for match in reply["matches"]] in ([1, 4], [4, 1])
    (notice,) = reply["notices"]
    assert notice["code"] == "needs_ocr"
    assert "on pages 2-3, 5." in notice["message"]
    assert "install Tesseract" in notice["message"]


def test_without_ocr_a_picture_says_how_to_get_it(without_tesseract):
    assert "install Tesseract" in notices("photo.png", saved(picture(*WORDS), format="PNG"))["needs_ocr"]


def test_ocr_can_be_turned_off(monkeypatch):
    monkeypatch.setenv("FILE_SEARCH_OCR_LANGUAGES", "none")
    assert "FILE_SEARCH_OCR_LANGUAGES" in notices("mixed.pdf", MIXED)["needs_ocr"]


def test_a_logo_a_letterhead_or_an_earlier_ocr_makes_no_scan(without_tesseract):
    def logo(canvas):
        canvas.drawImage(ImageReader(picture("Acme")), 60, 760, 120, 40)
        write(canvas, ["Annex A"])

    def letterhead(canvas):
        canvas.drawImage(ImageReader(picture("Acme")), 0, 0, 595, 842)
        write(canvas, ["This letter confirms the order that was placed last week."] * 6)

    def recognised(canvas):
        scan("Paid")(canvas)
        canvas.drawString(20, 200, "Paid", mode=3)

    assert notices("letter.pdf", pdf(logo, letterhead, recognised)) == {}


def test_a_broken_tesseract_is_reported(monkeypatch, tmp_path):
    program = tmp_path / "tesseract"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    data = pdf(["Typed cover"], scan("Never recognised"))
    assert hits("mixed.pdf", data, "cover")
    assert "OCR failed or ran out of time on page 2" in notices("mixed.pdf", data)["needs_ocr"]


@needs_tesseract
def test_scanned_pages_are_read_and_their_hits_say_so():
    found = hit("mixed.pdf", MIXED, "préavis")
    assert (found["page"], found["ocr"], found["snippet"]) == (2, True, WORDS[1])
    assert hit("mixed.pdf", MIXED, "second sheet")["page"] == 3
    assert hit("mixed.pdf", MIXED, "envelope")["snippet"] == STAMP
    assert "ocr" not in hit("mixed.pdf", MIXED, "cover")
    assert notices("mixed.pdf", MIXED) == {}


def transparent():
    image = Image.new("RGBA", picture().size)
    image.putalpha(picture(*WORDS).point(lambda grey: 255 - grey))
    return saved(image, format="PNG")


def from_a_phone():
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(picture(*WORDS).rotate(90, expand=True), format="JPEG", exif=exif)


@needs_tesseract
@pytest.mark.parametrize(
    "make", [transparent, from_a_phone, lambda: saved(picture(*WORDS).rotate(180), format="PNG")]
)
def test_pictures_are_read_whichever_way_up(make):
    assert hit("photo.jpg", make(), "invoice overdue")["ocr"] is True


@needs_tesseract
def test_each_frame_of_a_tiff_is_a_page():
    data = saved(picture("Cover sheet"), format="TIFF", save_all=True, append_images=[picture(*WORDS)])
    assert hit("fax.tif", data, "invoice")["page"] == 2


@needs_tesseract
def test_a_picture_without_text_says_so():
    assert notices("sky.png", saved(picture(), format="PNG")) == {
        "skipped": "OCR found no text in the picture."
    }
    assert "OCR found no text" in notices("sky.pdf", pdf(scan()))["skipped"]


def test_a_pdf_of_blank_pages_says_so():
    assert "blank" in notices("empty.pdf", pdf([], []))["unreadable"]
