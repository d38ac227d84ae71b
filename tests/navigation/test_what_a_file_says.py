"""A section, a title and a date are right, or absent."""

import io

import pytest
from pptx import Presentation
from reportlab.pdfgen.canvas import Canvas

from file_search import Attachment, FileSearch


def printed(*pages):
    """A PDF. A line is a text, or a row of cells."""
    canvas = Canvas(out := io.BytesIO())
    for page in pages:
        canvas.setFont("Helvetica", 10)
        for number, line in enumerate(page):
            for x, cell in zip((60, 330, 430), [line] if isinstance(line, str) else line, strict=False):
                canvas.drawString(x, 760 - 18 * number, cell)
        canvas.showPage()
    canvas.save()
    return out.getvalue()


def run_of(name, data):
    return FileSearch([Attachment(name, data)], navigation=True).run()


def section_of(run, query):
    return run.file_search(query, mode="keyword").matches[0].section


INCOME = [("", "2030", "2029"), ("Sales", "910", "870"), ("Wages", "420", "400"), ("Profit", "490", "470")]
ASSETS = [("", "2030", "2029"), ("Cash", "120", "110"), ("Barges", "640", "690"), ("Stock", "75", "70")]


def test_a_statement_is_a_section_that_ends_with_its_table():
    first = ["Item 8. Financial Statements", "", "These statements were audited in March.", ""]
    first += ["Consolidated Statements of Income", "(in millions)", "", *INCOME]
    second = ["Balance Sheet", "", *ASSETS, "", "", "The fleet was insured for the whole of the year."]
    run = run_of("report.pdf", printed(first, second))
    assert section_of(run, "Wages") == "Consolidated Statements of Income"
    assert section_of(run, "Barges") == "Balance Sheet"
    assert section_of(run, "fleet") == "Item 8. Financial Statements"
    text = run.read_file("report.pdf", section="Consolidated Statement of Income").text
    assert "Profit | 490" in text
    assert "Cash" not in text


@pytest.mark.parametrize(
    "line",
    ["0.5 | (23)", "2.5 | $ 1,200", "I.D. Holdings | New Jersey", "4.1 | 12%"],
)
def test_a_row_of_figures_or_names_opens_no_section(line):
    run = run_of("a.txt", f"Item 7. Discussion\n\nIt went well.\n\n{line}\n\nThe harbour was dredged.\n")
    assert section_of(run, "harbour") == "Item 7. Discussion"


def test_a_reference_that_a_sentence_wraps_onto_opens_no_section():
    text = "1. Options\n\nAn option is not meant to be an incentive option within the meaning of the Code\n"
    assert (
        section_of(run_of("a.txt", text + "Section 422.\n\nIt lapses in June.\n"), "lapses") == "1. Options"
    )


@pytest.mark.parametrize(
    "contents", [["AGENDA", "", "What we will look at today"], ["1. Results", "2. Costs", "3. Outlook"]]
)
def test_a_contents_page_does_not_name_the_rest_of_a_deck(contents):
    run = run_of("deck.pdf", printed(contents, ["we sold more barges than ever"], ["and we thank you all"]))
    assert section_of(run, "barges") is None


def test_a_slide_with_no_title_is_not_under_the_title_before_it():
    deck = Presentation()
    deck.slides.add_slide(deck.slide_layouts[1]).shapes.title.text = "Overview"
    deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_textbox(0, 0, 9, 9).text = "We sold barges."
    deck.save(out := io.BytesIO())
    assert section_of(run_of("deck.pptx", out.getvalue()), "barges") is None


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "REPUBLIC OF ERIN\nMARKETS AUTHORITY\nFORM 20-F\n\nAcme Ltd\n(Exact name of issuer)\n",
            "FORM 20-F - Acme Ltd",
        ),
        ("RÉPUBLIQUE FRANÇAISE\nCerfa n° 12345*06\n\nNom :\n", "Cerfa n° 12345*06"),
        ("March 9, 2030\nAcme Reports Its Results\n\nIt went well.\n", "Acme Reports Its Results"),
        ("Last updated: April 6, 2030\n\nTERMS OF USE\n\nBe kind.\n", "TERMS OF USE"),
        ("FORM OF\nFRANCHISE AGREEMENT\nPremises:\n", "FORM OF FRANCHISE AGREEMENT"),
        ("By: /s/ Ana Roux\nHosting Agreement\n\nIt is agreed.\n", "Hosting Agreement"),
        ("Annual Report Page 12\n\nIt went well.\n", None),
        ("0001-18-000005\n\nIt went well.\n", None),
        ("Name | City | Amount\nAna | Lyon | 3\n", None),
    ],
)
def test_a_title_says_what_the_file_is(text, title):
    assert run_of("a.txt", text).list_files().files[0].title == title


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("INVOICE\nDue Date: Mar 31, 2031\nDate: Mar 1, 2031\n", "2031-03-01"),
        ("INVOICE\nDue date | Mar 31, 2031\nInvoice date | Mar 1, 2031\n", "2031-03-01"),
        ("INVOICE\nDue Date:\nMar 31, 2031\n", None),
        ("QUOTE\nValid until 31 March 2031\n", None),
        ("FACTURE\nÉchéance : 31 mars 2031\nDate de la facture : 1er mars 2031\n", "2031-03-01"),
        ("FACTURE\nDate de livraison : 31 mars 2031\n", None),
        ("MINUTES\nDate: 2031/03/04\n", "2031-03-04"),
        ("Lyon, le 3 mars 2031\n\nMadame,\n", "2031-03-03"),
    ],
)
def test_a_date_is_the_file_s_own(text, date):
    assert run_of("a.txt", text).list_files().files[0].date == date
