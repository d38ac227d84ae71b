import io

import pytest
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText

from file_search.extract import ExtractOptions, extract
from tests.extract.helpers import hit, hits, lines, notices
from tests.extract.makers import pdf, write

LEFT = [
    "The supplier shall deliver all of",
    "the goods to the main warehouse",
    "before the end of each quarter",
    "and bear the cost of transport.",
]
RIGHT = [
    "The customer shall pay each of",
    "the invoices within thirty days",
    "of the date on which it arrives",
    "or owe interest on the balance.",
]


def rewritten(data, change):
    writer = PdfWriter(clone_from=PdfReader(io.BytesIO(data)))
    change(writer)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def test_hits_have_their_page_even_after_a_blank_one():
    data = pdf(["First page"], [], ["Third page", "The fee is due."])
    assert hit("deal.pdf", data, "fee")["page"] == 3
    assert notices("deal.pdf", data) == {}


@pytest.mark.parametrize(
    ("first", "second", "query"),
    [
        ("Either party may seek termi-", "nation for convenience.", "termination"),
        ("Either party may seek termi-", "nation for convenience.", '"seek termination for convenience"'),
        ("It grants a non-", "exclusive licence.", '"a non-exclusive licence"'),
        ("It grants a non-", "exclusive licence.", "nonexclusive"),
        ("We send real-", "time alerts.", "real-time"),
        ("La clause de rési-", "liation s'applique.", "résiliation"),
        ("See order AB-", "1234 for details.", "AB-1234"),
        ("Either party may end this", "agreement at any time.", '"end this agreement"'),
    ],
)
def test_what_a_line_end_breaks_is_found_with_both_lines(first, second, query):
    found = hit("deal.pdf", pdf(["Terms", first, second]), query)
    assert (found["line_number"], found["end_line_number"]) == (2, 3)
    assert found["snippet"] == f"{first}\n{second}"


@pytest.mark.parametrize(("spelling", "other"), [("co-operate", "cooperate"), ("cooperate", "co-operate")])
def test_the_document_decides_whether_a_hyphen_belongs(spelling, other):
    data = pdf([f"They {spelling}.", "Both shall co-", "operate in good faith."])
    assert hit("deal.pdf", data, f'"shall {spelling} in good"')["line_number"] == 2
    assert not hits("deal.pdf", data, other)


def by_row(*columns, step=250, drop=0):
    def draw(canvas):
        canvas.drawString(60, 740, "A heading that is wide enough to run across both of the columns below it")
        for row, cells in enumerate(zip(*columns, strict=True)):
            for column, text in enumerate(cells):
                canvas.drawString(30 + step * column, 700 - 15 * row - drop * column, text)

    return draw


def by_column(canvas):
    write(canvas, ["Heading"], y=740)
    write(canvas, LEFT)
    write(canvas, RIGHT, x=310)


def turned(canvas):
    canvas.translate(800, 0)
    canvas.rotate(90)
    by_row(LEFT, RIGHT)(canvas)


@pytest.mark.parametrize("page", [by_column, by_row(LEFT, RIGHT), by_row(LEFT, RIGHT, drop=7), turned])
def test_lines_follow_each_column(page):
    data = pdf(page, pagesize=(842, 842))
    assert lines("paper.pdf", data)[1:] == LEFT + RIGHT
    assert hits("paper.pdf", data, '"all of the goods"')


def test_three_columns_are_read_in_turn():
    assert lines("paper.pdf", pdf(by_row(LEFT, RIGHT, LEFT, step=190)))[1:] == LEFT + RIGHT + LEFT


def test_a_table_keeps_its_rows():
    names = ["Annual licence", "Premium support", "Onsite training", "Data migration"]
    assert (
        lines("prices.pdf", pdf(by_row(names, RIGHT)))[1] == "Annual licence The customer shall pay each of"
    )


def test_paragraphs_are_parted_but_not_sentences():
    page = ["One starts", "and goes on", "and ends.", "", "Two starts", "and goes", "", "on after a figure."]
    text = extract("deal.pdf", pdf(page), ExtractOptions()).text.decode()
    assert text == "One starts\nand goes on\nand ends.\n\nTwo starts\nand goes\non after a figure.\n"


