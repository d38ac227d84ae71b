"""`file-search mcp`, driven by the official client."""

import asyncio
import json
import subprocess

import pytest
from jsonschema import Draft202012Validator

from file_search import FileSearch
from tests.mcp.cases import CALLS, FILES
from tests.mcp.clients import COMMAND, over_stdio, texts


@pytest.fixture
def folder(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize(("mode", "protocol"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_client_gets_what_python_gets(folder, mode, protocol):
    node = FileSearch(folder, navigation=True)

    async def converse():
        async with over_stdio(folder, mode=mode) as client:
            assert client.protocol_version == protocol
            assert client.instructions == node.instructions
            tools = (await client.list_tools()).tools
            return tools, [await client.call_tool(*call) for call in CALLS]

    tools, results = asyncio.run(converse())
    offered = [
        {"name": one.name, "description": one.description, "parameters": one.input_schema} for one in tools
    ]
    assert offered == node.tool_schemas()
    for tool in tools:
        hints = tool.annotations
        assert (hints.read_only_hint, hints.destructive_hint, hints.open_world_hint) == (True, False, False)
        Draft202012Validator.check_schema(tool.output_schema)
        assert not Draft202012Validator(tool.output_schema).is_valid({})

    schemas = {tool.name: tool.output_schema for tool in tools}
    for (name, arguments), result in zip(CALLS, results, strict=True):
        expected = node.run().call(name, arguments)
        assert [block.text for block in result.content] == [expected]
        if "error" in json.loads(expected):
            assert (result.is_error, result.structured_content) == (True, None)
        else:
            assert (result.is_error, result.structured_content) == (False, json.loads(expected))
            Draft202012Validator(schemas[name]).validate(result.structured_content)
    assert [result.is_error for result in results].count(True) == 4


@pytest.mark.slow
def test_changed_added_and_removed_files_are_noticed(tmp_path):
    (tmp_path / "a.txt").write_text("price 10\n")

    async def converse():
        async with over_stdio(tmp_path) as client:

            async def snippets():
                result = await client.call_tool("file_search", {"query": "price"})
                return [match["snippet"] for match in result.structured_content["matches"]]

            assert await snippets() == ["price 10"]
            (tmp_path / "a.txt").write_text("price 20\n")
            assert await snippets() == ["price 20"]
            (tmp_path / "b.txt").write_text("price 30\n")
            (tmp_path / "a.txt").unlink()
            assert await snippets() == ["price 30"]

    asyncio.run(converse())


@pytest.mark.slow
def test_whole_files_lifts_the_cut(tmp_path):
    (tmp_path / "long.txt").write_text("filler line\n" * 20_000 + "needle\n")
    (text,) = texts(over_stdio(tmp_path, "--whole-files"), [("file_search", {"query": "needle"})])
    assert json.loads(text)["matches"][0]["line_number"] == 20_001


@pytest.mark.slow
def test_early_2025_client_may_send_arguments_as_text_and_the_server_ends_with_its_input(folder):
    hello = {"protocolVersion": "2025-03-26", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "mcp", folder], encoding="utf-8", **pipes) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())["result"] if "id" in message else None

        assert send(id=1, method="initialize", params=hello)["protocolVersion"] == "2025-03-26"
        send(method="notifications/initialized")
        for arguments in ('{"query": "Acme"}', '{"query": ', [1]):
            result = send(id=2, method="tools/call", params={"name": "file_search", "arguments": arguments})
            assert result["content"][0]["text"] == FileSearch(folder).run().call("file_search", arguments)
        assert (process.communicate(timeout=60), process.returncode) == (("", ""), 0)


@pytest.mark.slow
def test_missing_path_is_named_in_full(folder):
    ended = subprocess.run(
        [COMMAND, "mcp", "deal.md", "nowhere"],
        cwd=folder,
        input="",
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (ended.returncode, ended.stdout) == (2, "")
    assert str(folder / "nowhere") in ended.stderr


@pytest.mark.slow
def test_include_and_exclude_choose_among_a_folders_files(tmp_path):
    for name in (".ci.yml", ".env", "a.txt", "draft.txt"):
        (tmp_path / name).write_text("needle")
    client = over_stdio(tmp_path, "--include", ".ci.yml", "--exclude", "draft*", "--no-cache")
    (reply,) = map(json.loads, texts(client, [("grep_files", {"pattern": "needle"})]))
    assert [match["file"] for match in reply["matches"]] == [".ci.yml", "a.txt"]
    assert "Hidden: .env. Excluded: draft.txt." in reply["notices"][0]["message"]


def test_it_exits_cleanly_while_files_are_still_being_read(tmp_path):
    for number in range(300):
        (tmp_path / f"{number}.txt").write_text(f"word{number} and an indx of clauses\n" * 3_000)
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}).encode() + b"\n"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([COMMAND, "mcp", "--no-cache", tmp_path], **pipes) as server:
        server.stdin.write(ping)
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["id"] == 1
        assert (server.communicate(timeout=60), server.returncode) == ((b"", b""), 0)
