import json
from email.message import EmailMessage

import pytest

from file_search import FileSearch
from file_search.extract import ExtractOptions, extract
from tests.extract.helpers import hit, hits, lines


@pytest.mark.parametrize(
    ("name", "line", "query"),
    [
        ("a.json", r'{"drink": "caf\u00e9"}', "café"),
        ("a.jsonl", r'{"mood": "\ud83d\ude00 fine", "odd": "\ud83d"}', "😀"),
        ("a.json", r'{"text": "first\nsecond\tthird"}', '"first second third"'),
        ("a.json", r'{"path": "C:\\new\\u00e9", "url": "a\/b"}', r"C:\new\u00e9 a/b"),
        ("a.yaml", r'drink: "caf\xE9 cr\u00E8me"', '"café crème"'),
        ("a.yaml", "role: 'l''employeur'", "l'employeur"),
        ("a.yml", r"path: C:\new\table", r"C:\new\table"),
        ("a.properties", r"drink=caf\u00e9", "café"),
        ("a.html", "<p>caf&eacute; cr&#232;me br&#xFB;l&eacute;e</p>", '"café crème brûlée"'),
        ("a.html", "<p>caf<b>é</b> and R&amp;D&nbsp;costs</p>", '"café and R&D costs"'),
        ("a.html", "<td>net</td><td>price</td>one<br>two", '"net price one two"'),
        ("a.html", '<p>Read l\'<a href="/x?a>b">annexe</a>, then sign</p>', '"read l\'annexe, then"'),
        ("a.html", "<p>if a < b and x <y then stop", '"a < b and x <y then stop"'),
        (
            "a.html",
            '<a href="https://example.com/pricing?a=1&amp;b=2">plans</a>',
            "example.com/pricing?a=1&b=2",
        ),
        ("a.html", '<img alt="Caf&eacute; sign"><meta content=menu>', "café sign menu"),
        ("a.html", '<script>const retry = a<b ? "caf\\u00e9" : 0</script>', "retry a<b café"),
        ("a.html", "<p>Net <!-- check the rate -->price</p>", '"net price" rate'),
        ("a.html", "<ac:body><![CDATA[drain <hostname> &amp; go]]></ac:body>", '"drain <hostname> &amp;"'),
        ("a.md", r"The fee is 5\-7% \(net\)", '"5-7% (net)"'),
        ("a.txt", "Le prÃ©avis de lâ€™employeur Ã\xa0 Paris", '"préavis de l\'employeur à Paris"'),
        ("a.json", r'{"content": "\u00c3\u00a0 Besan\u00c3\u00a7on"}', '"à Besançon"'),
        ("a.txt", "AMANHÃ… Âge", "amanhã âge"),
        ("a.xml", '<price unit="&#8364;">R&amp;D</price>', "<price € R&D"),
        ("a.xml", "<note><![CDATA[caf&eacute; & <b>tea</b>]]></note>", "café tea"),
    ],
)
def test_escapes_and_markup_read_as_a_person_reads_them(name, line, query):
    found = hit(name, f"\n\n{line}\n", query)
    assert (found["line_number"], found["snippet"]) == (3, line)


@pytest.mark.parametrize("query", ["span", "highlight", "margin", "zebra", "netprice"])
def test_what_no_reader_sees_makes_no_hit(query):
    page = (
        '<style>p { margin: 0 }</style><span class="highlight">Total</span><div>net</div><div>price</div>'
        f'<img src="data:image/png;base64,{"QUJD" * 20}zebra">'
    )
    assert hits("page.html", page, "total")
    assert not hits("page.html", page, query)


@pytest.mark.parametrize("name", ["a.md", "a.json", "a.txt"])
def test_a_picture_in_base64_does_not_use_up_the_cut(name, tmp_path):
    (tmp_path / name).write_text(f'"data:image/png;base64,{"QUJD" * 8_000}"\nThe deposit is refundable.\n')
    reply = FileSearch(tmp_path, max_text_bytes=2_000).run().file_search("refundable")
    assert ([match.line_number for match in reply.matches], reply.notices) == ([2], [])


