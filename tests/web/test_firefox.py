"""The main paths, in Firefox."""

import pytest

from tests.explorer.scripted import ScriptedModel, answer, cite
from tests.server.process import serve
from tests.web import pages
from tests.web.firefox import ENTER, ESCAPE, firefox

pytestmark = pytest.mark.browser


@pytest.fixture
def server(tmp_path):
    with ScriptedModel([answer("A tonne.", cite("report.pdf", 64, "weighs a tonne"))]) as model:
        settings = {"tables": True, "model": "openai:scripted", "model_base_url": model.base_url}
        with serve(tmp_path, account="acme", **settings) as started:
            yield started


@pytest.fixture
def browser(tmp_path):
    with firefox(tmp_path / "profile") as started:
        yield started
    assert not started.errors


def test_build_try_save_and_reopen_a_tool(browser, server, tmp_path):
    def add(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        browser.pick(".files [type=file]:not([webkitdirectory])", [tmp_path / name for name in files])

    def fill(selector, text):
        browser.click(selector)
        browser.type(text + ENTER)

    browser.goto(f"{server.url}/?lang=en")
    fill("#key", server.key)
    add({"report.pdf": pages.two_columns(), "x.txt": b"x\n", "prices.csv": b"item,price\nfish,10\n"})
    browser.see(".total", "3 files")
    add({"prices.csv": b"item,price\nfish,12\n"})
    browser.click("dialog button", "Replace")
    browser.see(".notes", "1 file replaced.")
    browser.click("button", "Remove x.txt", times=2)
    browser.see(".removed", "x.txt")

    fill(".query input", "walrus")
    browser.click(".hit mark", "walrus")
    page = browser.see("canvas", "Page 2, with line 64 marked")
    assert browser.evaluate(pages.FIND_MARK, page)["seen"]
    browser.see(".line.current mark", "walrus")
    browser.click("button", "Next page")
    browser.see("canvas", "page 3")
    browser.type(ESCAPE)

    browser.click("[role=tab]", "SQL")
    browser.click("button", "Turn on SQL")
    browser.click(".table-card button", "prices")
    browser.see("tr", "fish122")
    browser.click("[role=tab]", "Ask")
    fill("#panel-ask input", "How heavy?")
    browser.see(".hit", "Verified")

    fill("#name", "From Firefox")
    browser.see(".save-state", "Saved")
    (tool,) = server.get("/tools")["tools"]
    browser.click("[role=tab]", "Use it")
    browser.see("pre", tool["id"])
    browser.goto(f"{server.url}/?tool={tool['id']}&lang=fr")
    browser.see(".total", "2 fichiers")
    files = server.get(f"/tools/{tool['id']}")["files"]
    assert (tool["name"], [file["name"] for file in files]) == ("From Firefox", ["report.pdf", "prices.csv"])
