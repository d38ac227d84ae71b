import gzip
import random
import sys

import pytest

from file_search import Attachment, FileSearch
from file_search.extract import LEFTOVER, ExtractOptions, extract
from tests.extract import makers
from tests.extract.helpers import hit, hits, notices, search

PDF = makers.pdf(["The fee is due in March."])
WORD = makers.docx(makers.paragraph("The fee is due in March."))
NOISE = random.Random(1).randbytes(3000)


@pytest.mark.parametrize(
    "name", ["Makefile", "main.rs", "notes", "data.bin", "notes.unheard-of", "a.", ".env"]
)
def test_text_is_read_whatever_its_name(name):
    reply = search(name, "first\nThe fee is due in March.\n", "fee")
    assert [match["line_number"] for match in reply["matches"]] == [2]
    assert "notices" not in reply


@pytest.mark.parametrize(
    "name", ["deal.txt", "deal", "deal.docx", "deal.png", "DEAL.PDF", "résumé été.pdf", "契約書.pdf"]
)
def test_a_pdf_is_read_whatever_its_name(name):
    found = hit(name, PDF, "fee")
    assert (found["file"], found["page"]) == (name, 1)


@pytest.mark.parametrize("name", ["deal.doc", "deal.zip", "deal.pdf", "deal.xlsx", "deal"])
def test_a_word_file_is_read_whatever_its_name(name):
    assert hit(name, WORD, "fee")["snippet"] == "The fee is due in March."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("export.xls", "<html><table><tr><td>caf&eacute;</td></tr></table></html>"),
        ("export.txt", '{"drink": "caf\\u00e9"}'),
        ("service.log", '{"level": "info", "drink": "caf\\u00e9"}\n'),
        ("feed", '<?xml version="1.0"?><drink>caf&#233;</drink>'),
    ],
)
def test_markup_is_recognised_under_another_name(name, data):
    assert hit(name, data, "café")["line_number"] == 1
    assert notices(name, data) == {}


def test_an_error_page_saved_as_a_pdf_is_searched_and_named():
    assert hits("report.pdf", "Access denied", "denied")
    assert "not PDF" in notices("report.pdf", "Access denied")["unreadable"]


