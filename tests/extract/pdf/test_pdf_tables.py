import random
import re
import textwrap
from collections import Counter
from pathlib import Path

import pytest

from tests.extract.helpers import hit, hits
from tests.extract.makers import pdf, write
from tests.extract.pdf.drawing import cells_at, handmade, read, records, text_of, typeset
from tests.extract.test_pdf import LEFT, RIGHT, rewritten

WARN_REPORT = Path(__file__).parents[4] / "shared/data/samples/pdf/ca-warn-report.pdf"
ALL = (0, 0), (-1, -1)
GRID = ("GRID", *ALL, 0.5, "black")
LEDGER = [
    ["Entry", "Debit", "Credit", "Balance"],
    ["Postage", "250.00", "", "1,750.00"],
    ["Refund", "", "250.00", "2,000.00"],
    ["Bank fee", "12.50", "", "1,987.50"],
]
RISKS = [
    ["Risk", "Measure", "Owner"],
    ["Flooding of the lower car park", "Fit two pumps and test them each month of the winter", "Ines"],
    ["Loss of mains power in the hall", "Hire a generator and keep its fuel topped up", "Bo"],
    ["Theft", "Lock the gate", "Ana Maria de la Cruz"],
]
EDGES = (60, -260, -340, -420)


def as_records(rows):
    header, *body = (" | ".join(row).strip().removesuffix(" |") for row in rows)
    return [(header, line) for line in body]


def shuffled(cells):
    return random.Random(1).sample(cells, len(cells))


@pytest.mark.parametrize("order", [list, sorted, reversed, shuffled])
def test_a_table_has_its_rows_in_whatever_order_it_was_drawn(order):
    assert records(pdf(cells_at(LEDGER, EDGES, order=order))) == as_records(LEDGER)


def test_a_line_of_fields_under_a_table_adds_no_column_to_it():
    def with_signature(canvas):
        cells_at(LEDGER, EDGES)(canvas)
        cells_at([["By", "Ines", "Lyon"]], (60, 130, 180), top=640)(canvas)

    data = pdf(with_signature)
    assert records(data) == as_records(LEDGER)
    assert text_of(data)[-1] == "By Ines Lyon"


@pytest.mark.parametrize("place", [1, 2, 3, 4, 5])
def test_years_in_every_row_are_values_and_no_header(place):
    rows = [
        ["Patent", "Canada", "Europe", "Japan"],
        ["Alder", "2025", "2026", "2025"],
        ["Birch", "2027", "2028", "2029"],
        ["Cedar", "2030", "2031", "2030"],
        ["Elder", "2033", "2034", "2036"],
    ]
    rows.insert(place, ["Fir", "n/a", "n/a", "n/a"])
    assert records(pdf(cells_at(rows, EDGES))) == as_records(rows)


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
def test_a_wrapped_cell_stays_with_its_label_wherever_that_is_set(alignment):
    rows = [
        ["Loan", "Terms", "Amount"],
        ["North", "Fixed rate", "1,200"],
        ["South", "Floating rate, secured on the warehouse and its stock", "3,400"],
        [
            "East",
            "Fixed rate, with a guarantee from the parent company and a charge on all its patents",
            "560",
        ],
        ["West", "Interest free", "780"],
    ]
    style = ("VALIGN", *ALL, alignment), ("TOPPADDING", *ALL, 1), ("BOTTOMPADDING", *ALL, 1)
    assert records(typeset(rows, (70, 150, 70), *style)) == as_records(rows)


def test_a_hit_has_its_header():
    found = hit("bank.pdf", pdf(cells_at(LEDGER, EDGES)), "refund")
    assert (found["header"], found["snippet"]) == as_records(LEDGER)[1]


def test_a_table_on_a_turned_page():
    def sideways(canvas):
        canvas.translate(800, 0)
        canvas.rotate(90)
        cells_at(LEDGER, EDGES)(canvas)

    data = rewritten(pdf(sideways, pagesize=(842, 842)), lambda writer: writer.pages[0].rotate(90))
    assert records(data) == as_records(LEDGER)


