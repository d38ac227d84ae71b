"""Hidden text in documents and slides. White on a dark band is not hidden."""

import struct

import pytest
from docx import Document
from docx.enum.dml import MSO_THEME_COLOR as WordThemeColour
from docx.shared import RGBColor as WordColour
from pptx.dml.color import RGBColor
from pptx.enum.dml import MSO_THEME_COLOR
from pptx.util import Pt

from tests.extract.helpers import hit, lines, notices
from tests.extract.makers import docx, open_document, paragraph, run, saved, unzipped, zipped
from tests.extract.office import binaries
from tests.extract.office.documents import BOX, odt, rtf, slide

WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'
COLOURS = r"{\colortbl;\red255\green255\blue255;\red0\green0\blue128;}"
MARKED = ["Pay 64,000", "⟦hidden: not twelve⟧"]


def styled_odt(properties, paragraph_properties=""):
    return odt(
        '<text:p text:style-name="P">Pay '
        '<text:span text:style-name="T">not twelve</text:span>64,000</text:p>',
        '<style:style style:name="T" xmlns:fo="urn:fo">'
        f"<style:text-properties {properties}/></style:style>"
        '<style:style style:name="P" xmlns:fo="urn:fo">'
        f"<style:paragraph-properties {paragraph_properties}/></style:style>",
    )


@pytest.mark.parametrize(
    "look",
    ["<w:vanish/>", WHITE, '<w:w w:val="1"/>', '<w:sz w:val="2"/>', f'<w:color w:val="000080"/>{NAVY}'],
)
def test_word_sets_a_hidden_run_apart_from_its_paragraph(look):
    assert lines("a.docx", docx(paragraph(run("Pay ") + run("not twelve", look) + run("64,000")))) == MARKED


@pytest.mark.parametrize("look", [r"\v", r"\cf1", r"\fs2"])
def test_rich_text_does_too(look):
    assert lines("a.rtf", rtf(rf"{COLOURS}Pay {{{look} not twelve}}{{\deleted 9}}64,000")) == MARKED


@pytest.mark.parametrize("look", ['text:display="none"', 'fo:color="#ffffff"', 'fo:font-size="1pt"'])
def test_opendocument_does_too(look):
    assert lines("a.odt", styled_odt(look)) == MARKED


def test_white_on_a_dark_band_is_shown():
    white = run("twelve", WHITE)
    cell = f"<w:tbl><w:tr><w:tc><w:tcPr>{NAVY}</w:tcPr>{paragraph(white)}</w:tc></w:tr></w:tbl>"
    for name, data in (
        ("a.docx", docx(paragraph(white, NAVY))),
        ("a.docx", docx(cell)),
        ("a.rtf", rtf(rf"{COLOURS}\pard\cbpat2\cf1 twelve\par")),
        ("a.odt", styled_odt('fo:color="#ffffff"', 'fo:background-color="#000080"')),
    ):
        assert "hidden" not in hit(name, data, "twelve"), name


def test_a_row_holds_what_it_shows():
    cells = (run("Fees"), run("3") + run("99", WHITE))
    row = "".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in cells)
    assert lines("a.docx", docx(f"<w:tbl><w:tr>{row}</w:tr></w:tbl>")) == ["Fees | 3", "⟦hidden: 99⟧"]


def test_a_deletion_is_owned_up_to():
    data = docx(paragraph(run("Pay") + "<w:del><w:r><w:delText>twelve</w:delText></w:r></w:del>"))
    assert "deleted" in notices("a.docx", data)["skipped"]


def on_a_band(page, box, font):
    font.color.rgb = RGBColor(255, 255, 255)
    page.shapes.add_shape(1, *BOX)


def whitened(page, box, font):
    box.text_frame.paragraphs[0].font.color.rgb = RGBColor(255, 255, 255)


def covered(page, box, font):
    (fill := page.shapes.add_shape(1, *BOX).fill).solid()
    fill.fore_color.rgb = RGBColor(255, 255, 255)


SLIDES = {
    "slide": (lambda page, box, font: page._element.set("show", "0"), True),
    "shape": (lambda page, box, font: box._element[0][0].set("hidden", "1"), True),
    "off the slide": (lambda page, box, font: setattr(box, "left", 20_000_000), True),
    "tiny": (lambda page, box, font: setattr(font, "size", Pt(1)), True),
    "white": (lambda page, box, font: setattr(font.color, "theme_color", MSO_THEME_COLOR.BACKGROUND_1), True),
    "white by its paragraph": (whitened, True),
    "clear": (lambda page, box, font: font.fill.background(), True),
    "covered": (covered, True),
    "red": (lambda page, box, font: setattr(font.color, "rgb", RGBColor(255, 0, 0)), None),
    "on a band": (on_a_band, None),
}


