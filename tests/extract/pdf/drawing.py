"""PDFs that a library would not write: odd fonts, and tables drawn in any order."""

import io

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from file_search.extract import ExtractOptions, extract

HELVETICA = b"/BaseFont/Helvetica/Encoding/WinAnsiEncoding"


def read(data, **options):
    return extract("file.pdf", data, ExtractOptions(**options))


def text_of(data, **options):
    return [line for line in read(data, **options).text.decode().split("\n") if line]


def records(data):
    """Each line that is in a table, with its header."""
    document = read(data)
    return [
        (table.header, document.lines(number))
        for table in document.tables
        for number in range(table.first_line, table.last_line + 1)
    ]


def stream(content):
    return b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content)


def handmade(content, font=HELVETICA, subtype=b"Type1", letters=None):
    """One page with Helvetica as /H and `font` as /F, which says that some codes are other `letters`."""
    pairs = "".join(f"<{code:02x}> <{letter:04x}> " for code, letter in (letters or {}).items())
    mapping = f"begincmap {len(letters or ())} beginbfchar {pairs} endbfchar endcmap".encode()
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>",
        b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 300]"
        b"/Resources<</Font<</H 4 0 R/F 5 0 R>>>>/Contents 6 0 R>>",
        b"<</Type/Font/Subtype/Type1%s>>" % HELVETICA,
        b"<</Type/Font/Subtype/%s%s%s>>" % (subtype, font, b"/ToUnicode 7 0 R" if letters else b""),
        stream(b"BT /H 12 Tf 40 250 Td %s ET" % content),
        stream(mapping),
    ]
    return of_objects(objects)


def of_objects(objects):
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % numbered for numbered in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def cells_at(rows, edges, *, top=700, order=None):
    """A page that draws a table without rules. A negative edge is a right one."""

    def draw(canvas):
        canvas.setFontSize(10)
        cells = [
            (x, top - 14 * down, text)
            for down, row in enumerate(rows)
            for x, text in zip(edges, row, strict=False)
        ]
        for x, y, text in (order or list)(cells):
            (canvas.drawRightString if x < 0 else canvas.drawString)(abs(x), y, text)

    return draw


def typeset(rows, widths, *style, **options):
    """A table whose cells wrap, over as many pages as it takes."""
    normal = getSampleStyleSheet()["Normal"]
    table = Table(
        [[Paragraph(cell, normal) for cell in row] for row in rows], widths, style=list(style), **options
    )
    SimpleDocTemplate(out := io.BytesIO(), invariant=True).build([table])
    return out.getvalue()
