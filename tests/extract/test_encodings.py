import codecs
import encodings
import json
import pkgutil

import pytest

from file_search import Attachment, FileSearch, FileSearchError
from tests.extract.helpers import hit, hits, lines, notices

FRENCH = "Compte rendu\nL’accès à la salle a été refusé : « cœur de réseau », 12 €.\nFin du résumé\n"
ENGLISH = "Report\nThe invoice was paid in full.\nEnd\n"
JAPANESE = "議事録\n東京の本社で契約書を確認しました。支払いは来月の予定です。\n以上です\n"
CHINESE = "会议记录\n我们在北京总部确认了合同，付款计划安排在下个月。\n谢谢大家\n"
RUSSIAN = "Протокол\nДоговор был подписан в Москве, оплата ожидается в следующем месяце.\nКонец\n"


@pytest.mark.parametrize(
    ("text", "encoding", "guessed"),
    [
        *((FRENCH, name, False) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *((FRENCH, name, True) for name in ("utf-16-le", "utf-16-be", "utf-32-le", "cp1252")),
        *((JAPANESE, name, True) for name in ("shift_jis", "euc-jp", "iso2022-jp")),
        (CHINESE, "gb18030", True),
        *((RUSSIAN, name, True) for name in ("cp1251", "koi8-r", "cp866")),
        ("Zpráva\nPříliš žluťoučký kůň úpěl ďábelské ódy, řekl ředitel.\nKonec\n", "cp1250", True),
        (
            "Rapor\nSözleşme İstanbul'da imzalandı, ödeme gelecek ay yapılacağı açıklandı.\nSon\n",
            "cp1254",
            True,
        ),
        ("Jelentés\nA szerződés egyszerű, a fizetés külön számlára történik.\nVége\n", "cp1250", True),
        ("Raport\nUmowa została podpisana, płatność nastąpi w przyszłym miesiącu.\nKoniec\n", "cp1250", True),
        ("Clients\nZoé Müller, François Peña, Åsa Sørensen, João Conceição\nFin\n", "cp1252", True),
        ("Bilan\nLe cœur du réseau coûte 12 €.\nFin\n", "iso8859-15", True),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_every_encoding_reads_as_the_utf8_file(text, encoding, guessed, line_end):
    data = text.replace("\n", line_end).encode(encoding)
    assert lines("notes.txt", data) == text.splitlines()
    word = max(text.splitlines()[1].split(), key=len)
    assert hits("notes.txt", data, word) == hits("notes.txt", text, word) != []
    assert list(notices("notes.txt", data)) == ["encoding_guessed"] * guessed


@pytest.mark.parametrize(
    "text",
    [
        "Accès refusé",
        "café",
        "É",
        "où ça ?",
        "¿Año?",
        "Noël à Besançon",
        "item;prix\nthéière;12,5",
        "Größe",
        "« été »",
        "les pêcheurs",
        "It’s 5 €",
        "nom;prénom\nDupont;Hélène\nMartin;François",
    ],
)
def test_short_windows_1252_text_is_read_right(text):
    assert lines("short.txt", text.encode("cp1252")) == text.splitlines()


def assert_names_the_remedy(name, data):
    message = notices(name, data)["encoding_guessed"]
    assert "read as" in message
    assert "save it as UTF-8" in message
    assert "name its encoding" in message


def read_as(encoding, data, name="a.txt"):
    with FileSearch([Attachment(name, data, encoding=encoding)]).run() as run:
        reply = json.loads(run.call("read_file", {"file": name}))
    codes = [notice["code"] for notice in reply.get("notices", ())]
    return [line.partition("\t")[2] for line in reply["text"].splitlines()], codes


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("«\xa0été\xa0»", "cp1252"),
        ("Accès refusé à l'élève : charset=windows-1251", "cp1252"),
        ("MENU\nUSTAWIENIA GŁÓWNE, INFORMACJE O URZĄDZENIU, ŁĄCZNOŚĆ\nOK", "cp1250"),
        (FRENCH, "mac-roman"),
        ("Accès refusé à la société.", "cp850"),
    ],
)
def test_text_that_is_hard_to_tell_gets_a_notice_whose_remedy_works(text, encoding):
    assert_names_the_remedy("a.txt", text.encode(encoding))
    assert read_as(encoding, text.encode(encoding)) == (text.splitlines(), [])


@pytest.mark.parametrize(("text", "encoding"), [(JAPANESE, "iso2022_jp"), (RUSSIAN, "utf-16-le")])
def test_an_encoding_that_passes_for_ascii_can_be_named(text, encoding):
    assert read_as(encoding, text.encode(encoding)) == (text.splitlines(), [])


def test_one_stray_byte_costs_nothing_in_utf8():
    data = FRENCH.encode() * 20 + b"caf\xe9 offert\n" + FRENCH.encode() * 20
    assert lines("a.txt", data) == (FRENCH * 20 + "café offert\n" + FRENCH * 20).splitlines()


def test_a_byte_order_mark_outweighs_the_given_encoding():
    assert read_as("cp1251", FRENCH.encode("utf-16")) == (FRENCH.splitlines(), [])


def test_a_given_encoding_that_does_not_fit_is_reported():
    assert read_as("utf-8", FRENCH.encode("cp1252"))[1] == ["encoding_guessed"]


@pytest.mark.parametrize("saved", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", [FRENCH, ENGLISH])
def test_wide_text_may_be_named_without_its_byte_order(text, saved):
    assert read_as(saved[:6], text.encode(saved)) == (text.splitlines(), [])


def test_utf8_that_is_given_as_another_encoding_is_still_read_right():
    assert read_as("cp1252", "Noël".encode()) == (["Noël"], [])
    assert read_as("cp1252", b"Noel") == (["Noel"], [])


def test_whatever_encoding_is_named_a_file_costs_only_itself():
    data = b"caf\xe9 \\q xn--a ~{+" + b"\x1b$....." * 12_000  # Cut inside an escape sequence.
    refused = set()
    for name in (module.name for module in pkgutil.iter_modules(encodings.__path__)):
        try:
            odd = Attachment("odd.txt", data, encoding=name)
        except FileSearchError as error:
            refused.add((name, error.code))
            continue
        run = FileSearch([odd, Attachment("good.txt", "heron")], max_text_bytes=1_000).run()
        assert [match.file for match in run.grep_files("heron").matches] == ["good.txt"], name
    assert {(name, "invalid_file") for name in ("punycode", "unicode_escape", "rot_13")} <= refused
    assert ("cp1252", "invalid_file") not in refused


def test_a_miss_in_a_file_of_a_guessed_encoding_names_that_cause():
    run = FileSearch([Attachment("towns.txt", FRENCH.encode("cp1252"))]).run()
    for reply in (run.file_search("Genève", mode="keyword"), run.grep_files("Genève")):
        assert "may have been misread" in reply.message


def test_the_only_accent_may_come_late():
    data = b"plain line\n" * 15_000 + "Accès refusé\n".encode("cp1252")
    assert hit("long.log", data, "refusé")["line_number"] == 15_001


@pytest.mark.parametrize("damage", [b"\x00", bytes(5000)], ids=["one", "many"])
@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, ENGLISH])
def test_nul_bytes_cost_only_themselves(text, damage):
    data = text.encode().replace(b"\n", b" " + damage + b"\n", 1)
    for number, line in enumerate(text.splitlines()[1:], 2):
        found = hit("notes.txt", data, f'"{line}"')
        assert (found["line_number"], found["snippet"]) == (number, line)
    assert notices("notes.txt", data) == {}


