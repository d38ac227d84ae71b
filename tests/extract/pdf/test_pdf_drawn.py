"""What a page says with paths rather than with characters."""

import random

import pytest
import reportlab
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont

from tests.extract.helpers import hit, needs_tesseract, notices
from tests.extract.makers import pdf, write
from tests.extract.pdf.drawing import handmade, read, text_of

PROSE = [f"Point {n}: the committee reviewed the upkeep of the depot." for n in range(6)]
OUTLINED = ["The warranty code is KESTREL until March", "and covers parts as well as labour"]
FONT = TTFont(f"{reportlab.__path__[0]}/fonts/Vera.ttf")


class Pen(BasePen):
    def __init__(self, path, x, y, scale):
        super().__init__(FONT.getGlyphSet())
        self.drawn, self.at = path, lambda point: (x + scale * point[0], y + scale * point[1])

    def _moveTo(self, point):
        self.drawn.moveTo(*self.at(point))

    def _lineTo(self, point):
        self.drawn.lineTo(*self.at(point))

    def _curveToOne(self, *points):
        self.drawn.curveTo(*(value for point in points for value in self.at(point)))


def with_outlines(lines, *, one_path=False, size=12):
    def draw(canvas):
        write(canvas, PROSE)
        glyphs, scale, paths = FONT.getGlyphSet(), size / FONT["head"].unitsPerEm, []
        for down, line in enumerate(lines):
            x = 60
            for glyph in (glyphs[FONT.getBestCmap()[ord(letter)]] for letter in line):
                if not (one_path and paths):
                    paths.append(canvas.beginPath())
                glyph.draw(Pen(paths[-1], x, 500 - 1.3 * size * down, scale))
                x += glyph.width * scale
        random.Random(0).shuffle(paths)  # Some programs draw letters in no order.
        for path in paths:
            canvas.drawPath(path, stroke=0, fill=1)

    return pdf(draw)


@pytest.mark.parametrize("one_path", [False, True])
@pytest.mark.parametrize("size", [8, 12, 20])
def test_outlined_text_beside_typed_text_is_named_without_ocr(one_path, size):
    (remark,) = read(with_outlines(OUTLINED, one_path=one_path, size=size), tesseract=None).remarks
    assert remark.message.startswith("Pictures on page 1 were not searched.")


@needs_tesseract
@pytest.mark.parametrize("one_path", [False, True])
def test_outlined_text_is_read_by_ocr_with_its_short_last_line(one_path):
    data = with_outlines([*OUTLINED, "in Oslo"], one_path=one_path)
    assert hit("leaflet.pdf", data, "kestrel")["ocr"] is True
    assert hit("leaflet.pdf", data, "oslo")["ocr"] is True
    assert notices("leaflet.pdf", data) == {}


def test_a_logo_a_chart_and_a_map_are_not_taken_for_text():
    def chart(canvas):
        write(canvas, PROSE)
        chance = random.Random(0)
        for step in range(60):
            canvas.circle(60 + 5 * step, 400 + chance.random() * 4, 3, fill=1)
        for step in range(40):
            canvas.rect(60 + 10 * step, 200, 8, 10 + 50 * chance.random(), fill=1)

    def districts(canvas):
        write(canvas, PROSE)
        chance = random.Random(0)
        for _ in range(300):
            x, y, path = chance.uniform(60, 400), chance.uniform(200, 500), canvas.beginPath()
            for step in range(chance.randrange(5, 40)):
                (path.lineTo if step else path.moveTo)(x + chance.uniform(0, 15), y + chance.uniform(0, 15))
            canvas.drawPath(path, fill=1)

    (remark,) = read(pdf(chart, districts), tesseract=None).remarks
    assert remark.message == "Only the labels of charts were searched on page 1."
    assert read(with_outlines(["Acme"]), tesseract=None).remarks == ()


MARKS = {
    "tick": [[(1, 5), (4, 1), (11, 12)]],
    "cross": [[(1, 1), (9, 9)], [(1, 9), (9, 1)]],
}


