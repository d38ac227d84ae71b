import base64
import json
from pathlib import Path

import compressed_rtf
import pytest

from file_search import Attachment, FileSearch
from file_search.extract import ExtractOptions, extract
from tests.extract import makers
from tests.extract.helpers import hit, hits, lines, needs_tesseract, notices, places
from tests.extract.packers import compound, mail, mailbox, outlook_item

SAMPLES = Path(__file__).parents[3] / "shared/data/samples/legacy"
LINK = "https://example.org/mooring-2026"


def body_of(data):
    return lines("a.eml", data)[3:]


def html_mail(html):
    return mail(html, subtype="html").as_bytes()


@pytest.mark.parametrize("header", ["Bcc", "Cc", "Reply-To", "Sender", "Resent-To", "To"])
def test_every_address_header_is_read_each_time_it_comes(header):
    data = f"{header}: a@example.org\n{header}: =?utf-8?q?Zo=C3=A9?= <z@example.org>\n\nHello"
    assert lines("a.eml", data) == [f"{header}: a@example.org", f"{header}: Zoé <z@example.org>", "Hello"]


@pytest.mark.parametrize(
    "header",
    [
        *(b"To: <", b'From: "a" <a@[>', b"Cc: a@, :;;", b"Date: 99 Foo 99999999999", b"Subject: =?bad?b?!?="),
        *(b"Content-Type: text/plain; a*", b"Subject: \xff\xfe", b"Content-Type: text/plain; charset=zip"),
        b"Content-Disposition: inline; filename*0*=\xff''; filename*=x",
        b"Content-Type: multipart/mixed; boundary=absent",
    ],
)
def test_an_odd_header_costs_only_itself(header):
    data = b"Reply-To: kim@example.org\n" + header + b"\n\nThe heron waits.\n"
    assert hits("a.eml", data, "heron")
    assert hits("a.eml", data, "kim")


def test_a_header_in_raw_bytes_is_read_in_the_bodys_encoding():
    data = "Subject: Réunion à Genève\nContent-Type: text/plain; charset=latin1\n\nété".encode("latin1")
    assert lines("a.eml", data) == ["Subject: Réunion à Genève", "été"]


@pytest.mark.parametrize(
    "words", ["=?iso-8859-1?Q?c=9Cur_l=92offre?=", "=?utf-8?Q?c=C5?= =?utf-8?Q?=93ur_l=E2=80=99offre?="]
)
def test_a_subject_is_read_as_viewers_read_its_label(words):
    assert lines("a.eml", f"Subject: Re: {words} 2\n\n") == ["Subject: Re: cœur l’offre 2"]


def test_a_long_encoded_header_is_read_whole():
    subject = "Réunion à Genève, " * 300 + "fin"
    assert extract("a.eml", mail(subject=subject).as_bytes(), ExtractOptions()).title == subject


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "a.doc", "a.msg", "a.html", "1234.M5.host:2,S", "a"])
def test_mail_is_known_by_its_content(name):
    assert hit(name, mail(cte="base64").as_bytes(), "clôture")["snippet"] == "La clôture est prévue vendredi."


def test_a_note_that_looks_like_mail_keeps_its_own_lines():
    assert (
        hit("memo.txt", "Re: pond\nFrom: Ana\nTo: Bo\nSubject: Birds\n\nheron", "heron")["line_number"] == 6
    )


@pytest.mark.parametrize(
    ("text", "label", "encoding"),
    [
        ("Preț și garanție", "iso-8859-16", "iso8859-16"),
        ("5 € l’an", "iso-8859-1", "cp1252"),
        ("été", "latin1", "utf-8"),
    ],
)
def test_a_body_is_read_as_viewers_read_its_label(text, label, encoding):
    data = f"Content-Type: text/plain; charset={label}\n\n{text}\n".encode(encoding)
    assert (lines("a.eml", data), notices("a.eml", data)) == ([text], {})


def test_a_body_with_no_label_is_a_reported_guess():
    assert list(notices("a.eml", "Subject: a\n\nAccès refusé".encode("cp1252"))) == ["encoding_guessed"]


@pytest.mark.parametrize(
    ("parameters", "body", "shown"),
    [
        ("; delsp=yes", "a very lo \nng path\nnext", ["a very long path", "next"]),
        ("", "> one \n> two \nthree\n-- \nAna", ["> one two ", "three", "-- ", "Ana"]),
    ],
)
def test_flowed_lines_are_joined(parameters, body, shown):
    assert lines("a.eml", f"Content-Type: text/plain; format=flowed{parameters}\n\n{body}\n") == shown


def test_an_html_body_shows_its_links_and_its_rows():
    page = (
        f'<!--[if mso]>hidden<![endif]--><p>Open <a href="{LINK}">the\nplan</a> today</p><table>'
        "<tr><th><p>Item</p></th><th>Debit</th><th>Credit</th></tr>"
        "<tr><td><p>Refund</p></td><td></td><td>250</td></tr><tr><td colspan=2>Total</td><td>250</td></tr>"
        "</table>After<pre>one\ntwo</pre>"
    )
    assert body_of(html_mail(page)) == [
        f"Open the plan today <{LINK}>",
        *("Item | Debit | Credit", "Refund |  | 250", "Total |  | 250", "After", "one", "two"),
    ]


