"""The table through Python, HTTP and MCP, and the recipes for hosts that use the server."""

import json
import os
import shutil
import subprocess
import uuid
from base64 import b64decode

import pytest

from tests.hosts.snippets import LANGUAGES, snippets
from tests.hosts.table import PINNED, ROOT, SETTINGS, Table, in_python
from tests.mcp.clients import over_http, over_stdio, results, texts
from tests.server.process import serve


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), account="acme", tables="true") as server:
        server.tool_id = server.tool({path.name: path.read_bytes() for path in PINNED}, **SETTINGS)
        yield server


def start_run(server, files):
    run_id = uuid.uuid4().hex
    server.client.post("/api/v1/runs", json={"id": run_id, "tool_id": server.tool_id}).raise_for_status()
    for file in files:
        fields = {"metadata": file.metadata and json.dumps(file.metadata), "encoding": file.encoding}
        server.client.post(
            f"/api/v1/runs/{run_id}/files",
            files={"file": (file.name, file.data)},
            data={name: value for name, value in fields.items() if value},
        ).raise_for_status()
    return run_id


def from_http(response):
    reply = response.json()
    picture = reply.pop("image", None)
    return (json.dumps(reply), b64decode(picture)) if picture else response.text


def from_mcp(connection, calls):
    contents = (result.content for result in results(connection, calls))
    return [(text.text, b64decode(rest[0].data)) if rest else text.text for text, *rest in contents]


class TestPython(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls):
        return in_python


class TestHttp(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, server):
        def converse(files, calls):
            base = f"/api/v1/runs/{start_run(server, files)}/calls"
            return [
                from_http(server.client.post(f"{base}/{name}", json=arguments)) for name, arguments in calls
            ]

        return converse


class TestMcpOverHttp(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, server):
        def converse(files, calls):
            return from_mcp(over_http(f"{server.url}/mcp?run={start_run(server, files)}", server.key), calls)

        return converse


@pytest.mark.slow
class TestMcpOverStdio(Table):
    carries_metadata = False

    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, tmp_path_factory):
        def converse(files, calls):
            folder = tmp_path_factory.mktemp("trigger")
            for file in files:
                (folder / file.name).write_bytes(file.data)
            return from_mcp(over_stdio(*PINNED, folder, "--tables", "--page-images", "--no-cache"), calls)

        return converse


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
@pytest.mark.parametrize("language", LANGUAGES)
class TestRecipes:
    def replies(self, server, language, page):
        """What each of the page's requests gives."""
        (script,) = snippets(language, page, "sh")
        names = {"SERVER": server.url, "KEY": server.key, "TOOL_ID": server.tool_id, "RUN": language}
        command = ["sh", "-ec", f'curl() {{ command curl "$@"; echo; }}\n{script}']
        output = subprocess.check_output(command, cwd=ROOT, env=os.environ | names)
        return list(map(json.loads, output.splitlines()))

    def test_n8n(self, server, language):
        *_, reply = self.replies(server, language, "n8n")
        assert reply["matches"][0]["file"] == "deals.csv"
        client = over_http(f"{server.url}/mcp?run=n8n-{language}", server.key, mode="legacy")
        assert json.loads(texts(client, [("file_search", {"query": "Fernhill"})])[0]) == reply

    def test_open_webui(self, server, language):
        description, reply = self.replies(server, language, "open-webui")
        # Open WebUI ignores `servers`: it appends the operation's path to the URL that it was given.
        assert description["paths"]["/calls/file_search"]["post"]["operationId"] == "file_search"
        assert reply["matches"][0]["line_number"] == 7
