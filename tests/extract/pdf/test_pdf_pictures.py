"""Pictures beside typed text, and OCR that goes badly."""

import random
import sys

import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader

from file_search.extract.ocr.install import find_tesseract
from tests.extract.helpers import hit, needs_tesseract, notices
from tests.extract.makers import pdf, picture, saved, write
from tests.extract.pdf.drawing import read, records

PROSE = [f"Point {n}: the committee reviewed the upkeep of the depot." for n in range(6)]


def beside_text(image, box=(60, 400, 430, 125)):
    def draw(canvas):
        canvas.setPageSize((595, 842))
        write(canvas, PROSE)
        canvas.drawImage(ImageReader(image), *box)
        write(canvas, ["Figure 1"], y=380)

    return draw


def photograph(seed):
    return Image.frombytes("L", (30, 10), random.Random(seed).randbytes(300))


@needs_tesseract
def test_a_picture_beside_text_is_read_in_its_place_and_alone_marked_as_ocr():
    data = pdf(beside_text(picture("Serial number KESTREL")))
    found = hit("report.pdf", data, "kestrel")
    assert found["ocr"] is True
    assert found["line_number"] < hit("report.pdf", data, "figure")["line_number"]
    assert "ocr" not in hit("report.pdf", data, "figure")
    assert notices("report.pdf", data) == {}


def test_without_ocr_one_notice_names_the_pages():
    data = pdf(
        PROSE, beside_text(picture("One")), beside_text(picture("Two")), PROSE, beside_text(picture("Three"))
    )
    (remark,) = read(data, tesseract=None).remarks
    assert remark.message.startswith("Pictures on pages 2-3, 5 were not searched. To read it by OCR, install")


@pytest.mark.parametrize(
    "box",
    [(60, 400, 120, 50), (60, 400, 450, 6), (40, 770, 500, 60), (160, 725, 275, 90)],
    ids=["icon", "rule", "banner", "cover"],
)
def test_logos_and_ornaments_get_no_notice(box):
    assert read(pdf(beside_text(picture("Acme"), box)), tesseract=None).remarks == ()


@needs_tesseract
def test_a_photograph_is_named_and_not_read():
    assert notices("report.pdf", pdf(beside_text(photograph(1)))) == {
        "needs_ocr": "Pictures on page 1 were not searched."
    }


def test_ocr_stops_at_the_same_picture_every_time_and_names_the_rest(tmp_path):
    program = tmp_path / "tesseract"
    program.write_text(
        "#!/bin/sh\ncat >/dev/null; printf 'head\\n5\\t1\\t1\\t1\\t1\\t1\\t9\\t9\\t90\\t30\\t95\\tSeen\\n'\n"
    )
    program.chmod(0o755)
    data = pdf(*(beside_text(picture(f"Plate {n}")) for n in range(14)))
    whole, cut = (read(data, tesseract=str(program), max_pdf_pages=pages) for pages in (None, 12))
    assert whole.text.count(b"Seen") == 11
    assert whole.remarks[0].message == "Pictures on pages 12-14 were not searched."
    assert whole.text.startswith(cut.text)


@pytest.mark.slow
@needs_tesseract
def test_a_scanned_table_with_rules_has_its_rows():
    rows = [["Depot", "Trucks", "Fuel used"], ["Lille", "12", "4100 litres"], ["Arras", "7", "2650 litres"]]
    pen = ImageDraw.Draw(image := Image.new("L", (1000, 360), 255))
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            x, y = 50 + 300 * across, 50 + 80 * down
            pen.rectangle((x, y, x + 300, y + 80), 255 if down else 180, 0, 2)
            pen.text((x + 15, y + 20), cell, font=ImageFont.load_default(34), fill=0)

    def page(canvas):
        canvas.setPageSize((400, 144))
        canvas.drawImage(ImageReader(image), 0, 0, 400, 144)

    assert records(pdf(page)) == [(" | ".join(rows[0]), " | ".join(row)) for row in rows[1:]]


@pytest.mark.slow
@needs_tesseract
def test_a_script_that_ocr_does_not_know_is_reported():
    def greek(canvas):
        canvas.setPageSize((300, 70))
        canvas.setFont("Symbol", 14)
        write(canvas, ["Η μισθωση της αποθηκης αρχιζει σημερα", "και η πληρωμη γινεται καθε μηνα"], 10, 40)

    scan = pypdfium2.PdfDocument(pdf(greek))[0].render(2).to_pil()
    assert "FILE_SEARCH_OCR_LANGUAGES" in notices("lease.png", saved(scan, format="PNG"))["needs_ocr"]


def test_tesseract_is_found_in_its_windows_folder(monkeypatch, tmp_path):
    program = tmp_path / "Tesseract-OCR" / "tesseract.exe"
    program.parent.mkdir()
    program.touch(0o755)
    monkeypatch.setattr(sys, "platform", "win32")
    for name, value in (("PATH", tmp_path), ("ProgramFiles", tmp_path), ("PATHEXT", ".exe")):
        monkeypatch.setenv(name, str(value))
    assert find_tesseract() == str(program)


@pytest.mark.parametrize(
    "drawing",
    [
        " ".join(f"{60 + 40 * at} 400 30 {height} re f" for at, height in enumerate((40, 75, 60, 90))),
        "60 400 m 120 440 l 180 425 l 240 480 l S",
        "200 400 m 260 400 l 260 430 235 455 210 459 c f 200 400 m 210 459 l 170 465 140 435 140 400 c f",
    ],
    ids=["bars", "line", "pie"],
)
def test_a_drawn_chart_is_named_since_its_values_are_no_text(drawing):
    def draw(canvas):
        write(canvas, PROSE)
        canvas.addLiteral(drawing)

    assert notices("a.pdf", pdf(PROSE, draw)) == {
        "needs_ocr": "Only the labels of charts were searched on page 2."
    }
