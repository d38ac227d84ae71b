"""The Langflow node, loaded from the palette and run by lfx."""

import asyncio
import copy
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.hosts.langflow.flows import FILE_SEARCH, SCRIPTED_MODEL, Flow, agent_flow
from tests.hosts.table import MARKET, PINNED, ROOT, SETTINGS, TRIGGER, Table, as_form, from_blocks, in_python

pytestmark = pytest.mark.host_env

EXTENSION = ROOT / "plugin/file_search/hosts/langflow"
FIRST_FIELDS = {
    *("_type", "code", "files", "attachments", "query", "top_k", "file", "context_lines", "mode"),
    *("whole_files", "navigation", "max_text_bytes", "max_pdf_pages", "fuzzy_threshold"),
}


def from_code(code):
    from lfx.custom.custom_component.component import Component
    from lfx.custom.utils import build_custom_component_template

    return build_custom_component_template(Component(_code=code))


def in_tool_mode(palette, **settings):
    """The node's template after the canvas's Tool Mode switch."""
    template = copy.deepcopy(palette["file_search"][FILE_SEARCH])
    for name, value in settings.items():
        template["template"][name]["value"] = value
    _, component = from_code(template["template"]["code"]["value"])
    component.set_attributes(settings)
    return asyncio.run(component.run_and_validate_update_outputs(template, "tool_mode", True))


def run_node(lfx, query, *, sources=(), files=(), output="reply", node=None):
    """Chat Input and `sources` into the node as a plain step, then Chat Output."""
    flow = Flow(lfx.palette)
    chat, search = flow.add("ChatInput", files=list(files)), flow.add(FILE_SEARCH, **(node or {}))
    flow.connect(chat, "message", search, "query")
    flow.connect(chat, "message", search, "attachments")
    for kind, template, name, given in sources:
        flow.connect(flow.add(kind, template, **given), name, search, "attachments")
    flow.connect(search, output, flow.add("ChatOutput"), "input_value")
    text = lfx.run(flow.data, query).text
    return json.loads(text.removeprefix("```json").removesuffix("```")) if output == "reply" else text


def giving(expression):
    """An earlier component whose output is that Python expression."""
    code = f"""
from lfx.custom.custom_component.component import Component
from lfx.io import Output
from lfx.schema import Data, DataFrame, Message

class Earlier(Component):
    outputs = [Output(name="out", display_name="Out", method="give", types=["JSON"])]

    def give(self) -> Data:
        return {expression}
"""
    return "Earlier", from_code(code)[0], "out", {}


def places(reply):
    return [(match["file"], match["line_number"]) for match in reply["matches"]]


class TestTableThroughTheAgent(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, lfx):
        pinned = [lfx.upload(path.name, path.read_bytes()) for path in PINNED]
        templates = in_tool_mode(lfx.palette, **SETTINGS), from_code(SCRIPTED_MODEL)[0]

        def converse(files, calls):
            uploads = [lfx.upload(file.name, file.data) for file in files]
            flow = agent_flow(lfx.palette, *templates, pinned, uploads, calls, **as_form(files))
            return list(map(from_blocks, json.loads(lfx.run(flow, "Go.").text)))

        return converse


def test_plain_node_gives_what_python_gives(lfx):
    pinned = [lfx.upload(path.name, path.read_bytes()) for path in PINNED]
    files = [lfx.upload(file.name, file.data) for file in TRIGGER]
    arguments = {"top_k": 9, "context_lines": 2, "mode": "fuzzy", "per_file": 2}
    node = {"files": pinned, "tables": True, "alternatives": "zeppelins\n\nextra fee", **arguments}
    call = {"query": "Acme surcharge", "alternatives": ["zeppelins", "extra fee"], **arguments}
    reply = run_node(lfx, "Acme surcharge", files=files, node=node)
    assert reply == json.loads(*in_python(TRIGGER, [("file_search", call)]))


def test_the_builders_filter_is_a_boundary(lfx):
    node = {
        "files": [lfx.upload(f"{name}-1.txt", b"Acme") for name in ("north", "south")],
        "file_metadata": '{"north-*": {"owner": "north"}, "south-*": {"owner": "south"}}',
        "run_filters": '[{"key": "owner", "op": "eq", "value": "south"}]',
    }
    assert places(run_node(lfx, "Acme", node=node)) == [("south-1.txt", 1)]


def test_two_nodes_on_one_agent(lfx):
    calls = [(f"{name}_file_search", {"query": "Acme"}) for name in ("hr", "legal")]
    hr, legal = (in_tool_mode(lfx.palette, tool_prefix=name) for name in ("hr", "legal"))
    flow = Flow(lfx.palette)
    pinned = [lfx.upload("leave.txt", b"Acme")]
    flow.data = agent_flow(lfx.palette, hr, from_code(SCRIPTED_MODEL)[0], pinned, [], calls)
    second = flow.add(FILE_SEARCH, legal, files=[lfx.upload("deal.txt", b"Acme")])
    agent = next(node["data"] for node in flow.data["nodes"] if node["data"]["type"] == "Agent")
    flow.connect(second, "component_as_tool", agent, "tools")
    replies = map(json.loads, json.loads(lfx.run(flow.data, "Go.").text))
    assert list(map(places, replies)) == [[("leave.txt", 1)], [("deal.txt", 1)]]


def test_without_langflows_database_earlier_uploads_are_said_to_be_missing(lfx):
    reply = run_node(lfx, "Acme", files=[lfx.upload("now.txt", b"Acme")], node={"conversation": True})
    assert places(reply) == [("now.txt", 1)]
    assert "files sent earlier are not searched" in reply["notices"][0]["message"]


