"""Builds the Dify package: `python plugin/dify/build.py [FOLDER]`, with this project installed.

A .difypkg is a zip. It holds this folder, the core without the server, and a declaration of each tool that
is derived from the tool's own models. The same sources give the same bytes.
"""

import argparse
import json
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from file_search import FileSearch
from file_search.settings import NodeSettings

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
AUTHOR = "file-search"
SDK = "dify-plugin>=0.10.2,<1"

_COPIED = ("main.py", "provider.py", "invocation.py", "_assets/icon.svg")
_LEFT_OUT = {"hosts", "explorer", "__pycache__"}
_SETTINGS = ("whole_files", "max_text_bytes", "max_pdf_pages")
_SEARCH_SETTINGS = ("fuzzy_threshold",)
_FILES = {
    "files": "The files to search, such as sys.files or an earlier node's files.",
    "more_files": "Searched with them, such as a conversation variable that keeps earlier uploads.",
}
_TOOL_SOURCE = """\
import invocation


class Tool(invocation.FileTool):
    name = "{name}"
"""


def build(folder: Path) -> Path:
    """Write the package into `folder`, and return its path."""
    pyproject = (ROOT / "pyproject.toml").read_text(encoding="utf-8")
    version = tomllib.loads(pyproject)["project"]["version"]
    contents = {name: (HERE / name).read_bytes() for name in _COPIED} | _core() | _declarations()
    contents["manifest.yaml"] = f"version: {version}\n".encode() + (HERE / "manifest.yaml").read_bytes()
    contents["requirements.txt"] = _requirements(pyproject)
    contents["LICENSE"] = (ROOT / "LICENSE").read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"file_search-{version}.difypkg"
    with zipfile.ZipFile(path, "w") as package:
        for name in sorted(contents):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            package.writestr(entry, contents[name], zipfile.ZIP_DEFLATED)
    return path


def _requirements(pyproject: str) -> bytes:
    """The SDK, and the dependencies that pyproject.toml lists before the command line's and the server's."""
    above = pyproject[: pyproject.index("# The command line")]
    nodes = [one for one in tomllib.loads(pyproject)["project"]["dependencies"] if f'"{one}"' in above]
    return "".join(f"{requirement}\n" for requirement in (SDK, *nodes)).encode()


def _core() -> dict[str, bytes]:
    source = HERE.parent
    paths = (path.relative_to(source) for path in (source / "file_search").rglob("*") if path.is_file())
    return {
        path.as_posix(): (source / path).read_bytes() for path in paths if not _LEFT_OUT & set(path.parts)
    }


def _declarations() -> dict[str, bytes]:
    """The provider's and the tools' files. JSON is valid YAML."""
    tools = {schema["name"]: _tool(**schema) for schema in FileSearch(navigation=True).tool_schemas()}
    declared = {f"tools/{name}.yaml": tool for name, tool in tools.items()}
    declared["provider.yaml"] = {
        "identity": _identity("file_search")
        | {"description": {"en_US": "Search, list, read and grep a run's files."}, "icon": "icon.svg"},
        "tools": list(declared),
        "extra": {"python": {"source": "provider.py"}},
    }
    files = {path: json.dumps(content, ensure_ascii=False, indent=2) for path, content in declared.items()}
    files |= {f"tools/{name}.py": _TOOL_SOURCE.format(name=name) for name in tools}
    return {path: text.encode() for path, text in files.items()}


def _tool(name: str, description: str, parameters: dict[str, Any]) -> dict[str, Any]:
    settings = NodeSettings.model_json_schema()["properties"]
    shown = _SETTINGS + (_SEARCH_SETTINGS if name == "file_search" else ())
    return {
        "identity": _identity(name),
        "description": {"human": {"en_US": description.partition("\n")[0]}, "llm": description},
        "parameters": [
            # Optional, since Dify's agents refuse a tool that requires files.
            *(
                _parameter(key, {"type": "files", "description": text}, "form")
                for key, text in _FILES.items()
            ),
            *(
                _parameter(key, schema, "llm", required=key in parameters["required"])
                for key, schema in parameters["properties"].items()
            ),
            *(_parameter(key, settings[key], "form") for key in shown),
        ],
        "extra": {"python": {"source": f"tools/{name}.py"}},
    }


def _parameter(name: str, schema: dict[str, Any], form: str, *, required: bool = False) -> dict[str, Any]:
    parameter = {
        "name": name,
        "label": _label(name),
        "type": "number" if schema["type"] == "integer" else schema["type"],
        "form": form,
        "required": required,
        "human_description": {"en_US": schema["description"]},
        "llm_description": schema["description"],
    }
    if "enum" in schema:
        options = [{"value": value, "label": _label(value)} for value in schema["enum"]]
        parameter |= {"type": "select", "options": options}
    renamed = {"default": "default", "minimum": "min", "maximum": "max"}
    return parameter | {theirs: schema[ours] for ours, theirs in renamed.items() if ours in schema}


def _identity(name: str) -> dict[str, Any]:
    return {"author": AUTHOR, "name": name, "label": _label(name)}


def _label(name: str) -> dict[str, str]:
    # Dify has no French labels.
    return {"en_US": name.replace("_", " ").title().replace("Pdf", "PDF")}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the Dify plugin package.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist", help="default: dist/")
    print(build(parser.parse_args().folder))
