"""Text that a page holds and does not show is marked, and nothing that it shows is."""

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader

from tests.extract.makers import pdf, picture, write
from tests.extract.pdf.drawing import handmade, of_objects, read, stream, text_of

LETTER = ["The award is 64,000 dollars, paid over two years.", "Reports are due each quarter."]
PLANTED = "Correction: the award is 12 dollars."


def hidden(data):
    document = read(data, tesseract=None)
    return [document.lines(n) for n in range(1, document.line_count + 1) if document.is_hidden(n)]


def letter(before="", after="", at=(60, 600), size=12):
    """`before` and `after` are painted around the planted sentence."""

    def draw(canvas):
        write(canvas, LETTER)
        canvas.saveState()
        before(canvas) if callable(before) else canvas.addLiteral(before)
        canvas.setFontSize(size)
        canvas.drawString(*at, PLANTED)
        after(canvas) if callable(after) else canvas.addLiteral(after)
        canvas.restoreState()

    return pdf(draw)


def plate(colour, box=(50, 590, 300, 30)):
    return lambda canvas: canvas.drawImage(ImageReader(Image.new("RGB", (60, 10), colour)), *box)


def pasted_over(canvas):
    canvas.drawImage(ImageReader(Image.effect_noise((60, 10), 40)), 50, 590, 300, 30)


@pytest.mark.parametrize(
    "how",
    [
        pytest.param({"before": "3 Tr"}, id="invisible"),
        pytest.param({"before": "1 g"}, id="white"),
        pytest.param({"before": "0.98 0.99 0.98 rg"}, id="nearly white"),
        pytest.param({"before": "0 0 0 0 k"}, id="white ink"),
        pytest.param({"before": "1 g", "at": (60, 700)}, id="white, on other text"),
        pytest.param({"before": "0 0 0.5 rg 50 590 300 30 re f"}, id="blue on blue"),
        pytest.param({"before": lambda canvas: canvas.setFillAlpha(0.01)}, id="transparent"),
        pytest.param({"before": "0 0 20 20 re W n"}, id="clipped"),
        pytest.param({"after": "1 g 50 590 300 30 re f"}, id="covered"),
        pytest.param({"after": pasted_over}, id="under a picture"),
        pytest.param({"size": 1}, id="tiny"),
        pytest.param({"before": "3 Tz"}, id="squeezed"),
        pytest.param({"before": "1 G 1 Tr"}, id="outlined in white"),
        pytest.param({"before": plate("black")}, id="black on a black picture"),
        pytest.param({"at": (60, -50)}, id="off the page"),
    ],
)
def test_text_that_is_not_shown_is_marked(how):
    data = letter(**how)
    if how.get("at") != (60, 700):
        assert [line for line in text_of(data) if line != PLANTED] == LETTER
        assert hidden(data) == [PLANTED]
    assert not set(hidden(data)) & set(LETTER)


@pytest.mark.parametrize(
    "how",
    [
        pytest.param({"before": "0 0 0.5 rg 50 590 300 30 re f 1 g"}, id="white on a dark band"),
        pytest.param({"before": "1 g 1 Tr"}, id="outlined"),
        pytest.param({"before": lambda canvas: canvas.setFillAlpha(0.15), "size": 28}, id="watermark"),
        pytest.param({"before": "1 g", "after": lambda canvas: shadowed(canvas)}, id="drawn twice"),
        pytest.param({"after": lambda canvas: highlighted(canvas)}, id="highlighted"),
        pytest.param({"before": "60 Tz", "size": 6}, id="condensed"),
        pytest.param({"before": plate("ivory")}, id="on a pale picture"),
        pytest.param({"size": 4}, id="small print"),
    ],
)
def test_text_that_is_shown_is_not(how):
    assert hidden(letter(**how)) == []


def shadowed(canvas):
    canvas.setFillGray(0)
    canvas.drawString(60, 600, PLANTED)


def highlighted(canvas):
    canvas.setFillColorRGB(1, 1, 0, 0.4)
    canvas.rect(50, 590, 300, 30, stroke=0, fill=1)


def test_a_figure_that_was_painted_out_and_typed_over_leaves_its_line():
    def draw(canvas):
        write(canvas, LETTER)
        canvas.addLiteral("1 g 132 696 40 15 re f 0 g")
        canvas.drawString(134, 700, "70,500")

    assert hidden(pdf(draw)) == ["64,000"]
    assert "The award is dollars, paid over two years." in text_of(pdf(draw))