@pytest.mark.parametrize(
    ("plain", "html", "shown"),
    [
        ("The fee is due", "<p>The fee is due soon</p>", ["The fee is due soon"]),
        (
            "The fee is due on the first of March",
            "<p>See text</p>",
            ["See text", "⟦hidden: The fee is due on the first of March⟧"],
        ),
    ],
)
def test_a_body_that_comes_twice_is_read_once_and_what_only_its_unseen_version_says_is_hidden(
    plain, html, shown
):
    (message := mail(plain)).add_alternative(html, subtype="html")
    assert body_of(message.as_bytes()) == shown


def test_an_invitation_gives_its_body_and_its_event():
    message = mail("Bring the contract.")
    message.add_alternative(
        "BEGIN:VCALENDAR\nLOCATION:Room Zep\n hyr\nEND:VCALENDAR\n" + "X:y z\n" * 9, subtype="calendar"
    )
    assert body_of(message.as_bytes()) == ["Bring the contract."]
    assert places("a.eml", message.as_bytes(), "zephyr") == [("a.eml/invite.ics", 2)]


def test_attachments_are_files_of_their_own():
    message = mail()
    message.add_attachment(
        "ville;oiseau\nSète;heron\n", subtype="csv", filename="relevé.csv", charset="cp850"
    )
    message.add_attachment(
        makers.pdf(["heron"]), "application", "pdf", filename="b.pdf", disposition="inline"
    )
    message.add_attachment(mail("heron", subject="Été"))
    message.add_attachment(b"heron", "application", "pkcs7-signature", filename="smime.p7s")
    found = places("a.eml", message.as_bytes(), "heron")
    assert found == [("a.eml/b.pdf", 1), ("a.eml/relevé.csv", 2), ("a.eml/Été.eml", 5)]
    assert hit("a.eml", message.as_bytes(), "Sète")["snippet"] == "Sète;heron"
    assert notices("a.eml", message.as_bytes()) == {}


def test_a_message_forwarded_in_the_body_is_read_in_place():
    (message := mail("See below.")).add_attachment(mail("heron", subject="Old"), disposition="inline")
    assert body_of(message.as_bytes())[-2:] == ["Subject: Old", "heron"]


def pictured_mails():
    picture = makers.saved(makers.picture("Serial number KESTREL"), format="png")
    (message := mail()).add_attachment(picture, "image", "png", filename="plate.png", disposition="inline")
    return [
        message.as_bytes(),
        html_mail(f'<img src="data:image/png;base64,{base64.b64encode(picture).decode()}">'),
    ]


def test_a_picture_in_the_body_is_named_without_ocr():
    for data in pictured_mails():
        assert [remark.code for remark in extract("a.eml", data, ExtractOptions(tesseract=None)).remarks] == [
            "needs_ocr"
        ]


@needs_tesseract
@pytest.mark.slow
def test_a_picture_in_the_body_is_read_by_ocr():
    assert hit("a.eml", pictured_mails()[0], "kestrel")["ocr"]


@pytest.mark.parametrize("kind", ["multipart/encrypted; boundary=b", "application/pkcs7-mime"])
def test_an_encrypted_message_says_so(kind):
    assert list(notices("a.eml", f"Subject: a\nContent-Type: {kind}\n\n--b\n\nQUJD\n--b--\n")) == [
        "needs_password"
    ]