@pytest.mark.parametrize(
    ("name", "data", "code", "cause"),
    [
        ("blob.bin", NOISE, "skipped", "binary"),
        ("blob.txt", NOISE, "skipped", "binary"),
        ("tiny.bin", b"\0\1\2\3", "skipped", "binary"),
        ("zeros.dat", bytes(4000), "skipped", "binary"),
        ("logs.gz", gzip.compress(b"text")[:10], "unreadable", "damaged"),
        ("files.7z", b"7z\xbc\xaf" + NOISE, "skipped", "Unpack"),
        ("files.zip", makers.zipped({}), "skipped", "empty archive"),
        ("deal.pages", makers.zipped({"Index/Document.iwa": "a"}), "skipped", "Export it as PDF"),
        ("tool", b"\x7fELF" + NOISE, "skipped", "program"),
        ("plan.vsd", makers.ole("VisioDocument"), "skipped", "Export it as PDF"),
        ("locked.xlsx", makers.ole("EncryptedPackage"), "needs_password", "unlocked copy"),
        ("deal.pdf", NOISE, "unreadable", "damaged"),
        ("deal.pdf", b"%PDF-1.7\n" + NOISE, "unreadable", "damaged"),
        ("deal.docx", WORD[:200], "unreadable", "damaged"),
        ("empty.txt", b"", "skipped", "empty"),
        ("empty.pdf", b"", "skipped", "empty"),
        ("blank.csv", b"\xef\xbb\xbf \r\n", "skipped", "empty"),
        ("blank.docx", makers.docx(""), "skipped", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_searched_is_named_and_costs_only_itself(name, data, code, cause):
    with FileSearch([Attachment(name, data), Attachment("good.txt", "The fee is due.")]).run() as run:
        reply = run.file_search("fee")
    assert [match.file for match in reply.matches] == ["good.txt"]
    (notice,) = reply.notices
    assert (notice.file, notice.code) == (name, code)
    assert cause in notice.message


@pytest.mark.parametrize("text", ["BMW sales", "MZ Holdings", "ID3 tags", "GIF files", "From here at 9:30"])
def test_text_that_opens_like_a_signature_is_text(text):
    assert hit("notes", f"{text}\nNote: the fee\n", "fee")["line_number"] == 2


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("pkg/a.cpython-311.pyc", b"\xa7\r\r\n" + bytes(12) + NOISE),
        ("a.o", b"\x7fELF\0" + NOISE),
        ("A.class", b"\xca\xfe\xba\xbe\0" + NOISE),
        ("~$deal.docx", b"\x03Ana".ljust(54, b"\0") + "\x03Ana".encode("utf-16-le").ljust(108, b"\0")),
        ("~$deal.xlsx", b""),
        ("._deal.pdf", b"\0\5\x16\7" + NOISE),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_build_leftovers_and_lock_files_are_known_as_such(name, data):
    document = extract(name, data, ExtractOptions())
    assert (document.format, document.text) == (LEFTOVER, b"")
    assert "unreadable" not in notices(name, data)


@pytest.mark.parametrize(
    ("name", "data"), [("~$deal.docx", WORD), ("model.obj", "# The fee")], ids=["word", "text"]
)
def test_a_real_file_with_a_leftovers_name_is_read(name, data):
    assert hits(name, data, "fee")


def test_a_real_program_is_skipped():
    with open(sys.executable, "rb") as program:
        assert list(notices("python", program.read(100_000))) == ["skipped"]


@pytest.mark.parametrize(
    ("line", "queries"),
    [
        ("We ship real-time alerts.", ["real-time", "real time", "time"]),
        ("max_retry_count = 3", ["max_retry_count", "retry count"]),
        ("const maxRetryCount = 3", ["maxRetryCount", "retry count"]),
        ("Released as 2026.4.10 today", ["2026.4.10", "2026"]),
        ("Il prévient l’employeur.", ["l'employeur", "employeur"]),
        ("Il prévient l'employeur.", ["l’employeur"]),
        ("我们在北京总部确认了合同", ["北京", "合同"]),
        ("東京の本社で契約書を確認しました", ["契約書", "本社"]),
        ("เราเซ็นสัญญาที่กรุงเทพเมื่อวานนี้", ["สัญญา", "กรุงเทพ"]),
        ("The ﬁnal oﬀer", ["final offer"]),
        ("Early termi\xadnation applies", ["termination"]),
        ("A fee of 10\xa0000\u202f€", ['"10 000 €"']),
    ],
)
@pytest.mark.parametrize("mode", ["keyword", "fuzzy"])
def test_words_are_found_by_their_plain_spelling_and_quoted_verbatim(line, queries, mode):
    for query in queries:
        best = hits("notes.txt", f"Unrelated heading\n{line}\n", query, mode=mode)[0]
        assert (best["line_number"], best["snippet"]) == (2, line), query


def test_colour_codes_do_not_stick_to_words():
    line = "\x1b[1;31mERROR\x1b[0m disk full"
    assert hit("build.log", line, '"error disk full"')["snippet"] == line


def test_an_inline_picture_is_not_searched():
    text = f"![Sales chart](data:image/png;base64,{'QUJD' * 50}zebra{'QUJD' * 50}) after"
    assert hits("notes.md", text, "sales after")
    assert not hits("notes.md", text, "zebra")


def test_a_phrase_wraps_in_prose_but_not_in_a_log():
    assert hit("notes.txt", "the annual\nfee is due", '"annual fee"')["end_line_number"] == 2
    assert not hits("service.log", "the annual\nfee is due", '"annual fee"')