def test_rows_that_are_drawn_in_one_go():
    rows = b" 0 -15 Td ".join(
        [
            b"[(Depot)-5000(Vans)-3000(Staff)]TJ",
            b"[(Lille)-6500(12)-3900(15)]TJ",
            b"[(Arras)-6400(7)-4400(9)]TJ",
        ]
    )
    assert records(handmade(rows)) == as_records(
        [["Depot", "Vans", "Staff"], ["Lille", "12", "15"], ["Arras", "7", "9"]]
    )


def typewritten(*lines):
    def draw(canvas):
        canvas.setFont("Courier", 10)
        write(canvas, lines)

    return pdf(draw)


def test_a_table_typed_with_spaces_dots_and_dashes():
    data = typewritten(
        "                      2023      2022",
        "                    ------    ------",
        "Net sales........   $1,200    $1,100",
        "Cost of sales....      800       750",
    )
    assert records(data) == as_records(
        [["", "2023", "2022"], ["Net sales", "$1,200", "$1,100"], ["Cost of sales", "800", "750"]]
    )


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize(
    "rules", [[GRID], [("LINEBELOW", *ALL, 0.5, "black")], []], ids=["grid", "lines", "none"]
)
def test_cells_that_wrap_are_joined(rules, alignment):
    assert records(typeset(RISKS, [100, 150, 70], ("VALIGN", *ALL, alignment), *rules)) == as_records(RISKS)


def test_a_word_broken_in_a_cell_is_found():
    rows = [["Clause", "Fee"], ["Early termi-<br/>nation", "900"], ["Renewal", "50"]]
    assert (
        hit("fees.pdf", typeset(rows, [90, 50], GRID), "termination")["snippet"] == "Early termi-nation | 900"
    )


def test_merged_cells_count_for_each_row_and_column():
    rows = [
        ["Region", "City", "Rate", ""],
        ["", "", "Day", "Night"],
        ["North", "Lille", "90", "95"],
        ["", "Douai", "70", "75"],
    ]
    spans = [((0, 0), (0, 1)), ((1, 0), (1, 1)), ((2, 0), (3, 0)), ((0, 2), (0, 3))]
    header = "Region | City | Rate Day | Rate Night"
    assert records(typeset(rows, [70] * 4, GRID, *(("SPAN", *span) for span in spans))) == [
        (header, "North | Lille | 90 | 95"),
        (header, "North | Douai | 70 | 75"),
    ]


def test_rules_between_columns_alone():
    style = (
        ("BOX", *ALL, 1, "black"),
        ("LINEAFTER", *ALL, 1, "black"),
        ("LINEBELOW", (0, 0), (-1, 0), 1, "black"),
    )
    assert records(typeset(LEDGER, [80] * 4, *style)) == as_records(LEDGER)


def test_a_financial_statement_has_its_years():
    def statement(canvas):
        rows = [
            ["", "", "2023", "", "2022"],
            ["Revenue:"],
            ["Products", "$", "64,699", "$", "72,732"],
            ["Loss on the sale of assets, net of"],
            ["tax", "", "(848)", "", "—"],
            ["Net income", "$", "63,851", "$", "72,732"],
        ]
        cells_at(rows, (60, 300, -360, 370, -430))(canvas)
        canvas.drawCentredString(365, 714, "Year ended June 30,")
        canvas.drawString(
            60, 590, "The notes on the following pages are an integral part of these statements of income."
        )

    header = "| Year ended June 30, 2023 | Year ended June 30, 2022"
    assert records(pdf(statement)) == [
        (header, "Revenue:"),
        (header, "Products | $64,699 | $72,732"),
        (header, "Loss on the sale of assets, net of tax | (848) | —"),
        (header, "Net income | $63,851 | $72,732"),
    ]


