"""Small files of each format, made with libraries other than those that read them."""

import io
import struct
import zipfile

import openpyxl
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    f'xmlns:r="{RELATIONSHIPS}" xmlns:v="urn:schemas-microsoft-com:vml"'
)


def saved(document, **options):
    stream = io.BytesIO()
    document.save(stream, **options)
    return stream.getvalue()


def zipped(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pdf(*pages, **options):
    """Each page is a list of lines, or a function that draws on the canvas."""
    stream = io.BytesIO()
    canvas = Canvas(stream, invariant=True, **options)
    for page in pages:
        page(canvas) if callable(page) else write(canvas, page)
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def write(canvas, lines, x=60, y=700):
    for position, line in enumerate(lines):
        canvas.drawString(x, y - 15 * position, line)


def picture(*lines, size=(900, 260)):
    import reportlab

    image = Image.new("L", size, "white")
    font = ImageFont.truetype(f"{reportlab.__path__[0]}/fonts/Vera.ttf", 36)
    ImageDraw.Draw(image).multiline_text((40, 50), "\n".join(lines), font=font, spacing=18)
    return image


def scan(*lines, stamp=None):
    def draw(canvas):
        canvas.setPageSize((300, 400))
        canvas.drawImage(ImageReader(picture(*lines, size=(900, 1200))), 0, 0, 300, 400)
        if stamp:
            canvas.setFontSize(7)
            canvas.drawString(10, 8, stamp)

    return draw


def relationships(links):
    listed = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/>'
        for kind, target in links.items()
    )
    namespace = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{namespace}">{listed}</Relationships>'


def docx(body, **parts):
    """`parts` gives the content of styles, numbering, footnotes, header and so on."""
    files = {
        "_rels/.rels": relationships({"officeDocument": "word/document.xml"}),
        "word/document.xml": f"<w:document {WORD_NAMESPACES}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": relationships({kind: f"{kind}.xml" for kind in parts}),
    }
    for kind, content in parts.items():
        if content is not None:
            files[f"word/{kind}.xml"] = f"<w:{kind} {WORD_NAMESPACES}>{content}</w:{kind}>"
    return zipped(files)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{text if text.startswith('<') else run(text)}</w:p>"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def open_document(kind, body, styles=""):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "text", "table", "style", "draw", "presentation")
    )
    content = (
        f"<office:document-content {namespaces}><office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document-content>"
    )
    mimetype = f"application/vnd.oasis.opendocument.{kind}"
    return zipped({"mimetype": mimetype, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"})


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    return open_document("spreadsheet", f'<table:table table:name="Prices">{body}</table:table>')


def ole(name, content=b""):
    """A compound file of one stream: a header, a sector table, a directory, and eight sectors of content."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    header = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(16)
    header += struct.pack("<5H6x9I", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4096, end, 0, end, 0)
    table = struct.pack("<10I", 0xFFFFFFFD, end, *range(3, 10), end)

    def entry(label, kind, child, start, size):
        encoded = f"{label}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3I36xIQ", encoded, len(encoded), kind, 1, free, free, child, start, size)

    directory = entry("Root Entry", 5, 1, end, 0) + entry(name, 2, free, 2, 4096)
    sectors = (
        (header + bytes(4)).ljust(512, b"\xff"),
        table.ljust(512, b"\xff"),
        directory.ljust(512, b"\0"),
    )
    return b"".join(sectors) + content.ljust(4096, b"\0")


def xls(rows):
    """An Excel 97 workbook of one sheet of text."""

    def record(kind, content=b""):
        return struct.pack("<HH", kind, len(content)) + content

    def start(kind):
        return record(0x809, struct.pack("<4H2I", 0x600, kind, 0, 0, 0, 0))

    def opening(offset):
        return start(5) + record(0x85, struct.pack("<IHBB", offset, 0, 6, 0) + b"Prices") + record(0xA)

    cells = b"".join(
        record(0x204, struct.pack("<4HB", y, x, 0, len(text), 1) + text.encode("utf-16-le"))
        for y, row in enumerate(rows)
        for x, text in enumerate(row)
    )
    return ole("Workbook", opening(len(opening(0))) + start(0x10) + cells + record(0xA))
