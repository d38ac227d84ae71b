import asyncio
import gc
import json
import os
import re
import signal
import subprocess
import sys

import httpx2
import pytest

from file_search import Attachment, FileSearch, FileSearchError, Filter, Folder
from file_search.client import AsyncClient, Client, connection
from tests.hosts import frameworks
from tests.hosts.table import ROOT, found_in
from tests.server.process import serve

SEARCH = ("file_search", {"query": "secret"})


def refusal(action):
    with pytest.raises(FileSearchError) as raised:
        action()
    return raised.value


def scripted(*responses, **options):
    """A client whose server gives those responses, or raises them."""
    pending = iter(responses)

    def respond(request):
        if isinstance(response := next(pending), Exception):
            raise response
        return response

    return Client("http://127.0.0.1:1", transport=httpx2.MockTransport(respond), **options)


def no_tools():
    return httpx2.Response(200, json={"tools": [], "next_cursor": None})


def busy(seconds):
    return httpx2.Response(503, json={"error": "busy", "message": "Later."}, headers={"Retry-After": seconds})


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(connection.time, "sleep", (made := []).append)
    return made


def test_a_tool_is_offered_as_a_node_is_and_gives_typed_replies(client):
    naming = {"name": "hr", "description": "Our rules."}
    made = client.create_tool(Attachment("a.txt", "secret", metadata={"year": 2024}), navigation=True)
    calls = []
    tool, node = client.tool(made.id, on_call=calls.append, **naming), FileSearch(navigation=True, **naming)
    assert (tool.tool_schemas(), tool.instructions) == (node.tool_schemas(), node.instructions)
    with tool.run() as run:
        reply = run.file_search("secret", filters=[Filter(key="year", value=2024)], highlights=True)
        assert (reply.matches[0].file_id, reply.matches[0].highlights) == (made.record.file_ids[0], [(0, 6)])
        assert found_in(run.call("hr_file_search", '{"query": "secret"}')) == ["a.txt"]
        assert refusal(lambda: run.read_file("b.txt")).code == "unknown_file"
    assert json.loads(run.call(*SEARCH))["error"] == "run_expired"
    assert [call.tool for call in calls] == ["file_search", "file_search", "read_file", "file_search"]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.usefixtures("client")
def test_the_manual_s_example(server, language, monkeypatch):
    (code,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / language / "client.md").read_text(), re.DOTALL
    )
    monkeypatch.chdir(ROOT)
    exec(code, names := {"url": server.url, "key": server.key})
    assert names["hit"].file == "call.txt"


def test_it_waits_as_long_as_the_server_asks_within_its_patience(pauses):
    assert scripted(busy("2"), busy("7"), httpx2.ReadError("reset"), no_tools()).tools() == []
    assert pauses == [2, 7, 0.1]
    assert refusal(scripted(busy("2"), busy("2"), retry_seconds=3).tools).code == "busy"
    assert pauses[3:] == [2]
    assert scripted(busy("Wed, 21 Oct 2015 07:28:00 GMT"), busy("1.5"), no_tools()).tools() == []
    assert pauses[4:] == [0.1, 1.5]


def test_the_async_client_waits_without_blocking(monkeypatch):
    responses, pauses = iter([busy("2"), no_tools()]), []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr(connection.asyncio, "sleep", sleep)
    client = AsyncClient("http://127.0.0.1:1", transport=httpx2.MockTransport(lambda _: next(responses)))
    assert (asyncio.run(client.tools()), pauses) == ([], [2])


def test_every_failure_is_a_file_search_error_that_names_its_cause(server, client, pauses):
    assert refusal(Client(server.url, "wrong").tools).code == "unauthorized"
    assert refusal(lambda: client.tool("../files")).code == "not_found"
    assert refusal(lambda: client.create_tool(mode="vector")).code == "invalid_request"
    assert refusal(lambda: Client("localhost:8000")).code == "invalid_settings"
    assert "it is running" in refusal(scripted(*[httpx2.ConnectError("refused")] * 5).tools).message
    for other in (httpx2.Response(200, text="<html>"), httpx2.Response(404, json={"detail": "Not Found"})):
        assert "not as file_search does" in refusal(scripted(other).tools).message


def test_lists_are_whole(client, monkeypatch):
    monkeypatch.setattr(connection, "_PAGE_RECORDS", 2)
    stored = client.upload([Attachment(f"{number}.txt", "x") for number in range(5)])
    assert sorted((file.id, file.temporary) for file in client.files()) == sorted(
        (f.id, False) for f in stored
    )


def test_an_upload_keeps_no_file_if_one_is_missing(client, tmp_path):
    error = refusal(lambda: client.upload([Attachment("a.txt", "x"), tmp_path / "gone.txt"]))
    assert (error.code, "gone.txt" in error.message, client.files()) == ("invalid_file", True, [])