@pytest.mark.parametrize(
    "damage", [b"\xff", b"\xc3", b"\x81\x8d", b"\xfe\xff\x00\x9d\x01", "élève".encode("cp1252")]
)
@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, ENGLISH])
def test_damaged_utf8_gets_a_notice_and_reads_right_once_it_is_named(text, damage):
    data = text.encode().replace(b"\n", b" " + damage + b"\n", 1)
    assert_names_the_remedy("notes.txt", data)
    assert read_as("utf-8", data)[0][1:] == text.splitlines()[1:]
    assert lines("notes.txt", codecs.BOM_UTF8 + data)[1:] == text.splitlines()[1:]


def test_a_declared_encoding_is_followed_and_reported():
    data = '<?xml version="1.0" encoding="ISO-8859-2"?>\n<city>Łódź</city>\n'.encode("iso8859-2")
    assert hit("cities.xml", data, "Łódź")["line_number"] == 2
    assert "ISO-8859-2" in notices("cities.xml", data)["encoding_guessed"]


def test_a_wrong_declaration_does_not_spoil_utf8():
    assert hit("page.html", '<meta charset="iso-8859-1">\n<p>café</p>', "café")["line_number"] == 2


def test_only_lf_crlf_and_cr_end_a_line():
    data = codecs.BOM_UTF8 + "one\r\ntwo\rthree\x0c\u2028\x85 still three\nfour".encode()
    assert hit("ends.txt", data, "still")["line_number"] == 3
    assert hit("ends.txt", data, "four")["line_number"] == 4
    assert hit("ends.txt", data, "one")["snippet"] == "one"
