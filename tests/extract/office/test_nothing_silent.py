"""Whatever a viewer shows is searched, or named in a notice."""

import io
from copy import deepcopy
from pathlib import Path

import docx as python_docx
import pytest
from openpyxl.drawing.image import Image
from pptx.enum.shapes import PROG_ID

from file_search.extract import ExtractOptions, extract
from tests.extract import makers, packers
from tests.extract.helpers import hit, hits, lines, needs_tesseract, notices
from tests.extract.makers import docx, paragraph, run, saved
from tests.extract.office import binaries
from tests.extract.office.documents import BOX, epub, linked_docx, odt, rtf, slide

LEGACY = Path(__file__).resolve().parents[4] / "shared/data/samples/legacy"
PLATE = saved(makers.picture("Serial KESTREL"), format="png")


def test_text_in_an_element_that_nobody_knows_is_read():
    letter = run("A")
    body = f"<w:future>{paragraph(f'<w:novel>{letter}</w:novel>')}</w:future>{run('B')}"
    assert lines("a.docx", docx(body)) == ["A", "B"]
    assert lines("a.odt", odt("<text:future><text:p>A<text:novel>B</text:novel></text:p></text:future>")) == [
        "AB"
    ]
    deck, page = slide()
    (shape := page.shapes.add_textbox(*BOX)).text = "A"
    shape._element.tag += "Future"
    assert lines("a.pptx", saved(deck)) == ["A"]


@pytest.mark.parametrize(
    ("link", "kind", "named"),
    [("it", "hologram", "'hologram'"), ("it", "video", "audio and video"), ("gone", "image", "missing")],
)
def test_a_link_to_what_cannot_be_read_is_reported(link, kind, named):
    data = linked_docx(paragraph(f'{run("Fee")}<w:r><w:future r:id="{link}"/></w:r>'), kind, "x.bin", b"?")
    assert named in notices("a.docx", data)["skipped"]


@pytest.mark.parametrize(
    "content",
    [
        "<html><body><p>Harbour <b>dues</b></p></body></html>",
        "MIME-Version: 1.0\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        "<p>Harb=\nour dues</p>",
        rtf("Harbour dues"),
        docx(paragraph("Harbour dues")),
        "Harbour dues".encode("utf-16"),
    ],
    ids=["html", "mht", "rtf", "docx", "text"],
)
def test_imported_text_is_read_where_it_stands(content):
    row = f'<w:tr><w:tc>{paragraph("Scope")}</w:tc><w:tc><w:altChunk r:id="it"/><w:p/></w:tc></w:tr>'
    data = linked_docx(f'<w:altChunk r:id="it"/><w:tbl>{row}</w:tbl>', "aFChunk", "chunk", content)
    assert lines("a.docx", data) == ["Harbour dues", "Scope | Harbour dues"]


def pictured_docx(width=5_000_000):
    document = python_docx.Document()
    document.add_paragraph("The committee reviewed the upkeep of the depot. " * 5)
    document.add_picture(io.BytesIO(PLATE), width=width)
    return saved(document)


def pictured_slide():
    deck, page = slide()
    page.shapes.add_picture(io.BytesIO(PLATE), *BOX)
    return saved(deck)


def pictured_sheet():
    book = makers.workbook(Plates=[["Depot"]])
    book.active.add_image(Image(io.BytesIO(PLATE)), "C3")
    return saved(book)


def pictured_odt():
    parts = makers.unzipped(
        odt('<text:p>A<draw:frame><draw:image href="Pictures/a.png"/></draw:frame></text:p>')
    )
    return makers.zipped({**parts, "Pictures/a.png": PLATE})


PICTURED = {
    "a.docx": pictured_docx,
    "a.pptx": pictured_slide,
    "a.xlsx": pictured_sheet,
    "a.odt": pictured_odt,
    "a.rtf": lambda: rtf(rf"A{{\*\shppict{{\pict\pngblip {PLATE.hex()}}}}}"),
    "a.epub": lambda: epub('<p>A<img src="a.png"/></p>', more={"book/a.png": PLATE}),
}


@pytest.mark.parametrize("name", PICTURED)
def test_without_ocr_a_picture_is_reported(name):
    document = extract(name, PICTURED[name](), ExtractOptions(tesseract=None))
    assert [remark.code for remark in document.remarks] == ["needs_ocr"]


@pytest.mark.slow
@needs_tesseract
@pytest.mark.parametrize("name", PICTURED)
def test_with_ocr_a_picture_is_read(name):
    assert hit(name, PICTURED[name](), "kestrel")["ocr"]


def test_a_logo_is_worth_no_notice():
    assert not extract("a.docx", pictured_docx(width=900_000), ExtractOptions(tesseract=None)).remarks


