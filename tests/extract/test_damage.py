"""Damaged and hostile files. `FILE_SEARCH_MUTATIONS=2000` sets the damaged copies made of each format."""

import json
import os
import random
import subprocess
import sys
import zipfile

import pptx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from file_search import Attachment, FileSearch
from file_search.extract import ASIDE, Document, ExtractOptions, extract
from tests.extract import makers

MUTATIONS = int(os.environ.get("FILE_SEARCH_MUTATIONS", "40"))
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
}
PICTURES = {
    f"a.{kind}": makers.saved(makers.picture("fee", size=(160, 120)), format=kind)
    for kind in ("png", "jpeg", "tiff")
}


def damaged(data, generator):
    if data.startswith(b"PK") and generator.random() < 0.5:  # Past the checksum, to reach the XML.
        parts = makers.unzipped(data)
        name = generator.choice(sorted(parts))
        return makers.zipped({**parts, name: damaged(parts[name], generator)})
    if generator.random() < 0.3:
        return data[: generator.randrange(len(data))]
    changed = bytearray(data)
    for _ in range(generator.choice((1, 1, 3, 10))):
        changed[generator.randrange(len(data))] = generator.choice(
            (generator.randrange(256), generator.choice(data))
        )
    return bytes(changed)


def check_damaged_copies(name, data, count):
    generator = random.Random(name)
    files = [Attachment(f"{number}-{name}", damaged(data, generator)) for number in range(count)]
    for start in range(0, count, 50):
        check_run(files[start : start + 50])


def check_run(files):
    with FileSearch([*files, Attachment("good.txt", "zebra")]).run() as run:
        assert "good.txt" in [match.file for match in run.file_search("zebra").matches]
        run.file_search("fee café", top_k=25)
        for file in files:
            reply = json.loads(run.call("read_file", {"file": file.name}))
            messages = " ".join(notice["message"] for notice in reply.get("notices", ()))
            assert reply.get("text") or messages, file.name
            for fault in ("parse_timeout_seconds", "returned no valid text", "could not be parsed"):
                assert fault not in messages, file.name


@pytest.mark.timeout(300 + MUTATIONS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_text_or_a_notice(name):
    assert b"fee" in extract(name, SAMPLES[name], ExtractOptions()).text
    check_damaged_copies(name, SAMPLES[name], MUTATIONS)


@pytest.mark.slow
@pytest.mark.timeout(300 + 5 * MUTATIONS)
@pytest.mark.parametrize("name", PICTURES)
def test_a_damaged_picture_gives_text_or_a_notice(name):
    check_damaged_copies(name, PICTURES[name], MUTATIONS // 5)


FRAGMENTS = [
    *(
        "<a ",
        "<h1>",
        "</h1>",
        "<b>",
        "href=",
        "<!--",
        "-->",
        "<script>",
        "</script>",
        "<style>",
        "<![CDATA[",
        "]]>",
    ),
    *(
        "&eacute;",
        "&#10;",
        "&#0;",
        "&nLt;",
        "\\u00e9",
        "\\ud83d",
        "\\u000a",
        "\\n",
        '"image/png":',
        ";base64,",
    ),
    *("QUJD" * 11, "\x1b[1m", "key: ", *"<>\"'\\\n\r ,;é語😀"),
]


@given(
    st.sampled_from(["html", "xml", "json", "ipynb", "yaml", "csv", "md"]),
    st.lists(st.sampled_from(FRAGMENTS)),
)
def test_readable_lines_keep_the_columns_of_their_source(extension, fragments):
    document = extract(f"a.{extension}", ("x" + "".join(fragments)).encode(), ExtractOptions())
    assert document.remarks == ()
    assert Document.from_bytes(document.to_bytes()) == document
    for number in range(1, document.line_count + 1):
        assert len(document.readable_lines(number).partition(f" {ASIDE}")[0]) == len(document.lines(number))


def search_under_a_memory_cap(folder):
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))\n"
        "from file_search import FileSearch\n"
        "with FileSearch(sys.argv[1], whole_files=True).run() as run:\n"
        "    print(run.call('file_search', {'query': 'needle', 'top_k': 25, 'mode': 'keyword'}))"
    )
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code, folder], capture_output=True, timeout=120, env=environment
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads(done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="It sets a memory cap")
def test_text_made_to_stall_a_parser_is_read(tmp_path):
    hostile = {
        "deep.json": "[" * 100_000 + '"needle"' + "]" * 100_000,
        "deep.yaml": "needle: " + '[{"' * 60_000,
        "quotes.yaml": "needle\n" + "- 'a, '" * 30_000,
        "deep.html": "needle" + "<div>" * 40_000,
        "open.html": "needle" + "<a b='<!--&" * 20_000,
        "laughs.xml": '<!DOCTYPE a [<!ENTITY a "&b;&b;"><!ENTITY b "&a;&a;">]>needle'
        + "&a;<![CDATA[" * 18_000,
        "quotes.csv": "needle\n" + ',""' * 70_000 + "x",
        "doubled.csv": 'needle\n"' + ',""a' * 50_000,
        "cells.ipynb": "needle" + '"source":["\\' * 18_000,
    }
    for name, text in hostile.items():
        (tmp_path / name).write_text(text)
    reply = search_under_a_memory_cap(tmp_path)
    assert {match["file"] for match in reply["matches"]} == set(hostile)
    assert "notices" not in reply


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It sets a memory cap")
def test_an_office_file_that_expands_past_the_limit_is_refused(tmp_path):
    parts = makers.unzipped(SAMPLES["a.docx"])
    del parts["word/document.xml"]
    bomb = tmp_path / "honest.docx"
    bomb.write_bytes(makers.zipped(parts))
    with (
        zipfile.ZipFile(bomb, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("word/document.xml", "w") as part,
    ):
        for _ in range(501):
            part.write(b" " * 2**20)
    size = (501 * 2**20).to_bytes(4, "little")
    (tmp_path / "lying.docx").write_bytes(bomb.read_bytes().replace(size, (1000).to_bytes(4, "little")))
    (tmp_path / "good.txt").write_text("needle")
    reply = search_under_a_memory_cap(tmp_path)
    assert [match["file"] for match in reply["matches"]] == ["good.txt"]
    honest, lying = reply["notices"]
    assert (honest["code"], lying["code"]) == ("skipped", "unreadable")
    assert "max_expanded_bytes" in honest["message"]