def test_right_to_left_lines_are_in_reading_order():
    letters = dict(zip("abcdefg", "שלוםעבר", strict=True))
    pairs = " ".join(f"<{ord(code):02x}> <{ord(letter):04x}>" for code, letter in letters.items())

    def map_to_hebrew(writer):
        from pypdf.generic import NameObject, StreamObject

        cmap = StreamObject()
        cmap.set_data(f"begincmap 7 beginbfchar {pairs} endbfchar endcmap".encode())
        writer.pages[0]["/Resources"]["/Font"]["/F1"][NameObject("/ToUnicode")] = writer._add_object(cmap)

    data = rewritten(pdf(["gfe XY ZW 2026 dcba gfe", "THE WORDS gfe dcba MEAN"]), map_to_hebrew)
    assert lines("lease.pdf", data) == ["עבר שלום XY ZW 2026 עבר", "THE WORDS שלום עבר MEAN"]


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256"])
def test_only_a_password_to_open_keeps_a_pdf_unread(algorithm):
    def locked(password):
        return rewritten(
            pdf(["The fee is due."]),
            lambda writer: writer.encrypt(password, "owner", permissions_flag=0, algorithm=algorithm),
        )

    assert hits("deal.pdf", locked(""), "fee")
    assert notices("deal.pdf", locked("secret")) == {
        "needs_password": "It needs a password. Attach an unlocked copy."
    }


def form(canvas):
    write(canvas, ["Company", "", "Plan", "", "Options", "", "Signed below"])
    fields = canvas.acroForm
    fields.textfield(name="f1", tooltip="Company name", value="Société Acme", x=200, y=695, height=16)
    fields.textfield(name="unused", x=400, y=695, height=16)
    fields.choice(
        name="plan", value="y", options=[("Monthly", "m"), ("Yearly", "y")], x=200, y=665, height=16
    )
    fields.checkbox(name="newsletter", checked=True, x=200, y=635, size=12)
    fields.checkbox(name="brochure", checked=False, x=300, y=635, size=12)


def test_typed_values_follow_their_labels():
    assert lines("form.pdf", pdf(form)) == [
        *("Company", "Company name: Société Acme", "Plan", "plan: Yearly"),
        *("Options", "newsletter: Yes", "Signed below"),
    ]


def test_values_survive_the_loss_of_the_form():
    data = rewritten(pdf(["Cover"], form), lambda writer: writer.root_object.pop("/AcroForm"))
    assert hit("merged.pdf", data, "société acme")["page"] == 2


def test_text_typed_onto_a_page_is_found():
    note = FreeText(text="Approved by Finance", rect=(300, 690, 500, 710))
    data = rewritten(pdf(["The fee is", "due in March."]), lambda writer: writer.add_annotation(0, note))
    assert lines("deal.pdf", data) == ["The fee is", "due in March.", "Approved by Finance"]


def test_embedded_files_are_searched():
    data = rewritten(pdf(["Cover"]), lambda writer: writer.add_attachment("annex.txt", b"Gravel"))
    assert hit("deal.pdf", data, "gravel")["file"] == "deal.pdf/annex.txt"


def test_bookmarks_are_headings_at_their_lines():
    def page(canvas):
        canvas.setTitle("Supply agreement")
        write(
            canvas,
            ["Payment is covered below.", "2 Payment", "Net thirty days.", "Late fees", "Two percent."],
        )
        canvas.bookmarkPage("payment")
        canvas.addOutlineEntry("Payment", "payment")
        canvas.bookmarkHorizontalAbsolute("late", 665)
        canvas.addOutlineEntry("Interest", "late", level=1)

    document = extract("deal.pdf", pdf(["Cover"], page), ExtractOptions())
    placed = [(one.text, one.level, document.lines(one.line_number)) for one in document.headings]
    assert placed == [("Payment", 1, "2 Payment"), ("Interest", 2, "Late fees")]
    assert document.title == "Supply agreement"


def test_a_download_that_was_cut_off_gives_what_it_has():
    data = pdf(["The fee is due."], ["Second page " * 5] * 30, pageCompression=0)
    cut_off = data[: data.index(b"Second page") + 200]
    assert hit("deal.pdf", cut_off, "fee")["page"] == 1
    assert "damaged" in notices("deal.pdf", cut_off)["unreadable"]
