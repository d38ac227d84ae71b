"""The ready schemas through each vendor's own client, and replies as Anthropic's search results."""

import json
import re

import anthropic
import jsonschema
import openai
import pytest
from anthropic.types import SearchResultBlockParam
from google import genai
from pydantic import TypeAdapter

from file_search import Attachment, FileSearch, FileSearchError
from file_search.hosts.model_apis import search_result_blocks, tool_definitions
from tests.explorer.scripted import ScriptedModel, Turn
from tests.hosts.snippets import LANGUAGES, run_snippets
from tests.hosts.table import CALLS, TRIGGER, Table, in_python, pinned_node


def ask_responses(server, tools):
    with openai.OpenAI(base_url=server.base_url, api_key="none") as client:
        answer = client.responses.create(model="scripted", input="Go.", tools=tools)
    return [(call.name, call.arguments) for call in answer.output]


def ask_chat(server, tools):
    with openai.OpenAI(base_url=server.base_url, api_key="none") as client:
        answer = client.chat.completions.create(model="scripted", messages=[], tools=tools)
    return [(call.function.name, call.function.arguments) for call in answer.choices[0].message.tool_calls]


def ask_anthropic(server, tools):
    with anthropic.Anthropic(base_url=server.origin, api_key="none") as client:
        answer = client.messages.create(model="scripted", max_tokens=100, messages=[], tools=tools)
    return [(call.name, call.input) for call in answer.content]


def ask_gemini(server, tools):
    with genai.Client(api_key="none", http_options={"base_url": server.origin}) as client:
        answer = client.models.generate_content(model="scripted", contents="Go.", config={"tools": tools})
    return [(call.name, call.args) for call in answer.function_calls]


ASK = {
    "openai-responses": ask_responses,
    "openai-chat": ask_chat,
    "anthropic": ask_anthropic,
    "gemini": ask_gemini,
}


class TestTable(Table):
    @pytest.fixture(scope="class", params=ASK)
    @classmethod
    def converse(cls, request):
        def converse(files, calls):
            with ScriptedModel([Turn(calls)]) as server:
                made = ASK[request.param](server, tool_definitions(pinned_node(), request.param))
            sent = json.dumps(server.requests[0]["tools"])
            for tool in pinned_node().tool_schemas():
                assert all(f'"{name}"' in sent for name in (tool["name"], *tool["parameters"]["properties"]))
            return in_python(files, made)

        return converse


def test_strict_schemas_require_everything_and_null_means_the_default():
    required = {
        "file_search": {"query": "Acme"},
        "read_file": {"file": "quotes.csv"},
        "grep_files": {"pattern": "A"},
    }
    for tool in tool_definitions(pinned_node(), "openai-responses"):
        schema, least = tool["parameters"], required.get(tool["name"], {})
        assert (tool["strict"], schema["additionalProperties"]) == (True, False)
        assert schema["required"] == list(schema["properties"])
        assert '"default":' not in json.dumps(schema)
        padded = dict.fromkeys(schema["properties"]) | least
        jsonschema.validate(padded, schema)
        with_nulls, without = in_python(TRIGGER, [(tool["name"], padded), (tool["name"], least)])
        assert with_nulls == without
        assert "error" not in json.loads(without)


def test_unknown_api_lists_the_known_ones():
    with pytest.raises(FileSearchError, match="openai-responses, openai-chat, anthropic, gemini"):
        tool_definitions(FileSearch(), "openai")


def test_every_citable_block_is_at_the_line_that_its_source_gives():
    calls = [*CALLS, ("read_file", {"file": "competitors.txt"})]
    checked = 0
    for reply in in_python(TRIGGER, calls):
        blocks = search_result_blocks(reply)
        if blocks[0]["type"] == "text":
            assert blocks == [{"type": "text", "text": reply}]
            assert not json.loads(reply).get("matches")
            continue
        for block in blocks:
            TypeAdapter(SearchResultBlockParam).validate_python(block)
            assert block["content"]
            assert all(part["text"].strip() for part in block["content"])
            if place := re.fullmatch(r"(.+)#L(\d+)(?:-L(\d+))?", block["source"]):
                lines = {"file": place[1], "start_line": place[2], "end_line": place[3] or place[2]}
                read = json.loads(in_python(TRIGGER, [("read_file", lines)])[0])["text"]
                numbered = enumerate(block["content"], int(place[2]))
                assert read == "\n".join(f"{number}\t{part['text']}" for number, part in numbered)
                checked += 1
    assert checked > len(CALLS)


def test_context_stands_apart_and_notices_reach_the_model():
    node = FileSearch(Attachment("a.txt", "Above\n\nAcme\nBelow\nPast the cut\n"), max_text_bytes=18)
    *results, about = search_result_blocks(node.run().call("file_search", {"query": "Acme"}))
    assert [(result["source"], result["content"][0]["text"]) for result in results] == [
        ("a.txt#above-L3", "Above"),
        ("a.txt#L3", "Acme"),
        ("a.txt#below-L3", "Below"),
    ]
    assert json.loads(about["content"][0]["text"])["notices"][0]["code"] == "truncated"


@pytest.mark.parametrize("language", LANGUAGES)
def test_docs(language, monkeypatch):
    script = [Turn([("file_search", {"query": "Acme pricing"})]), Turn()]
    with (
        ScriptedModel(script) as server,
        anthropic.Anthropic(base_url=server.origin, api_key="none") as client,
    ):
        run_snippets(language, "model-apis", monkeypatch, client=client, model="scripted")
    (result,) = server.requests[1]["messages"][-1]["content"]
    assert "competitors.txt#L7" in [block["source"] for block in result["content"]]
