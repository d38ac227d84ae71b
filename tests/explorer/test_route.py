"""The Ask routes, on a real server."""

import json
import sys

import pytest
from fastapi.testclient import TestClient
from jsonschema import Draft202012Validator

from file_search import FileSearchError
from file_search_api import ServerSettings, create_app
from tests.explorer.scripted import (
    ANSWER,
    NEW_CAP,
    POLICIES,
    QUESTION,
    ScriptedModel,
    Turn,
    answer,
    call,
    http_error,
    policy_script,
)
from tests.server.process import parts, serve

FILES = {path.name: path.read_bytes() for path in sorted(POLICIES.iterdir())}
BODY = {"question": QUESTION}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with (
        ScriptedModel([]) as model,
        serve(
            tmp_path_factory.mktemp("ask"),
            account="acme",
            env={"OPENAI_API_KEY": "dummy"},
            model="openai:scripted",
            model_base_url=model.base_url,
            ask_max_turns=6,
        ) as server,
    ):
        server.model = model
        yield server


@pytest.fixture
def run(server):
    server.model.requests.clear()
    return server.run(FILES)


def events(response):
    assert response.headers["content-type"].startswith("text/event-stream")
    return (json.loads(line.removeprefix("data: ")) for line in response.iter_lines() if line[:1] == "d")


def test_stream_gives_steps_then_the_answer_as_openapi_says(server, run):
    server.model.script[:] = policy_script()
    *steps, result = streamed = list(events(server.client.post(f"/api/v1/runs/{run}/ask", json=BODY)))
    assert {"retry", "mistake", "backtrack", "rejected", "limit"} < {step["kind"] for step in steps}
    assert (result["type"], result["answer"], result["stopped"]) == ("answer", ANSWER, "max_turns")
    assert [one["verified"] for one in result["evidence"]] == [True] * 3
    assert server.get(f"/files/{result['evidence'][0]['file_id']}")["name"] == "travel.md"

    openapi = server.client.get("/openapi.json").json()
    responses = openapi["paths"]["/api/v1/runs/{run_id}/ask"]["post"]["responses"]
    assert list(responses["501"]["content"]) == list(responses["404"]["content"]) == ["application/json"]
    data = responses["200"]["content"]["text/event-stream"]["itemSchema"]["properties"]["data"]
    validator = Draft202012Validator(data["contentSchema"] | {"components": openapi["components"]})
    assert all(map(validator.is_valid, streamed))
    assert not validator.is_valid({"type": "step"})


def test_page_learns_the_model_beforehand(server):
    assert server.get("/ask") == {"available": True, "model": "openai:scripted"}


def test_steps_arrive_while_the_model_thinks_and_leaving_stops_it(server, run):
    server.model.script[:] = [call("list_files"), Turn(hangs=True)]
    with server.client.stream("POST", f"/api/v1/runs/{run}/ask", json=BODY) as response:
        stream = events(response)
        assert next(stream)["text"] == "list_files: 5 files"
        assert server.model.hanging.wait(30)
    assert server.model.abandoned.wait(30)


def test_failure_of_the_model_ends_the_stream_with_an_error(server, run):
    server.model.script[:] = [http_error(401, "Wrong key: dummy")]
    assert list(events(server.client.post(f"/api/v1/runs/{run}/ask", json=BODY))) == [
        {
            "type": "error",
            "error": "model_error",
            "message": "The model's server refused the API key.",
            "cause": "key_refused",
        }
    ]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (BODY | {"model": "openai:other"}, 422),
        (BODY | {"max_turns": 1000}, 422),
        ({"question": " "}, 422),
        ({}, 422),
        ({"question": "x" * 2001}, 413),
    ],
)
def test_bad_body_is_refused_before_the_stream(server, run, body, status):
    response = server.client.post(f"/api/v1/runs/{run}/ask", json=body)
    assert (response.status_code, set(response.json())) == (status, {"error", "message"})
    assert server.model.requests == []


def test_only_the_runs_account_may_ask_while_it_lives(server, run):
    def status(key):
        headers = {"Authorization": f"Bearer {key}"}
        return server.client.post(f"/api/v1/runs/{run}/ask", json=BODY, headers=headers).status_code

    assert (status("wrong"), status(server.create_key("rival"))) == (401, 404)
    server.delete(f"/runs/{run}")
    assert (status(server.key), server.model.requests) == (410, [])


@pytest.mark.parametrize(
    ("name", "code", "advice"),
    [
        (None, "no_model", "FILE_SEARCH_MODEL"),
        ("gpt", "invalid_model", "PROVIDER:NAME"),
        ("openai:scripted", "missing_extra", "[agent]"),
    ],
)
def test_server_that_cannot_ask_says_why(tmp_path, monkeypatch, model, name, code, advice):
    if code == "missing_extra":
        monkeypatch.delitem(sys.modules, "file_search.explorer.models", raising=False)
        monkeypatch.setitem(sys.modules, "pydantic_ai", None)
    settings = ServerSettings(data_dir=tmp_path, model=name, model_base_url=model.base_url)
    client = TestClient(create_app(settings), "http://localhost")
    client.post("/api/v1/runs", json={"id": "r1"}).raise_for_status()
    refusal = client.post("/api/v1/runs/r1/ask", json=BODY)
    assert (refusal.status_code, refusal.json()["error"]) == (501, code)
    assert advice in refusal.json()["message"]
    assert client.get("/api/v1/ask").json() == {"available": False, **refusal.json()}


def test_moment_of_load_does_not_end_the_exploration(tmp_path, monkeypatch, model):
    app = create_app(
        ServerSettings(data_dir=tmp_path, model="openai:scripted", model_base_url=model.base_url)
    )
    service, refusals = app.state.service, [FileSearchError("busy", "Try again.")]
    real_call = service.call

    async def busy_once(*arguments, **keywords):
        if model.requests and refusals:
            raise refusals.pop()
        return await real_call(*arguments, **keywords)

    monkeypatch.setattr(service, "call", busy_once)
    client = TestClient(app, "http://localhost")
    client.post("/api/v1/runs", json={"id": "r1"}).raise_for_status()
    client.post("/api/v1/runs/r1/files", files=parts(FILES)).raise_for_status()
    model.script[:] = [answer(ANSWER, NEW_CAP)]
    (result,) = events(client.post("/api/v1/runs/r1/ask", json=BODY))
    assert (refusals, result["evidence"][0]["verified"]) == ([], True)
