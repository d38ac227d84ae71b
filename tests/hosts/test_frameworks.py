"""The OpenAI Agents SDK, LangChain and pydantic-ai."""

import asyncio
import gc
import json
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from file_search import Attachment, FileSearch, FileSearchError, Folder
from tests.hosts import frameworks
from tests.hosts.table import MARKET, Table, found_in, pinned_node

SEARCH = ("file_search", {"query": "secret"})
ONE, TWO = Attachment("one.txt", "secret one"), Attachment("two.txt", "secret two")


@pytest.fixture(scope="class", params=["openai_agents", "langchain_tools", "langchain_async", "pydantic_ai"])
def build(request):
    return getattr(frameworks, request.param)


def snippets(reply):
    return [match["snippet"] for match in json.loads(reply)["matches"]]


class TestTable(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, build):
        return build(pinned_node(), lambda files: files)


class TestRuns:
    def test_conversations_in_lockstep_keep_their_files_apart(self, build):
        both_are_calling = threading.Barrier(2, timeout=60)

        def files(owner):
            both_are_calling.wait()
            return Attachment("notes.txt", f"secret of {owner}")

        converse = build(FileSearch(), files)
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(lambda owner: converse(owner, [SEARCH] * 3), ["north", "south"])
        assert [snippets(reply) for reply in first] == [["secret of north"]] * 3
        assert [snippets(reply) for reply in second] == [["secret of south"]] * 3

    def test_a_run_keeps_its_files_and_the_next_sees_a_change(self, build, tmp_path):
        path, versions = tmp_path / "notes.txt", iter(range(1, 9))

        def rewrite(context):
            path.write_text(f"secret {next(versions)}")

        converse = build(FileSearch(path), rewrite)
        assert [snippets(reply) for reply in converse(None, [SEARCH] * 2)] == [["secret 1"]] * 2
        assert [snippets(reply) for reply in converse(None, [SEARCH])] == [["secret 3"]]

    def test_a_file_added_during_a_run_is_named_and_a_withdrawn_one_is_gone(self, build):
        _, added, withdrawn = build(FileSearch(), next)(iter([[ONE], [ONE, TWO], [TWO]]), [SEARCH] * 3)
        assert snippets(added) == ["secret one"]
        assert [(n["file"], n["code"]) for n in json.loads(added)["notices"]] == [
            ("two.txt", "added_after_start")
        ]
        assert snippets(withdrawn) == ["secret two"]

    def test_a_run_goes_on_after_a_long_pause(self, build, monkeypatch):
        clock = [0]
        monkeypatch.setattr("file_search.runs.local.record.monotonic", lambda: clock[0])

        def files(context):
            clock[0] += 7_200
            return Attachment("notes.txt", "secret")

        assert [snippets(reply) for reply in build(FileSearch(), files)(None, [SEARCH] * 2)] == [
            ["secret"]
        ] * 2

    def test_files_are_freed_with_the_conversation(self, build):
        given = weakref.WeakSet()

        def files(context):
            given.add(file := Attachment("notes.txt", "secret"))
            return file

        converse = build(FileSearch(), files)
        assert snippets(converse(None, [SEARCH])[0]) == ["secret"]
        gc.collect()
        gc.collect()  # The first one ends the conversation, which lets go of its run.
        assert not given

    def test_a_path_is_opened_and_a_string_is_not(self, build):
        converse = build(FileSearch(), lambda files: files)
        calls = [("file_search", {"query": "Acme pricing"})]
        assert snippets(converse([MARKET / "competitors.txt"], calls)[0])
        with pytest.raises(Exception, match="A plain string is never opened"):
            converse([str(MARKET / "competitors.txt")], calls)

    def test_two_named_nodes_keep_their_files(self, build):
        hr = FileSearch(Attachment("leave.txt", "secret"), name="hr")
        legal = FileSearch(Attachment("deal.txt", "secret"), name="legal")
        calls = [(f"{name}_file_search", SEARCH[1]) for name in ("hr", "legal")]
        assert list(map(found_in, build([hr, legal], None)(None, calls))) == [["leave.txt"], ["deal.txt"]]

    def test_the_builders_filter_binds_the_model_and_follows_the_context(self, build):
        node = FileSearch(
            [Attachment(f"{n}.txt", "secret", metadata={"owner": n}) for n in ("north", "south")]
        )

        def only(owner):
            return [{"key": "owner", "op": "eq", "value": owner}]

        widening = ("file_search", SEARCH[1] | {"filters": only("south")})
        replies = build(node, None, filters=only("north"))(None, [SEARCH, widening])
        assert found_in(replies[0]) == ["north.txt"]
        assert "south.txt" not in replies[1]
        converse = build(node, None, filters=lambda owners: only(next(owners)))
        replies = converse(iter(["north", "south"]), [SEARCH] * 2)
        assert list(map(found_in, replies)) == [["north.txt"], ["south.txt"]]


