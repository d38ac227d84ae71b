"""The main paths, in Firefox."""

import pytest

from tests.explorer.scripted import ScriptedModel, answer, cite
from tests.server.process import serve
from tests.web import pages
from tests.web.driver import Modal, expect, firefox, pinned_names

pytestmark = pytest.mark.browser


@pytest.fixture
def modal():
    problems = []
    with firefox() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 860})
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error.message))
        yield Modal(page)
    assert not problems


def test_build_try_save_and_reopen_a_tool(modal, tmp_path):
    page = modal.page

    def add(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        page.locator(".files input[type=file]").first.set_input_files([tmp_path / name for name in files])

    script = [answer("A tonne.", cite("report.pdf", 64, "weighs a tonne"))]
    with (
        ScriptedModel(script) as model,
        serve(
            tmp_path, "acme", tables=True, model="openai:scripted", model_base_url=model.base_url
        ) as server,
    ):
        page.goto(f"{server.url}/?lang=en")
        modal.unlock(server.key)
        add({"report.pdf": pages.two_columns(), "prices.csv": b"item,price\nfish,10\n", "x.txt": b"x\n"})
        expect(page.locator(".total")).to_contain_text("3 files")
        (tmp_path / "prices.csv").unlink()
        add({"prices.csv": b"item,price\nfish,12\n"})
        modal.button("Replace").click()
        expect(page.get_by_text("1 file replaced.")).to_be_visible()
        modal.button("Remove x.txt").dblclick()
        expect(modal.names).to_have_text(["report.pdf", "prices.csv"])

        modal.field("query").fill("walrus")
        modal.field("query").press("Enter")
        expect(modal.hits.locator("mark")).to_have_text("walrus")
        modal.hits.get_by_role("button").click()
        expect(modal.dialog.get_by_role("img", name="Page 2, with line 64 marked")).to_be_visible()
        expect(modal.dialog.locator("mark")).to_be_in_viewport()
        modal.assert_fits()
        page.screenshot(path="/tmp/modal-x/f1.png")
        modal.button("Next page").click()
        expect(modal.dialog.get_by_role("img", name="page 3")).to_be_visible()
        page.keyboard.press("Escape")

        modal.tab("sql")
        modal.button("Turn on SQL for this tool").click()
        modal.button("prices").click()
        expect(modal.panel.get_by_role("cell")).to_have_text(["fish", "12", "2"])
        page.screenshot(path="/tmp/modal-x/f2.png")
        modal.ask("How heavy?")
        expect(modal.panel.locator(".hit")).to_contain_text("Verified")

        tool_id = modal.save("From Firefox")
        assert pinned_names(server, tool_id) == ["report.pdf", "prices.csv"]
        modal.tab("use")
        expect(modal.panel).to_contain_text(tool_id)
        page.reload()
        expect(modal.field("name")).to_have_value("From Firefox")
        expect(modal.rows).to_have_count(2)