def test_replies_name_what_a_run_could_not_send_within_its_filters(client, tmp_path):
    for name in ("a.txt", ".env"):
        (tmp_path / name).write_text("secret")
    ours, theirs = {"owner": "us"}, {"owner": "them"}
    files = [
        Folder(tmp_path, metadata=ours),
        Folder(tmp_path / "gone.txt", metadata=ours),
        Attachment("large.txt", "secret " * 50_000, metadata=ours),
        Attachment("theirs.txt", "secret " * 50_000, metadata=theirs),
    ]
    with client.create_tool().run(files=files, filters=[{"key": "owner", "value": "us"}]) as run:
        assert found_in(run.call(*SEARCH)) == ["a.txt"]
        notices = [(notice.file, notice.code) for notice in run.file_search("walrus").notices]
    assert notices == [("gone.txt", "unreadable"), ("large.txt", "skipped"), (None, "left_out")]


def test_later_turns_name_a_file_that_could_not_be_sent_until_it_is(client):
    tool = client.create_tool(Attachment("a.txt", "secret"))

    def notices(*files):
        return [
            one.file for one in tool.run(files=files, conversation="lacking").file_search("secret").notices
        ]

    assert notices(Attachment("large.txt", "secret " * 50_000)) == notices() == ["large.txt"]
    assert notices(Attachment("large.txt", "secret")) == notices() == []


def test_a_file_that_is_refused_on_its_way_costs_no_other(server, client):
    def refuse(request):
        if b"b.txt" in request.read():
            return httpx2.Response(413, text="Too large for this proxy.")
        return server.client.send(request)

    proxied = Client(server.url, server.key, transport=httpx2.MockTransport(refuse))
    reply = (
        proxied.create_tool().run(files=[Attachment(f"{name}.txt", "secret") for name in "abc"]).call(*SEARCH)
    )
    assert (found_in(reply), json.loads(reply)["notices"][0]["file"]) == (["a.txt", "c.txt"], "b.txt")


def test_a_tool_that_was_not_shown_a_turn_s_upload_says_so(client):
    from langchain.agents import create_agent
    from langgraph.checkpoint.memory import InMemorySaver

    from file_search.hosts.langchain import file_search_tools

    tools = file_search_tools(client.create_tool(), files=lambda runtime: runtime.context, conversation=True)
    agent = create_agent(frameworks.scripted_chat_model([None, SEARCH]), tools, checkpointer=InMemorySaver())
    for files in ([Attachment("a.txt", "secret")], []):
        state = agent.invoke(
            {"messages": [("user", "Go.")]}, {"configurable": {"thread_id": "9"}}, context=files
        )
    assert json.loads(state["messages"][-2].content)["notices"][0]["code"] == "conversation_expired"


def test_a_repeated_file_is_sent_once_even_if_its_path_is_gone(server, client, tmp_path):
    (path := tmp_path / "a.txt").write_text("secret")
    requests = []
    watched = Client(server.url, server.key, event_hooks={"request": [requests.append]})
    run = watched.tool(client.create_tool().id).run(files=path)
    run.add_files(path)
    path.unlink()
    run.add_files(path)
    assert sum(request.url.path.endswith("/files") for request in requests) == 1
    assert run.file_search("secret").notices == []


def test_any_text_names_a_conversation_and_forgetting_it_leaves_nothing(client):
    tool, chat = client.create_tool(), "Zoé / chat #1?"
    tool.run(files=Attachment("a.txt", "secret"), conversation=chat)
    assert found_in(tool.run(conversation=chat).call(*SEARCH)) == ["a.txt"]
    assert found_in(tool.run(conversation="Zoé / chat #2?").call(*SEARCH)) == []
    gc.collect()
    tool.forget(chat)
    assert client.files() == []


def test_an_adapter_starts_again_a_run_that_has_ended(server, client):
    calls = []

    def end_it(call):
        calls.append(call)
        server.delete(f"/runs/{call.run_id}")

    tool = client.tool(client.create_tool().id, on_call=end_it)
    replies = frameworks.pydantic_ai(tool, lambda files: files)([Attachment("a.txt", "secret")], [SEARCH] * 2)
    assert list(map(found_in, replies)) == [["a.txt"]] * 2


def test_an_adapter_s_error_names_no_key_of_files_outside_its_filters(client):
    tool = client.create_tool(Attachment("a.txt", "secret", metadata={"merger": "yes"}))
    error = refusal(
        lambda: frameworks.pydantic_ai(tool, None, filters=[{"key": "k", "value": 1}])(None, [SEARCH])
    )
    assert "merger" not in error.message


FIRST_TURN = """
import os, signal, sys
from file_search import Attachment
from file_search.client import Client
from tests.hosts import frameworks

tool = Client(sys.argv[1]).tool(sys.argv[2])
for name in sys.argv[3:]:
    converse = getattr(frameworks, name)(tool, lambda files: files, conversation=True)
    converse([Attachment(f"{name}.txt", "secret")], [], name)
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.slow
def test_a_chat_keeps_its_uploads_across_a_kill_of_both_processes(tmp_path):
    names = ["openai_agents", "langchain", "pydantic_ai"]
    with serve(tmp_path) as server:
        tool_id = server.tool({})
        command = [sys.executable, "-c", FIRST_TURN, server.url, tool_id, *names]
        assert subprocess.run(command, cwd=ROOT, env=os.environ).returncode == -signal.SIGKILL
        server.kill()
        server.start()
        for name in names:
            converse = getattr(frameworks, name)(Client(server.url).tool(tool_id), None, conversation=True)
            (reply,) = converse(None, [SEARCH], name)
            assert (found_in(reply), "notices" in json.loads(reply)) == ([f"{name}.txt"], False)
