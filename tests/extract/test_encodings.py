import codecs

import pytest

from tests.extract.helpers import hit, hits, lines, notices

FRENCH = "Compte rendu\nL’accès à la salle a été refusé : « cœur de réseau », 12 €.\nFin du résumé\n"
JAPANESE = "議事録\n東京の本社で契約書を確認しました。支払いは来月の予定です。\n以上です\n"
CHINESE = "会议记录\n我们在北京总部确认了合同，付款计划安排在下个月。\n谢谢大家\n"
RUSSIAN = "Протокол\nДоговор был подписан в Москве, оплата ожидается в следующем месяце.\nКонец\n"


@pytest.mark.parametrize(
    ("text", "encoding", "guessed"),
    [
        *((FRENCH, name, False) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        *((FRENCH, name, True) for name in ("utf-16-le", "utf-16-be", "utf-32-le", "cp1252", "mac-roman")),
        *((JAPANESE, name, True) for name in ("shift_jis", "euc-jp", "iso2022_jp", "utf-16-le")),
        *((CHINESE, name, True) for name in ("gb18030", "utf-16-be")),
        *((RUSSIAN, name, True) for name in ("cp1251", "koi8-r", "cp866", "utf-16-le")),
        ("Zpráva\nPříliš žluťoučký kůň úpěl ďábelské ódy, řekl ředitel.\nKonec\n", "cp1250", True),
        (
            "Rapor\nSözleşme İstanbul'da imzalandı, ödeme gelecek ay yapılacağı açıklandı.\nSon\n",
            "cp1254",
            True,
        ),
        ("Jelentés\nA szerződés egyszerű, a fizetés külön számlára történik.\nVége\n", "cp1250", True),
        ("Raport\nUmowa została podpisana, płatność nastąpi w przyszłym miesiącu.\nKoniec\n", "cp1250", True),
        ("MENU\nUSTAWIENIA GŁÓWNE, INFORMACJE O URZĄDZENIU, ŁĄCZNOŚĆ\nOK\n", "cp1250", True),
        ("Clients\nZoé Müller, François Peña, Åsa Sørensen, João Conceição\nFin\n", "cp1252", True),
        ("Bilan\nLe cœur du réseau coûte 12 €.\nFin\n", "iso8859-15", True),
        ("Bilan\nAccès refusé à la société.\nFin\n", "cp850", True),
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
        "Noël à Besançon",
        "où ça ?",
        "«\xa0été\xa0»",
        "Größe",
        "¿Año?",
        "It’s 5 €",
    ],
)
def test_short_windows_1252_text_is_read_right(text):
    assert lines("short.txt", text.encode("cp1252")) == [text]


def test_the_only_accent_may_come_late():
    data = b"plain line\n" * 15_000 + "Accès refusé\n".encode("cp1252")
    assert hit("long.log", data, "refusé")["line_number"] == 15_001


@pytest.mark.parametrize(
    "damage", [b"\xff", b"\xc3", b"\x81\x8d", b"\x00", b"\xfe\xff\x00\x9d\x01", bytes(5000)]
)
@pytest.mark.parametrize("text", [FRENCH, RUSSIAN, "Report\nThe invoice was paid in full.\nEnd\n"])
def test_a_few_damaged_bytes_cost_only_themselves(text, damage):
    first, rest = text.encode().split(b"\n", 1)
    for number, line in enumerate(text.splitlines()[1:], 2):
        found = hit("notes.txt", first + b" " + damage + b"\n" + rest, f'"{line}"')
        assert (found["line_number"], found["snippet"]) == (number, line)


def test_windows_lines_added_to_a_utf8_file_are_read_too():
    data = "Début du journal\n".encode() + "Accès refusé à l'élève\n".encode("cp1252")
    assert lines("mixed.log", data) == ["Début du journal", "Accès refusé à l'élève"]
    assert "1 line has" in notices("mixed.log", data)["encoding_guessed"]


def test_a_declared_encoding_is_no_guess():
    data = '<?xml version="1.0" encoding="ISO-8859-2"?>\n<city>Łódź</city>\n'.encode("iso8859-2")
    assert hit("cities.xml", data, "Łódź")["line_number"] == 2
    assert notices("cities.xml", data) == {}


def test_a_wrong_declaration_does_not_spoil_utf8():
    assert hit("page.html", '<meta charset="iso-8859-1">\n<p>café</p>', "café")["line_number"] == 2


def test_only_lf_crlf_and_cr_end_a_line():
    data = codecs.BOM_UTF8 + "one\r\ntwo\rthree\x0c\u2028\x85 still three\nfour".encode()
    assert hit("ends.txt", data, "still")["line_number"] == 3
    assert hit("ends.txt", data, "four")["line_number"] == 4
    assert hit("ends.txt", data, "one")["snippet"] == "one"
