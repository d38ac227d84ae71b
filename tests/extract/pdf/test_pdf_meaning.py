"""Whatever a viewer shows is searched with its meaning intact, or named in a notice."""

import re
import subprocess
import sys

import pytest
from pypdf.annotations import Link
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    NameObject,
    NumberObject,
    RectangleObject,
    StreamObject,
    TextStringObject,
)
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont

from tests.extract.helpers import hit, hits, needs_tesseract, notices
from tests.extract.makers import pdf
from tests.extract.pdf.drawing import cells_at, handmade, read, stream, text_of
from tests.extract.test_pdf import rewritten

WINGDINGS = b"/BaseFont/Wingdings-Regular/Encoding/WinAnsiEncoding"
SENTENCES = b" 0 -18 Td ".join([b"(The harbour dues are payable by the first of each month) Tj"] * 3)


@pytest.mark.parametrize(
    ("content", "seen"),
    [
        (b"(Limit: 10) Tj /H 8 Tf 5 Ts (6) Tj /H 12 Tf 0 Ts ( cells) Tj", "Limit: 10⁶ cells"),
        (b"(Dose 10) Tj /H 8 Tf 5 Ts (-3) Tj /H 12 Tf 0 Ts ( g) Tj", "Dose 10⁻³ g"),
        (b"(Sales were 1,234) Tj /H 7 Tf 5 Ts (\\(2\\)) Tj", "Sales were 1,234⁽²⁾"),
        (b"(Area 90 m) Tj 4 Ts (2) Tj", "Area 90 m²"),
        (b"/H 7 Tf 5 Ts (1) Tj /H 12 Tf 0 Ts (20 staff left) Tj", "¹20 staff left"),
        (b"(The 21) Tj /H 8 Tf 5 Ts (st) Tj /H 12 Tf 0 Ts ( of May) Tj", "The 21st of May"),
        (b"(12 t of CO) Tj /H 8 Tf -3 Ts (2) Tj /H 12 Tf 0 Ts ( 40 times) Tj", "12 t of CO2 40 times"),
        (b"[(pr)-111(\\264)444(elev)-111(\\264)444(ee)]TJ", "prélevée"),
        (b"[(gar)-83(\\270)416(con et No)-111(\\250)444(el)]TJ", "garçon et Noël"),
        (b"(l\\264an 2 ^ 3) Tj", "l´an 2 ^ 3"),
        (b"[(L)-200(A)-200(T)-200(E)-200( )-200(F)-200(E)-200(E)-200(S)]TJ", "LATE FEES"),
        (b"(W I T N E S S E T H) Tj", "WITNESSETH"),
        (b"(Options A B C D E F and x y z) Tj", "Options A B C D E F and x y z"),
        (b"/H 30 Tf (T) Tj /H 12 Tf 22 0 Td (enants pay) Tj", "Tenants pay"),
    ],
)
def test_a_line_reads_as_it_is_seen(content, seen):
    assert text_of(handmade(content)) == [seen]


def test_an_initial_that_drops_over_three_lines():
    content = (
        b"/H 48 Tf (T) Tj /H 12 Tf 32 28 Td (enants pay) Tj 0 -14 Td (the rent) Tj 0 -14 Td (in May.) Tj"
    )
    assert text_of(handmade(content)) == ["Tenants pay", "the rent", "in May."]


def test_a_mark_drawn_after_the_table_does_not_change_a_figure():
    def page(canvas):
        cells_at([["Item", "Shares"], ["Basic", "2,630.7"], ["Diluted", "2,701.2"]], (60, -260))(canvas)
        canvas.setFontSize(6)
        canvas.drawString(260, 690, "7")

    assert text_of(pdf(page))[1] == "Basic | 2,630.7⁷"


@pytest.mark.parametrize(
    ("font", "letters", "code", "sign"),
    [
        (b"/BaseFont/Symbol", None, b"\\263", "≥"),
        (b"/BaseFont/Symbol", {0x6D: 0xF06D}, b"m", "µ"),
        (b"/BaseFont/ABCDEF+SymbolMT", {0x6D: 0x6D}, b"m", "µ"),
        (WINGDINGS, {0xFE: 0xFE}, b"\\376", "☑"),
        (WINGDINGS, {0xA8: 0xF0A8}, b"\\250", "☐"),
        (b"/BaseFont/ZapfDingbats", None, b"4", "✔"),
    ],
)
def test_a_sign_is_not_the_letter_that_has_its_code(font, letters, code, sign):
    data = handmade(b"(maximum 50 ) Tj /F 12 Tf (%s) Tj /H 12 Tf (g) Tj" % code, font, letters=letters)
    assert text_of(data) == [f"maximum 50 {sign}g"]