def test_a_header_that_opens_like_a_list_item():
    rows = [["($ in millions)", "2023"], ["Europe", "3,952"], ["Asia", "1,677"]]
    assert records(pdf(cells_at(rows, EDGES))) == as_records(rows)


def test_french_amounts_stay_whole():
    rows = [
        ["Poste", "2023", "2022"],
        ["Loyer", "12 400,50 €", "11 900,00 €"],
        ["Eau", "310,20 €", "1 005,10 €"],
    ]
    assert records(pdf(cells_at(rows, EDGES))) == as_records(rows)


@pytest.mark.parametrize("repeated", [0, 1])
@pytest.mark.parametrize("rules", [[GRID], []], ids=["ruled", "unruled"])
@pytest.mark.parametrize("amount", ["{}.50", "Paid"])
def test_a_table_keeps_its_header_over_pages(amount, rules, repeated):
    rows = [["Entry", "Town", "Debit"], *([f"Order {n}", "Lille", amount.format(n)] for n in range(90))]
    assert records(typeset(rows, [90] * 3, *rules, repeatRows=repeated)) == as_records(rows)


def test_a_column_that_is_empty_on_the_next_page_keeps_its_place():
    more = [["Interest", "", "3.10", "1,990.60"], ["Deposit", "", "500.00", "2,490.60"]]
    assert records(pdf(cells_at(LEDGER, EDGES), cells_at(more, EDGES))) == as_records(LEDGER + more)


def test_a_cut_reading_is_the_start_of_the_whole_one():
    data = typeset([["Entry", "Debit"], *([f"Order {n}", f"{n}.50"] for n in range(90))], [90] * 2)
    whole, cut = read(data), read(data, max_pdf_pages=2)
    assert whole.text.startswith(cut.text)
    assert cut.tables == whole.tables[:2] != whole.tables


def test_a_table_beside_a_column_of_prose():
    def page(canvas):
        canvas.setFontSize(10)
        for row, line in enumerate(LEFT + RIGHT):
            canvas.drawString(40, 714 - 14 * row, line)
        cells_at(LEDGER, (260, -380, -450, -520))(canvas)

    assert text_of(pdf(page))[:8] == LEFT + RIGHT
    assert records(pdf(page)) == as_records(LEDGER)


def test_numbered_clauses_are_no_table():
    clauses = [
        ["1.1", "The fee is due in March."],
        ["1.2", "Notice is given in writing."],
        ["(a)", "By post."],
    ]
    assert text_of(pdf(cells_at(clauses * 2, (60, 100)))) == [" ".join(clause) for clause in clauses * 2]


def test_justified_lines_are_no_table():
    data = typewritten(
        "Affiliate  agrees  to  submit  all  5  orders  to",
        "Network  1  within  30  days,  and  to  pay  them",
        "in  full  by  the  end  of  the  month  that  is",
    )
    assert not read(data).tables
    assert hits("deal.pdf", data, '"orders to Network 1 within 30 days"')


@pytest.mark.parametrize("seed", range(3))
def test_no_word_is_lost_or_changed_however_a_page_is_laid_out(seed):
    chance, drawn = random.Random(seed), Counter()

    def page(canvas):
        for y in range(700, 400, -chance.choice([12, 15, 24])):
            for x in chance.sample(range(40, 520, 80), chance.randrange(6)):
                word = chance.choice(["w{}", "W{}", "{}"]).format(10_000 + drawn.total())
                canvas.drawString(x + chance.choice([0, 0, 20]), y + chance.choice([0, 0, 5]), word)
                drawn[word] += 1
                if seed and chance.random() < 0.5 * seed:
                    canvas.rect(x - 4, y - 3, 80, 15)

    assert set(re.findall(r"\w+", read(pdf(*[page] * 10)).text.decode())) == set(drawn)


