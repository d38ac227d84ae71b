"""`/mcp` on a real server, driven by the official client."""

import asyncio
import json
import sys

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient
from mcp import MCPError

from file_search import FileSearch
from file_search_api import ServerSettings, create_app
from tests.mcp.cases import CALLS, FILES
from tests.mcp.clients import over_http, results, texts
from tests.server.process import parts

ACME = [("file_search", {"query": "Acme", "mode": "keyword"})]
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
ACCEPT = {"Accept": "application/json, text/event-stream"}

pytestmark = pytest.mark.slow
both_protocols = pytest.mark.parametrize("mode", ["auto", "legacy"])


@pytest.fixture(scope="module")
def tool(server):
    return server.tool(FILES, navigation=True)


@pytest.fixture
def connect(server):
    return lambda query="", **options: over_http(f"{server.url}/mcp{query}", server.key, **options)


def files_found(connection):
    (result,) = results(connection, ACME)
    return sorted({match["file"] for match in result.structured_content["matches"]})


def offer(connection):
    """The tools' names, and the instructions."""

    async def ask():
        async with connection as client:
            return [tool.name for tool in (await client.list_tools()).tools], client.instructions

    return asyncio.run(ask())


@both_protocols
def test_client_gets_what_the_http_api_gives(server, tool, connect, mode):
    expected = [
        server.client.post(f"/api/v1/tools/{tool}/calls/{name}", json=body or {}) for name, body in CALLS
    ]
    got = results(connect(f"?tool={tool}", mode=mode), CALLS)
    assert [result.content[0].text for result in got] == [response.text for response in expected]
    assert [result.is_error for result in got] == [False] * (len(CALLS) - 4) + [True] * 4


@both_protocols
def test_unknown_tool_is_an_error_of_the_protocol(tool, connect, mode):
    async def converse():
        async with connect(f"?tool={tool}", mode=mode) as client:
            with pytest.raises(MCPError, match="Use: file_search") as caught:
                await client.call_tool("write_file", {})
            return caught.value.code

    assert asyncio.run(converse()) == -32602


def test_foreign_origin_is_refused_even_with_a_key(server):
    def status(origin):
        return server.client.post("/mcp", json=PING, headers=ACCEPT | {"Origin": origin}).status_code

    assert [status(one) for one in ("http://site.example", "null", server.url)] == [403, 403, 200]


@both_protocols
def test_tools_and_instructions_follow_the_tools_settings(server, tool, connect, mode):
    for tool_id, node in [(tool, FileSearch(navigation=True)), (server.tool({}), FileSearch())]:
        names = [schema["name"] for schema in node.tool_schemas()]
        assert offer(connect(f"?tool={tool_id}", mode=mode)) == (names, node.instructions)


@both_protocols
def test_text_replies_come_once_and_no_picture_is_offered(server, connect, mode):
    tool = server.tool(FILES, page_images=True)
    (usual,) = results(connect(f"?tool={tool}", mode=mode), ACME)
    (plain,) = results(connect(f"?tool={tool}&replies=text", mode=mode), ACME)
    assert (plain.content, plain.structured_content) == (usual.content, None)
    assert "view_page" in offer(connect(f"?tool={tool}", mode=mode))[0]
    assert "view_page" not in str(offer(connect(f"?tool={tool}&replies=text", mode=mode)))


def test_unknown_kind_of_replies_is_refused(server):
    response = server.client.post("/mcp?replies=txt", json=PING, headers=ACCEPT)
    assert response.status_code == 422
    assert "'text'" in response.json()["message"]


def test_header_wins_over_the_url_and_a_run_over_a_tool(server, tool, connect):
    run, other = server.run({"picked.txt": b"Acme"}), server.tool({"other.txt": b"Acme"})
    assert files_found(connect(f"/?run={run}")) == ["picked.txt"]
    assert files_found(connect(f"?tool={tool}", headers={"X-File-Search-Run": run})) == ["picked.txt"]
    assert files_found(connect(f"?tool={tool}", headers={"X-File-Search-Tool": other})) == ["other.txt"]
    assert files_found(connect(f"?tool={other}", headers={"X-File-Search-Run": ""})) == ["other.txt"]


