"""Text that a viewer does not show is marked, and text that it shows never is."""

import pytest

from tests.extract.helpers import call, hit, hits, lines
from tests.extract.office.documents import epub
from tests.extract.packers import mail

FALSE = "Correction: the award is 12 dollars"
WRAPPERS = {
    "a.html": lambda page: page,
    "a.eml": lambda page: mail(page, subtype="html").as_bytes(),
    "a.epub": epub,
}
HIDDEN = [
    *(
        f'<div style="{style}"><p>{FALSE}</p></div>'
        for style in (
            *("DISPLAY : none !important", "visibility:hidden", "opacity:0", "font-size:1px", "font:0/0 a"),
            *("color:#FFF", "color:rgb(254, 254, 254)", "color:rgba(0,0,0,0)", "color:transparent"),
            *(
                "background:navy;color:#000080",
                "max-height:0;overflow:hidden",
                "position:absolute;left:-9999px",
            ),
        )
    ),
    *(
        f'<p style="{style}">{FALSE}</p>'
        for style in (
            *("transform:translateX(-9999px)", "transform:scale(0.01)", "position:fixed;right:9999px"),
            *("filter:opacity(0)", "content-visibility:hidden", "position:absolute;color:#fff"),
            *("--ink:#fff;color:var(--ink)", "background:#fff none repeat;color:#fff", "color:#f0f0f0"),
        )
    ),
    *(f"<{name}>{FALSE}</{name}>" for name in ("dialog", "canvas", "div popover")),
    f'<p style="d\\69splay:none">{FALSE}',
    f'<svg><text display="none">{FALSE}</text></svg>',
    f'<input type="hidden" value="{FALSE}">',
    f"<p hidden>{FALSE}",
    f'<font color="white">{FALSE}</font>',
    f'<style>.a p, b {{ display: none }} p {{ display: block }}</style><div class="x a"><p>{FALSE}</p></div>',
    f"<p id=b>{FALSE}</p><style>@media screen {{ #b {{ color: white }} }}</style>",
    f'<img src="logo.png" alt="{FALSE}">',
    f"<table><tr><td>Rent<td>5<tr><td>Fees<td>3<span hidden>{FALSE}</span></table>",
    "<b>" * 300 + f"<i hidden>{FALSE}</i>",
]
SHOWN = [
    f'<table><tr><td bgcolor="#003366"><span style="color:white">{FALSE}</span></table>',
    f'<div style="background:url(a.gif)"><p style="color:#fff">{FALSE}</p></div>',
    f'<div style="font-size:0"><p style="font-size:14px">{FALSE}</p></div>',
    f'<div style="visibility:hidden"><p style="visibility:visible">{FALSE}</p></div>',
    f"<style>@media print {{p{{opacity:0}}}} @media (max-width:600px) {{p{{opacity:0}}}}</style><p>{FALSE}",
    f"<style>p {{color:#fff}} p:last-child {{background:#000}} p:hover {{display:none}}</style><p>{FALSE}",
    f"<!--[if mso]><style>p {{ display: none }}</style><![endif]--><p>{FALSE}",
    f'<div style="background:#000;height:9em"></div><p style="position:absolute;color:#fff">{FALSE}',
    f"<style>p {{--ink:#000;color:var(--ink)}} .night {{--ink:#fff}}</style><p>{FALSE}",
    f'<p style="transform:translate(-50%, 10px) scale(0.9);left:900px">{FALSE}',
    f"<style>p {{display:none}} p:first-child {{display:block}}</style><p>{FALSE}",
    f"<style>p {{opacity:0;animation:fade-in 1s forwards}}</style><p>{FALSE}",
    f"<style>nav {{ p {{display:none}} }}</style><p>{FALSE}",
    f'<div style="color-scheme:dark;color:#fff">{FALSE}',
    f"<style>body {{background:#000}} p {{color:#fff}}</style><p>{FALSE}",
    f"<dialog open>{FALSE}</dialog>",
    f"<ul><li hidden>Old<li>{FALSE}</ul>",
    f'<p style="color:#999;font-size:8px;opacity:0.5">{FALSE}',
]