@pytest.mark.skipif(not WARN_REPORT.exists(), reason="needs the shared data")
def test_every_notice_of_a_real_report_is_whole():
    header = "Notice Date | Effective | Received | Company | City | No. Of | Layoff/Closure"
    row = re.compile(r"(\d\d/\d\d/\d{4} \| ){3}[^|]+ \| [^|]+ \| \d+ \| (Layoff|Closure) [^|]+")
    assert (
        sum(
            above == header and bool(row.fullmatch(line)) for above, line in records(WARN_REPORT.read_bytes())
        )
        == 633
    )


SENTENCES = (
    "We compare the Harbour model with three baselines on the Dover and Calais sets. Each was trained "
    "for 20 epochs. Results are in Table 2. The Ferry baseline does best on short crossings, and "
    "Harbour on long ones. Morel (2019) reports the same. In French waters the gap is 3 points. "
) * 4
SCORES = [
    ["Model", "Dover", "Calais"],
    ["Ferry", "71.2", "68.0"],
    ["Barge", "64.9", "60.3"],
    ["Harbour", "75.1", "70.4"],
]
KINDS = [
    ["Model", "Hull", "Drive"],
    ["Ferry", "steel", "diesel"],
    ["Barge", "wood", "towed"],
    ["Harbour", "alloy", "sail"],
]


@pytest.mark.parametrize("rows", [SCORES, KINDS], ids=["figures", "words"])
@pytest.mark.parametrize("table_x", [50, 310])
@pytest.mark.parametrize("top", [714, 700, 661, 644, 616])
def test_in_a_paper_of_two_columns_prose_is_not_joined_to_the_table_beside_it(rows, table_x, top):
    prose = textwrap.wrap(SENTENCES, 50)

    def page(canvas):
        cells_at(rows, (table_x, table_x + 100, table_x + 180), top=top)(canvas)
        for down, line in enumerate(prose):
            canvas.drawString(360 - table_x, 714 - 12 * down, line)

    assert records(pdf(page)) == as_records(rows)
    assert "\n".join(prose) in "\n".join(text_of(pdf(page)))


def test_a_narrow_shaded_cell_is_no_rule():
    def page(canvas):
        for down in range(4):
            canvas.setFillGray(0.9 if down % 2 else 1)
            for x, width in ((55, 215), (270, 2), (272, 78), (350, 2), (352, 78)):
                canvas.rect(x, 696 - 14 * down, width, 14, stroke=0, fill=1)
        canvas.setFillGray(0)
        for y in (696, 654):
            canvas.line(270, y, 430, y)
        cells_at(LEDGER, EDGES)(canvas)

    assert records(pdf(page)) == as_records(LEDGER)


def test_short_rows_under_a_group_stay_apart_though_letters_follow_their_figures():
    rows = [
        ["", "All shops", "59%"],
        ["", "Size"],
        ["a", "Small", "74cd"],
        ["b", "Medium", "68cd"],
        ["c", "Large", "37"],
    ]
    assert "b | Medium | 68cd" in text_of(pdf(cells_at(rows, (100, 120, 400))))


def test_a_subtotal_does_not_end_a_table():
    rows = [["Item", "Quantity", "Amount"], ["Hammer", "1", "$ 20.00"], ["Saw", "1", "$ 35.00"]]
    rows += [["", "", "Subtotal $ 55.00"], ["Primer", "2", "$ 0.50"], ["Gloss", "12", "$ 120.00"]]
    found = records(pdf(cells_at(rows, (60, -260, -420))))
    assert [line.partition(" |")[0] for _, line in found] == ["Hammer", "Saw", "Subtotal", "Primer", "Gloss"]


YEARS = [
    ["", "2023", "2022", "2023", "2022"],
    ["Sales", "910", "840", "1,790", "1,655"],
    ["Costs", "5", "6", "9", "8"],
]


def statement(*titles, rows=YEARS):
    """Each title is centred at an x and a y."""

    def page(canvas):
        cells_at(rows, (60, -260, -340, -420, -500))(canvas)
        for title in titles:
            canvas.drawCentredString(*title)

    return pdf(page)