def test_passages_show_places_and_notices_and_stay_text(lfx):
    files = [lfx.upload("notes.md", b"Before\n``` Acme <b>rates</b>\nAfter\nAcme, past the cut\n")]
    text = run_node(lfx, "Acme", files=files, output="passages", node={"max_text_bytes": 36})
    assert text.startswith(
        "````text\nnotes.md, line 2\n  Before\n> ``` Acme <b>rates</b>\n  After\n\nnotes.md: "
    )
    assert text.endswith("\n````")


def test_the_users_words_are_neither_a_document_nor_a_path(lfx):
    path = lfx.upload("earlier.txt", b"earlier")
    assert run_node(lfx, path)["message"].startswith("No indexable files attached")


def test_a_wrong_setting_stops_the_flow_and_says_why(lfx):
    with pytest.raises(Exception, match="fuzzy_threshold: Input should be less than or equal to 1"):
        run_node(lfx, "Acme", node={"fuzzy_threshold": 2})


@pytest.mark.parametrize("count", [1, 2])
def test_read_file_hands_over_the_files_themselves(lfx, count):
    paths = [lfx.upload(f"{n}.txt", b"\n\nAcme\n") for n in range(count)]
    reply = run_node(lfx, "Acme", sources=[("File", None, "message", {"path": paths})])
    assert sorted(places(reply)) == [(f"{n}.txt", 3) for n in range(count)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("Message(text='A report\\nAcme', sender='Machine')", [("text.txt", 2)]),
        ("Data(data={'vendor': 'Acme'})", [("data.json", 2)]),
        ("DataFrame([{'vendor': 'Corvid'}, {'vendor': 'Acme'}])", [("table.csv", 3)]),
        ("DataFrame([{'text': 'Acme', 'url': 'site.example/a'}])", [("site.example/a.txt", 1)]),
        ("DataFrame([{'text': 'Acme?', 'sender': 'User', 'files': [UPLOAD]}] * 2)", [("up.txt", 1)]),
        ("DataFrame([{'text': 'Acme?', 'sender': 'User', 'files': []}])", []),
        ("Data(data={'file_path': UPLOAD + '.gone', 'text': 'Acme'})", [("up.txt.gone.txt", 1)]),
    ],
)
def test_what_an_earlier_component_gives_is_searched(lfx, expression, expected):
    source = giving(expression.replace("UPLOAD", repr(lfx.upload("up.txt", b"Acme"))))
    assert places(run_node(lfx, "Acme", sources=[source])) == expected


def test_a_path_that_langflow_refuses_becomes_a_notice(lfx):
    own = Path(lfx.upload("own.txt", b"Acme"))
    other_flow = own.parent.with_name("another-flow")
    other_flow.mkdir(exist_ok=True)
    (other_flow / "theirs.txt").write_text("Acme")
    paths = [
        MARKET / "competitors.txt",
        other_flow / "theirs.txt",
        own.with_name("gone.txt"),
        own.parent,
        own,
    ]
    reply = run_node(lfx, "Acme", sources=[giving(f"Data(data={{'files': {list(map(str, paths))!r}}})")])
    assert places(reply) == [("own.txt", 1)]
    assert {notice["file"]: notice["code"] for notice in reply["notices"]} == {
        "competitors.txt": "skipped",
        "theirs.txt": "skipped",
        "gone.txt": "unreadable",
        lfx.flow_id: "unreadable",
    }


def test_a_toolset_is_one_run(lfx):
    path = Path(lfx.upload("notes.txt", b"Acme, first"))
    _, component = from_code(lfx.palette["file_search"][FILE_SEARCH]["template"]["code"]["value"])
    component._user_id = lfx.flow_id
    component.set_attributes({"files": [str(path)]})

    def found(tool):
        return json.loads(tool.invoke({"query": "Acme"}))["matches"][0]["snippet"]

    (tool,) = asyncio.run(component.to_toolkit())
    assert found(tool) == "Acme, first"
    path.write_text("Acme, second")
    assert found(tool) == "Acme, first"
    assert found(asyncio.run(component.to_toolkit())[0]) == "Acme, second"


@pytest.mark.parametrize("is_old", [False, True], ids=["as shipped", "saved before the later fields"])
def test_example_flow_is_current_and_runs(lfx, is_old):
    data = json.loads((ROOT / "examples/hosts/langflow-file-search.json").read_text())["data"]
    templates = {node["data"]["type"]: node["data"]["node"]["template"] for node in data["nodes"]}
    current = lfx.palette["file_search"][FILE_SEARCH]["template"]
    assert templates[FILE_SEARCH]["code"]["value"] == current["code"]["value"]
    assert set(current) <= set(templates[FILE_SEARCH])
    for name in set(current) - FIRST_FIELDS if is_old else ():
        del templates[FILE_SEARCH][name]
    templates[FILE_SEARCH]["files"]["file_path"] = [lfx.upload("pinned.txt", b"Acme rates")]
    templates["ChatInput"]["files"]["file_path"] = [lfx.upload("sent.txt", b"Acme terms")]
    text = lfx.run(data, "Acme").text
    assert "pinned.txt, line 1\n> Acme rates" in text
    assert "sent.txt, line 1\n> Acme terms" in text


@pytest.mark.usefixtures("engine")
def test_extension_is_valid_and_has_the_projects_version():
    command = [Path(sys.executable).with_name("lfx"), "extension", "validate", EXTENSION]
    assert subprocess.run(command).returncode == 0
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert json.loads((EXTENSION / "extension.json").read_text())["version"] == version
