"""The frameworks' pages, with a scripted `model` that makes no call in the turn of the upload."""

import asyncio
import json

import pytest
from agents.testing import ScriptedModel, assistant_message, function_call

from tests.hosts.frameworks import scripted_chat_model, scripted_function_model
from tests.hosts.snippets import LANGUAGES, run_snippets

CALL = ("file_search", {"query": "Acme discount pricing", "top_k": 25})


@pytest.fixture(params=LANGUAGES)
def run_page(request, monkeypatch):
    """The page's `result`. The frameworks' `run_sync` leave their event loop open, so it is ours."""
    with asyncio.Runner():
        yield lambda page, model: run_snippets(request.param, page, monkeypatch, model=model)["result"]


def assert_finds_pinned_and_uploaded(reply):
    assert {"competitors.txt", "call.txt"} <= {match["file"] for match in json.loads(reply)["matches"]}


def test_openai_agents(run_page):
    model = ScriptedModel(
        [[assistant_message("Noted.")], [function_call(*CALL, call_id="call")], [assistant_message("Done.")]]
    )
    assert_finds_pinned_and_uploaded(run_page("openai-agents", model).to_input_list()[-2]["output"])


def test_langchain(run_page):
    assert_finds_pinned_and_uploaded(
        run_page("langchain", scripted_chat_model([None, CALL]))["messages"][-2].content
    )


def test_pydantic_ai(run_page):
    result = run_page("pydantic-ai", scripted_function_model([None, CALL]))
    assert_finds_pinned_and_uploaded(result.all_messages()[-2].parts[0].content)
