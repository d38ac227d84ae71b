import docx as python_docx
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from file_search.extract import ExtractOptions, extract
from tests.extract import makers
from tests.extract.helpers import hit, lines, notices
from tests.extract.makers import docx, paragraph, run, saved

BOX = (0, 0, 3_000_000, 1_000_000)


def level(depth, style, text, more=""):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


def item(text, depth, list_id=1):
    return paragraph(text, f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + level(0, "upperRoman", "Article %1")
    + level(1, "decimal", "%1.%2", '<w:pStyle w:val="Clause"/><w:isLgl/>')
    + level(2, "lowerLetter", "(%3)")
    + level(3, "bullet", "\uf0b7")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="4"/></w:lvlOverride></w:num>'
)
STYLES = (
    '<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
    '<w:style w:styleId="Derived"><w:basedOn w:val="Clause"/></w:style>'
    '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
)


def test_automatic_numbers_are_written_out():
    body = [
        *(item("Scope", 0), item("Goods", 1), item("new", 2), item("used", 2), item("boxed", 3)),
        *(item("Services", 1), item("remote", 2), item("Ending", 0, list_id=2)),
        paragraph("Notice", '<w:pStyle w:val="Clause"/>'),
        paragraph("Termination", '<w:pStyle w:val="Derived"/>'),
        paragraph("Unnumbered", '<w:pStyle w:val="Clause"/><w:numPr><w:numId w:val="0"/></w:numPr>'),
        item("Law", 0, list_id=2),
    ]
    data = docx("".join(body), numbering=NUMBERING, styles=STYLES)
    assert lines("deal.docx", data) == [
        *("Article I Scope", "1.1 Goods", "(a) new", "(b) used", "• boxed", "1.2 Services", "(a) remote"),
        *("Article IV Ending", "4.1 Notice", "4.2 Termination", "Unnumbered", "Article V Law"),
    ]
    assert hit("deal.docx", data, "4.2")["snippet"] == "4.2 Termination"


def test_everything_a_reader_sees_is_read_once():
    box = f"<w:txbxContent>{paragraph('In the box')}</w:txbxContent>"
    body = [
        paragraph(run("The f") + run("ee", "<w:b/>") + '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        paragraph(
            f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
            f'</mc:AlternateContent><w:commentReference w:id="0"/></w:r>'
            f"<w:hyperlink>{run('A link')}</w:hyperlink>"
        ),
        f"<w:sdt><w:sdtContent>{paragraph('In a control')}</w:sdtContent></w:sdt>",
        paragraph("<w:r><w:t>non</w:t><w:noBreakHyphen/><w:t>stop</w:t><w:br/><w:t>service</w:t></w:r>"),
        '<w:sectPr><w:headerReference r:id="header"/><w:headerReference r:id="header"/>'
        '<w:footerReference r:id="footer"/></w:sectPr>',
    ]
    data = docx(
        "".join(body),
        footnotes=f'<w:footnote w:id="2">{paragraph("Before tax")}</w:footnote>',
        comments=f'<w:comment w:id="0" w:author="Legal">{paragraph("Check this")}</w:comment>',
        header=paragraph("Confidential") + paragraph('<w:r><v:textpath string="DRAFT"/></w:r>'),
        footer=paragraph("Acme Ltd"),
    )
    assert lines("deal.docx", data) == [
        *("Confidential", "DRAFT", "The fee", "[1] Before tax", "A link", "In the box", "[Legal] Check this"),
        *("In a control", "non-stop service", "Acme Ltd"),
    ]


def test_nothing_else_is_read():
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    parts = [
        run("Due in "),
        "<w:del><w:r><w:delText>sixty</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:ins>{run('thirty')}</w:ins>",
        run("hidden", "<w:vanish/>") + run("secret", '<w:rStyle w:val="Secret"/>'),
        run(" days, see ", '<w:vanish w:val="0"/>'),
        mark("begin")
        + "<w:r><w:instrText>REF _Ref1</w:instrText></w:r>"
        + mark("separate")
        + run("4.2")
        + mark("end"),
    ]
    data = docx(
        paragraph("".join(parts)),
        styles=STYLES,
        footnotes=f'<w:footnote w:id="9">{paragraph("Of a deleted sentence")}</w:footnote>',
        header=paragraph("Of no section"),
    )
    assert lines("deal.docx", data) == ["Due in thirty days, see 4.2", "⟦hidden: hiddensecret⟧"]