def test_an_embedded_workbook_is_a_member_even_past_the_cut():
    deck, page = slide()
    page.shapes.add_textbox(*BOX).text = "Costs\n" * 20
    content = io.BytesIO(saved(makers.workbook(Costs=[["Gravel", 41]])))
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_ole_object(content, PROG_ID.XLSX, 0, 0)
    found = hit("deck.pptx", saved(deck), "gravel", max_text_bytes=40)
    assert (found["file"][:10], found["snippet"]) == ("deck.pptx/", "Gravel | 41")
    assert notices("deck.pptx", saved(deck)) == {}


def test_an_old_equation_is_named_rather_than_made_a_file():
    body = paragraph(f'{run("Fee")}<w:r><w:object><w:OLEObject r:id="it"/></w:object></w:r>')
    data = linked_docx(body, "oleObject", "e.bin", packers.compound({"Equation Native": b"?"}))
    document = extract("a.docx", data, ExtractOptions())
    assert ("equation" in document.remarks[0].message, document.members) == (True, ())


def test_what_a_layout_puts_on_its_slides_is_read_once():
    deck, page = slide()
    (shape := page.shapes.add_textbox(*BOX)).text = "Confidential"
    page.slide_layout.shapes._spTree.append(deepcopy(shape._element))
    shape.text = "Plan"
    deck.slides.add_slide(page.slide_layout)
    assert lines("a.pptx", saved(deck)) == ["Plan", "Confidential"]


def test_a_damaged_slide_costs_only_itself():
    deck, _ = slide()
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Plan"
    data = makers.zipped({**makers.unzipped(saved(deck)), "ppt/slides/slide1.xml": "<sld"})
    assert (hit("a.pptx", data, "plan")["page"], list(notices("a.pptx", data))) == (2, ["unreadable"])


def test_a_field_that_never_ends_is_reported():
    body = paragraph(run("Fee") + '<w:r><w:fldChar w:fldCharType="begin"/></w:r>') + paragraph("Rest")
    assert "damaged field" in notices("a.docx", docx(body))["skipped"]


def test_a_book_has_its_chapters_in_order_and_says_if_one_is_missing():
    data = epub("<h1>Herons</h1><ol start='3'><li><p>They&nbsp;wait.</p></li></ol>", None, "Loose<p>end</p>")
    assert lines("birds.epub", data) == ["Herons", "3. They\xa0wait.", "Loose", "end"]
    assert hit("birds.epub", data, "wait")["section"] == "Herons"
    assert "missing" in notices("birds.epub", data)["skipped"]


def test_a_locked_book_or_document_says_so():
    lock = '<encryption><CipherReference URI="book/c%200.xhtml"/></encryption>'
    assert "DRM" in notices("a.epub", epub("?", more={"META-INF/encryption.xml": lock}))["needs_password"]
    assert "needs_password" in notices("a.doc", binaries.doc("Fee\r", flags=0x100))


def test_an_old_word_files_header_is_read():
    assert lines("a.doc", binaries.doc("Fee\rFee\r", header="Confidential\r")) == [
        "Fee",
        "Fee",
        "Confidential",
    ]


def test_an_old_presentation_has_its_slide_numbers():
    data = binaries.ppt("Plan", "Pricing", "Plan")
    assert [found["page"] for found in hits("a.ppt", data, "plan")] == [1, 3]


def test_an_old_presentations_comments_are_read():
    assert lines("a.ppt", binaries.ppt("Plan", comment="Check this")) == ["Plan", "Check this"]


@pytest.mark.skipif(not LEGACY.exists(), reason="The shared samples are not here")
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "query"),
    [
        ("simple.doc", "parrots"),
        ("fake-doc-emphasized-text.doc", "github.com"),
        ("eng_spa_mult.ppt", "brotherhood"),
        ("winter-sports.epub", "toboggan"),
    ],
)
def test_real_files_are_read(name, query):
    assert hits(name, (LEGACY / name).read_bytes(), query)


# At these sizes, an expression that starts again at each character would not end.
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.rtf", rtf("fee " + "\\'" * 200_000 + "a" * 1_000_000)),
        ("a.rtf", rtf(r"fee{\*\fldinst " + " " * 1_000_000 + "HYPERLINK}")),
        ("a.epub", epub("<p>fee</p>" + "<title " * 200_000)),
        ("a.xlsx", saved(makers.workbook(A=[["fee", "\\" * 32_000 + "x|"]] * 200))),
    ],
    ids=["escapes", "field", "tags", "bars"],
)
def test_odd_text_takes_linear_time(name, data):
    assert b"fee" in extract(name, data, ExtractOptions()).text