def test_a_phrase_wraps_past_a_link_and_a_tag_may_span_lines():
    page = '<p>The <a href="/fees">yearly</a> licence\nfee is <a\n  title="late">\ndue</a></p>\n'
    assert hit("page.html", page, '"yearly licence fee"')["end_line_number"] == 2
    assert hit("page.html", page, "late")["line_number"] == 3
    assert hit("page.html", page, "due")["line_number"] == 4


@pytest.mark.parametrize(
    ("name", "filler", "target", "query"),
    [
        ("a.json", '{"k":"caf\\u00e9 \\"x\\""},', '{"k":"cr\\u00e8me"}', "crème"),
        ("a.html", '<p><a href="/some/page">caf&eacute;</a></p>', "cr&egrave;me", "crème"),
        ("a.html", '<p><a href="/some/page">caf&eacute;</a></p>', '<a href="/rare/target">', "rare/target"),
    ],
)
def test_a_match_far_into_a_minified_line_gets_a_window(name, filler, target, query):
    line = filler * (40_000 // len(filler)) + target + filler * 500
    found = hit(name, line, query)
    assert target in found["snippet"]
    assert len(found["snippet"]) <= 420
    assert line[found["column"] - 1 :].startswith(found["snippet"])


def test_html_gives_its_title_and_headings():
    page = "<title>R&amp;D plan</title>\n<h1>Budget</h1>\n"
    page += "<h2 id=x>\n  Caf&eacute; <i>costs</i>\n</h2>\n<p>Beans</p>"
    document = extract("plan.html", page.encode(), ExtractOptions())
    assert document.title == "R&D plan"
    assert [tuple(vars(one).values()) for one in document.headings] == [
        (2, 1, "Budget"),
        (4, 2, "Café costs"),
    ]
    assert "Café costs" in hit("plan.html", page, "beans")["section"]


@pytest.mark.parametrize("indent", [1, None])
@pytest.mark.parametrize("picture", ["QUJD" * 30 + "zebra\n", ["QUJD" * 19 + "\n", "zebra==\n"]])
def test_a_notebook_is_searched_but_for_its_pictures(indent, picture):
    output = {
        "data": {"image/png": picture, "text/plain": ["<Figure>"]},
        "traceback": ["\x1b[31mKeyError\x1b[0m: k"],
    }
    cells = [
        {"cell_type": "markdown", "source": ["# Étude\n", "```\n", "# code\n", "```\n", "## Résultats"]},
        {"source": ["# no heading\n", "plot(café)"], "cell_type": "code", "outputs": [output]},
    ]
    data = json.dumps({"cells": cells}, indent=indent)
    assert hits("study.ipynb", data, "plot(café)")
    assert hits("study.ipynb", data, "<figure>")
    assert hits("study.ipynb", data, '"KeyError: k"')
    assert not hits("study.ipynb", data, "zebra")
    document = extract("study.ipynb", data.encode(), ExtractOptions())
    assert [(one.level, one.text) for one in document.headings] == [(1, "Étude"), (2, "Résultats")]
    assert "sultats" in document.lines(document.headings[1].line_number)


def test_rich_text_is_read_without_its_codes():
    data = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}}{\*\generator Writer}"
        rb"Le caf\'e9 co\u251?te {\b 3}\~\'80{\v secret}\par {\f1 \'c4\'e0}\par a\cell b\cell\row}"
    )
    assert lines("letter.doc", data) == ["Le café coûte 3\xa0€", "⟦hidden: secret⟧", "Да", "a | b"]


def test_mail_is_decoded_and_its_attachments_are_named():
    message = EmailMessage()
    message["Subject"] = "Réunion"
    message.set_content("Le café est prêt à midi.")
    page = "<p>Le caf&eacute; est <b>prêt</b> à midi.</p><p>Merci</p>"
    message.add_alternative(page, subtype="html", cte="base64")
    message.add_attachment(b"%PDF-", "application", "pdf", filename="menu.pdf")
    assert lines("note.eml", message.as_bytes()) == ["Subject: Réunion", "Le café est prêt à midi.", "Merci"]
    assert [one.name for one in extract("note.eml", message.as_bytes(), ExtractOptions()).members] == [
        "menu.pdf"
    ]