def test_a_word_table_row_has_its_header_and_section():
    document = python_docx.Document()
    document.add_heading("Prices", 1)
    table = document.add_table(3, 3)
    for row, texts in zip(
        table.rows, [("Plan", "Seats", "Price"), ("Team", "5", "29"), ("", "", "99")], strict=True
    ):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    table.cell(2, 0).merge(table.cell(2, 1)).text = "Unlimited"
    found = hit("prices.docx", saved(document), "unlimited")
    assert (found["snippet"], found["header"]) == ("Unlimited |  | 99", "Plan | Seats | Price")
    assert "Prices" in found["section"]


def test_files_that_word_opens_despite_their_oddities_are_read():
    parts = makers.unzipped(docx(paragraph("The fee is due."), image=None))
    strict = b"http://purl.oclc.org/ooxml/wordprocessingml/main"
    transitional = b"http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    parts["word/document.xml"] = parts["word/document.xml"].replace(transitional, strict)
    assert lines("deal.docm", makers.zipped(parts)) == ["The fee is due."]


def test_an_entity_in_a_word_file_reads_no_other_file(tmp_path):
    (tmp_path / "private").write_text("classified")
    parts = makers.unzipped(docx(paragraph("Before &outside;")))
    declaration = f'<!DOCTYPE d [<!ENTITY outside SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    parts["word/document.xml"] = declaration.encode() + parts["word/document.xml"]
    assert lines("deal.docx", makers.zipped(parts)) == ["Before"]


def test_a_scan_pasted_into_word_is_owned_up_to(tmp_path):
    makers.picture("Paid").save(tmp_path / "scan.png")
    document = python_docx.Document()
    document.add_picture(str(tmp_path / "scan.png"))
    (remark,) = extract("scan.docx", saved(document), ExtractOptions(tesseract=None)).remarks
    assert (remark.code, remark.message[:33]) == ("needs_ocr", "A picture in it was not searched.")


@pytest.fixture(scope="module")
def deck():
    presentation = pptx.Presentation()
    first, _, third = (presentation.slides.add_slide(presentation.slide_layouts[at]) for at in (1, 6, 5))
    first.shapes.title.text = "Launch plan"
    first.placeholders[1].text = "Ship in\vMarch\nHire two testers"
    first.shapes.add_group_shape().shapes.add_textbox(*BOX).text = "Grouped remark"
    third.shapes.title.text = "Pricing"
    table = third.shapes.add_table(2, 2, *BOX).table
    for cell, text in zip(table.iter_cells(), ["Plan", "Price", "Team", "29"], strict=True):
        cell.text = text
    figures = CategoryChartData()
    figures.categories = ["North", "South"]
    figures.add_series("Revenue", [4.5, 7])
    third.shapes.add_chart(XL_CHART_TYPE.PIE, *BOX, figures)
    third.notes_slide.notes_text_frame.text = "Mention the discount"
    return saved(presentation)


def test_slides_are_read_with_their_tables_charts_and_notes(deck):
    assert lines("deck.pptx", deck) == [
        *("Launch plan", "Ship in March", "Hire two testers", "Grouped remark", "Pricing"),
        *("Plan | Price", "Team | 29", "| North | South", "Revenue | 4.5 | 7", "Mention the discount"),
    ]


def test_a_slide_is_a_page(deck):
    note, row = hit("deck.pptx", deck, "discount"), hit("deck.pptx", deck, "team")
    assert (note["page"], row["page"], row["header"]) == (3, 3, "Plan | Price")
    assert "Pricing" in note["section"]
    assert notices("deck.pptx", deck, max_pdf_pages=1) == {}


def test_opendocument_text_reads_as_word_does():
    styles = (
        '<text:list-style style:name="L">'
        '<text:list-level-style-number style:num-format="1" style:num-suffix="."/>'
        '<text:list-level-style-number style:num-format="1" text:display-levels="2"/></text:list-style>'
    )
    body = (
        "<text:tracked-changes><text:p>Deleted</text:p></text:tracked-changes><text:h>Terms</text:h>"
        '<text:list text:style-name="L"><text:list-item><text:p>Fees</text:p><text:list><text:list-item>'
        "<text:p>Due<text:s/>in <text:span>March</text:span>"
        "<text:note><text:note-body><text:p>Before tax</text:p>"
        "</text:note-body></text:note></text:p></text:list-item></text:list></text:list-item></text:list>"
    )
    data = makers.open_document("text", body, styles)
    assert lines("deal.odt", data) == ["Terms", "1. Fees", "1.1 Due in March", "Before tax"]


def test_opendocument_slides_are_pages():
    slide = (
        "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame></draw:page>"
    )
    data = makers.open_document("presentation", slide.format("Plan") + slide.format("Pricing"))
    assert hit("deck.odp", data, "pricing")["page"] == 2
