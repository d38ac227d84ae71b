"""What a viewer shows keeps its meaning, in each format that can show it."""

import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from pptx.chart.data import CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.extract import makers
from tests.extract.helpers import hit, lines
from tests.extract.makers import docx, paragraph, run, saved
from tests.extract.office import binaries
from tests.extract.office.documents import BOX, LINK, epub, linked_docx, odt, rtf, slide

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def raised_slide():
    deck, page = slide()
    text = page.shapes.add_textbox(*BOX).text_frame.paragraphs[0]
    text.add_run().text = "Limit 10"
    (exponent := text.add_run()).text = "6"
    exponent.font._rPr.set("baseline", "30000")
    return saved(deck)


def raised_cell():
    text = CellRichText("Limit 10", TextBlock(InlineFont(vertAlign="superscript"), "6"))
    return saved(makers.workbook(Limits=[[text]]))


EXPONENTS = {
    "a.docx": lambda: docx(paragraph(run("Limit 10") + run("6", RAISED))),
    "a.pptx": raised_slide,
    "a.xlsx": raised_cell,
    "a.odt": lambda: odt(
        '<text:p>Limit 10<text:span text:style-name="T">6</text:span></text:p>',
        '<style:style style:name="T"><style:text-properties style:text-position="super 58%"/></style:style>',
    ),
    "a.rtf": lambda: rtf(r"Limit 10{\super 6}"),
    "a.epub": lambda: epub("<p>Limit 10<sup>6</sup></p>"),
    "a.doc": lambda: binaries.doc("Limit 10", ("6", binaries.SUPERSCRIPT), "\r"),
    "a.ppt": lambda: binaries.ppt("Limit 106"),
}


@pytest.mark.parametrize("name", EXPONENTS)
def test_an_exponent_is_not_one_more_digit(name):
    assert lines(name, EXPONENTS[name]())[-1] == "Limit 10⁶"


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (run("10") + run("−", RAISED) + run("3", RAISED), "10⁻³"),
        (run("2") + run("n", RAISED) + run("+1", RAISED), "2^(n+1)"),
        (run("1") + run("er", RAISED) + run(" mai, 2") + run("nd", RAISED), "1er mai, 2nd"),
        (run("H") + run("2", LOWERED) + run("O, C") + run("max", LOWERED), "H₂O, Cmax"),
        (run("10") + run("6", '<w:rStyle w:val="Up"/>'), "10⁶"),
        (run("Now ") + run("9", "<w:strike/>") + run("0 ", "<w:strike/>") + run("70"), "Now ~~90~~ 70"),
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>' + run("g"), "50 µg"),
        (run("50 ") + run("m", '<w:rFonts w:ascii="Symbol"/>') + run("g"), "50 µg"),
        (run("\uf02d20 \uf0b3 \uf0fe", '<w:rFonts w:ascii="Symbol"/>'), "−20 ≥ ⎭"),
        (run("\uf0a8 \uf0fe \uf0fd J \uf021", '<w:rFonts w:ascii="Wingdings"/>'), "☐ ☑ ☒ ☺ ✏"),
        (run("Z", '<w:rFonts w:ascii="Webdings"/>'), "\ufffd"),
        (
            "<w:r><mc:AlternateContent><mc:Choice><w:symEx/></mc:Choice>"
            "<mc:Fallback><w:t>❌</w:t></mc:Fallback></mc:AlternateContent></w:r>",
            "❌",
        ),
    ],
)
def test_word_shows_signs_as_they_are_drawn(runs, text):
    styles = f'<w:style w:styleId="Up"><w:rPr>{RAISED}</w:rPr></w:style>'
    assert lines("a.docx", docx(paragraph(runs), styles=styles)) == [text]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.rtf", rtf(r"50 {\f1 m}g{\v  secret}")),
        ("a.doc", binaries.doc("50 ", ("m", binaries.SYMBOL_FONT), "g", (" secret", binaries.HIDDEN), "\r")),
    ],
    ids=["rtf", "doc"],
)
def test_older_formats_have_the_same_symbols_and_hidden_text(name, data):
    assert lines(name, data) == ["50 µg", "⟦hidden: secret⟧"]


def test_a_phrase_is_found_across_struck_text():
    assert (
        hit("a.rtf", rtf(r"It was {\strike 90} euros"), '"was 90 euros"')["snippet"] == "It was ~~90~~ euros"
    )


