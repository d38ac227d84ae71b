"""Running headers, footers, page numbers and line numbers are no part of the text that they interrupt."""

import pytest

from tests.extract.helpers import call, hit, hits
from tests.extract.makers import pdf, write
from tests.extract.pdf.drawing import read, text_of

ENDS = "Either side may end this lease, provided that the tenant shall give ninety"
GOES_ON = "days of written notice to the landlord, who must then return the deposit."


def filler(page, count=6):
    return [
        f"and ordinary wording of part {'abcde'[page]}{'uvwxyz'[n]} goes on for a line," for n in range(count)
    ]


def lease(last=ENDS, first=GOES_ON, footer="Page {number} of 4"):
    def page(at):
        def draw(canvas):
            canvas.drawString(60, 800, "Harbour Lease")
            write(canvas, [first] * (at == 2) + filler(at) + [last] * (at == 1))
            canvas.drawString(280, 40, footer.format(number=at + 1, roman=("i", "ii", "iii", "iv")[at]))

        return draw

    return pdf(*map(page, range(4)))


def furniture(data):
    document = read(data)
    return list(map(document.lines, document.furniture))


@pytest.mark.parametrize("footer", ["Page {number} of 4", "- {number} -", "{roman}", "ACME-00041{number}"])
def test_a_phrase_runs_past_the_footer_and_the_header(footer):
    data = lease(footer=footer)
    found = hit("lease.pdf", data, '"give ninety days of written notice"')
    assert found["snippet"].startswith(ENDS)
    assert found["snippet"].endswith(GOES_ON)
    assert (found["page"], found["keyword_hits"]) == (2, 1)
    assert len(furniture(data)) == 8


def test_furniture_is_still_found():
    assert hits("lease.pdf", lease(), '"harbour lease"')


def test_a_word_broken_by_a_page_end_is_whole():
    assert (
        hit("lease.pdf", lease(f"{ENDS} days before termi-", "nation of the lease."), "termination")["page"]
        == 2
    )


def test_an_amount_that_ends_each_page_is_text():
    bills = (
        [f"Bill for {name}", f"Total due {amount}"] for name, amount in (("Al", 70), ("Bo", 95), ("Cy", 12))
    )
    assert furniture(pdf(*bills)) == []


@pytest.mark.parametrize("apart", [False, True], ids=["with each line", "as a column"])
def test_a_phrase_runs_past_the_numbers_in_the_margin(apart):
    def draw(canvas):
        lines = list(enumerate([*filler(0), ENDS, GOES_ON, *filler(1)], 1))
        numbers = [(30, number, str(number)) for number, _ in lines]
        drawn = numbers + [(70, number, line) for number, line in lines]
        for x, number, text in drawn if apart else sorted(drawn, key=lambda one: one[1]):
            canvas.drawString(x, 740 - 24 * number, text)

    assert ENDS in hit("brief.pdf", pdf(draw), '"give ninety days of written notice"')["snippet"]


def test_the_numbers_of_a_list_stay_with_its_items():
    assert hit(
        "list.pdf", pdf([f"{n} Crates of item {n * 7}" for n in range(1, 15)]), '"3 crates of item 21"'
    )


def test_a_justified_line_has_single_spaces():
    assert text_of(pdf(["The  tenant  shall   pay  the  rent."])) == ["The tenant shall pay the rent."]


def test_a_line_of_the_text_that_ends_several_pages_is_no_furniture():
    assert furniture(pdf(*([*filler(page), "and binds its heirs alike."] for page in range(4)))) == []


def test_a_page_is_given_with_its_label_where_that_differs():
    def preface(canvas):
        canvas.addPageLabel(0, style="ROMAN_LOWER")
        canvas.addPageLabel(1, style="ARABIC", start=2)
        write(canvas, ["Preface"])

    data = pdf(preface, ["Ballast"])
    assert hit("a.pdf", data, "preface")["page_label"] == "i"
    assert "page_label" not in hit("a.pdf", data, "ballast")
    assert call("grep_files", "a.pdf", data, {"pattern": "Preface"})["matches"][0]["page_label"] == "i"
    assert call("read_file", "a.pdf", data, {"file": "a.pdf"})["page_label"] == "i"


def test_nor_is_one_that_stands_apart_at_another_height_on_each():
    def page(at):
        def draw(canvas):
            write(canvas, filler(at))
            canvas.drawString(60, 300 - 40 * at, "The tenant pays for repairs.")
            canvas.drawString(280, 40, str(at + 1))

        return draw

    assert furniture(pdf(*map(page, range(4)))) == ["1", "2", "3", "4"]


def test_a_footer_that_follows_the_text_is_known_by_the_number_beside_it():
    def page(at):
        def draw(canvas):
            write(canvas, filler(at))
            write(canvas, ["Harbour Lease", str(at + 1)], y=300 - 40 * at)

        return draw

    assert furniture(pdf(*map(page, range(4)))).count("Harbour Lease") == 4
