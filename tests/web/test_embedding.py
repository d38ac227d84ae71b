"""The component in other products' pages: the docs' own examples, its attributes and its events."""

import re
import socket
import threading
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest
import uvicorn
from fastapi import FastAPI
from fastapi.responses import HTMLResponse

from tests.server.process import serve
from tests.web.driver import expect

pytestmark = pytest.mark.browser

DOCS = Path(__file__).parents[2] / "docs"


def example(language, kind, page="modal.md"):
    return re.search(rf"```{kind}\n(.*?)```", (DOCS / language / page).read_text("utf-8"), re.S)[1]


@contextmanager
def running(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error", timeout_graceful_shutdown=1))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def product():
    """Another origin: a function from HTML to the URL of a page that holds it."""
    app, bodies = FastAPI(), []
    app.get("/{number:int}")(lambda number: HTMLResponse(f"<!doctype html>{bodies[int(number)]}"))
    with running(app) as origin:

        def publish(body):
            bodies.append(body)
            return f"{origin}/{len(bodies) - 1}"

        publish.origin = origin
        yield publish


@pytest.fixture(scope="module")
def backend(tmp_path_factory, product):
    with serve(tmp_path_factory.mktemp("backend"), account="acme", allowed_origins=product.origin) as started:
        yield started


def script(url):
    return f'<script type="module" src="{url}/static/file-search-modal.js"></script>'


@pytest.mark.parametrize(("language", "discard"), [("en", "Discard"), ("fr", "Abandonner")])
def test_documented_dialog_saves_and_closes(visit, product, backend, language, discard):
    modal = visit(product(example(language, "html").replace("https://search.example.com", backend.url)))
    modal.language, page = language, modal.page
    page.locator("file-search-modal").evaluate("(modal, key) => { modal.apiKey = key }", backend.key)
    page.locator("#edit").click()
    modal.add({"a.txt": "A walrus.\n"})
    modal.search("walrus")
    modal.hits.get_by_role("button").click()
    expect(page.locator(".viewer")).to_contain_text("A walrus.")
    page.keyboard.press("Escape")
    expect(page.locator("#tool")).to_have_text(modal.save("Embedded"))

    modal.field("name").fill("Second thoughts")
    for _ in range(2):
        page.keyboard.press("Escape")
        expect(modal.button(discard)).to_be_visible()
        page.keyboard.press("Escape")
        expect(modal.button(discard)).to_have_count(0)
    expect(modal.field("name")).to_have_value("Second thoughts")
    modal.button("close").click()
    modal.button(discard).click()
    expect(page.locator("#editor")).to_be_hidden()
    page.locator("#edit").click()
    expect(modal.field("name")).to_have_value("Embedded")
    page.keyboard.press("Escape")
    expect(page.locator("#editor")).to_be_hidden()


def test_attributes_and_events(visit, product, backend, keyed_server):
    first, second = (backend.tool({f"{name}.txt": b"a\n"}, name=name) for name in ("First", "Second"))
    html = f"""{script(keyed_server.url)}
        <style>html {{ font-size: 62.5% }}</style>
        <style>body {{ font: italic 30px serif; --file-search-accent: rgb(0, 90, 60) }}</style>
        <script>
          seen = [];
          for (const name of ["open", "save", "delete"]) addEventListener(`file-search-${{name}}`,
            ({{ detail }}) => seen.push([name, detail.id ?? detail.tool?.name]));
        </script>
        <file-search-modal base-url="{backend.url}" api-key="{backend.key}" tool-id="{first}" theme="dark">
        </file-search-modal>"""
    modal = visit(product(html))
    element = modal.page.locator("file-search-modal")
    expect(modal.field("name")).to_have_value("First")
    expect(modal.field("name")).to_have_css("font-style", "normal")
    expect(modal.field("name")).to_have_css("font-size", "14px")
    expect(modal.rows.locator(".hint")).to_have_css("font-size", "12px")
    expect(modal.field("name")).to_have_css("background-color", "rgb(24, 26, 33)")
    expect(modal.button("save")).to_have_css("background-color", "rgb(0, 90, 60)")

    element.evaluate("(modal, id) => modal.setAttribute('tool-id', id)", second)
    expect(modal.row("Second.txt")).to_be_visible()
    modal.field("name").fill("Renamed")
    element.evaluate("modal => document.body.prepend(modal)")
    assert element.evaluate("modal => modal.dirty")
    modal.save()
    modal.button("tools").click()
    modal.button("Delete First").click()
    modal.button("Delete").click()
    expect(modal.button("Delete First")).to_have_count(0)
    expected = [["open", "First"], ["open", "Second"], ["save", "Renamed"], ["delete", first]]
    assert modal.page.evaluate("seen") == expected

    modal.button("close").click()
    modal.add({"unsaved.txt": "a\n"})
    element.evaluate("modal => modal.remove()")
    modal.until(lambda: "unsaved.txt" not in [file["name"] for file in backend.get("/files")["files"]])


def test_missing_tool_never_leaves_the_previous_one_in_the_form(visit, product, backend):
    tool_id = backend.tool({"a.txt": b"a\n"}, name="Precious")
    before = backend.get(f"/tools/{tool_id}")
    element = f'<file-search-modal api-key="{backend.key}" tool-id="{tool_id}"></file-search-modal>'
    modal = visit(product(script(backend.url) + element))
    expect(modal.field("name")).to_have_value("Precious")
    held = modal.hold("tools/gone")
    modal.page.locator("file-search-modal").evaluate("modal => modal.setAttribute('tool-id', 'gone')")
    modal.until(lambda: held)
    expect(modal.button("save")).to_have_count(0)
    modal.release(held)
    expect(modal.banner).to_contain_text("That tool does not exist")
    expect(modal.rows).to_have_count(0)
    assert modal.save("Another") != tool_id
    assert backend.get(f"/tools/{tool_id}") == before


def test_draft_follows_its_account_and_no_other(visit, product, backend):
    renewed, stranger = backend.create_key("acme"), backend.create_key("globex")
    tool_id = backend.tool({"secret.txt": b"A walrus.\n"}, name="Acme's")
    element = f'<file-search-modal api-key="{backend.key}" tool-id="{tool_id}"></file-search-modal>'
    modal = visit(product(script(backend.url) + element))
    modal.field("name").fill("Acme's draft")
    modal.search("walrus")

    def use(key):
        with modal.page.expect_response(re.compile("nodes/file_search")):
            modal.page.locator("file-search-modal").evaluate("(modal, key) => { modal.apiKey = key }", key)

    use(renewed)
    modal.until(lambda: renewed in modal.search("walrus").request.headers["authorization"])
    expect(modal.field("name")).to_have_value("Acme's draft")
    use("revoked")
    modal.unlock(stranger)
    expect(modal.field("name")).to_have_value("")
    expect(modal.field("query")).to_have_value("")
    expect(modal.page.locator(".file, .hit")).to_have_count(0)
    assert modal.page.locator("file-search-modal").get_attribute("tool-id") is None

    # A page that changes both at once gets that account's tool.
    modal.page.locator("file-search-modal").evaluate(
        "(modal, [id, key]) => { modal.setAttribute('tool-id', id); modal.apiKey = key }", [tool_id, renewed]
    )
    expect(modal.field("name")).to_have_value("Acme's")


def test_origin_that_the_server_does_not_allow_is_told_why(visit, product, keyed_server):
    modal = visit(product(f"{script(keyed_server.url)}<file-search-modal></file-search-modal>"))
    expect(modal.page.get_by_role("alert")).to_contain_text("could not be reached")
    expect(modal.page.locator(".empty")).to_contain_text(f"FILE_SEARCH_ALLOWED_ORIGINS={product.origin}")


def test_documented_mount_works_under_its_prefix_with_a_cookie(visit, product, tmp_path, monkeypatch):
    monkeypatch.setenv("FILE_SEARCH_ALLOWED_ORIGINS", product.origin)
    namespace = {}
    with chdir(tmp_path):
        exec(example("en", "python", "http.md"), namespace)
        with running(namespace["platform"]) as origin:
            modal = visit(f"{origin}/file-search")
            expect(modal.page.get_by_label("API key", exact=True)).to_be_visible()
            modal.page.context.add_cookies([{"name": "session", "value": "a-session-id", "url": origin}])
            modal.page.reload()
            modal.add({"a.txt": "A walrus.\n"})
            tool_id = modal.save()
            modal.tab("use")
            expect(modal.panel).to_contain_text(f"{origin}/file-search/api/v1")

            element = f'<file-search-modal with-credentials tool-id="{tool_id}"></file-search-modal>'
            modal.page.goto(product(script(f"{origin}/file-search") + element))
            modal.add({"b.txt": "Another walrus.\n"})
            modal.search("walrus")
            expect(modal.hits).to_have_count(2)


def test_page_asks_for_a_key_and_keeps_it_for_the_tab(visit, keyed_server):
    tool_id = keyed_server.tool({"a.txt": b"a\n"}, name="Locked away")
    modal = visit(f"{keyed_server.url}/?tool={tool_id}")
    for wrong in ("wrong", "clé…"):
        modal.unlock(wrong)
        expect(modal.page.get_by_role("alert")).to_contain_text("This key was not accepted.")
    modal.assert_accessible()
    modal.unlock(f" {keyed_server.key} ")
    expect(modal.field("name")).to_have_value("Locked away")
    modal.page.reload()
    modal.field("name").fill("Still here")

    # A key that stops working is asked for again, and the draft survives.
    modal.page.locator("file-search-modal").evaluate("modal => { modal.apiKey = 'revoked' }")
    modal.unlock(keyed_server.key)
    expect(modal.field("name")).to_have_value("Still here")
    modal.save()
    modal.button("Forget the API key").click()
    expect(modal.page.get_by_label("API key", exact=True)).to_be_visible()
