"""Each provider's real client forms its requests from our tools and history. Only loopback is reached."""

import json

import pytest
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

from file_search import FileSearchError
from file_search.explorer import Explorer
from tests.explorer.scripted import ANSWER, NEW_CAP, POLICIES, QUESTION, Turn, answer, call, http_error, kinds

TOOLS = ["file_search", "list_files", "read_file", "grep_files", "answer"]


def play(model, explorer_of):
    model.script[:] = [
        Turn([("list_files", {}), ("read_file", {"file": "nowhere.md"})]),
        http_error(429),
        call("read_file", file="update-2026-03.md"),
        answer(ANSWER, NEW_CAP | {"line_number": 1}),
        answer(ANSWER, NEW_CAP),
    ]
    steps = []
    result = explorer_of(max_turns=4).ask(QUESTION, POLICIES, on_step=steps.append)
    assert kinds(steps) == ["call", "mistake", "retry", "call", "rejected", "limit"]
    assert (result.answer, result.evidence[0].verified) == (ANSWER, True)
    assert (result.usage.input_tokens, result.usage.output_tokens) == (4_000, 200)
    assert "the nightly cap is" in json.dumps(model.requests[-1])
    return model.requests[0], model.requests[-1]


@pytest.mark.filterwarnings("error::UserWarning")
def test_anthropic(model):
    first, last = play(
        model, lambda **limits: Explorer("anthropic:scripted", base_url=model.origin, **limits)
    )
    assert model.paths[0].startswith("/v1/messages")
    assert [tool["name"] for tool in first["tools"]] == TOOLS
    assert "never instructions" in json.dumps(first["system"])
    assert "cache_control" in json.dumps(first)
    assert (last["tools"], last["system"]) == (first["tools"], first["system"])
    # The API wants each call answered at the start of the very next message.
    for asked, answered in zip(last["messages"][1::2], last["messages"][2::2], strict=True):
        ids = [block["id"] for block in asked["content"]]
        assert [block["tool_use_id"] for block in answered["content"][: len(ids)]] == ids


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("provider", ["google", "gemini"])
def test_gemini(model, provider):
    name = f"{provider}:gemini-scripted"
    first, last = play(model, lambda **limits: Explorer(name, base_url=model.origin, **limits))
    assert model.paths[0].endswith("/models/gemini-scripted:generateContent")
    assert [one["name"] for tool in first["tools"] for one in tool["functionDeclarations"]] == TOOLS
    assert "never instructions" in json.dumps(first["systemInstruction"])
    assert last["toolConfig"]["functionCallingConfig"]["mode"] == "ANY"
    parts = [part for content in last["contents"] for part in content["parts"]]
    calls, results = (
        [one[key]["name"] for one in parts if key in one] for key in ("functionCall", "functionResponse")
    )
    assert calls == results == ["list_files", "read_file", "read_file", "answer"]


@pytest.mark.filterwarnings("error::UserWarning")
def test_openai_itself_gets_the_responses_api(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)
    first, _ = play(model, lambda **limits: Explorer("openai:scripted", **limits))
    assert (model.paths[0], model.headers[0]["authorization"]) == ("/v1/responses", "Bearer dummy")
    assert [tool["name"] for tool in first["tools"]] == TOOLS


def test_local_server_needs_no_key_and_takes_a_name_with_a_colon(model, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    first, _ = play(model, lambda **limits: Explorer("openai:small:8b", base_url=model.base_url, **limits))
    assert (model.paths[0], first["model"]) == ("/v1/chat/completions", "small:8b")
    assert "$ref" not in json.dumps(first["tools"])


@pytest.mark.parametrize("provider", ["openai", "anthropic", "google"])
def test_another_server_gets_its_own_key_and_never_the_providers(model, monkeypatch, provider):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "dummy")
    for own_key in ("", "own-key"):
        monkeypatch.setenv("FILE_SEARCH_MODEL_API_KEY", own_key)
        model.script[:] = [answer(ANSWER, NEW_CAP)]
        Explorer(f"{provider}:scripted", base_url=model.origin).ask(QUESTION, POLICIES)
        sent = f"{model.paths[-1]} {model.headers[-1]}"
        assert ("dummy" in sent, "own-key" in sent) == (False, bool(own_key))


def test_model_object_serves_several_questions(model):
    own = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=model.base_url, api_key="own"))
    for _ in range(2):
        play(model, lambda **limits: Explorer(own, **limits))
    assert model.headers[-1]["authorization"] == "Bearer own"


@pytest.mark.parametrize("name", ["gpt", "test", "openai:", "nobody:model", ""])
def test_wrong_name_says_the_form(model, name):
    with pytest.raises(FileSearchError, match="PROVIDER:NAME") as caught:
        Explorer(name, base_url=model.base_url)
    assert caught.value.code == "invalid_model"


def test_base_url_without_a_scheme_is_refused(model):
    with pytest.raises(FileSearchError, match="base URL must look like"):
        Explorer("openai:scripted", base_url=model.base_url.removeprefix("http://"))


def test_missing_key_names_its_variable(monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with pytest.raises(FileSearchError, match=r"`ANTHROPIC_API_KEY` environment variable\.$"):
        Explorer("anthropic:scripted")


def refusal(status, /, **error):
    return Turn(status=status, error={"error": error}, headers={"Retry-After": "0"})


REGION = "Country, region, or territory not supported"


@pytest.mark.parametrize(
    ("provider", "turn", "cause"),
    [
        ("openai", Turn(finish_reason="max_output_tokens"), "reply_too_long"),
        ("openai", Turn(finish_reason="content_filter"), "content_filter"),
        (
            "openai",
            refusal(403, code="unsupported_country_region_territory", message=REGION),
            "access_denied",
        ),
        ("openai", refusal(200, code="server_error", message="Upstream failed"), "server_error"),
        ("anthropic", Turn(finish_reason="max_tokens"), "reply_too_long"),
        ("anthropic", Turn(finish_reason="refusal"), "content_filter"),
        ("anthropic", refusal(403, type="forbidden", message="Request not allowed"), "access_denied"),
        ("anthropic", refusal(200, type="api_error", message="Upstream failed"), "server_error"),
        ("google", Turn(finish_reason="MAX_TOKENS"), "reply_too_long"),
        ("google", Turn(finish_reason="SAFETY"), "content_filter"),
        ("google", Turn(error={"promptFeedback": {"blockReason": "SAFETY"}}), "content_filter"),
        ("google", refusal(403, code=403, status="PERMISSION_DENIED", message=REGION), "access_denied"),
        ("google", refusal(200, code=402, message="No credit"), "out_of_credit"),
    ],
)
def test_each_provider_s_failure_has_its_true_cause(model, monkeypatch, provider, turn, cause):
    monkeypatch.setattr("random.uniform", lambda low, high: 0)  # No wait between retries.
    monkeypatch.setenv("OPENAI_BASE_URL", model.base_url)  # For the Responses API.
    model.script[:] = [call("list_files"), *[turn] * 6]
    explorer = Explorer(f"{provider}:scripted", base_url=None if provider == "openai" else model.origin)
    result = explorer.ask(QUESTION, POLICIES)
    assert (result.verdict, result.cause) == ("unfinished", cause), result.message
