"""The manual on the server: whole, without a key, and under any prefix."""

import re

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

from file_search_api import ServerSettings, create_app
from file_search_api.http.manual import relink
from scripts.manual.pages import DOCS, ROOT
from tests.docs.crawling import crawl


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Nobody can sign in to this server. It is at the root, and under /a/prefix too."""
    app = create_app(ServerSettings(data_dir=tmp_path_factory.mktemp("data")), authenticate=lambda _: None)
    outer = FastAPI()
    outer.mount("/a/prefix", app)
    outer.mount("/", app)
    with TestClient(outer) as client:
        assert client.get("/api/v1/files").status_code == 401
        yield client


@pytest.mark.parametrize("prefix", ["", "/a/prefix"])
@pytest.mark.parametrize("start", ["llms.txt", "llms-full.txt"])
def test_links_reach_the_pages_and_their_images(client, prefix, start):
    replies = crawl(client, f"{prefix}/{start}")
    del replies[f"{prefix}/{start}"]
    served = {DOCS / path.removeprefix(f"{prefix}/docs-md/"): reply for path, reply in replies.items()}
    assert {path for path in DOCS.glob("*/*.md") if path.stem != "index"} <= served.keys()
    assert {reply.headers["content-type"] for reply in served.values()} == {
        "text/markdown; charset=utf-8",
        "image/png",
    }
    assert all(reply.content == path.read_bytes() for path, reply in served.items())


def test_llms_txt_is_the_repository_s_and_follows_the_convention(client):
    text = client.get("/llms.txt").text
    assert text.replace("](docs-md/", "](docs/") == (ROOT / "llms.txt").read_text("utf-8")
    assert re.fullmatch(r"# .+\n\n> .+\n\n[^#]+\n(\n## .+\n\n(- \[.+\]\(\S+\.md\): .+\n)+)+", text)


def test_llms_full_txt_has_every_english_page(client):
    lines = client.get("/llms-full.txt").text.splitlines()
    for page in (DOCS / "en").iterdir():
        assert page.read_text("utf-8").partition("\n")[0] in lines


def test_links_in_code_are_left_alone():
    code = "`[a](b.md)` ``` `[c](d.md)` ```\n```python\ntools[0](query)\n```\n"
    assert relink(f"{code}[`e`](f.md)", str.upper) == f"{code}[`e`](F.MD)"


@pytest.mark.parametrize(
    "path",
    ["en/nothing.md", "de/index.md", "en/index", "%2E%2E/README.md", "en/..%5Cfr%5Cindex.md", "en/%00.md"],
)
def test_anything_else_is_not_found(client, path):
    reply = client.get(f"/docs-md/{path}")
    assert (reply.status_code, reply.json()["error"]) == (404, "not_found")