@pytest.mark.parametrize("framework", ["openai_agents", "langchain", "langchain_async", "pydantic_ai"])
class TestConversations:
    @pytest.mark.parametrize("first_calls", [[SEARCH], []], ids=["a search", "no call"])
    def test_uploads_of_turns_one_and_three_are_all_found(self, framework, first_calls):
        converse = getattr(frameworks, framework)(FileSearch(), lambda files: files, conversation=True)
        converse([ONE], first_calls, "chat")
        assert found_in(*converse([], [SEARCH], "chat")) == ["one.txt"]
        (third,) = converse([TWO], [SEARCH], "chat")
        assert (found_in(third), json.loads(third).get("notices")) == (["one.txt", "two.txt"], None)
        assert found_in(*converse([], [SEARCH], "another chat")) == []

    def test_a_newer_upload_takes_the_name_and_a_folder_is_read_again(self, framework, tmp_path):
        converse = getattr(frameworks, framework)(FileSearch(), lambda files: files, conversation=True)
        for version in ("old", "new"):
            (tmp_path / "terms.txt").write_text(f"secret terms, {version}")
            files = [Attachment("lease.txt", f"secret {version}"), Folder(tmp_path)]
            (reply,) = converse(files, [SEARCH], "chat")
        *current, last = json.loads(reply)["matches"]
        assert sorted(match["snippet"] for match in current) == ["secret new", "secret terms, new"]
        assert (last["file"], last["superseded_by"]) == ("lease (earlier).txt", "lease.txt")

    def test_a_function_gives_the_id_or_none(self, framework):
        converse = getattr(frameworks, framework)(
            FileSearch(), lambda turn: turn["files"], conversation=lambda turn: turn["chat"]
        )
        for chat, expected in [(7, ["one.txt"]), (None, [])]:
            converse({"files": [ONE], "chat": chat}, [SEARCH])
            assert found_in(*converse({"files": [], "chat": chat}, [SEARCH])) == expected

    def test_files_that_change_within_a_turn_await_the_next(self, framework):
        converse = getattr(frameworks, framework)(
            FileSearch(), lambda files: next(files, TWO), conversation=True
        )
        # The files are asked for as the turn starts, then at least once before each call.
        *_, late = converse(iter([ONE] * 4), [SEARCH] * 5, "chat")
        assert (found_in(late), json.loads(late)["notices"][0]["code"]) == (["one.txt"], "added_after_start")
        assert found_in(*converse(iter([]), [SEARCH], "chat")) == ["one.txt", "two.txt"]


@pytest.mark.parametrize(
    ("framework", "advice"), [("openai_agents", "conversation_id"), ("langchain", "thread_id")]
)
def test_a_conversation_with_no_id_is_refused(framework, advice):
    with pytest.raises(FileSearchError, match=advice):
        getattr(frameworks, framework)(FileSearch(), None, conversation=True)(None, [])


@pytest.mark.parametrize("option", [{"conversation": "chat-7"}, {"files": [ONE]}, {"filters": "acme"}])
def test_an_option_of_the_wrong_kind_is_refused_at_once(option):
    from file_search.hosts.langchain import file_search_tools

    with pytest.raises(FileSearchError, match=f"^{next(iter(option))} is "):
        file_search_tools(FileSearch(), **option)