def with_ligature(content):
    return handmade(
        b"/F 12 Tf " + content, b"/BaseFont/Helvetica/Encoding<</Differences[126/fi]>>", letters={126: 0}
    )


def test_without_ocr_a_ligature_with_no_letters_is_shown_and_reported():
    document = read(with_ligature(b"(The of~ce opens) Tj"), tesseract=None)
    assert document.text.decode() == "The of\ufffdce opens\n"
    assert "do not name some letters on page 1" in document.remarks[0].message


@pytest.mark.slow
@needs_tesseract
def test_ocr_tells_what_a_ligature_with_no_letters_is():
    data = with_ligature(b"(The of~ce opens at nine) Tj 0 -15 Td (for ~ling) Tj")
    assert text_of(data) == ["The office opens at nine", "for filing"]
    assert notices("hours.pdf", data) == {}


def test_the_ligatures_of_calibri_are_spelt_out():
    data = handmade(b"/F 12 Tf (No~ce of a le|er) Tj", letters={126: 0x19F, 124: 0x1A9})
    assert text_of(data, tesseract=None) == ["Notice of a letter"]


def shifted():
    return handmade(b"/F 12 Tf " + SENTENCES, letters={code: code + 1 for code in range(32, 126)})


def test_without_ocr_wrong_letters_are_reported():
    assert "wrong letters on page 1" in read(shifted(), tesseract=None).remarks[0].message


@pytest.mark.slow
@needs_tesseract
def test_ocr_reads_a_page_whose_font_gives_the_wrong_letters():
    assert [found["ocr"] for found in hits("dues.pdf", shifted(), "harbour")] == [True] * 3


def with_garbled_heading():
    """Its font calls each letter `g1`, `g2` and so on, and draws it as a block."""
    names = b"".join(b"/g%d" % code for code in range(1, 9))
    font = (
        b"/FontBBox[0 0 1000 1000]/FontMatrix[.001 0 0 .001 0 0]/FirstChar 33/LastChar 40/Widths[%s]"
        b"/Encoding<</Differences[33%s]>>/CharProcs<<%s>>"
    ) % (b"600 " * 8, names, b"".join(b"/g%d 8 0 R" % code for code in range(1, 9)))
    glyph = b"8 0 obj\n%s\nendobj\ntrailer" % stream(b"600 0 d0 0 0 500 700 re f")
    content = b"/F 12 Tf (!#%$&!#') Tj /H 12 Tf 0 -18 Td " + SENTENCES
    return handmade(content, font, b"Type3").replace(b"trailer", glyph)


def test_one_line_in_a_font_with_no_letters_is_reported():
    document = read(with_garbled_heading(), tesseract=None)
    assert "wrong letters on page 1" in document.remarks[0].message
    assert document.text.count(b"harbour") == 3


def test_a_few_words_in_a_font_of_private_characters_are_reported():
    private = {code: 0xE000 + code for code in range(33, 127)}
    content = b"(The parties agree on these terms of payment:) Tj 0 -20 Td (Total: ) Tj /F 12 Tf (ninety) Tj"
    (remark,) = read(handmade(content, letters=private), tesseract=None).remarks
    assert "wrong letters on page 1" in remark.message


def test_chinese_is_read_on_a_host_with_no_font_for_it(tmp_path):
    font = (
        b"/BaseFont/SimSun/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/SimSun"
        b"/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]"
    )
    content = b"/F 12 Tf " + b" 12 0 Td ".join(b"<%04x> Tj" % ord(character) for character in "付款期限")
    program = f"""
import ctypes, sys, pypdfium2_raw as c
folders, config = (ctypes.c_char_p * 2)({bytes(tmp_path)!r}), c.FPDF_LIBRARY_CONFIG(version=2)
config.m_pUserFontPaths = ctypes.cast(folders, type(config.m_pUserFontPaths))
c.FPDF_InitLibraryWithConfig(config)
from file_search.extract import ExtractOptions
from file_search.extract.pdf import read
sys.stdout.buffer.write(read(sys.stdin.buffer.read(), ExtractOptions()).text)
"""
    text = subprocess.check_output([sys.executable, "-c", program], input=handmade(content, font, b"Type0"))
    assert text.decode() == "付款期限\n"


def test_a_link_is_found_by_its_address_and_breaks_no_phrase():
    link = Link(rect=(60, 695, 160, 712), url="https://example.org/mooring-2026")
    data = rewritten(pdf(["See the plan", "for details."]), lambda writer: writer.add_annotation(0, link))
    assert hit("memo.pdf", data, "mooring-2026")["snippet"] == "See the plan"
    assert hits("memo.pdf", data, '"the plan for details"')


