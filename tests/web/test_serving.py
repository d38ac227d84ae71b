"""How the page's files are served. These need no browser."""

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from file_search_api.web import add_page


@pytest.fixture
def client():
    app = FastAPI()
    add_page(app)
    return TestClient(app)


def test_page_allows_nothing_inline_or_from_outside(client):
    response = client.get("/")
    assert response.headers["content-type"].startswith("text/html")
    policy = dict(
        part.strip().split(" ", 1) for part in response.headers["content-security-policy"].split(";")
    )
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_component_loads_from_any_origin_and_is_revalidated(client):
    response = client.get("/static/file-search-modal.js")
    assert response.headers["content-type"].startswith("text/javascript")
    assert response.headers["access-control-allow-origin"] == "*"
    assert response.headers["cache-control"] == "no-cache"
    again = client.get(response.url, headers={"If-None-Match": response.headers["etag"]})
    assert (again.status_code, again.headers["access-control-allow-origin"]) == (304, "*")


@pytest.mark.parametrize("path", ["nothing.js", "views", "..%2f__init__.py"])
def test_nothing_else_is_served(client, path):
    assert client.get(f"/static/{path}").status_code == 404
