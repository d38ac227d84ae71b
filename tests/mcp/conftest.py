import pytest

from tests.server.process import serve


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), account="acme") as server:
        yield server


@pytest.fixture(scope="package")
def rival_key(server):
    return server.create_key("rival")