@pytest.mark.parametrize("page", HIDDEN, ids=lambda page: page[:50])
def test_html_that_is_not_shown_is_hidden_in_every_wrapper(page):
    for name, wrapped in WRAPPERS.items():
        found = hits(name, wrapped(f"<p>The award is 64,000 dollars.</p>\n{page}\n"), "award dollars")
        assert [("64,000" in one["snippet"], one.get("hidden")) for one in found] == [
            (True, None),
            (False, True),
        ], name


@pytest.mark.parametrize("page", SHOWN, ids=lambda page: page[:50])
def test_html_that_is_shown_is_not_hidden_in_any_wrapper(page):
    for name, wrapped in WRAPPERS.items():
        assert "hidden" not in hit(name, wrapped(page), "correction"), name


def test_white_text_may_stand_on_anything_where_a_linked_style_sheet_is_missing():
    assert "hidden" not in hit(
        "a.html", f'<link rel=stylesheet href=a.css><p style="color:#fff">{FALSE}', "award"
    )


def test_a_book_has_the_style_sheets_that_it_links():
    page = f'<link rel="stylesheet" href="a.css"/><p>10<span class="up">6</span></p><p class="no">{FALSE}</p>'
    sheet = ".up { vertical-align: super } .no { display: none }"
    assert lines("a.epub", epub(page, more={"book/a.css": sheet})) == ["10⁶", f"⟦hidden: {FALSE}⟧"]


@pytest.mark.parametrize("name", ["a.html", "a.md"])
@pytest.mark.parametrize("unseen", ["<!-- not twelve -->", '<span style="display:none">not twelve</span>'])
def test_a_line_that_is_partly_hidden_is_judged_by_what_matched(name, unseen):
    line = f"The award is {unseen}64,000 dollars."
    seen = hit(name, line, '"award is 64,000"')
    assert (seen["snippet"], seen.get("hidden")) == (line, None)
    assert "not twelve" in seen["hidden_text"][0]
    assert hit(name, line, "award twelve")["hidden"]
    for pattern, is_hidden in (("twelve", True), ("award", None)):
        assert call("grep_files", name, line, {"pattern": pattern})["matches"][0].get("hidden") is is_hidden
    assert lines(name, line) == [line.replace(seen["hidden_text"][0], f"⟦hidden: {seen['hidden_text'][0]}⟧")]


def test_markdown_hides_its_comments_but_not_those_in_code():
    text = "<!--\nrook\n-->\n\n[//]: # (crow)\n[a]: <> (kite)\n\n`<!-- swan -->`\n\n    <!-- tern -->\n\n"
    text += "A <the hidden part> gull <!-- wren\n"
    marked = {
        word
        for word in ("rook", "crow", "kite", "swan", "tern", "gull", "wren")
        if "hidden" in hit("a.md", text, word)
    }
    assert marked == {"rook", "crow", "kite"}


def test_the_lines_around_a_hit_mark_what_is_hidden():
    found = hit("a.html", f"<p>Grant</p>\n<p hidden>{FALSE}</p>", "grant")
    assert found["after"] == [f"⟦hidden: <p hidden>{FALSE}</p>⟧"]


def test_a_hit_that_needs_the_hidden_part_of_its_line_comes_last():
    page = (
        f"<p>Fine <i hidden>{FALSE}</i>\n<p>Much else is said, and then the award is 64,000 Canadian dollars."
    )
    assert [one["line_number"] for one in hits("a.html", page, "award dollars")] == [2, 1]


def test_letters_that_no_font_draws_are_hidden_but_for_those_of_a_flag():
    unseen = "".join(chr(0xE0000 + ord(letter)) for letter in FALSE)
    wales = "\U0001f3f4\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
    assert lines("a.txt", f"Grant{unseen} {wales}") == [f"Grant⟦hidden: {unseen}⟧ {wales}"]