@pytest.mark.parametrize("case", SLIDES)
def test_a_slide_hides_what_its_show_does_not_show(case):
    change, is_hidden = SLIDES[case]
    deck, page = slide()
    (box := page.shapes.add_textbox(*BOX)).text = "twelve"
    change(page, box, box.text_frame.paragraphs[0].runs[0].font)
    found = hit("a.pptx", saved(deck), "twelve")
    assert (found["page"], found.get("hidden")) == (1, is_hidden)


def test_rich_text_from_a_mac_and_text_that_it_stores_twice():
    assert lines("a.rtf", rb"{\rtf1\mac{\fonttbl{\f0 Times;}}\f0 cr\'8fme}") == ["crème"]
    assert lines("a.rtf", rb"{\rtf1{\upr{?a}{\*\ud{\uc0\u1044\u1072}}} ok}") == ["Да ok"]


def test_white_text_is_hidden_in_a_footer_and_by_the_default_style():
    letter = Document()
    letter.sections[0].footer.paragraphs[0].add_run("twelve").font.color.rgb = WordColour(255, 255, 255)
    assert hit("a.docx", saved(letter), "twelve")["hidden"]
    letter.styles["Normal"].font.hidden = True
    letter.add_paragraph("thirteen")
    assert hit("a.docx", saved(letter), "thirteen")["hidden"]


@pytest.mark.parametrize(
    ("shape", "is_hidden"),
    [
        ('<v:rect style="width:0;height:1.5pt"/>', True),
        ('<v:rect style="width:500pt;height:200pt"/>', None),
        ("<v:shape><w:txbxContent>{}</w:txbxContent></v:shape>", True),
        ('<v:shape fillcolor="navy"><w:txbxContent>{}</w:txbxContent></v:shape>', None),
    ],
    ids=["beside a rule", "near a band", "in a clear box", "in a dark box"],
)
def test_white_text_is_shown_only_where_a_drawing_may_lie_behind_it(shape, is_hidden):
    white = paragraph(run("twelve", WHITE))
    body = paragraph(f"<w:r><w:pict>{shape.format(white)}</w:pict></w:r>") + ("" if "{}" in shape else white)
    assert hit("a.docx", docx(body), "twelve").get("hidden") is is_hidden


def test_the_older_formats_hide_slides_and_tiny_text():
    assert lines("a.doc", binaries.doc("Pay ", ("not twelve", b"\x43\x4a\x02\0"), "64,000\r")) == MARKED
    settings = struct.pack("<HHI10xH4x", 0, 1017, 16, 4)
    assert lines("a.ppt", binaries.ppt("Twelve", more=settings)) == ["⟦hidden: Twelve⟧"]


WHITE_97, NO_PARENT = b"\x70\x68\xff\xff\xff\0", 0xFFF
NAVY_SHAPE = struct.pack("<HHIHI", 0x13, 0xF00B, 6, 0x181, 0x800000)


@pytest.mark.parametrize("look", [binaries.HIDDEN, WHITE_97, b"\x42\x2a\x08", b"\x43\x4a\x02\0"])
def test_a_doc_hides_a_run_by_its_formatting_or_by_a_style(look):
    styles = [(NO_PARENT, b""), (NO_PARENT, look), (1, b"")]
    for own in (look, b"\x30\x4a\x01\0", b"\x30\x4a\x02\0"):
        assert lines("a.doc", binaries.doc("Pay ", ("not twelve", own), "64,000\r", styles=styles)) == MARKED
    assert lines("a.doc", binaries.doc("Twelve\r", styles=[(NO_PARENT, look)])) == ["⟦hidden: Twelve⟧"]


def test_a_run_of_a_doc_may_undo_its_style_or_be_raised_by_it():
    styles = [(NO_PARENT, binaries.HIDDEN), (NO_PARENT, binaries.SUPERSCRIPT + b"\x3c\x08\x81")]
    data = binaries.doc(("Limit 10", b"\x3c\x08\x81"), ("6", b"\x30\x4a\x01\0"), "\r", styles=styles)
    assert lines("a.doc", data) == ["Limit 10⁶"]


@pytest.mark.parametrize(
    "behind",
    [{"drawings": NAVY_SHAPE}, {"paragraphs": b"\0\0\x2d\x44\x20\x01"}, {"paragraphs": b"\0\0\x16\x24\x01"}],
    ids=["background", "shading", "table"],
)
def test_white_text_of_a_doc_is_shown_where_a_colour_may_lie_behind_it(behind):
    assert "hidden" not in hit("a.doc", binaries.doc(("Twelve\r", WHITE_97), **behind), "twelve")