@pytest.mark.parametrize(
    ("title", "top"),
    [
        ((280, 750, "(in thousands)"), []),
        ((200, 730, "Our results for the two years were as follows (in thousands):"), []),
        ((370, 686, "(in thousands)"), [[]]),
    ],
    ids=["in the title", "in the sentence before", "under the years"],
)
def test_a_table_has_its_unit_once_with_its_header(title, top):
    data = statement(title, rows=[YEARS[0], *top, *YEARS[1:]])
    assert hit("a.pdf", data, "costs")["header"] == "(in thousands) | 2023 | 2022 | 2023 | 2022"


def test_titles_over_the_same_two_years_tell_them_apart_wherever_they_stand():
    header = hit("a.pdf", statement((330, 718, "Quarter"), (490, 718, "Half")), "costs")["header"]
    assert header == "| Quarter 2023 | Quarter 2022 | Half 2023 | Half 2022"


@pytest.mark.parametrize(("font", "header"), [("Helvetica", None), ("Helvetica-Bold", "Term | Meaning")])
def test_the_first_entry_of_a_glossary_is_no_header_unless_it_is_set_apart(font, header):
    def page(canvas):
        cells_at(
            [[], ["EEA", "European Economic Area"], ["FX", "Foreign exchange"], ["VAT", "Sales tax"]],
            (60, 200),
        )(canvas)
        canvas.setFont(font, 10)
        cells_at([["Term", "Meaning"]], (60, 200))(canvas)

    assert hit("a.pdf", pdf(page), "foreign").get("header") == header


@pytest.mark.parametrize("space", [0xA0, 0x0A])
def test_a_font_may_give_another_character_for_a_space(space):
    assert text_of(handmade(b"/F 12 Tf (Sales in thousands) Tj", letters={32: space})) == [
        "Sales in thousands"
    ]


def test_a_column_that_is_empty_on_the_page_keeps_its_title():
    rows = [["Asset", "Level 1", "Level 2", "Total"], ["Notes", "", "403", "403"], ["Debt", "", "528", "528"]]
    assert records(pdf(cells_at(rows, EDGES))) == as_records(rows)


def test_figures_with_no_header_keep_their_unit():
    def draw(canvas):
        write(canvas, ["The price was paid as follows (in millions):"], y=720)
        cells_at([["Cash", "480"], ["Shares", "210"], ["Debt", "75"]], EDGES)(canvas)

    assert records(pdf(draw))[0] == ("(in millions)", "Cash | 480")


def test_a_rule_under_the_first_row_of_words_makes_it_the_header():
    rows = [["Name", "Place"], ["Astro Limited", "Bermuda"], ["Borea Inc.", "Vermont"], ["Cirrus", "Ohio"]]

    def draw(canvas):
        cells_at(rows, (60, 300))(canvas)
        canvas.line(60, 697, 400, 697)

    assert records(pdf(draw)) == as_records(rows)


def test_a_title_under_the_years_counts_for_the_columns_that_its_rule_covers():
    def draw(canvas):
        rows = [["", "2020", "2019", "2020", "2019"], [], ["Clubs", "1.6", "5.4", "0.8", "1.6"]]
        cells_at([*rows, ["Stores", "2.7", "4.0", "0.1", "0.4"]], (60, -260, -340, -420, -500))(canvas)
        for middle, title in ((290, "Sales"), (450, "Fuel")):
            canvas.drawCentredString(middle, 686, title)
            canvas.line(middle - 70, 683, middle + 70, 683)

    assert records(pdf(draw))[0][0] == "| 2020 Sales | 2019 Sales | 2020 Fuel | 2019 Fuel"


def test_a_date_that_wraps_heads_only_its_own_column():
    rows = [["", "", "January 28,"], ["", "July 29, 2023", "2023", "July 30, 2022"]]
    data = pdf(cells_at([*rows, ["Funds", "104", "280", "61"], ["Bonds", "117", "203", "26"]], EDGES))
    assert records(data)[0][0] == "| July 29, 2023 | January 28, 2023 | July 30, 2022"
