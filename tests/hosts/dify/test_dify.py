"""The Dify package, built as the docs say, unpacked, and run on Dify's SDK with only its own requirements."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from file_search import FileSearch, Limits
from tests.hosts.dify.plugin import PYTHON, PluginError, running
from tests.hosts.snippets import LANGUAGES, snippets
from tests.hosts.table import MARKET, PINNED, ROOT, Table, as_form

RENAMED = {"whole_files": "read_past_cuts"}


def build(folder):
    command = [sys.executable, ROOT / "plugin/dify/build.py", folder]
    return Path(subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip())


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return build(tmp_path_factory.mktemp("dist"))


@pytest.fixture(scope="module")
def unpacked(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder)
    return folder


@pytest.fixture(scope="module")
def plugin(unpacked, tmp_path_factory):
    if not PYTHON.exists():
        pytest.skip("needs Dify's environment: make test-hosts")
    with running(unpacked, tmp_path_factory.mktemp("storage")) as plugin:
        yield plugin


def as_text(arguments):
    """As the tools declare them."""
    return {
        RENAMED.get(name, name): json.dumps(value) if isinstance(value, list) else value
        for name, value in arguments.items()
    }


def search(plugin, query, **parameters):
    return plugin.invoke("file_search", {"query": query, **parameters})["json"]["json_object"]


@pytest.mark.slow
def test_package_holds_the_core_and_nothing_of_the_server(unpacked):
    assert (unpacked / "file_search" / "node.py").exists()
    assert not (unpacked / "file_search_api").exists()
    required = (unpacked / "requirements.txt").read_text().splitlines()
    for package in ("numpy", "pypdfium2", "google-re2", "pystemmer", "duckdb"):
        assert any(name.startswith(package) for name in required)
    assert not [name for name in required if name.startswith(("fastapi", "sqlalchemy", "typer", "uvicorn"))]


def test_declared_tools_offer_the_model_the_nodes_arguments_and_never_files(unpacked):
    assert not (unpacked / "tools" / "view_page.yaml").exists()
    for schema in FileSearch(navigation=True, tables=True, metadata_keys=["year"]).tool_schemas():
        tool = json.loads((unpacked / "tools" / f"{schema['name']}.yaml").read_text())
        offered = [parameter["name"] for parameter in tool["parameters"] if parameter["form"] == "llm"]
        required = [parameter["name"] for parameter in tool["parameters"] if parameter["required"]]
        assert offered == [RENAMED.get(name, name) for name in schema["parameters"]["properties"]]
        assert len({parameter["name"] for parameter in tool["parameters"]}) == len(tool["parameters"])
        assert "array" not in {parameter["type"] for parameter in tool["parameters"]}
        assert required == schema["parameters"]["required"]
        assert tool["description"]["llm"] == schema["description"]


@pytest.mark.host_env
class TestTable(Table):
    carries_pictures = False

    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, plugin):
        pinned = [plugin.file(path.name, path.read_bytes()) for path in PINNED]

        def converse(files, calls):
            given = {"files": pinned, "more_files": [plugin.file(file.name, file.data) for file in files]}
            given |= as_form(files) | {"tables": True, "whole_files": False}
            return [
                plugin.invoke(name, given | as_text(arguments))["text"]["text"] for name, arguments in calls
            ]

        return converse


@pytest.mark.host_env
class TestPlugin:
    def test_manifest_has_the_projects_version(self, plugin, package):
        assert package.name == f"file_search-{plugin.manifest['version']}.difypkg"

    def test_every_bundled_module_imports(self, plugin, unpacked):
        code = (
            "import importlib, pkgutil, file_search\n"
            "for module in pkgutil.walk_packages(file_search.__path__, 'file_search.'):\n"
            "    module.name.endswith('__main__') or importlib.import_module(module.name)"
        )
        assert subprocess.run([PYTHON, "-c", code], cwd=unpacked, stdin=subprocess.DEVNULL).returncode == 0

    @pytest.mark.parametrize("files", [None, [], ""])
    def test_no_files(self, plugin, files):
        assert search(plugin, "Acme", files=files)["message"].startswith("No indexable files attached")

    def test_a_file_that_cannot_be_had_costs_only_itself(self, plugin):
        good = plugin.file("good.txt", b"Acme")
        files = [
            good | {"filename": "gone.txt", "url": good["url"].replace("?", "-gone?")},
            good | {"filename": "no-files-url.txt", "url": "/files/1?sign=private"},
            good | {"filename": "huge.txt", "size": Limits().max_file_bytes + 1},
            plugin.file("understated.txt", bytes(Limits().max_file_bytes + 1)) | {"size": None},
            good,
        ]
        reply = search(plugin, "Acme", files=files, more_files=good)
        assert [match["file"] for match in reply["matches"]] == ["good.txt"]
        assert {notice["file"]: notice["code"] for notice in reply["notices"]} == {
            "gone.txt": "unreadable",
            "no-files-url.txt": "unreadable",
            "huge.txt": "skipped",
            "understated.txt": "skipped",
        }
        assert "private" not in json.dumps(reply)

    def test_text_is_never_opened_as_a_file(self, plugin):
        with pytest.raises(PluginError, match="takes a file variable"):
            search(plugin, "Acme", files=[str(MARKET / "competitors.txt")])

    def test_settings_reach_the_node(self, plugin):
        files = [plugin.file("long.txt", b"first line\nAcme\n")]
        cut = search(plugin, "Acme", files=files, max_text_bytes=11, whole_files=False)
        assert (cut["matches"], cut["notices"][0]["code"]) == ([], "truncated")
        assert search(plugin, "Acme", files=files, max_text_bytes=11, whole_files=True)["matches"]
        with pytest.raises(PluginError, match="fuzzy_threshold"):
            search(plugin, "Acme", files=files, fuzzy_threshold=7)

    def test_the_builder_may_keep_the_cuts_and_set_a_boundary(self, plugin):
        files = [plugin.file(f"{name}-1.txt", b"first line\nAcme\n") for name in ("north", "south")]
        cut = {"files": files, "max_text_bytes": 11, "read_past_cuts": True}
        assert not search(plugin, "Acme", **cut, allow_whole_files=False)["matches"]
        reply = search(
            plugin,
            "Acme",
            **cut | {"files": [*files, files[0] | {"filename": "north-2.txt", "url": "/gone"}]},
            file_metadata='{"north-*": {"owner": "north"}, "south-*": {"owner": "south"}}',
            run_filters='[{"key": "owner", "op": "eq", "value": "north"}]',
        )
        assert [match["file"] for match in reply["matches"]] == ["north-1.txt"]
        assert [notice["file"] for notice in reply["notices"]] == ["north-2.txt"]

    def test_an_agent_reads_the_reply_once_and_a_workflow_has_both_outputs(self, plugin):
        given = {"query": "Acme", "files": [plugin.file("a.txt", b"Acme")]}
        messages = plugin.invoke("file_search", given)
        reply = json.loads(messages["text"]["text"])
        assert messages["json"] == {"json_object": reply, "suppress_output": True}
        assert plugin.invoke("file_search", given | {"text_only": True}) == {"text": messages["text"]}

    def test_simultaneous_calls_parse_their_own_pdfs(self, plugin):
        pdf = (MARKET / "hosting-agreement.pdf").read_bytes()
        names = [f"{n}.pdf" for n in range(6)]
        # A comment makes each a new file to the cache.
        files = [plugin.file(name, pdf + f"\n%{name}\n".encode()) for name in names]
        sessions = [plugin.send("file_search", {"query": "Wales", "files": [file]}) for file in files]
        replies = [messages["json"]["json_object"] for messages in plugin.receive(*sessions)]
        assert [{match["file"] for match in reply["matches"]} for reply in replies] == [{n} for n in names]

    @pytest.mark.parametrize("language", LANGUAGES)
    def test_docs(self, plugin, language):
        (parameters,) = map(json.loads, snippets(language, "dify", "json"))
        files = [plugin.file(path.name, path.read_bytes()) for path in PINNED]
        assert search(plugin, **parameters, files=files)["matches"][0]["line_number"] == 7
