import pytest

from tests.hosts.table import PINNED
from tests.platforms.model import scripted_model
from tests.server.process import serve


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), account="acme", tables=True) as server:
        pinned = {path.name: path.read_bytes() for path in PINNED}
        server.tool_id = server.tool(pinned, name="Market", navigation=True, tables=True, page_images=True)
        yield server


@pytest.fixture(scope="module")
def model():
    with scripted_model() as model:
        yield model
