"""Damaged and hostile files. `FILE_SEARCH_MUTATIONS=2000` sets the damaged copies made of each format."""

import json
import os
import random
import subprocess
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from file_search import Attachment, FileSearch
from file_search.extract import ASIDE, Document, ExtractOptions, extract
from tests.extract import makers
from tests.extract.samples import PICTURES, SAMPLES

MUTATIONS = int(os.environ.get("FILE_SEARCH_MUTATIONS", "25"))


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
            has_members = not reply.get("text") and extract(file.name, file.data, ExtractOptions()).members
            assert reply.get("text") or messages or has_members, file.name
            for fault in ("parse_timeout_seconds", "returned no valid text", "could not be parsed"):
                assert fault not in messages, file.name


@pytest.mark.timeout(300 + MUTATIONS)
@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_gives_text_or_a_notice(name):
    document = extract(name, SAMPLES[name], ExtractOptions())
    assert b"fee" in document.text + b"".join(member.document.text for member in document.members)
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
@pytest.mark.slow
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
        "fences.md": "needle \\_" + "`&a\\" * 50_000,
        "pictures.ipynb": "needle" + '"image/png":["a' * 15_000,
        "cues.vtt": "0 --> 1\nneedle " + "<v.a <a{\\&" * 20_000 + "\n" + "1" * 50_000,
        "folds.ics": "needle x" + "\n a" * 80_000,
        "soft.vcf": "needle;QUOTED-PRINTABLE:" + "=4=\n" * 50_000,
        "headers.txt": "needle: a\n" + " a\n" * 50_000,
        "tags.eml": "Content-Type: text/html\n\nneedle " + '<tr><td <meta <![ src="<pre' * 20_000,
        "words.eml": "Subject: needle " + "=?a?q?" * 30_000 + "=?utf-8?q?a?= " * 10_000,
        "parameters.eml": "Content-Type: text/plain" + ";a=b" * 1_000_000 + "\n\nneedle",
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
