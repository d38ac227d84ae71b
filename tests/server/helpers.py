"""The app in this process, and ways to look behind it."""

import time
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import func, select

from file_search_api.store import cleanup, keys, schema
from tests.server.process import Api

MARKET = Path(__file__).parents[2] / "examples" / "market"


class App(Api):
    def __init__(self, app, **headers):
        self.app = app
        self.service = app.state.service
        self.store = self.service.store
        self.client = TestClient(app, base_url="http://localhost", headers=headers)

    def account(self, name):
        """The same app, called with a new key of that account."""
        return App(self.app, Authorization=f"Bearer {keys.create_key(self.store, name)}")

    def sweep(self):
        cleanup.sweep(self.store)

    def originals(self):
        """How many files' bytes are stored."""
        return sum(name == "original" for _, name in self.store.blobs.listing())

    def holds_nothing(self):
        return holds_nothing(self.store)


def holds_nothing(store):
    with store.database.read() as connection:
        tables = (schema.files, schema.texts, schema.trash, schema.lists, schema.list_values)
        rows = sum(connection.scalar(select(func.count()).select_from(table)) for table in tables)
    return not rows and not list(store.blobs.listing()) and not list(store.scratch.glob("*"))


def refusal(response):
    """The status and code of an error, whose body must have the errors' shape."""
    assert set(response.json()) == {"error", "message"}, response.text
    return response.status_code, response.json()["error"]


def details(api, method, path, **options):
    """The code and details of the error that a request gets when it asks for them."""
    body = api.client.request(method, f"/api/v1{path}", headers={"X-Error-Details": "true"}, **options).json()
    return body["error"], body["details"]


def listed(api, **params):
    return sorted(file["name"] for file in api.get("/files", limit=1_000, **params)["files"])


def codes(record):
    return [notice["code"] for notice in record.get("notices", [])]


def eventually(check, seconds=60):
    """The first true value of `check()`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value
