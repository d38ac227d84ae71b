"""The frameworks' examples, with a scripted `model` that makes no call in the turn of the upload."""

import asyncio
import json

import pytest
from agents.testing import ScriptedModel, assistant_message, function_call

from tests.hosts.frameworks import scripted_chat_model, scripted_function_model
from tests.hosts.snippets import LANGUAGES, snippets
from tests.hosts.table import ROOT

CALL = ("file_search", {"query": "Acme discount pricing", "top_k": 25})


@pytest.fixture(params=LANGUAGES)
def run_example(request, monkeypatch):
    """The `result` of that adapter's example. `run_sync` leaves its event loop open, so it is ours."""
    monkeypatch.chdir(ROOT)

    def run(adapter, model):
        (example,) = (one for one in snippets(request.param, "frameworks") if f"hosts.{adapter} " in one)
        names = {"model": model}
        exec(example, names)
        return names["result"]

    with asyncio.Runner():
        yield run


def assert_finds_pinned_and_uploaded(reply):
    assert {"competitors.txt", "call.txt"} <= {match["file"] for match in json.loads(reply)["matches"]}


def test_openai_agents(run_example):
    model = ScriptedModel(
        [[assistant_message("Noted.")], [function_call(*CALL, call_id="call")], [assistant_message("Done.")]]
    )
    assert_finds_pinned_and_uploaded(run_example("openai_agents", model).to_input_list()[-2]["output"])


def test_langchain(run_example):
    assert_finds_pinned_and_uploaded(
        run_example("langchain", scripted_chat_model([None, CALL]))["messages"][-2].content
    )


def test_pydantic_ai(run_example):
    result = run_example("pydantic_ai", scripted_function_model([None, CALL]))
    assert_finds_pinned_and_uploaded(result.all_messages()[-2].parts[0].content)