def term(name, **parts):
    content = "".join(
        f"<w:{key}>{text if '<' in text else run(text)}</w:{key}>" for key, text in parts.items()
    )
    return f"<w:{name}>{content}</w:{name}>"


@pytest.mark.parametrize(
    ("math", "text"),
    [
        (term("f", num="1", den="3"), "1/3"),
        (run("2") + term("f", num="1", den="3"), "2(1/3)"),
        (term("f", num="a+b", den="2a"), "(a+b)/(2a)"),
        (term("sSup", e="10", sup="6"), "10⁶"),
        (term("rad", deg="3", e=term("sSub", e="x", sub="i")), "³√(x_i)"),
        (term("sSup", e=term("d", e="1+r"), sup="n"), "(1+r)^n"),
    ],
)
def test_an_equation_reads_as_it_would_be_typed(math, text):
    assert lines("a.docx", docx(paragraph(f"<w:oMath>{math}</w:oMath>"))) == [text]


MATHML = "<math><mfrac><mn>1</mn><mn>3</mn></mfrac><annotation>1 over 3</annotation></math>"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.odt", odt(f"<text:p>Fee <draw:frame><draw:object>{MATHML}</draw:object></draw:frame></text:p>")),
        ("a.epub", epub(f"<p>Fee {MATHML}</p>")),
        ("a.rtf", rtf(r"Fee {\mmath{\*\moMath{\mf{\mnum{\mr 1}}{\mden{\mr 3}}}}{\mmathPict x}}")),
    ],
    ids=["odt", "epub", "rtf"],
)
def test_other_formats_have_equations_too(name, data):
    assert lines(name, data) == ["Fee 1/3"]


def word_table():
    def cell(text, properties=""):
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(text)}</w:tc>"

    rows = [
        cell("Region") + cell("City") + cell("Rate"),
        cell("North", '<w:vMerge w:val="restart"/>') + cell("Lille") + cell("90"),
        cell("", "<w:vMerge/>") + cell("Douai") + cell("70"),
        cell("Total", '<w:gridSpan w:val="2"/>') + cell("160"),
        '<w:trPr><w:gridBefore w:val="2"/></w:trPr>' + cell("80"),
    ]
    return docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>")


RATES = [["Region", "City", "Rate"], ["North", "Lille", "90"], ["", "Douai", "70"], ["Total", "", "160"]]
RATES.append(["", "", "80"])


