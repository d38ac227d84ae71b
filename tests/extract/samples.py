"""A small file of each format, all of which hold the word "fee"."""

import gzip
import json

import pptx

from tests.extract import makers, packers
from tests.extract.office import binaries

TEXT = "Le café coûte 3 €.\nThe fee is due in March.\n"
ROWS = [["item", "note"], ["fee", "Due in\nMarch"], ["café", "3"]]


def slides():
    presentation = pptx.Presentation()
    presentation.slides.add_slide(presentation.slide_layouts[0]).shapes.title.text = TEXT
    parts = makers.unzipped(makers.saved(presentation))
    return makers.zipped({name: part for name, part in parts.items() if "slideLayout" not in name})


def form(canvas):
    makers.write(canvas, ["The fee is termi-", "nated."])
    canvas.acroForm.textfield(name="client", value="Acme")
    canvas.bookmarkPage("fee")
    canvas.addOutlineEntry("Fee", "fee")


def with_attachment():
    message = packers.mail('<p>A <a href="https://example.org">link</a></p>', subtype="html")
    message.add_attachment(TEXT, filename="a.txt")
    return message


BOOK = {
    "mimetype": "application/epub+zip",
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="a.opf"/></rootfiles></container>',
    "a.opf": '<package><manifest><item id="a" href="a.xhtml" media-type="application/xhtml+xml"/></manifest>'
    '<spine><itemref idref="a"/></spine></package>',
    "a.xhtml": '<html xmlns="http://www.w3.org/1999/xhtml"><body><h1>The fee</h1><p>Due</p></body></html>',
}
NUMBERED = makers.paragraph("The fee", '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>')
SAMPLES = {
    "utf8.txt": TEXT.encode(),
    "utf16.txt": TEXT.encode("utf-16"),
    "japanese.txt": "東京の本社で契約書を確認しました。fee\n".encode("shift_jis"),
    "a.csv": 'item;note\nfee;"Due in\n""March"""\ncafé;3\n'.encode("cp1252"),
    "a.json": json.dumps({"rows": ROWS, "mood": "😀"}, indent=1).encode(),
    "a.yaml": b"fee: \"caf\\xE9 \\\n  \\U0001F600\"\nrole: 'l''un'\n",
    "a.ipynb": json.dumps(
        {"cells": [{"cell_type": "markdown", "source": ["# fee"], "image/png": "QUJD"}]}
    ).encode(),
    "a.html": b'<h1 id="a">fee &eacute;</h1>\n<a\nhref="x">&#10;</a><!-- b\n--><script>"\\n"</script>',
    "a.xml": b"<?xml version='1.0'?>\n<a b='&#233;'><![CDATA[fee\n]]></a>",
    "a.rtf": rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset204 A;}}fee caf\'e9 \u251?\par}",
    "a.eml": b"Subject: =?utf-8?q?caf=C3=A9?=\nFrom: a@example.com\nContent-Type: text/html\n\n<p>fee</p>",
    "a.pdf": makers.pdf(form, ["Second page"], pageCompression=0),
    "a.docx": makers.docx(
        f"{NUMBERED}<w:tbl><w:tr><w:tc>{NUMBERED}</w:tc><w:tc/></w:tr></w:tbl>",
        numbering='<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
        '<w:lvlText w:val="%1."/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>',
    ),
    "a.pptx": slides(),
    "a.xlsx": makers.saved(makers.workbook(Prices=ROWS)),
    "a.xls": makers.xls(ROWS),
    "a.ods": makers.ods(ROWS),
    "a.odt": makers.open_document("text", "<text:h>The fee</text:h><text:p>Due</text:p>"),
    "a.md": b"# The fee\\_rate &amp; \x1b[1mmore\n",
    "a.log": b"\x1b[31mERROR\x1b[0m fee\n",
    "a.toml": b'fee = "caf\\u00e9"\n',
    "a.vtt": b"WEBVTT\n\n1\n00:01.000 --> 00:03.000\n<v Ana>The fee\n\n00:03.000 --> 00:04.000\nis due\n",
    "a.vcf": b"BEGIN:VCARD\nNOTE:The fee\\, d\n ue\nN;ENCODING=QUOTED-PRINTABLE:Zo=C3=\n=A9\n",
    "a.mbox": packers.mailbox(packers.mail(TEXT), with_attachment()),
    "a.msg": packers.compound(packers.outlook_item({0x0037: "Café", 0x1013: b"<p>fee</p>"}, 32)),
    "a.zip": packers.zipped({"a.txt": TEXT, "b/c.csv": "fee,3"}),
    "a.tgz": packers.tarred({"a.txt": TEXT.encode()}, "gz"),
    "a.txt.gz": gzip.compress(TEXT.encode(), mtime=0),
    "a.epub": packers.zipped(BOOK),
    "a.doc": binaries.doc("The fee is 10", ("3", binaries.SUPERSCRIPT), "\r"),
    "a.ppt": binaries.ppt("The fee", "Due in March"),
    "a.xlsb": binaries.xlsb([*ROWS, ["rate", 0.075]], "0.0%", (1, 2, 0, 0)),
}
PICTURES = {
    f"a.{kind}": makers.saved(makers.picture("fee", size=(160, 120)), format=kind)
    for kind in ("png", "jpeg", "tiff")
}