def form(mark, labels, boxes):
    def draw(canvas):
        write(canvas, PROSE)
        for x, label in labels:
            canvas.drawString(x, 500, label)
        for x in boxes:
            canvas.rect(x, 499, 10, 10)
        for points in mark:
            path = canvas.beginPath()
            for step, (x, y) in enumerate(points):
                (path.lineTo if step else path.moveTo)(boxes[1] + x, 499 + y)
            canvas.drawPath(path)

    return pdf(draw)


@pytest.mark.parametrize("mark", MARKS.values(), ids=MARKS)
def test_a_drawn_box_says_whether_it_is_ticked(mark):
    before = text_of(form(mark, [(60, "Smoker:"), (134, "Yes"), (184, "No")], [120, 170]))
    after = text_of(form(mark, [(60, "Smoker:"), (115, "Yes"), (165, "No")], [139, 184]))
    assert before[-1].replace(" | ", " ") == "Smoker: ☐ Yes ☑ No"
    assert after[-1].replace(" | ", " ") == "Smoker: Yes ☐ No ☑"


def test_squares_with_no_tick_are_ornaments():
    diamond = [[(5, 1), (9, 5), (5, 9), (1, 5), (5, 1)]]
    for mark in ([], diamond):
        lines = text_of(form(mark, [(134, "Sales"), (204, "Costs")], [120, 190]))
        assert lines[-1].replace(" | ", " ") == "Sales Costs"


def test_a_curved_tick_counts_in_a_box_with_round_corners():
    def draw(canvas):
        write(canvas, PROSE)
        for x, label in ((60, "Yes"), (110, "No")):
            canvas.roundRect(x, 499, 10, 10, 2)
            canvas.drawString(x + 14, 500, label)
        canvas.bezier(61, 505, 64, 498, 64, 498, 71, 511)

    assert text_of(pdf(draw))[-1].replace(" | ", " ") == "☑ Yes ☐ No"


@pytest.mark.parametrize(
    ("dotted", "shown"), [([110], "○ Yes ◉ No"), ([], "Yes No"), ([60, 110], "Yes No")], ids=str
)
def test_rings_are_a_choice_if_only_some_have_a_dot(dotted, shown):
    def draw(canvas):
        write(canvas, PROSE)
        for x, label in ((60, "Yes"), (110, "No")):
            canvas.circle(x + 5, 504, 5)
            canvas.drawString(x + 14, 500, label)
        for x in dotted:
            canvas.circle(x + 5, 504, 2.5, stroke=0, fill=1)

    assert text_of(pdf(draw))[-1].replace(" | ", " ") == shown


def test_a_tick_in_a_ring_is_a_choice():
    def draw(canvas):
        write(canvas, PROSE)
        for x, label in ((60, "Yes"), (110, "No")):
            canvas.circle(x + 5, 504, 6)
            canvas.drawString(x + 14, 500, label)
        canvas.addLiteral("62 504 m 64 501 l 68 508 l S")

    assert text_of(pdf(draw))[-1].replace(" | ", " ") == "☑ Yes ☐ No"


def test_a_stroke_over_a_typed_box_ticks_it():
    content = b"/F 12 Tf (b) Tj /H 12 Tf ( Yes ) Tj /F 12 Tf (b) Tj /H 12 Tf ( No) Tj"
    data = handmade(content + b" ET 41 254 m 43 251 l 48 259 l S BT", letters={ord("b"): 0x2610})
    assert text_of(data) == ["☑ Yes ☐ No"]


def test_a_circled_choice_is_marked_and_a_label_in_a_diagram_is_not():
    def draw(canvas):
        canvas.drawString(60, 600, "Do you smoke?   Yes    No")
        canvas.ellipse(176, 594, 200, 614)
        canvas.drawString(90, 410, "Start")
        canvas.ellipse(60, 400, 160, 430)

    assert text_of(pdf(draw)) == ["Do you smoke? Yes ◉ No", "Start"]