@pytest.mark.parametrize("name", ["inbox.mbox", "Inbox"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_has_a_section_for_each_message(name, line_end):
    second = mail(">From the pond\nFrom here on, heron", subject="Birds")
    second.add_attachment("rook", filename="list.txt")
    data = mailbox(mail(cte="base64"), second).replace(b"\n", line_end)
    assert hit(name, data, "vendredi")["section"] == "Planning"
    assert hit(name, data, "heron")["section"] == "Birds"
    assert hit(name, data, "pond")["snippet"] == "From the pond"
    assert places(name, data, "rook", max_text_bytes=20) == [(f"{name}/message 2/list.txt", 1)]
    assert "2 messages" in notices(name, data, max_text_bytes=20)["truncated"]


def outlook(properties, **storages):
    return compound(outlook_item(properties, 32, **storages))


def test_an_outlook_message_has_its_people_its_body_and_its_attachments():
    people = [
        outlook_item({0x0C15: 1, 0x3001: "Bo", 0x3003: "/o=Exchange/cn=bo", 0x39FE: "bo@example.org"}),
        outlook_item({0x0C15: 3, 0x3003: "kim@example.org"}),
    ]
    earlier = outlook_item({0x001A: "IPM.Note", 0x0037: "Earlier", 0x1000: "A rook"}, 24)
    files = [outlook_item({0x3707: "list.txt", 0x3701: b"heron"}), outlook_item({0x3701: earlier})]
    data = outlook({0x0C1A: "Ana", 0x0037: "Été", 0x1000: "One\r\nTwo"}, recip=people, attach=files)
    assert lines("a.msg", data) == [
        *("From: Ana", "To: Bo <bo@example.org>", "Bcc: kim@example.org", "Subject: Été", "One", "Two"),
        *("Subject: Earlier", "A rook"),
    ]
    assert places("a.msg", data, "heron") == [("a.msg/list.txt", 1)]


@pytest.mark.parametrize(
    "properties",
    [
        {0x3FFD: 1251, 0x1000: ("Договор".encode("cp1251"),)},
        {0x3FFD: 99999, 0x1000: "Договор"},
        {0x3FDE: 20866, 0x1013: "<p>Договор</p>".encode("koi8-r")},
        {
            0x1009: compressed_rtf.compress(
                rb"{\rtf1\ansi\ansicpg1251 \'c4\'ee\'e3\'ee\'e2\'ee\'f0}", compressed=False
            )
        },
    ],
)
def test_an_outlook_body_is_read_in_each_of_its_forms(properties):
    assert lines("a.msg", outlook(properties)) == ["Договор"]


@pytest.mark.skipif(not SAMPLES.exists(), reason="The shared samples are absent")
def test_messages_that_outlook_saved():
    with FileSearch(
        [Attachment(path.name, path.read_bytes()) for path in SAMPLES.glob("*.msg")]
    ).run() as run:
        reply = json.loads(
            run.call("file_search", {"query": '"this is a fake attachment"', "mode": "keyword"})
        )
        assert run.file_search("bcc hello").matches[0].snippet.startswith("Bcc: hello@")
    assert [match["file"] for match in reply["matches"]] == ["fake-email-attachment.msg/fake-attachment.txt"]
    assert [(notice["file"], notice["code"]) for notice in reply["notices"]] == [
        ("fake-encrypted.msg", "needs_password")
    ]


@pytest.mark.parametrize(
    ("page", "shown"),
    [
        ("<p>Now <s>90</s>70 euros</p>", ["Now ~~90~~70 euros"]),
        ('<span style="text-decoration: line-through"><span>9</span>0</span> 70', ["~~90~~ 70"]),
        ("10<sup class=a><b>6</b></sup>, 10<span style='vertical-align:super'>5</span>", ["10⁶, 10⁵"]),
        ("2<sup class=a>n+1</sup>", ["2^(n+1)"]),
        ("50 <span style='font-family:Symbol'>m</span>g, <font face=Symbol>&#179;</font>9", ["50 µg, ≥9"]),
        ("<p>10<sup class=a>6<p>20", ["10⁶", "20"]),
        (
            "<ol start=3><li><p>pay<ul><li>now</ul><li>go</ol><ol type=a><li>or",
            ["3. pay", "• now", "4. go", "a. or"],
        ),
    ],
)
def test_an_html_body_keeps_the_meaning_of_its_formatting(page, shown):
    assert body_of(html_mail(page)) == shown


def test_a_phrase_steps_over_what_marks_a_struck_price():
    page = "<p>Now <s>90</s>70 euros</p>"
    assert hit("a.eml", html_mail(page), '"now 90 70 euros"')
    assert hit("a.html", page, '"now 90 70 euros"')


def test_a_row_of_an_html_body_has_its_header_and_its_merged_cells():
    page = "<table><tr><th>Zone<th>Town<th>Fee<tr><td rowspan=2>North<td>Lille<td>1<tr><td>Arras<td>2</table>"
    found = hit("a.eml", html_mail(page), "Arras")
    assert (found["snippet"], found["header"]) == ("North | Arras | 2", "Zone | Town | Fee")


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Transfer-Encoding: Base64 \n\ndGhlIGhlcm9u\n",
        b"Content-Transfer-Encoding: base64\n\ndGhlIA==\naGVyb24=\n",
        b"X-Note: one\nthat goes on\nContent-Transfer-Encoding: base64\n\ndGhlIGhlcm9u\n",
    ],
    ids=["space after the encoding", "base64 in pieces", "header not folded"],
)
def test_faults_that_viewers_forgive_cost_nothing(rest):
    assert lines("a.eml", b"From: ana@example.org\n" + rest)[-1] == "the heron"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"-----BEGIN PGP MESSAGE-----\n\nhQEMA\n", "needs_password"),
        (b"begin 644 a.txt\n&:&5R;VX*\n`\nend\n", "skipped"),
        (b"--b\nContent-Type: text/plain\nContent-Transfer-Encoding: base64\n\naGVyb24=\n", "unreadable"),
    ],
)
def test_what_is_encoded_in_a_plain_body_is_named(body, code):
    assert list(notices("a.eml", b"From: ana@example.org\n\n" + body)) == [code]
