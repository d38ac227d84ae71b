"""The ready schemas through each vendor's own client, and replies as Anthropic's search results."""

import json
import re
from base64 import b64encode

import anthropic
import jsonschema
import openai
import pytest
from anthropic.types import ImageBlockParam, SearchResultBlockParam
from google import genai
from openai.types.responses import ResponseFunctionCallOutputItemListParam
from pydantic import TypeAdapter

from file_search import Attachment, FileSearch, FileSearchError
from file_search.hosts.model_apis import search_result_blocks, tool_definitions, tool_output
from tests.explorer.scripted import ScriptedModel, Turn
from tests.hosts.snippets import LANGUAGES, run_snippets
from tests.hosts.table import CALLS, PINNED, SETTINGS, TRIGGER, Table, in_python, pinned_node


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
    carries_pictures = False  # Each API has its own block: see below.

    @pytest.fixture(scope="class", params=ASK)
    @classmethod
    def converse(cls, request):
        def converse(files, calls):
            with ScriptedModel([Turn(calls)]) as server:
                made = ASK[request.param](server, tool_definitions(pinned_node(), request.param))
            sent = json.dumps(server.requests[0]["tools"])
            for tool in pinned_node().tool_schemas()[:-1]:
                assert all(f'"{name}"' in sent for name in (tool["name"], *tool["parameters"]["properties"]))
            return in_python(files, made)

        return converse


def assert_strict(schema):
    """At every depth, only the keywords that both OpenAI and Azure take."""
    assert set(schema) <= {
        "type",
        "description",
        "enum",
        "items",
        "anyOf",
        "properties",
        "required",
        "additionalProperties",
    }
    assert "anyOf" in schema or isinstance(schema["type"], str)
    if schema.get("type") == "object":
        assert (schema["required"], schema["additionalProperties"]) == (list(schema["properties"]), False)
    items = [schema["items"]] if schema.get("type") == "array" else []
    for part in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *items):
        assert_strict(part)


def test_gemini_takes_lists_and_filters():
    (tools,) = tool_definitions(FileSearch(**SETTINGS, metadata_keys=["year"]), "gemini")
    for declared in tools["function_declarations"]:
        genai.types.JSONSchema.model_validate(declared["parameters_json_schema"])


def test_a_picture_is_each_apis_own_block_or_is_not_offered():
    node = FileSearch(PINNED, page_images=True, name="deals")
    reply = node.run().reply("deals_view_page", {"file": "hosting-agreement.pdf"})
    text, encoded = reply.model_dump_json(), b64encode(reply.image).decode()
    assert [api for api in ASK if '"deals_view_page"' not in json.dumps(tool_definitions(node, api))] == [
        "openai-chat"
    ]

    output = TypeAdapter(ResponseFunctionCallOutputItemListParam).validate_python(
        tool_output(reply, "openai-responses")
    )
    assert (output[0]["text"], output[1]["image_url"]) == (text, f"data:{reply.media_type};base64,{encoded}")

    said, shown = tool_output(reply, "anthropic")
    assert (said["text"], TypeAdapter(ImageBlockParam).validate_python(shown)["source"]["data"]) == (
        text,
        encoded,
    )
    assert search_result_blocks(reply) == [said, shown]

    response = genai.types.FunctionResponse(name="deals_view_page", **tool_output(reply, "gemini"))
    assert (response.response, response.parts[0].inline_data.data) == ({"output": text}, reply.image)


def test_strict_schemas_require_everything_and_null_means_the_default():
    required = {
        "file_search": {"query": "Acme"},
        "read_file": {"file": "quotes.csv"},
        "grep_files": {"pattern": "A"},
    }
    for tool in tool_definitions(FileSearch(**SETTINGS, metadata_keys=["year"]), "openai-chat"):
        tool = tool["function"]
        schema, least = tool["parameters"], required.get(tool["name"], {})
        assert tool["strict"]
        assert_strict(schema)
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


@pytest.mark.parametrize("budget", [2_000, 8_000, 30_000])
@pytest.mark.parametrize(
    "line", ["Acme {n}\n\n", 'Acme "{n}" said so, and went on about it for a while.\n', "Acme 合同 {n}\n"]
)
def test_blocks_keep_to_the_nodes_budget_and_lose_no_line(line, budget):
    file = Attachment("a.txt", "".join(line.format(n=n) for n in range(3_000)))
    node = FileSearch(file, navigation=True, max_reply_characters=budget)
    for call in [
        ("read_file", {"file": "a.txt"}),
        ("grep_files", {"pattern": "Acme", "context_lines": 2}),
        ("file_search", {"query": "Acme", "top_k": 25, "context_lines": 9}),
    ]:
        reply = node.run().call(*call)
        blocks = search_result_blocks(reply, node=node)
        if blocks != [{"type": "text", "text": reply}]:
            assert len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":"))) <= budget
            sent = "\n".join(part["text"] for block in blocks for part in block["content"])
            parsed = json.loads(reply)
            lines = [line.partition("\t")[2] for line in parsed.get("text", "").split("\n")]
            for match in parsed.get("matches", ()):
                lines += [*match.get("before", ()), match["snippet"], *match.get("after", ())]
            assert all(line in sent for line in lines)


def test_a_long_read_can_still_be_cited_by_its_numbered_lines():
    node = FileSearch(Attachment("a.txt", "Acme\n\n" * 1_000), navigation=True)
    result, _ = search_result_blocks(node.run().reply("read_file", {"file": "a.txt"}))
    assert result["source"] == "a.txt#numbered-L1"
    assert result["content"][0]["text"].startswith("1\tAcme\n")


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