def test_openai_agents_on_chat_completions_is_not_offered_pictures():
    from agents import Agent, OpenAIChatCompletionsModel, RunContextWrapper
    from openai import AsyncOpenAI

    from file_search.hosts.openai_agents import file_search_tools

    model = OpenAIChatCompletionsModel("scripted", AsyncOpenAI(api_key="none"))
    agent = Agent(
        name="analyst", model=model, tools=file_search_tools(FileSearch(page_images=True, name="hr"))
    )
    offered = asyncio.run(agent.get_all_tools(RunContextWrapper(None)))
    assert [tool.name for tool in offered] == ["hr_file_search"]


def test_openai_agents_whose_default_is_chat_completions_is_not_offered_pictures():
    from agents import Agent, RunContextWrapper, set_default_openai_api

    from file_search.hosts.openai_agents import file_search_tools

    def offered(model):
        agent = Agent(name="analyst", model=model, tools=file_search_tools(FileSearch(page_images=True)))
        return "view_page" in [
            tool.name for tool in asyncio.run(agent.get_all_tools(RunContextWrapper(None)))
        ]

    set_default_openai_api("chat_completions")
    try:
        assert list(map(offered, [None, "gpt", "openai/gpt", "litellm/a/b"])) == [False, False, False, True]
    finally:
        set_default_openai_api("responses")
    assert offered(None)


def test_openai_agents_on_chat_completions_by_run_config_is_told_and_no_longer_offered_pictures():
    import httpx2
    from agents import Agent, OpenAIProvider, RunConfig, Runner
    from openai import AsyncOpenAI

    from file_search.hosts.openai_agents import file_search_tools

    requests = []

    def respond(request):
        requests.append(json.loads(request.content))
        view = {"name": "view_page", "arguments": '{"file": "hosting-agreement.pdf"}'}
        calls = {"tool_calls": [{"id": "1", "type": "function", "function": view}]}
        message = {"role": "assistant"} | (calls if len(requests) == 1 else {"content": "Done."})
        return httpx2.Response(200, json={"id": "1", "choices": [{"index": 0, "message": message}]})

    model = AsyncOpenAI(
        api_key="none", http_client=httpx2.AsyncClient(transport=httpx2.MockTransport(respond))
    )
    config = RunConfig(model_provider=OpenAIProvider(openai_client=model, use_responses=False))
    agent = Agent(name="analyst", tools=file_search_tools(FileSearch(MARKET, page_images=True)))
    asyncio.run(Runner.run(agent, "Go.", run_config=config))
    assert "takes no picture" in requests[1]["messages"][-1]["content"]
    assert [tool["function"]["name"] for tool in requests[1]["tools"]] == ["file_search"]


def test_langchain_tool_works_outside_a_graph_unless_it_would_miss_files():
    from file_search.hosts.langchain import file_search_tools

    node = FileSearch(Attachment("notes.txt", "secret"))
    (tool,) = file_search_tools(node)
    assert snippets(tool.invoke({"query": "secret"})) == ["secret"]
    assert tool.tool_call_schema["properties"] == node.tool_schemas()[0]["parameters"]["properties"]
    (tool,) = file_search_tools(node, files=lambda runtime: runtime.context)
    with pytest.raises(FileSearchError, match="ToolNode"):
        tool.invoke({"query": "secret", "runtime": "from the model"})


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [
        ("openai_agents", "agents", "openai-agents"),
        ("langchain", "langchain", "langchain"),
        ("pydantic_ai", "pydantic_ai", "pydantic-ai"),
    ],
)
def test_missing_library_names_the_extra(module, library, extra):
    code = f"import sys; sys.modules[{library!r}] = None; import file_search.hosts.{module}"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"This needs the extra '{extra}'" in error