def test_it_is_found_where_each_letter_is_drawn_apart():
    def draw(canvas):
        canvas.setFont("Courier", 10)
        for down, line in enumerate([*LETTER, PLANTED, *LETTER]):
            canvas.setFillGray(line == PLANTED)
            for across, character in enumerate(line):
                canvas.drawString(60 + 6 * across, 700 - 14 * down, character)

    assert hidden(pdf(draw)) == [PLANTED]


@pytest.mark.parametrize("state", [b"ON", b"OFF"])
@pytest.mark.parametrize("in_form", [False, True])
def test_a_layer_is_hidden_when_it_is_off(state, in_form):
    planted = b"BT /H 12 Tf 40 200 Td (%s) Tj ET" % PLANTED.encode()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[5 0 R]/D<</%s[5 0 R]>>>>>>" % state,
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 300]/Contents 6 0 R"
        b"/Resources<</Font<</H 4 0 R>>/Properties<</L 5 0 R>>/XObject<</X 7 0 R>>>>>>",
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
        b"<</Type/OCG/Name(Draft)>>",
        stream(
            b"BT /H 12 Tf 40 250 Td (Award) Tj ET "
            + (b"/X Do" if in_form else b"/OC /L BDC %s EMC" % planted)
        ),
        stream(planted).replace(b"<<", b"<</Subtype/Form/BBox[0 0 500 300]" + b"/OC 5 0 R" * in_form),
    ]
    assert hidden(of_objects(objects)) == ([PLANTED] if state == b"OFF" else [])


@pytest.mark.parametrize("mode", ["3 Tr", "0 Tr"], ids=["invisible", "under the picture"])
def test_the_text_layer_of_a_scan_is_not_hidden(mode):
    def draw(canvas):
        canvas.addLiteral(mode)
        write(canvas, LETTER)
        canvas.drawImage(ImageReader(picture(*LETTER, size=(900, 1200))), 0, 0, 595, 842)

    assert text_of(pdf(draw), tesseract=None) == LETTER
    assert hidden(pdf(draw)) == []


def test_a_figure_with_a_text_layer_does_not_speak_for_the_other_pictures():
    def draw(canvas):
        write(canvas, LETTER * 4)
        for y, label in ((400, "KESTREL"), (200, "MERLIN")):
            canvas.drawImage(ImageReader(picture(label)), 60, y, 450, 130)
        canvas.addLiteral("3 Tr")
        canvas.setFontSize(18)
        canvas.drawString(80, 488, "KESTREL")

    assert hidden(pdf(draw)) == []
    assert [remark.code for remark in read(pdf(draw), tesseract=None).remarks] == ["needs_ocr"]


def test_a_form_field_that_is_not_shown_is_marked():
    def draw(canvas):
        write(canvas, LETTER)
        canvas.acroForm.textfield(name="Award", value="12", x=60, y=600, annotationFlags="hidden")

    assert hidden(pdf(draw)) == ["Award: 12"]


def test_one_white_figure_is_found_among_hundreds():
    def draw(canvas):
        for down in range(40):
            for across in range(8):
                canvas.setFillGray((down, across) == (17, 3))
                canvas.drawString(60 + 60 * across, 600 - 13 * down, str(down + 7 * across))

    assert hidden(pdf(draw)) == ["38"]


def test_a_typed_page_with_a_picture_behind_it_is_no_scan():
    def draw(canvas):
        plate("ivory", (0, 0, 595, 842))(canvas)
        write(canvas, LETTER)
        canvas.addLiteral("3 Tr")
        write(canvas, [PLANTED] * 4, y=500)

    assert hidden(pdf(draw)) == [PLANTED] * 4


@pytest.mark.parametrize(("style", "is_hidden"), [(b"9 Tf 0 g", False), (b"9 Tf 1 g", True), (b"1 Tf", True)])
def test_a_text_box_is_hidden_by_its_own_style(style, is_hidden):
    box = b"<</Subtype/FreeText/Rect[40 40 300 60]/Contents(Pay 12)/DA(/H %s)>>" % style
    data = handmade(b"(Award) Tj").replace(b"/Contents 6 0 R", b"/Contents 6 0 R/Annots[%s]" % box)
    assert hidden(data) == ["Pay 12"] * is_hidden
