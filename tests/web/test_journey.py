"""A builder's way through the modal, in each language, with axe-core along the way."""

import json

import pytest

from tests.web.driver import PHONE, examples, expect, pdf

pytestmark = pytest.mark.browser

REPORT = pdf([[f"Filler on page {page}."] for page in range(1, 25)] + [["The zeppelin costs 9 euros."]])
WORDS = {
    "en": {
        "cut": "Only the first 20 pages of 25 can be searched.",
        "pages": "20 of 25 pages",
        "none": "No line matches",
        "whole": "Whole files",
        "keyword": "Keyword",
        "place": "line 25 · page 25",
        "broken": "PDF",
    },
    "fr": {
        "cut": "La recherche ne couvre que les 20 premières pages sur 25.",
        "pages": "20 pages sur 25",
        "none": "Aucune ligne ne correspond",
        "whole": "Fichiers entiers",
        "keyword": "Mots-clés",
        "place": "ligne 25 · page 25",
        "broken": "Le PDF est endommagé ou incomplet",
    },
}


@pytest.mark.parametrize(("language", "scheme"), [("en", "light"), ("fr", "dark")])
def test_from_an_empty_form_to_a_reopened_tool(visit, server, language, scheme):
    words = WORDS[language]
    modal = visit(server.url, language, color_scheme=scheme)
    page = modal.page
    expect(modal.field("name")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", language)
    modal.assert_accessible()

    modal.add({"report.pdf": REPORT, "notes.txt": "One\nTwo\n", "broken.pdf": b"%PDF-1.4 and no more"})
    expect(modal.row("report.pdf")).to_contain_text(words["pages"])
    expect(modal.row("report.pdf")).to_contain_text(words["cut"])
    expect(modal.row("broken.pdf").locator(".callout")).to_contain_text(words["broken"])
    modal.row("broken.pdf").get_by_role("button").last.click()
    modal.search("zeppelin")
    expect(modal.panel).to_contain_text(words["none"])
    expect(modal.panel.locator(".callout.warning")).to_contain_text("report.pdf")
    modal.assert_accessible()

    # Each change below is searched at once, without a new query.
    modal.row("report.pdf").get_by_role("button", name=modal.word("lift")).click()
    expect(modal.hits).to_contain_text([words["place"]])
    expect(modal.row("report.pdf")).to_contain_text("· 25 pages")
    modal.add({"picked.txt": "Two zeppelins left.\n"}, "add_trigger")
    expect(modal.hits).to_have_count(2)
    modal.choose(words["keyword"])
    searched = modal.search("zeppelin")
    sent = server.client.post(searched.url.partition("?")[0], json={"query": "zeppelin"}).text
    assert json.loads(sent)["mode"] == "keyword"
    expect(modal.hits.locator("mark")).to_have_text(["zeppelin", "zeppelin"])
    modal.assert_accessible()

    modal.hits.filter(has_text="report.pdf").get_by_text("costs").click()
    expect(modal.dialog.locator("[aria-current]")).to_have_text("25The zeppelin costs 9 euros.")
    modal.assert_accessible()
    page.keyboard.press("Escape")
    modal.choose("JSON")
    assert json.loads(modal.panel.locator("pre").text_content()) == json.loads(sent)
    assert modal.copied() == sent

    tool = server.get(f"/tools/{modal.save(f'Journey {language}')}")
    assert [file["name"] for file in tool["files"]] == ["report.pdf", "notes.txt"]
    assert (tool["mode"], tool["whole_files"]) == ("keyword", True)
    modal.tab("use")
    page.get_by_text(modal.word("more")).click()
    expect(modal.panel).to_contain_text(tool["id"])
    modal.assert_accessible()

    modal.button("tools").click()
    modal.button("new").click()
    expect(modal.rows).to_have_count(0)
    modal.button("tools").click()
    saved = modal.dialog.locator(".choice", has_text=f"Journey {language}").get_by_role("button").first
    expect(saved).to_be_visible()
    modal.assert_accessible()
    saved.click()
    expect(modal.rows).to_have_count(2)
    page.reload()
    expect(modal.field("name")).to_have_value(f"Journey {language}")
    expect(page.get_by_label(words["whole"], exact=True)).to_be_checked()
    expect(modal.row("report.pdf")).to_contain_text("· 25 pages")


def test_keyboard_alone(modal, server):
    page, keys = modal.page, modal.page.keyboard

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(40):
            keys.press("Tab")
            if target.evaluate("element => element.matches(':focus')"):
                return
        pytest.fail(f"Tab never reached {target}")

    tab_to(modal.field("name"))
    keys.type("By keyboard")
    with page.expect_file_chooser() as chooser:
        tab_to(modal.button("add"))
        keys.press("Enter")
    chooser.value.set_files(
        [{"name": name, "mimeType": "", "buffer": b"A walrus.\n"} for name in ("a.txt", "b.txt")]
    )
    expect(modal.button("b.txt")).to_be_visible()
    tab_to(modal.button("Remove a.txt"))
    keys.press("Enter")
    expect(modal.button("Undo the removal of a.txt")).to_be_focused()
    keys.press("ArrowDown")
    expect(modal.button("b.txt")).to_be_focused()
    tab_to(page.get_by_role("radio", name="Both"))
    keys.press("ArrowLeft")
    tab_to(modal.field("query"))
    keys.type("walrus\n")
    tab_to(modal.button("b.txt line 1"))
    keys.press("Enter")
    expect(modal.dialog).to_contain_text("A walrus.")
    keys.press("Escape")
    expect(modal.button("b.txt line 1")).to_be_focused()
    tab_to(page.get_by_role("tab", name="Test"))
    keys.press("ArrowLeft")
    expect(modal.panel).to_contain_text("Save the tool to call it")
    tab_to(modal.button("save"))
    keys.press("Enter")
    expect(modal.panel).to_contain_text("urlopen")
    tool = server.get(f"/tools/{page.url.split('tool=')[1]}")
    assert (tool["name"], tool["mode"], len(tool["files"])) == ("By keyboard", "fuzzy", 1)


def test_fits_a_phone(visit, server):
    modal = visit(server.url, "fr", viewport=PHONE, has_touch=True)
    long_name = "rapport_" * 20 + ".txt"
    modal.add(examples("market") | {long_name: "Acme " + "x" * 600, "report.pdf": REPORT})
    modal.search("Acme xxxxxxxx")
    expect(modal.hits.first).to_be_in_viewport()
    modal.assert_fits()
    modal.assert_accessible()
    modal.hits.filter(has_text=long_name).get_by_role("button").click()
    expect(modal.dialog.locator("[aria-current]")).to_be_in_viewport()
    modal.assert_fits()
    modal.button("close").click()
    modal.save(long_name)
    modal.tab("use")
    modal.assert_fits()
    expect(modal.button("save")).to_be_in_viewport()
    modal.button("tools").click()
    expect(modal.dialog).to_contain_text(long_name)
    modal.assert_fits()


def test_language_and_theme_switch_without_loss_and_are_remembered(modal):
    page = modal.page
    modal.add({"a.txt": "A walrus.\n"})
    modal.search("walrus")
    modal.button("Dark theme").click()
    modal.button("Français").click()
    modal.language = "fr"
    expect(modal.row("a.txt")).to_contain_text("10 o · 1 ligne")
    expect(modal.field("query")).to_have_value("walrus")
    expect(modal.hits).to_contain_text(["ligne 1"])
    expect(modal.button("English")).to_be_focused()
    modal.save()
    page.reload()
    expect(modal.field("name")).to_have_value("Outil sans nom")
    expect(page.locator(".card")).to_have_css("background-color", "rgb(24, 26, 33)")


def test_french_has_every_string_and_every_notice(modal, server):
    shapes = modal.page.evaluate("""async () => {
        const { STRINGS } = await import("./static/text/language.js");
        const shape = (value) => typeof value !== "object" ? typeof value + (value.call ? value.length : "")
            : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shape(inner)]));
        const fr = { ...STRINGS.fr, sentences: {} };  // The English ones come from the server.
        return shape({ ...STRINGS, fr });
    }""")
    assert shapes["fr"] == shapes["en"]
    notice = server.get("/nodes/file_search")["tools"][0]["reply"]["$defs"]["Notice"]
    assert set(shapes["fr"]["notices"]["codes"]) == set(notice["properties"]["code"]["enum"])


def test_markup_in_names_and_content_stays_text(modal):
    markup = "<img src=x onerror=alert(1)><b>bold<b>"
    name = f"{markup}.txt"
    modal.add({name: f"{markup} above\n{markup} walrus <script>alert(1)</script>\n"})
    modal.search(f"walrus {markup}")
    expect(modal.hits.first.locator("strong")).to_have_text(name)
    expect(modal.hits.first.locator("blockquote")).to_have_text(f"{markup} walrus <script>alert(1)</script>")
    modal.save(markup)
    injected = modal.page.locator("file-search-modal").locator("img, b, script")
    for opener in (
        modal.hits.first.get_by_role("button"),
        modal.button("tools"),
        modal.button("Earlier uploads"),
    ):
        opener.click()
        expect(modal.dialog).to_contain_text(markup)
        expect(injected).to_have_count(0)
        modal.button("close").click()
    modal.choose("JSON")
    expect(modal.panel).to_contain_text(name)
    expect(injected).to_have_count(0)


def test_french_notices_say_what_happened_with_its_details(visit, server):
    files = {
        "prix.csv": "article;prix\nthéière;12,50 €\ncafé;$3\n".encode("cp1252"),
        "ventes.csv": b"poste,montant\nLoyer,1200\nEau,30\nGaz,70\nTotal,1300\n",
        "vide.txt": b"",
    }
    modal = visit(f"{server.url}/?tool={server.tool(files, tables=True)}", "fr")
    expect(modal.row("vide.txt")).to_contain_text("Le fichier est vide.")
    expect(modal.row("prix.csv")).to_contain_text("a été lu en Windows-1252")
    modal.tab("sql")
    modal.run_sql("SELECT sum(prix) FROM prix")
    expect(modal.panel).to_contain_text("mêle des devises ou des unités ($, €)")
    modal.run_sql("SELECT sum(montant) FROM ventes")
    expect(modal.panel.locator(".basis")).to_contain_text("1 total se trouve dans totals.ventes")
    expect(modal.page.get_by_text("Détail technique")).to_have_count(0)