def test_listing_the_tools_leaves_a_run_open_to_files(server, connect):
    run = server.run()
    offer(connect(f"?run={run}"))
    server.upload({"later.txt": b"Acme"}, f"/runs/{run}/files")
    assert files_found(connect(f"?run={run}")) == ["later.txt"]


def test_without_a_tool_or_run_listing_works_and_a_call_says_what_to_add(connect):
    assert offer(connect())[0] == ["file_search"]
    assert "?tool=ID" in json.loads(texts(connect(), ACME)[0])["message"]


def test_ended_run_is_an_error_that_the_model_reads(server, connect):
    run = server.run({"picked.txt": b"Acme"})
    server.delete(f"/runs/{run}")
    (result,) = results(connect(f"?run={run}"), ACME)
    assert (result.is_error, json.loads(result.content[0].text)["error"]) == (True, "run_expired")


@both_protocols
def test_another_accounts_tool_is_not_found(server, tool, rival_key, mode):
    async def converse():
        async with over_http(f"{server.url}/mcp?tool={tool}", rival_key, mode=mode) as client:
            with pytest.raises(MCPError) as caught:
                await client.list_tools()
            return caught.value.error.data, await client.call_tool(*ACME[0])

    data, result = asyncio.run(converse())
    assert data["error"] == json.loads(result.content[0].text)["error"] == "not_found"


@pytest.mark.parametrize("authorization", ["", "Bearer wrong"])
def test_key_is_needed(server, tool, authorization):
    response = server.client.post(f"/mcp?tool={tool}", json=PING, headers={"Authorization": authorization})
    assert (response.status_code, response.json()["error"]) == (401, "unauthorized")


@both_protocols
def test_any_host_name_serves_when_there_are_keys(tool, connect, mode):
    assert "deal.md" in files_found(connect(f"?tool={tool}", headers={"Host": "search:8000"}, mode=mode))


def test_no_stream_is_left_open_and_a_broken_body_is_refused(server):
    assert server.client.get("/mcp", headers=ACCEPT).status_code == 405
    response = server.client.post("/mcp", content="{", headers=ACCEPT | {"Content-Type": "application/json"})
    assert (response.status_code, response.json()["error"]["code"]) == (400, -32700)


def test_without_keys_only_this_machines_own_names_serve(tmp_path):
    client = TestClient(create_app(ServerSettings(data_dir=tmp_path)), "http://localhost", headers=ACCEPT)
    assert client.post("/mcp", json=PING).json()["result"] == {}
    for headers in ({"Host": "site.example"}, {"Origin": "http://site.example"}):
        assert client.post("/mcp", json=PING, headers=headers).status_code in (401, 403)


@both_protocols
def test_mounted_app_serves_without_a_lifespan_under_the_platforms_check(tmp_path, mode):
    platform, user = FastAPI(), {"X-User": "team"}
    settings = ServerSettings(data_dir=tmp_path)
    platform.mount(
        "/search", create_app(settings, authenticate=lambda request: request.headers.get("X-User"))
    )
    client = TestClient(platform, headers=user)
    client.post("/search/api/v1/runs", json={"id": "r1"}).raise_for_status()
    client.post("/search/api/v1/runs/r1/files", files=parts({"a.txt": b"Acme"})).raise_for_status()
    connection = over_http("http://localhost/search/mcp?run=r1", headers=user, mode=mode, app=platform)
    assert files_found(connection) == ["a.txt"]


def test_missing_extra_gives_the_install_command(tmp_path, monkeypatch):
    for name in [name for name in sys.modules if name.partition(".")[0] == "mcp"]:
        monkeypatch.setitem(sys.modules, name, None)
    client = TestClient(create_app(ServerSettings(data_dir=tmp_path)), "http://localhost")
    response = client.post("/mcp", json=PING)
    assert (response.status_code, response.json()["error"]) == (501, "missing_extra")
    assert "[mcp]" in response.json()["message"]
