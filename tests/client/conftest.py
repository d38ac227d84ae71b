import pytest

from file_search.client import Client
from tests.hosts import conftest  # noqa: F401 - It turns the frameworks' telemetry off.
from tests.server.process import serve


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), "acme", tables="true", max_file_bytes=300_000) as server:
        yield server


@pytest.fixture
def client(server):
    """Of an account that is emptied after the test."""
    with Client(server.url, server.key) as client:
        yield client
        for tool in client.tools():
            client.tool(tool.id).delete()
        client.delete_files([file.id for file in client.files()])
