from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

from file_search import Attachment, FileSearch

CONTRACT = """\
SUPPLY AGREEMENT

This Agreement is dated as of March 3, 2025, between Northwind Tools, Inc. and Harbor Freightways LLC.

TABLE OF CONTENTS
ARTICLE I - DEFINITIONS ........ 1
ARTICLE II - PAYMENT ........ 2
2.1 Price ........ 2
2.2 Late Payment ........ 2

ARTICLE I - DEFINITIONS

1.1 Goods. The goods are those listed in Exhibit B.

ARTICLE II - PAYMENT

2.1 Price. The price is fixed, subject to Section
2.2. It is paid monthly.

2.2 Late Payment. Interest accrues as set out in
Section 2.1 of this Agreement, whatever Section 1.1 of the Uniform
Commercial Code says.

EXHIBIT B
PRICE LIST

Hammers cost $12 each, under Article II.
"""


def run_over(files, **settings):
    return FileSearch([Attachment(name, data) for name, data in files.items()], **settings).run()


def line_of(text, start):
    """The number of the last line that starts so."""
    return max(number for number, line in enumerate(text.split("\n"), 1) if line.startswith(start))


def targets(reply):
    return [(reference.text, reference.file, reference.line_number) for reference in reply.references]


def outline(text, name="a.txt"):
    return [
        (heading.level, heading.text) for heading in run_over({name: text}).list_files().files[0].headings
    ]


def pdf(*pages, bookmarks=()):
    """A PDF with the lines of each page, and a bookmark for each (title, page number)."""
    buffer = BytesIO()
    canvas = Canvas(buffer)
    for number, lines in enumerate(pages, 1):
        for row, line in enumerate(lines):
            canvas.drawString(60, 780 - 14 * row, line)
        for title in (title for title, page in bookmarks if page == number):
            canvas.bookmarkPage(title)
            canvas.addOutlineEntry(title, title)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
