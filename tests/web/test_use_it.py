"""The code of the "Use it" panel, copied and really run, with and without a key."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests.server.process import serve
from tests.web.driver import expect, pdf

pytestmark = pytest.mark.browser

AWKWARD = 'walrus it\'s "x" \\n $(touch made) `touch made` \'; touch made # """ {0} é😀\u2028!'
LINE = "The walrus weighs a tonne."

MCP_CLIENT = """
import asyncio, json, sys
import httpx2, mcp
from mcp.client.streamable_http import streamable_http_client

async def main(entry):
    async with httpx2.AsyncClient(headers=entry.get("headers"), timeout=120) as http:
        async with mcp.Client(streamable_http_client(entry["url"], http_client=http)) as client:
            print((await client.call_tool("file_search", {"query": "walrus"})).content[0].text)

asyncio.run(main(json.loads(sys.argv[1])["mcpServers"]["file-search"]))
"""


@pytest.mark.parametrize("which", ["server", "keyed_server"])
def test_each_snippet_works_and_a_builders_text_stays_text(visit, request, tmp_path, which):
    server = request.getfixturevalue(which)
    modal = visit(server.url)
    if server.key:
        modal.unlock(server.key)
    modal.add({"facts.txt": LINE})
    modal.search(AWKWARD)
    modal.save(AWKWARD)
    modal.tab("use")

    def snippet(way):
        modal.choose(way)
        code = modal.copied()
        assert code == modal.panel.locator("pre").text_content()
        assert not server.key or server.key not in code
        return code

    def run(*command):
        env = os.environ | {"FILE_SEARCH_API_KEY": server.key or "", "no_proxy": "127.0.0.1"}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    printed = run(sys.executable, "-S", "-c", snippet("Python") + "\nprint(ascii(reply['query']))")
    assert printed == f"facts.txt 1 {LINE}\n{AWKWARD!a}\n"

    reply = json.loads(run("sh", "-c", snippet("curl")))
    assert (reply["query"], reply["matches"][0]["snippet"]) == (AWKWARD, LINE)
    assert not (tmp_path / "made").exists()

    (tmp_path / "report.pdf").write_bytes(pdf([["A walrus in the report."]]))
    modal.page.get_by_label("With a trigger’s file").check()
    for printed in (run("sh", "-c", snippet("curl")), run(sys.executable, "-S", "-c", snippet("Python"))):
        assert "A walrus in the report." in printed
        assert LINE in printed
    assert not (tmp_path / "made").exists()

    configuration = snippet("MCP").replace("YOUR_API_KEY", server.key or "")
    assert json.loads(run(sys.executable, "-c", MCP_CLIENT, configuration))["matches"][0]["snippet"] == LINE

    assert any(
        path.endswith("/file_search") for path in server.client.get(snippet("OpenAPI")).json()["paths"]
    )


def test_panel_warns_that_unsaved_changes_are_not_in_the_tool(modal):
    modal.tab("use")
    modal.button("Save and show the code").click()
    expect(modal.panel).to_contain_text("urlopen")
    modal.choose("Keyword")
    expect(modal.panel).to_contain_text("as it was last saved")


def test_missing_extra_is_named_with_its_command(visit, tmp_path):
    hiding = "import sys; sys.modules.update(mcp=None, duckdb=None, pydantic_ai=None)"
    (tmp_path / "sitecustomize.py").write_text(hiding)
    with serve(tmp_path, env={"PYTHONPATH": str(tmp_path)}) as server:
        modal = visit(server.url)
        modal.save()
        modal.tab("use")
        modal.choose("MCP")
        expect(modal.panel.locator(".callout pre")).to_contain_text(
            re.compile(r'^pip install ".*\[mcp\].*"$')
        )
        modal.assert_accessible()
        modal.tab("ask")
        expect(modal.panel).to_contain_text("[agent]")
        modal.tab("sql")
        expect(modal.panel.locator("pre")).to_contain_text(["[tables]", "FILE_SEARCH_TABLES=true"])
        modal.page.get_by_text("More settings").click()
        expect(modal.page.get_by_label("SQL on tables")).to_be_disabled()
