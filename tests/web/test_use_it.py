"""The code of the "Use it" panel, copied and really run, with and without a key."""

import json
import os
import subprocess
import sys

import pytest

from tests.web.driver import expect

pytestmark = pytest.mark.browser

AWKWARD = 'walrus it\'s "x" \\n $(touch made) `touch made` \'; touch made # """ {0} é😀\u2028!'
LINE = "The walrus weighs a tonne."

MCP_CLIENT = """
import asyncio, json, sys
import httpx2, mcp
from mcp.client.streamable_http import streamable_http_client

async def main(entry):
    async with httpx2.AsyncClient(headers=entry.get("headers")) as http:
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

    printed = run(sys.executable, "-c", snippet("Python") + "\nprint(ascii(reply['query']))")
    assert printed == f"facts.txt 1 {LINE}\n{AWKWARD!a}\n"

    reply = json.loads(run("sh", "-c", snippet("curl")))
    assert (reply["query"], reply["matches"][0]["snippet"]) == (AWKWARD, LINE)
    assert not (tmp_path / "made").exists()

    configuration = snippet("MCP").replace("YOUR_API_KEY", server.key or "")
    assert json.loads(run(sys.executable, "-c", MCP_CLIENT, configuration))["matches"][0]["snippet"] == LINE

    assert any(
        path.endswith("/file_search") for path in server.client.get(snippet("OpenAPI")).json()["paths"]
    )


def test_panel_warns_that_unsaved_changes_are_not_in_the_tool(modal):
    modal.tab("use")
    modal.button("Save and show the code").click()
    expect(modal.panel).to_contain_text("httpx.post")
    modal.choose("Keyword")
    expect(modal.panel).to_contain_text("as it was last saved")
