import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from file_search.extract import Document, ExtractOptions, Heading, Table, cache_key, extract, extract_path
from file_search.limits import Limits
from tests.extract import makers
from tests.extract.helpers import hit, hits, lines, notices
from tests.extract.samples import SAMPLES

LONG = "".join(
    f"entrée {number:06} lue{' ' * 12}\n"[:-1].ljust(30, ".") + "\n" for number in range(1, 40_001)
)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
def test_text_is_cut_at_a_line_end_after_200_kb_of_utf8(encoding):
    data = LONG.encode(encoding)
    assert hit("long.txt", data, "006400")["snippet"] == LONG.splitlines()[6399]
    assert not hits("long.txt", data, "006401")
    assert notices("long.txt", data)["truncated"].startswith(
        "Only the first 200 KB of text were searched, up to line 6,400. "
        f"The whole file has {len(data) / 2**20:.1f} MB."
    )
    assert hits("long.txt", data, "040000", whole_files=True)


@pytest.mark.parametrize("data", ["12345\n789\n", "12345\n7890", "12345\r\n789\r\n"])
def test_a_file_that_just_fits_is_not_cut(data):
    assert notices("fits.txt", data, max_text_bytes=10) == {}
    assert "truncated" in notices("fits.txt", data + "\nx", max_text_bytes=10)


def test_a_cut_that_leaves_nothing_is_only_a_cut():
    assert list(notices("a.csv", "é,b", max_text_bytes=1)) == ["truncated"]


@pytest.mark.parametrize("limit", range(1, 9))
def test_a_cut_inside_the_only_line_keeps_whole_characters(limit):
    text = extract("one.txt", "aé語😀".encode() * 3000, ExtractOptions(max_text_bytes=limit)).text
    assert text == "aé語😀".encode()[:limit].decode(errors="ignore").encode() + b"\n"


def test_a_long_second_line_is_not_dropped_whole():
    data = "// built\n" + "var a=1;" * 5_000 + "needle;" + "var b=2;" * 50_000
    assert hit("app.js", data, "needle")["line_number"] == 2
    assert "of line 2" in notices("app.js", data)["truncated"]


def test_markup_and_pictures_do_not_count_toward_the_cut():
    page = f"<style>{'p{margin:0}' * 30_000}</style>\n<p>needle</p>"
    notebook = (
        f'{{"cells": [{{"outputs": [{{"image/png": "{"QUJD" * 90_000}"}}]}},\n{{"source": ["needle"]}}]}}'
    )
    for name, data in (("page.html", page), ("study.ipynb", notebook)):
        assert hit(name, data, "needle")["line_number"] == 2
        assert "truncated" not in notices(name, data)
    assert notices("study.ipynb", notebook) == {"skipped": "A picture in it was not searched."}


def test_a_pdf_is_cut_at_20_pages():
    data = makers.pdf(*([f"Clause number{page}x"] for page in range(1, 24)))
    assert hit("deal.pdf", data, "number20x")["page"] == 20
    assert not hits("deal.pdf", data, "number21x")
    (remark,) = extract("deal.pdf", data, ExtractOptions(max_pdf_pages=20)).remarks
    assert (remark.code, remark.message) == ("truncated", "Only pages 1-20 of 23 were searched.")
    assert hit("deal.pdf", data, "number23x", whole_files=True)["page"] == 23
    assert "page 2 of 23" in notices("deal.pdf", data, max_text_bytes=40)["truncated"]


ROWS = [["name", "note"], *([f"item{number}", "two words"] for number in range(400))]
FILES = {
    "rows.csv": "".join(f'{name},"{note.replace(" ", chr(10))}"\n' for name, note in ROWS).encode(),
    "rows.xlsx": makers.saved(makers.workbook(First=ROWS, Second=ROWS)),
    "rows.docx": makers.docx(
        "".join(makers.paragraph(name, '<w:outlineLvl w:val="0"/>') for name, _ in ROWS)
    ),
    "rows.html": "".join(f'<h2>{name}</h2><a href="{name}">caf&eacute;</a>\n' for name, _ in ROWS).encode(),
    "rows.pdf": makers.pdf(*[["Early termi-", "nation applies."] * 10] * 12),
    "rows.txt": LONG.encode("utf-16"),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("limit", [13, 100, 1001])
def test_a_cut_file_is_the_start_of_the_whole_one(name, limit, tmp_path):
    options = ExtractOptions(max_text_bytes=limit)
    cut, whole = extract(name, FILES[name], options), extract(name, FILES[name], ExtractOptions())
    assert whole.text.startswith(cut.text[:-1])
    assert 0 < len(cut.text) < len(whole.text)
    assert [remark.code for remark in cut.remarks] == ["truncated"]
    assert Document.from_bytes(cut.to_bytes()) == cut
    (tmp_path / "blob").write_bytes(FILES[name])
    assert extract_path(name, tmp_path / "blob", options) == cut
    assert extract_path(name, tmp_path / "blob", ExtractOptions()) == whole


def assert_same_lines(cut, whole):
    """Each line of `cut` is the line of that number in `whole`. The last may stop short."""
    assert whole.text.startswith(cut.text[:-1])
    assert cut.text == whole.text or "truncated" in [remark.code for remark in cut.remarks]
    assert cut.page_starts == whole.page_starts[: len(cut.page_starts)]
    assert [member.name for member in cut.members] == [member.name for member in whole.members]
    for cut_member, whole_member in zip(cut.members, whole.members, strict=True):
        assert_same_lines(cut_member.document, whole_member.document)


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=8, deadline=None)
@given(limit=st.integers(1, 250))
def test_every_format_numbers_its_lines_alike_cut_and_whole(name, limit):
    cut, whole = (extract(name, SAMPLES[name], ExtractOptions(max_text_bytes=size)) for size in (limit, None))
    assert_same_lines(cut, whole)


