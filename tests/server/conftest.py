import json
import threading

import pytest
from typer.testing import CliRunner

from file_search_api import ServerSettings, create_app
from file_search_api.cli import app as command_line
from file_search_api.store import schema, texts
from tests.server.helpers import App
from tests.server.services import running_services


@pytest.fixture(scope="session")
def services():
    with running_services() as running:
        yield running


@pytest.fixture(params=["embedded", pytest.param("services", marks=pytest.mark.services)])
def backend(request):
    """The settings of an empty store: SQLite and a folder, then PostgreSQL and S3."""
    return {} if request.param == "embedded" else request.getfixturevalue("services").new_store()


@pytest.fixture
def start(tmp_path):
    """Starts an app in this process. Those of one test share its folder, as after a restart."""
    started = []

    def start(authenticate=None, **settings):
        settings = {"data_dir": tmp_path / "data", "sweep_seconds": 3_600, **settings}
        started.append(App(create_app(ServerSettings(**settings), authenticate=authenticate)))
        started[-1].client.__enter__()
        return started[-1]

    yield start
    for app in started:
        app.client.__exit__(None, None, None)


@pytest.fixture
def api(start, backend):
    return start(**backend)


@pytest.fixture
def clock(monkeypatch):
    """`clock(seconds)` moves the store's time on."""
    real, offsets = schema.now, []
    monkeypatch.setattr(schema, "now", lambda: real() + sum(offsets))
    return offsets.append


@pytest.fixture
def command(tmp_path):
    def run(*arguments, **settings):
        env = {
            f"FILE_SEARCH_{k.upper()}": v if isinstance(v, str) else json.dumps(v)
            for k, v in settings.items()
        }
        return CliRunner().invoke(command_line, [*arguments, "--data-dir", str(tmp_path / "data")], env=env)

    return run


class Parser:
    """The real parser, watched. A file named `stuck...` waits for `release`; `outcomes` replace results."""

    def __init__(self):
        self.names, self.outcomes, self.release = [], [], threading.Event()
        self._extract = texts.extract_path

    def __call__(self, name, path, options):
        self.names.append(name)
        if name.startswith("stuck"):
            assert self.release.wait(120)
        return self.outcomes.pop(0) if self.outcomes else self._extract(name, path, options)


@pytest.fixture
def parser(monkeypatch):
    monkeypatch.setattr(texts, "extract_path", watched := Parser())
    yield watched
    watched.release.set()
