import asyncio
import re

import pytest
from fastapi import FastAPI, HTTPException
from fastapi.testclient import TestClient

from file_search_api import ServerSettings, create_app
from file_search_api.store import keys
from tests.server.helpers import App, eventually, refusal
from tests.server.process import Api, parts


def operations(api):
    paths = api.client.get("/openapi.json").json()["paths"]
    return [(method, path) for path in paths for method in paths[path] if path.startswith("/api/")]


def test_another_accounts_ids_are_not_found_on_any_route(start, backend):
    app = start(**backend, model="test")
    owner, other = app.account("owner"), app.account("other")
    tool_id = owner.tool({"secret.txt": b"needle"})
    (file_id,) = owner.get(f"/tools/{tool_id}")["file_ids"]
    ids = {"file_id": file_id, "tool_id": tool_id, "run_id": owner.run(tool_id=tool_id, conversation="chat")}
    ids["conversation_id"] = "chat"
    bodies = {"ask": {"question": "Why?"}, "{file_id}": {"metadata": {}}}
    before = owner.search(ids["run_id"], "needle")
    own_tool, own_run = other.tool({}), other.run()
    requests = [
        (method, path.format(**ids), bodies.get(path.rpartition("/")[2], {}))
        for method, path in operations(app)
        if "{" in path
    ]
    assert len(requests) >= 18
    requests += [
        ("post", "/api/v1/runs", {"tool_id": tool_id}),
        ("post", "/api/v1/runs", {"file_ids": [file_id]}),
        ("post", "/api/v1/tools", {"file_ids": [file_id]}),
        ("patch", f"/api/v1/tools/{own_tool}", {"file_ids": [file_id]}),
        ("post", f"/api/v1/runs/{own_run}/files", {"file_ids": [file_id]}),
    ]
    for method, path, body in requests:
        assert refusal(other.client.request(method, path, json=body)) == (404, "not_found"), path
    assert other.get("/files")["files"] == []
    assert [tool["id"] for tool in other.get("/tools")["tools"]] == [own_tool]
    assert other.found(other.run({"mine.txt": b"needle"}, id=ids["run_id"]), "needle") == ["mine.txt"]
    assert owner.search(ids["run_id"], "needle") == before


def test_every_route_checks_the_key_before_it_reads_a_body(start):
    api = start()
    api.account("acme")

    async def status(method, path):
        sent = []

        async def receive():
            raise AssertionError("The body was read.")

        async def send(message):
            sent.append(message)

        headers = [(b"host", b"localhost"), (b"content-type", b"multipart/form-data; boundary=B")]
        scope = {
            "type": "http",
            "method": method.upper(),
            "path": path,
            "headers": headers,
            "query_string": b"",
        }
        await api.app(scope, receive, send)
        return sent[0]["status"]

    for method, path in [*operations(api), ("get", "/metrics")]:
        assert asyncio.run(status(method, re.sub(r"\{\w+\}", "x", path))) == 401, path


def test_a_revoked_key_stops_at_once_and_does_not_open_the_server(api):
    (file_id,) = api.upload({"before.txt": b"text"})
    key = keys.create_key(api.store, "local")
    holder = App(api.app, Authorization=f"bearer {key}")
    assert holder.get(f"/files/{file_id}")["name"] == "before.txt"
    altered = key[:-1] + ("0" if key[-1] != "0" else "1")
    for header in (f"Bearer {altered}", f"Basic {key}", "Bearer", b"Bearer \xe9"):
        response = api.client.get("/api/v1/files", headers={"Authorization": header})
        assert (refusal(response), response.headers["www-authenticate"]) == ((401, "unauthorized"), "Bearer")
    keys.revoke_key(api.store, key)
    for caller in (holder, api):
        assert refusal(caller.client.get("/api/v1/files")) == (401, "unauthorized")


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example:8000"},
        {"Host": "[::1"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Origin": "https://site.example"},
        {"Origin": "http://localhost:3000"},
        {"Origin": "null"},
    ],
)
def test_with_no_key_foreign_hosts_and_origins_are_refused(start, headers):
    api = start()
    upload = api.client.post("/api/v1/files/upload", files=parts({"a.txt": b"a"}), headers=headers)
    for response in (upload, api.client.get("/", headers=headers), api.client.post("/mcp", headers=headers)):
        assert refusal(response) == (403, "forbidden")
    assert api.holds_nothing()
    assert api.account("acme").client.get("/api/v1/files", headers=headers).is_success


def test_with_no_key_only_this_machine_and_allowed_origins_are_served(start):
    api = start(allowed_origins="https://Builder.example/, http://localhost:3000")
    for host in ("localhost:8000", "127.0.0.1:8000", "[::1]:8000"):
        assert api.client.get("/api/v1/files", headers={"Host": host, "Origin": f"http://{host}"}).is_success
    origin = {"Origin": "https://builder.example"}
    asking = {"Access-Control-Request-Method": "PATCH", "Access-Control-Request-Headers": "authorization"}
    assert api.client.options("/api/v1/tools/x", headers=origin | asking).is_success
    missing = api.client.get("/api/v1/files/x", headers=origin)
    assert (missing.status_code, missing.headers["access-control-allow-origin"]) == (404, origin["Origin"])
    # No connection is made: this only sets the address that the app is told its caller has.
    distant = TestClient(api.app, base_url="http://localhost", client=("192.0.2.1", 50_000))
    assert refusal(distant.get("/api/v1/files")) == (403, "forbidden")


def from_cookie(request):
    if request.cookies.get("user") == "banned":
        raise HTTPException(403, "This user is suspended.")
    return request.cookies.get("user")


async def from_cookie_async(request):
    return from_cookie(request)


@pytest.mark.parametrize("authenticate", [from_cookie, from_cookie_async])
def test_a_platform_mounts_it_under_a_prefix_with_its_own_users(tmp_path, clock, authenticate):
    app = create_app(ServerSettings(data_dir=tmp_path, sweep_seconds=0.05), authenticate=authenticate)
    platform = FastAPI()
    platform.mount("/nodes/search", app)

    def user(name):
        api = Api()
        api.client = TestClient(platform, "https://platform.example/nodes/search", cookies={"user": name})
        return api

    api = user("analyst")
    tool_id = api.tool({"pinned.txt": b"needle"})
    run_id = api.run({"own.txt": b"needle"}, tool_id=tool_id)
    assert api.found(run_id, "needle") == ["own.txt", "pinned.txt"]
    assert api.get(f"/tools/{tool_id}/openapi.json")["servers"] == [
        {"url": f"https://platform.example/nodes/search/api/v1/tools/{tool_id}"}
    ]
    assert api.client.get("/openapi.json").json()["servers"] == [{"url": "/nodes/search"}]
    assert api.client.get("/").is_success
    assert refusal(user("auditor").client.get(f"/api/v1/tools/{tool_id}")) == (404, "not_found")
    assert refusal(user("").client.get("/api/v1/files")) == (401, "unauthorized")
    assert user("banned").client.get("/api/v1/files").json()["message"] == "This user is suspended."
    forged = api.client.post("/api/v1/runs", headers={"Origin": "https://site.example"})
    assert refusal(forged) == (403, "forbidden")
    assert api.client.post("/api/v1/runs", headers={"Origin": "https://platform.example"}).is_success

    clock(2 * 3_600)  # No lifespan has run, and yet idle runs expire.
    eventually(lambda: len(api.get("/files")["files"]) == 1)
    with TestClient(app):  # Its shutdown stops the sweeps.
        pass