def annotated(subtype, **entries):
    def add(writer):
        names = {
            "Type": NameObject("/Annot"),
            "Subtype": NameObject(subtype),
            "Rect": RectangleObject([60, 600, 260, 630]),
        }
        values = names | {key: make(writer) for key, make in entries.items()}
        writer.add_annotation(0, dictionary(**values))

    return rewritten(pdf(["Cover"]), add)


def dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def stream_in(writer, data, **entries):
    added = StreamObject()
    added.update(dictionary(**entries))
    added.set_data(data)
    return writer._add_object(added)


@pytest.mark.parametrize(
    ("height", "seen"), [(703, "Pay in ~~thirty days~~ one week"), (698, "Pay in thirty days one week")]
)
def test_struck_words_are_marked_and_underlined_ones_are_not(height, seen):
    def page(canvas):
        canvas.drawString(60, 700, "Pay in thirty days one week")
        canvas.line(96, height, 153, height)

    assert text_of(pdf(page)) == [seen]


def test_words_struck_out_by_a_reviewer_are_marked():
    corners = ArrayObject(map(NumberObject, (60, 710, 92, 710, 60, 697, 92, 697)))
    assert text_of(annotated("/StrikeOut", QuadPoints=lambda _: corners)) == ["~~Cover~~"]


def test_a_file_pinned_to_a_page_is_searched():
    def file(writer):
        return dictionary(F=TextStringObject("prices.txt"), EF=dictionary(F=stream_in(writer, b"Gravel 41")))

    assert hit("deal.pdf", annotated("/FileAttachment", FS=file), "gravel")["file"] == "deal.pdf/prices.txt"


@pytest.mark.slow
@needs_tesseract
def test_a_stamp_that_is_only_drawn_is_searched():
    def appearance(writer):
        font = dictionary(
            Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
        )
        content = b"BT /S 14 Tf 5 8 Td (VOID SINCE MAY) Tj ET"
        resources, box = dictionary(Font=dictionary(S=font)), RectangleObject([0, 0, 200, 30])
        return dictionary(
            N=stream_in(writer, content, Subtype=NameObject("/Form"), BBox=box, Resources=resources)
        )

    assert text_of(annotated("/Stamp", AP=appearance)) == ["Cover", "VOID SINCE MAY"]


def compressed():
    def compress(writer):
        for page in writer.pages:
            page.compress_content_streams()

    pages = ([f"Clause {page}.{line} is about {line**5} things." for line in range(40)] for page in (1, 2, 3))
    return rewritten(pdf(*pages, pageCompression=0), compress)


@pytest.mark.parametrize("offset", [0, 10, 200, 400])
def test_a_flipped_bit_is_reported_with_its_page(offset):
    data = bytearray(compressed())
    assert notices("deal.pdf", bytes(data)) == {}
    data[[found.end() for found in re.finditer(rb"\nstream\n", data)][1] + offset] ^= 1
    assert "damaged, and text may be missing on page 2." in notices("deal.pdf", bytes(data))["unreadable"]
    assert hits("deal.pdf", bytes(data), '"clause 3.39"')


def test_damage_is_reported_in_a_file_that_is_locked_against_editing():
    data = bytearray(rewritten(compressed(), lambda writer: writer.encrypt("", "owner", algorithm="RC4-128")))
    assert notices("deal.pdf", bytes(data)) == {}
    data[[found.end() for found in re.finditer(rb"\nstream\n", data)][1] + 200] ^= 1
    assert "missing on page 2." in notices("deal.pdf", bytes(data))["unreadable"]


def test_a_damaged_font_is_reported_with_the_pages_that_use_it():
    def embedded(canvas):
        registerFont(TTFont("Vera", "Vera.ttf"))
        canvas.setFont("Vera", 12)
        canvas.drawString(60, 700, "The fee is due.")

    data = bytearray(pdf(embedded))
    data[data.index(b"stream", data.index(b"/Length1")) + 300] ^= 1
    assert "missing on page 1" in notices("deal.pdf", bytes(data))["unreadable"]


@pytest.mark.parametrize("before", [0, 60])
def test_a_wiped_stretch_is_reported(before):
    data = compressed()
    start = [found.end() for found in re.finditer(rb"\nstream\n", data)][1] - before
    assert "damaged" in notices("deal.pdf", data[:start] + bytes(300) + data[start + 300 :])["unreadable"]


@pytest.mark.parametrize("unit", [b"a ", b".", b". ", b"1,", b"(1", b"a-", b"\\264"])
def test_a_long_line_of_one_pattern_is_read_in_linear_time(unit):
    content = b"/H 0.001 Tf (%s) Tj /H 12 Tf 5 Ts (2) Tj 0 Ts [-9000(9)]TJ" % (unit * 15_000)
    assert not read(handmade(content), tesseract=None).transient
