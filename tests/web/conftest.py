"""Playwright is imported late, because the quick tests run without it."""

from contextlib import ExitStack

import pytest

from tests.server.process import serve


@pytest.fixture(scope="module")
def browser():
    # Playwright holds the thread's event loop while it runs: a wider scope would break other folders' tests.
    from tests.web.driver import chromium

    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), tables=True) as started:
        yield started


@pytest.fixture(scope="session")
def keyed_server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("keyed"), account="acme") as started:
        yield started


@pytest.fixture
def visit(browser):
    """Opens a URL. The test fails if the page throws, breaks its policy or reaches beyond this machine."""
    from tests.web.driver import Modal

    problems = []

    def on_console(message):
        if message.type == "error" and not message.text.startswith(("Failed to load", "Access to")):
            problems.append(message.text)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "http://localhost:", "blob:")):
            problems.append(request.url)

    def open_page(url, language="en", **options):
        permissions = ["clipboard-read", "clipboard-write"]
        options = {"locale": language, "reduced_motion": "reduce", "permissions": permissions} | options
        page = stack.enter_context(browser.new_context(**options)).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error.stack or error.message))
        page.on("console", on_console)
        page.on("request", on_request)
        page.goto(url)
        return Modal(page, language)

    with ExitStack() as stack:
        yield open_page
    assert not problems


@pytest.fixture
def modal(visit, server):
    return visit(server.url)
