"""The native Tool against a real server. Open WebUI's store of files is a stand-in, so no host is needed."""

import asyncio
import inspect
import json
import sys
from types import SimpleNamespace
from uuid import uuid4

import pytest

from tests.platforms.open_webui import tool_source
from tests.server.process import serve


class Host:
    """What the Tool imports from Open WebUI."""

    def __init__(self, folder):
        self.folder, self.stored = folder, {}
        self.Files = self.Storage = self
        self.UserModel = SimpleNamespace

    def upload(self, user, name, text):
        """The item that a chat then holds."""
        path = self.folder / uuid4().hex
        path.write_text(text)
        self.stored[path.name] = SimpleNamespace(owner=user, filename=name, path=str(path))
        return {"type": "file", "id": path.name, "name": name, "file": {"path": str(path)}}

    async def has_access_to_file(self, file_id, access, user):
        return file_id in self.stored and self.stored[file_id].owner == user.id

    async def get_file_by_id(self, file_id):
        return self.stored[file_id]

    def get_file(self, path):
        return path


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), account="acme", max_file_bytes=1_000) as server:
        yield server


@pytest.fixture(scope="module")
def source():
    return tool_source()


@pytest.fixture
def host(tmp_path, monkeypatch):
    host = Host(tmp_path)
    for name in ("models.files", "models.users", "storage.provider", "utils.access_control.files"):
        monkeypatch.setitem(sys.modules, f"open_webui.{name}", host)
    return host


@pytest.fixture
def tool(source, host, server):
    module = {"__name__": __name__}
    exec(source, module)
    tool = module["Tools"]()
    tool.valves = tool.Valves(url=f"{server.url}/", api_key=server.key)
    return tool


def call(method, user, items, request=None, **arguments):
    request = request or SimpleNamespace(state=SimpleNamespace())
    given = {"__request__": request, "__user__": {"id": user}, "__files__": items}
    inspect.signature(method).bind(**given, **arguments)
    return json.loads(asyncio.run(method(**given, **arguments)))


def snippets(reply):
    return [match["snippet"] for match in reply["matches"]]


def test_a_chat_searches_its_own_files_and_no_other_s(tool, host):
    ann, bob = (
        host.upload("ann", "a.txt", "The rent is 900."),
        host.upload("bob", "a.txt", "The rent is 700."),
    )
    request = SimpleNamespace(state=SimpleNamespace())  # Even if the host gave them all the same.
    assert snippets(call(tool.file_search, "ann", [ann], request, query="rent")) == ["The rent is 900."]
    stolen = call(tool.file_search, "bob", [ann], request, query="rent")
    assert snippets(stolen) == []
    assert "may not read it" in stolen["notices"][0]["message"]
    assert snippets(call(tool.file_search, "bob", [bob], request, query="rent")) == ["The rent is 700."]
    assert snippets(call(tool.file_search, "bob", [], request, query="rent")) == []


def test_the_path_that_a_browser_sends_is_not_opened(tool, host):
    ann, bob = (
        host.upload("ann", "a.txt", "The rent is 900."),
        host.upload("bob", "a.txt", "The rent is 700."),
    )
    reply = call(tool.file_search, "bob", [bob | {"file": ann["file"]}], query="rent")
    assert snippets(reply) == ["The rent is 700."]


def test_a_newer_upload_supersedes_the_older_of_its_name(tool, host):
    items = [host.upload("ann", "lease.txt", f"The rent is {rent}.") for rent in (900, 950)]
    newer, older = call(tool.file_search, "ann", items, query="rent")["matches"]
    assert (newer["file"], newer["snippet"]) == ("lease.txt", "The rent is 950.")
    assert older["superseded_by"] == "lease.txt"


def test_what_is_not_searched_is_named_and_the_rest_is_searched(tool, host):
    lost = host.upload("ann", "lost.txt", "The rent is 1.")
    (host.folder / lost["id"]).unlink()
    items = [
        host.upload("ann", "large.txt", "rent " * 300),
        lost,
        {"type": "collection", "id": "k", "name": "Handbook"},
        {"type": "text", "name": "pasted.pdf", "content": "The rent is 900."},
    ]
    reply = call(tool.file_search, "ann", items, query="rent")
    assert snippets(reply) == ["The rent is 900."]
    assert [notice["file"] for notice in reply["notices"]] == ["large.txt", "lost.txt", "Handbook"]


def test_a_saved_tool_adds_its_files_and_no_conversation_is_left(tool, host, server):
    tool.valves.tool_id = server.tool({"rules.txt": b"Rent is due monthly."})
    reply = call(tool.grep_files, "ann", [host.upload("ann", "a.txt", "Rent: 900")], pattern="Rent")
    assert sorted(snippets(reply)) == ["Rent is due monthly.", "Rent: 900"]
    assert server.get("/conversations")["conversations"] == []


@pytest.mark.parametrize(
    ("valves", "error"),
    [
        ({"api_key": "wrong"}, "unauthorized"),
        ({"tool_id": "missing"}, "not_found"),
        ({"url": "127.0.0.1"}, "unreachable"),
    ],
)
def test_a_wrong_valve_is_an_error_and_not_an_empty_result(tool, host, valves, error):
    tool.valves = tool.valves.model_copy(update=valves)
    assert (
        call(tool.file_search, "ann", [host.upload("ann", "a.txt", "Rent")], query="rent")["error"] == error
    )
