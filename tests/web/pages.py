"""PDFs whose marked line is easy to get wrong. Each has SOUGHT on its second page."""

import io

from pypdf import PdfWriter

from tests.extract.makers import pdf, scan, write

SOUGHT = "The walrus weighs a tonne."
# The middle of the coloured pixels of a page that is otherwise black and white: in fractions of the page,
# and whether the user sees that spot.
FIND_MARK = """canvas => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let x = 0, y = 0, count = 0;
    for (let at = 0; at < data.length; at += 4) if (Math.abs(data[at] - data[at + 2]) > 40) {
        x += (at / 4) % width; y += at / 4 / width; count += 1;
    }
    if (!count) return null;
    [x, y] = [x / count / width, y / count / height];
    const box = canvas.getBoundingClientRect();
    const seen = canvas.getRootNode().elementFromPoint(box.x + x * box.width, box.y + y * box.height);
    return { x, y, seen: seen === canvas };
}"""
_PROSE = [
    "The survey covered the northern coast",
    "between April and September, and each",
    "colony was counted twice from the air.",
    "Numbers held steady in most of the bays,",
    "though the ice left earlier than usual.",
]


def _two_columns(canvas):
    write(canvas, ["Field report"], y=760)
    write(canvas, _PROSE * 7, y=720)
    write(canvas, [*_PROSE * 5, SOUGHT, *_PROSE], x=320, y=720)


def two_columns():
    return pdf(["Cover"], _two_columns, ["Appendix"])


def rotated():
    """Written up the side of a page that a reader shows turned, as a landscape table is."""

    def sideways(canvas):
        canvas.translate(595, 0)
        canvas.rotate(90)
        write(canvas, [*_PROSE * 4, SOUGHT, *_PROSE], y=520)

    writer = PdfWriter(clone_from=io.BytesIO(pdf(["Cover"], sideways, ["Appendix"])))
    writer.pages[1].rotate(90)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def long_line():
    return pdf(["Cover"], [*_PROSE, f"{SOUGHT} It was counted twice, from the air.", *_PROSE])


def scanned():
    return pdf(["Cover"], scan(*_PROSE * 2, SOUGHT, *_PROSE), ["Appendix"])