def slide_table():
    deck, page = slide()
    table = page.shapes.add_table(5, 3, *BOX).table
    for cell, text in zip(table.iter_cells(), (text for row in RATES for text in row), strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    table.cell(3, 0).merge(table.cell(3, 1))
    return saved(deck)


def sheet_table():
    book = makers.workbook(Rates=RATES)
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("A4:B4")
    return saved(book)


def open_table(kind):
    def cell(text, setting=""):
        setting = setting and f'table:number-{setting}="2"'
        return f"<table:table-cell {setting}><text:p>{text}</text:p></table:table-cell>"

    covered = "<table:covered-table-cell/>"
    rows = [
        cell("Region") + cell("City") + cell("Rate"),
        cell("North", "rows-spanned") + cell("Lille") + cell("90"),
        covered + cell("Douai") + cell("70"),
        cell("Total", "columns-spanned") + covered + cell("160"),
        cell("", "columns-repeated") + cell("80"),
    ]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    return makers.open_document(kind, f"<table:table>{body}</table:table>")


TABLES = {
    "a.docx": word_table,
    "a.pptx": slide_table,
    "a.ppt": lambda: binaries.ppt("Rates", table=[*RATES[:2], ["North", "Douai", "70"], *RATES[3:]]),
    "a.xlsx": sheet_table,
    "a.odt": lambda: open_table("text"),
    "a.ods": lambda: open_table("spreadsheet"),
    "a.rtf": lambda: rtf(
        r"\trowd\cellx10\cellx20\cellx30\intbl Region\cell City\cell Rate\cell\row"
        r"\trowd\clvmgf\cellx10\cellx20\cellx30\intbl North\cell Lille\cell 90\cell\row"
        r"\trowd\clvmrg\cellx10\cellx20\cellx30\intbl\cell Douai\par\cell 70\cell\row"
        r"\trowd\cellx20\cellx30\intbl Total\cell 160\cell\row\trowd\trleft20\cellx30\intbl 80\cell\row"
    ),
    "a.epub": lambda: epub(
        '<table><tr><th>Region</th><th>City</th><th>Rate</th></tr><tr><td rowspan="2">North</td>'
        '<td>Lille</td><td>90</td></tr><tr><td>Douai</td><td>70</td></tr><tr><td colspan="2">Total</td>'
        "<td>160</td></tr><tr><td/><td/><td>80</td></tr></table>"
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_cells_stay_under_their_column_and_a_merged_one_counts_for_each_row(name):
    data = TABLES[name]()
    assert lines(name, data)[-3:] == ["North | Douai | 70", "Total |  | 160", "|  | 80"]
    assert hit(name, data, "north douai")["header"] == "Region | City | Rate"


def test_a_charts_values_stay_under_their_category():
    deck, page = slide()
    figures = CategoryChartData(number_format="0%")
    figures.categories = ["Q1", "Q2", "Q3"]
    figures.add_series("Forecast", [None, None, 0.3])
    page.shapes.add_chart(XL_CHART_TYPE.LINE, *BOX, figures)
    series = (points := XyChartData()).add_series("Load")
    for hour in range(20):
        series.add_data_point(hour, 100 + hour)
    page.shapes.add_chart(XL_CHART_TYPE.XY_SCATTER, *BOX, points)
    found = hit("a.pptx", saved(deck), "forecast")
    assert (found["snippet"], found["header"]) == ("Forecast |  |  | 30%", "| Q1 | Q2 | Q3")
    assert lines("a.pptx", saved(deck))[-1] == "19 | 119"


def linked_slide():
    deck, page = slide()
    (text := page.shapes.add_textbox(*BOX).text_frame.paragraphs[0].add_run()).text = "The plan"
    text.hyperlink.address = LINK
    return saved(deck)


def linked_cell():
    book = makers.workbook(Links=[["The plan"]])
    book.active["A1"].hyperlink = LINK
    return saved(book)


def field(code, result):
    marks = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return "{}<w:r><w:instrText>{code}</w:instrText></w:r>{}{result}{}".format(
        *marks, code=code, result=result
    )


LINKS = {
    "a.docx": lambda: linked_docx(
        paragraph(f'<w:hyperlink r:id="it">{run("The plan")}</w:hyperlink>'), "hyperlink", LINK
    ),
    "field.docx": lambda: docx(paragraph(field(f' HYPERLINK "{LINK}" ', run("The plan")))),
    "a.pptx": linked_slide,
    "a.xlsx": linked_cell,
    "a.odt": lambda: odt(f'<text:p><text:a href="{LINK}">The plan</text:a></text:p>'),
    "a.rtf": lambda: rtf(rf'{{\field{{\*\fldinst HYPERLINK "{LINK}"}}{{\fldrslt The plan}}}}'),
    "a.epub": lambda: epub(f'<p><a href="{LINK}">The</a> <a href="b.xhtml#note">plan</a></p>'),
    "a.doc": lambda: binaries.doc(f'\x13HYPERLINK "{LINK}"\x14The plan\x15\r'),
}


@pytest.mark.parametrize("name", LINKS)
def test_a_link_is_found_by_its_address(name):
    assert hit(name, LINKS[name](), "mooring-2026")["snippet"] == f"The plan <{LINK}>"


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (rtf(r"Shall{\super\chftn{\footnote\pard\plain May}} pay"), ["Shall pay", "[1] May"]),
        (rtf(r"{\footer Foot\par}{\header Head\par}{\headerf Head\par}Body"), ["Head", "Body", "Foot"]),
        (rtf(r"Fee{\*\atnauthor Legal}{\*\annotation Check} due"), ["Fee due", "[Legal] Check"]),
        (rtf(r"R\'e9sili\'e9 {\f2 \'83e\'83X\'83g \'83\\}", page=1251), ["Résilié テスト ソ"]),
        (rtf(r"\u-10179?\u-8704? {\*\fldinst{\*\formfield{\fftype1\ffres1}}}"), ["😀 ☒"]),
    ],
    ids=["footnote", "margins", "comment", "code pages", "signs"],
)
def test_rich_text_is_laid_out_as_word_is(data, expected):
    assert lines("a.rtf", data) == expected


def test_opendocument_marks_hidden_sections_and_keeps_shapes_apart():
    body = (
        '<text:section text:display="none"><text:p>Old price</text:p></text:section>'
        "<text:p>Pay<draw:rect><text:p>Approve</text:p><text:p>Reject</text:p></draw:rect>ment</text:p>"
    )
    assert lines("a.odt", odt(body)) == ["⟦hidden: Old price⟧", "Payment", "Approve", "Reject"]