@settings(deadline=None)
@given(
    st.sampled_from(["txt", "md", "csv", "json", "html", "xml", "srt", "ics"]),
    st.lists(st.sampled_from([*'\n\r ,"é語😀', "\r\n", "word", "<p>", "&amp;", "0 --> 1"]), min_size=1),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    st.sampled_from([1, 400]),
    st.integers(1, 300),
)
def test_any_text_numbers_its_lines_alike_cut_and_whole(extension, pieces, encoding, repeats, limit):
    data = ("x" + "".join(pieces) * repeats).encode(encoding)
    cut, whole = (
        extract(f"a.{extension}", data, ExtractOptions(max_text_bytes=size)) for size in (limit, None)
    )
    assert_same_lines(cut, whole)
    assert "encoding_guessed" not in [remark.code for remark in cut.remarks]


def test_a_cut_workbook_says_where_it_stopped():
    assert (
        "row 5 of sheet 'First'" in notices("rows.xlsx", FILES["rows.xlsx"], max_text_bytes=90)["truncated"]
    )
    assert len(lines("rows.xlsx", FILES["rows.xlsx"], max_text_bytes=90, allow_whole_files=False)) == 6


@pytest.mark.parametrize("name", ["rows.txt", "rows.pdf"])
def test_a_large_file_on_disk_is_not_held_in_memory(name, tmp_path):
    (tmp_path / "blob").write_bytes(LONG.encode() * 20 if name == "rows.txt" else FILES[name] + b" " * 2**24)
    options = ExtractOptions(max_text_bytes=204_800)
    tracemalloc.start()
    document = extract_path(name, tmp_path / "blob", options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert document.text
    assert peak < 5_000_000


def test_a_missing_path_is_a_remark(tmp_path):
    (remark,) = extract_path("gone.txt", tmp_path / "gone", ExtractOptions()).remarks
    assert (remark.code, str(tmp_path) in remark.message) == ("unreadable", False)


def test_a_stored_document_notices_any_damage():
    document = Document(
        text="é\nb\n".encode(),
        readable=b"e\nb\n",
        records=((1, 2),),
        tables=(Table(1, 2, "h", "s", (4, 9)),),
        headings=(Heading(1, 1, "é"),),
    )
    stored = document.to_bytes()
    assert Document.from_bytes(stored) == document
    for position in range(len(stored)):
        for damaged in (
            stored[:position],
            stored[:position] + bytes([stored[position] ^ 1]) + stored[position + 1 :],
        ):
            with pytest.raises(ValueError, match=r"Document|line"):
                Document.from_bytes(damaged)


def test_the_cache_key_covers_all_that_changes_a_document():
    keys = [
        *(
            cache_key(name, "a" * 64, ExtractOptions(tesseract=None))
            for name in ("a.txt", "a.csv", "a.txt.gz", "a.csv.gz", "a.o", "a", "a.é/" * 99 + ".x")
        ),
        cache_key("a.txt", "b" * 64, ExtractOptions(tesseract=None)),
        *(
            cache_key("a.txt", "a" * 64, ExtractOptions(**{"tesseract": None, **change}))
            for change in (
                {"max_text_bytes": 5},
                {"max_pdf_pages": 5},
                {"tesseract": "tesseract"},
                {"tesseract": "tesseract", "ocr_languages": "deu"},
                {"encoding": "cp1252"},
                {"limits": Limits(max_expanded_bytes=5)},
                {"limits": Limits(max_members=5)},
                {"limits": Limits(max_nesting=1)},
            )
        ),
    ]
    assert len(set(keys)) == len(keys)
    assert all(key.replace("-", "").isalnum() and len(key) < 128 for key in keys)
    assert cache_key("folder/other.TXT", "a" * 64, ExtractOptions(tesseract=None)) == keys[0]