@pytest.mark.parametrize("colour", [b"\xff\xff\xff\xfe", b"\0\0\0\x01"], ids=["stated", "from the scheme"])
@pytest.mark.parametrize(("shapes", "is_hidden"), [(b"", True), (NAVY_SHAPE, None)], ids=["bare", "band"])
def test_white_text_is_hidden_on_a_bare_slide_of_a_ppt(colour, shapes, is_hidden):
    more = struct.pack("<HHI4x3s25x", 0x10, 2032, 32, b"\xff\xff\xff")
    more += struct.pack("<HHI", 0xF, 1036, len(shapes)) + shapes
    assert hit("a.ppt", binaries.ppt("Twelve", more=more, colour=colour), "twelve").get("hidden") is is_hidden


@pytest.mark.parametrize(
    ("on_slide", "on_master", "style", "is_hidden"),
    [
        ("", "", "Clear", True),
        ("", "", "Navy", None),
        ('<draw:rect draw:style-name="Navy"/>', "", "Clear", None),
        ("", '<draw:frame draw:style-name="Clear"><draw:image/></draw:frame>', "Clear", None),
    ],
    ids=["bare", "dark slide", "band", "picture on the master"],
)
def test_white_text_is_hidden_on_a_bare_slide_of_an_odp(on_slide, on_master, style, is_hidden):
    box = '<draw:text-box><text:p text:style-name="Clear">twelve</text:p></draw:text-box>'
    page = f'<draw:page draw:master-page-name="M" draw:style-name="{style}">{on_slide}'
    page += f'<draw:frame draw:style-name="Clear">{box}</draw:frame></draw:page>'
    styles = f'<style:master-page style:name="M">{on_master}</style:master-page>'
    for name, settings in (("Clear", 'fill="none" color="#ffffff"'), ("Navy", 'fill="solid"')):
        styles += f'<style:style style:name="{name}"><style:properties {settings}/></style:style>'
    parts = unzipped(open_document("presentation", page))
    parts["styles.xml"] = unzipped(open_document("text", styles))["content.xml"]
    assert hit("a.odp", zipped(parts), "twelve").get("hidden") is is_hidden


def test_word_art_is_read_in_every_format():
    words = "DRAFT\0".encode("utf-16-le")
    setting = struct.pack("<HHIHI", 0x13, 0xF00B, 6 + len(words), 0xC0C0, len(words)) + words
    assert lines("a.doc", binaries.doc("Pay\r", drawings=setting)) == ["Pay", "DRAFT"]
    assert lines("a.ppt", binaries.ppt("Pay", more=setting)) == ["Pay", "DRAFT"]
    shape = r"{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 136}}{\sp{\sn gtextUNICODE}{\sv DRAFT}}}}"
    assert lines("a.rtf", rtf(f"Pay{shape}")) == ["Pay", "DRAFT"]


def test_the_text_of_an_opendocument_master_is_read_once_without_its_prompts():
    box = "<draw:frame {}><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>"
    page = f'<draw:page draw:master-page-name="M">{box.format("", "Pay")}</draw:page>'
    master = box.format("", "Secret") + box.format('presentation:class="title"', "Click here")
    parts = unzipped(open_document("presentation", page * 2))
    styles = open_document("text", f'<style:master-page style:name="M">{master}</style:master-page>')
    parts["styles.xml"] = unzipped(styles)["content.xml"]
    assert lines("a.odp", zipped(parts)) == ["Pay", "Secret", "Pay"]


@pytest.mark.parametrize(("row", "is_hidden"), [(0, None), (1, True)])
def test_a_table_style_may_colour_only_the_header(row, is_hidden):
    cell = (letter := Document()).add_table(2, 2, style="Light List Accent 1").cell(row, 1)
    cell.paragraphs[0].add_run("twelve").font.color.theme_color = WordThemeColour.BACKGROUND_1
    assert hit("a.docx", saved(letter), "twelve").get("hidden") is is_hidden


def test_a_placeholder_stands_where_its_layout_puts_it():
    deck, _ = slide()
    page = deck.slides.add_slide(deck.slide_layouts[1])
    page.shapes.add_shape(1, 0, 0, 200_000, 200_000)
    page.placeholders[1].text = "twelve"
    whitened(page, page.placeholders[1], None)
    assert hit("a.pptx", saved(deck), "twelve")["hidden"]
