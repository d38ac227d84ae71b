"""Small .doc, .ppt and .xlsb files, which no Python library writes."""

import struct

from tests.extract import makers, packers

SUPERSCRIPT, HIDDEN, SYMBOL_FONT = b"\x48\x2a\x01", b"\x3c\x08\x01", b"\x4f\x4a\x01\x00"


def _sized(data):
    return struct.pack("<H", len(data)) + data + bytes(len(data) % 2)


def doc(*runs, header="", flags=0, drawings=b"", styles=(), paragraphs=b"\0\0"):
    """A run is a text, or a text and its formatting. A style is its parent and its formatting.

    Style 0 is for paragraphs, and the others for runs. `paragraphs` is the style and formatting of them all.
    """
    runs = [(run, b"") if isinstance(run, str) else run for run in runs]
    body = "".join(text for text, _ in runs)
    text = (body + header).encode("utf-16-le")
    edges = [1024]
    for run, _ in runs:
        edges.append(edges[-1] + 2 * len(run))
    edges[-1] = 1024 + len(text)
    page = struct.pack(f"<{len(edges)}I", *edges) + bytes(128 + 4 * at for at in range(len(runs)))
    page = page.ljust(256, b"\0") + b"".join((bytes([len(look)]) + look).ljust(8, b"\0") for _, look in runs)
    names = (f"{name}\0".encode("utf-16-le") for name in ("Arial", "Symbol"))
    tables = {
        0x1A2: struct.pack("<BI2IHIH", 2, 16, 0, len(text) // 2, 0, 1024, 0),
        0xFA: struct.pack("<3I", edges[0], edges[-1], 4),
        0x112: b"\2\0\0\0" + b"".join(bytes([39 + len(name)]) + bytes(39) + name for name in names),
        0x102: struct.pack("<3I", edges[0], edges[-1], 5),
        0xA2: _sized(struct.pack("<HH14x", len(styles), 10)),
        0x22A: drawings,
    }
    for number, (parent, look) in enumerate(styles):
        start = struct.pack(
            "<3H4xH4s", 0xFFE, parent << 4 | (2 if number else 1), 1 if number else 2, 1, b"S"
        )
        tables[0xA2] += _sized(start + (b"" if number else _sized(b"\0\0")) + _sized(look))
    main, table = bytearray(1024), b""
    struct.pack_into("<HH6xH", main, 0, 0xA5EC, 0xC1, 0x200 | flags)
    for place, count in ((0x20, 14), (0x3E, 22), (0x98, 93)):
        struct.pack_into("<H", main, place, count)
    struct.pack_into("<3I", main, 0x4C, len(body), 0, len(header))
    for place, content in tables.items():
        struct.pack_into("<II", main, place, len(table), len(content))
        table += content
    stream = (bytes(main) + text).ljust(2048, b"\0") + page.ljust(511, b"\0") + bytes([len(runs)])
    size = [len(paragraphs) // 2 + 1] if len(paragraphs) % 2 else [0, len(paragraphs) // 2]
    stream += (struct.pack("<IIB23x", edges[0], edges[-1], 16) + bytes(size) + paragraphs).ljust(511, b"\0")
    return packers.compound({"WordDocument": stream + b"\1", "1Table": table})


def ppt(*slides, table=(), comment="", more=b"", colour=b"\0\0\0\xfe"):
    """A slide is a text, whose last character is raised if it is a digit. Each has the table and comment."""

    def record(kind, content=b"", flags=0):
        return struct.pack("<HHI", flags, kind, len(content)) + content

    listing = b""
    for key, text in enumerate(slides, 2):
        styles = struct.pack("<IHI", len(text) + 1, 0, 0) + struct.pack(
            "<II4s", len(text) - 1, 1 << 18, colour
        )
        styles += struct.pack("<II4sh", 2, 3 << 18, colour, 30 * text[-1:].isdigit())
        listing += record(1011, struct.pack("<5I", key, 0, 1, 254 + key, 0)) + record(3999, b"\4\0\0\0")
        listing += record(4000, text.encode("utf-16-le")) + record(4001, styles)
    stream = record(1000, record(4080, listing, 0xF), 0xF)
    shapes = record(0xF004, record(0xF122, struct.pack("<HI", 0x39F, 1), 0x13), 0xF)
    for y, x, text in ((y, x, text) for y, row in enumerate(table) for x, text in enumerate(row)):
        box = record(0xF00D, record(3999, b"\4\0\0\0") + record(4000, text.encode("utf-16-le")), 0xF)
        place = record(0xF00F, struct.pack("<4i", 10 * x, 10 * y, 10 * x + 10, 10 * y + 10))
        shapes += record(0xF004, place + box, 0xF)
    remark = record(5003, record(12000, record(4026, comment.encode("utf-16-le"), 0x10), 0xF))
    page = record(1006, record(0xF003, shapes, 0xF) + remark + more, 0xF)
    places = [0, *(len(stream) + len(page) * at for at in range(len(slides)))]
    stream += page * len(slides)
    directory = record(6002, struct.pack(f"<{len(places) + 1}I", len(places) << 20 | 1, *places))
    edit = record(4085, struct.pack("<7I", 0, 0, 0, len(stream), 1, len(places) + 1, 0))
    user = record(4086, struct.pack("<3I8x", 20, 0xE391C05F, len(stream + directory)))
    return packers.compound({"PowerPoint Document": stream + directory + edit, "Current User": user})


def xlsb_record(kind, content=b""):
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(content)]) + content


def xlsb_text(value):
    return struct.pack("<I", len(value)) + value.encode("utf-16-le")


def xlsb(rows, code, merged):
    """Numbers have the format `code`. `merged` is a first and last row, then a first and last column."""
    record, text = xlsb_record, xlsb_text
    cells = b""
    for number, row in enumerate(rows):
        cells += record(0, struct.pack("<I13x", number))
        for column, value in enumerate(row):
            if isinstance(value, str):
                cells += record(6, struct.pack("<II", column, 0) + text(value))
            elif isinstance(value, int):
                cells += record(2, struct.pack("<IIi", column, 0, value << 2 | 2))
            elif value:
                cells += record(5, struct.pack("<IId", column, 1, value))
    styles = record(44, b"\xa4\0" + text(code)) + record(47, bytes(16)) + record(617, b"\2\0\0\0")
    links = {"worksheet": "sheet1.bin", "styles": "styles.bin"}
    return makers.zipped(
        {
            "_rels/.rels": makers.relationships({"officeDocument": "xl/workbook.bin"}),
            "xl/_rels/workbook.bin.rels": makers.relationships(links),
            "xl/workbook.bin": record(156, bytes(8) + text("worksheet") + text("Rates")),
            "xl/styles.bin": styles + record(47, bytes(16)) + record(47, struct.pack("<HH12x", 0, 164)),
            "xl/sheet1.bin": cells + record(176, struct.pack("<4I", *merged)),
        }
    )