def tool_node_chat(node, files, saver, *, with_first_node=False):
    """`say(upload, calls)` holds one turn in a graph of one's own, and returns its last reply."""
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    from file_search.hosts.langchain import file_search_middleware

    class State(MessagesState):
        upload: str

    middleware = file_search_middleware(node, files=files, conversation=True)

    def say(upload, calls):
        model, graph = frameworks.scripted_chat_model(calls), StateGraph(State)
        graph.add_node("files", middleware.before_agent if with_first_node else lambda state: None)
        graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
        graph.add_node("tools", ToolNode(middleware.tools))
        graph.add_edge(START, "files").add_edge("files", "model").add_edge("tools", "model")
        graph.add_conditional_edges("model", tools_condition)
        given, config = (
            {"messages": [("user", "Go.")], "upload": upload},
            {"configurable": {"thread_id": "7"}},
        )
        messages = graph.compile(saver).invoke(given, config, context={"upload": upload})["messages"]
        return calls and json.loads(messages[-2].content)

    return say


def uploaded(text):
    return [Attachment("lease.txt", text)] if text else []


def snippets_and_codes(reply):
    return [one["snippet"] for one in reply["matches"]], [one["code"] for one in reply.get("notices", [])]


def test_a_tool_node_finds_the_uploads_of_turns_with_no_call_even_after_a_restart():
    from langgraph.checkpoint.memory import InMemorySaver

    saver, expected = InMemorySaver(), (["secret two", "secret one"], [])
    say = tool_node_chat(FileSearch(), lambda runtime: uploaded(runtime.state["upload"]), saver)
    for upload in ("secret one", "secret two", ""):
        say(upload, [])
    assert snippets_and_codes(say("", [SEARCH])) == expected
    restarted = tool_node_chat(FileSearch(), lambda runtime: uploaded(runtime.state["upload"]), saver)
    assert snippets_and_codes(restarted("", [SEARCH])) == expected


@pytest.mark.parametrize(
    ("with_first_node", "expected"), [(True, (["secret"], [])), (False, ([], ["conversation_expired"]))]
)
def test_a_tool_node_keeps_an_upload_in_the_context_or_says_that_it_missed_a_turn(with_first_node, expected):
    from langgraph.checkpoint.memory import InMemorySaver

    def files(runtime):
        return uploaded(runtime.context["upload"])

    say = tool_node_chat(FileSearch(), files, InMemorySaver(), with_first_node=with_first_node)
    say("secret", [])
    assert snippets_and_codes(say("", [SEARCH])) == expected


def pydantic_ai_turn(node, history, calls):
    from pydantic_ai import Agent

    from file_search.hosts.pydantic_ai import file_search_toolset

    agent = Agent(frameworks.scripted_function_model(calls))
    toolsets = [file_search_toolset(node, files=lambda context: [], conversation=lambda context: "7")]
    result = asyncio.run(agent.run("Go.", message_history=history, toolsets=toolsets))
    return result.all_messages(), str(result.new_messages())


def openai_agents_turn(node, history, calls):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message, function_call

    from file_search.hosts.openai_agents import file_search_tools

    agent = Agent(
        "a", tools=file_search_tools(node, files=lambda context: [], conversation=lambda context: "7")
    )
    turns = [[function_call(*call, call_id=f"call_{len(history)}")] for call in calls]
    config = RunConfig(model=ScriptedModel([*turns, [assistant_message("Done.")]]), tracing_disabled=True)
    result = asyncio.run(Runner.run(agent, [*history, {"role": "user", "content": "Go."}], run_config=config))
    return result.to_input_list(), str(result.to_input_list()[len(history) :])


@pytest.mark.parametrize("turn", [pydantic_ai_turn, openai_agents_turn])
def test_a_history_that_the_node_no_longer_has_is_told(turn):
    node = FileSearch()
    first, _ = turn(node, [], [])
    second, said = turn(node, first, [SEARCH])
    assert "conversation_expired" not in said + turn(node, second, [SEARCH])[1]
    assert "conversation_expired" in turn(FileSearch(), first, [SEARCH])[1]
