"""Drives the modal in Chromium as a person would: by roles and by the words on the screen."""

import io
import os
import re
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

playwright = pytest.importorskip("playwright.sync_api", reason="make test-browser installs Playwright")
expect = playwright.expect
expect.set_options(timeout=60_000)

EXAMPLES = Path(__file__).parents[2] / "examples"
PHONE = {"width": 360, "height": 740}
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--font-render-hinting=none", *_QUIET]
_WORDS = {
    "name": ("Tool name", "Nom de l’outil"),
    "add": ("Add files", "Parcourir"),
    "add_folder": ("Add folder", "Un dossier"),
    "add_trigger": ("Add trigger files", "Ajouter des fichiers d’essai"),
    "save": ("Save tool", "Enregistrer l’outil"),
    "saved": ("Saved", "Enregistré"),
    "tools": ("My tools", "Mes outils"),
    "new": ("New tool", "Nouvel outil"),
    "lift": ("Read whole files", "Lire les fichiers en entier"),
    "query": ("Query", "Requête"),
    "question": ("Question", "Question"),
    "close": ("Close", "Fermer"),
    "copy": ("Copy", "Copier"),
    "test": ("Test", "Tester"),
    "sql": ("SQL", "SQL"),
    "ask": ("Ask", "Demander"),
    "use": ("Use it", "Utiliser"),
    "more": ("More settings", "Autres réglages"),
}


@contextmanager
def chromium():
    """The browser named by CHROMIUM, or one on the PATH. The headless shell opens a page far faster."""
    names = [
        os.environ.get("CHROMIUM", "chromium-headless-shell"),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Install Chromium (apt-get install chromium-headless-shell), or set CHROMIUM to its path."
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


def pdf(pages):
    """A PDF with the given lines on each page."""
    output = io.BytesIO()
    canvas = Canvas(output)
    for lines in pages:
        for position, line in enumerate(lines):
            canvas.drawString(60, 780 - 16 * position, line)
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def stored_names(server):
    return [file["name"] for file in server.get("/files", limit=1000)["files"]]


def pinned_names(server, tool_id):
    return [file["name"] for file in server.get(f"/tools/{tool_id}")["files"]]


def examples(folder):
    return {path.name: path.read_bytes() for path in sorted((EXAMPLES / folder).iterdir())}


class Modal:
    def __init__(self, page, language="en"):
        self.page, self.language = page, language
        self.hits = page.locator(".hits .hit")
        self.rows = page.locator(".files .file")
        self.names = self.rows.locator(".about > .file-name")
        self.banner = page.locator(".banner")
        self.state = page.locator(".save-state")
        self.dialog = page.get_by_role("dialog").last
        self.panel = page.get_by_role("tabpanel")

    def word(self, key):
        return _WORDS[key][self.language == "fr"]

    def button(self, name):
        return self.page.get_by_role("button", name=self.word(name) if name in _WORDS else name, exact=True)

    def field(self, key):
        return self.page.get_by_label(self.word(key), exact=True)

    def row(self, name):
        return self.page.locator(".file").filter(has=self.page.get_by_text(name, exact=True))

    def tab(self, key):
        self.page.get_by_role("tab", name=self.word(key)).click()

    def choose(self, label):
        self.page.get_by_role("radio", name=label, exact=True).check()

    def pick(self, files, button="add"):
        """Browse for a folder, or for `{name: content}`."""
        with self.page.expect_file_chooser() as chooser:
            self.button(button).click()
        if isinstance(files, dict):
            files = [
                {"name": name, "mimeType": "", "buffer": data.encode() if isinstance(data, str) else data}
                for name, data in files.items()
            ]
        chooser.value.set_files(files)

    def add(self, files, button="add"):
        self.pick(files, button)
        expect(self.row(list(files)[-1]).first).to_be_attached()
        self.settle()

    def replace(self, files):
        expect(self.rows.first).to_be_visible()
        self.pick(files)
        self.button("Replace").click()
        expect(self.page.get_by_text(re.compile(r"files? replaced\."))).to_be_visible()
        self.settle()

    def tag(self, name, **tags):
        self.button(f"Metadata of {name}").click()
        self.fill_tags(**tags)

    def fill_tags(self, **tags):
        """Add them in the open dialog, and apply."""
        for key, value in tags.items():
            if self.dialog.get_by_label("Key", exact=True).last.input_value():
                self.button("Add a key").click()
            self.dialog.get_by_label("Key", exact=True).last.fill(key)
            self.dialog.get_by_label("Value").last.fill(value)
        self.button("Apply").click()
        expect(self.button("Apply")).to_have_count(0)

    def combine(self):
        self.button("Combine both sets of changes").click()
        expect(self.state).not_to_have_text("Not saved")

    def run_sql(self, sql):
        box = self.panel.locator("textarea")
        box.fill(sql)
        box.press("Control+Enter")

    def settle(self):
        under_way = ".file:is([data-status=waiting], [data-status=uploading], [data-status=reading])"
        expect(self.page.locator(under_way)).to_have_count(0)

    def drop(self, *paths, on=".drop"):
        """Drag real files and folders from the desktop."""
        box = self.page.locator(on).bounding_box()
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        session = self.page.context.new_cdp_session(self.page)
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": box["x"] + 20, "y": box["y"] + 10, "data": data}
            session.send("Input.dispatchDragEvent", event)

    def search(self, query):
        """The response that the page got."""
        self.field("query").fill(query)
        with self.page.expect_response(lambda got: "/calls/file_search?" in got.url) as response:
            self.field("query").press("Enter")
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        return response.value

    def ask(self, question):
        self.tab("ask")
        self.field("question").fill(question)
        self.field("question").press("Enter")

    def save(self, name=None):
        """The tool's id."""
        if name:
            self.field("name").fill(name)
        self.button("save").click()
        expect(self.state).to_have_text(self.word("saved"))
        return self.page.locator("file-search-modal").get_attribute("tool-id")

    def hold(self, pattern):
        """Requests that match wait in the list returned, until the test answers or releases them."""
        held = []
        self.page.route(re.compile(pattern), lambda route: held.append(route))
        return held

    def release(self, held):
        while held:
            held.pop(0).continue_()
        self.page.unroute_all()

    def until(self, condition):
        """Wait for what happens outside the page, while the page goes on."""
        for _ in range(1_200):
            if condition():
                return
            self.page.wait_for_timeout(50)
        pytest.fail("It never happened.")

    def unlock(self, key):
        self.page.get_by_label("API key", exact=True).fill(key)
        self.button("Continue").click()

    def copied(self):
        self.panel.get_by_role("button", name=self.word("copy")).click()
        expect(self.panel.get_by_role("button", name=self.word("copy"), exact=True)).to_have_count(0)
        return self.page.evaluate("navigator.clipboard.readText()")

    def assert_accessible(self):
        from axe_playwright_python.sync_playwright import Axe

        self.page.mouse.move(0, 0)
        # To preload style sheets, axe would copy them inline, which the page's policy forbids.
        results = Axe().run(self.page, options={"resultTypes": ["violations"], "preload": False})
        assert results.violations_count == 0, results.generate_report()

    def assert_fits(self):
        """Nothing scrolls sideways, and no control lies outside the screen."""
        spilling = self.page.locator("html, .card, .columns, .panel, .top, .dialog-body, .file-list, button")
        assert not spilling.evaluate_all(
            """all => all.filter(one => one.checkVisibility() && (
                one.getBoundingClientRect().right > innerWidth + 1
                || one.tagName != "BUTTON" && one.scrollWidth > one.clientWidth + 1
            )).map(one => one.className || one.tagName)"""
        )
