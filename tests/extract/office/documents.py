"""The least that makes a file of each format."""

import pptx

from tests.extract import makers

BOX = (0, 0, 6_000_000, 2_000_000)
LINK = "https://example.org/mooring-2026"


def slide():
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[6])


def linked_docx(body, kind, target, content=None):
    """A Word file whose link `it` leads to a part with this content, or else outside."""
    parts = makers.unzipped(makers.docx(body))
    mode = "External" if content is None else "Internal"
    link = (
        f'<Relationship Id="it" Type="{makers.RELATIONSHIPS}/{kind}" Target="{target}" TargetMode="{mode}"/>'
    )
    parts["word/_rels/document.xml.rels"] = f"<Relationships>{link}</Relationships>"
    return makers.zipped(parts if content is None else {**parts, f"word/{target}": content})


def odt(body, styles=""):
    return makers.open_document("text", body, styles)


def rtf(body, page=1252):
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset2{\*\panose 0505}Symbol;}{\f2\fcharset128 Mincho;}}"
    return rf"{{\rtf1\ansi\ansicpg{page}\deff0{fonts}{body}\pard\par}}".encode()


def epub(*chapters, more=()):
    """A chapter that is None is listed, but missing."""
    items = "".join(f'<item id="c{at}" href="c%20{at}.xhtml"/>' for at in range(len(chapters)))
    spine = "".join(f'<itemref idref="c{at}"/>' for at in range(len(chapters)))
    page = '<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{}</body></html>'
    return makers.zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
            "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"book/c {at}.xhtml": page.format(text) for at, text in enumerate(chapters) if text},
            **dict(more),
        }
    )
