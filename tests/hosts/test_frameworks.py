"""The OpenAI Agents SDK, LangChain and pydantic-ai."""

import gc
import json
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from file_search import Attachment, FileSearch, FileSearchError
from tests.hosts import frameworks
from tests.hosts.table import MARKET, Table, pinned_node

SEARCH = ("file_search", {"query": "secret"})


@pytest.fixture(scope="class", params=["openai_agents", "langchain", "langchain_async", "pydantic_ai"])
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
        one, two = Attachment("one.txt", "secret one"), Attachment("two.txt", "secret two")
        _, added, withdrawn = build(FileSearch(), next)(iter([[one], [one, two], [two]]), [SEARCH] * 3)
        assert snippets(added) == ["secret one"]
        assert [(n["file"], n["code"]) for n in json.loads(added)["notices"]] == [
            ("two.txt", "added_after_start")
        ]
        assert snippets(withdrawn) == ["secret two"]

    def test_a_run_goes_on_after_a_long_pause(self, build, monkeypatch):
        clock = [0]
        monkeypatch.setattr("file_search.run.monotonic", lambda: clock[0])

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
