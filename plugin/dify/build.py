"""Builds the Dify package: `python plugin/dify/build.py [FOLDER]`, with this project installed.

A .difypkg is a zip. It holds this folder, the core without the server, and a declaration of each tool that
is derived from the tool's own models. The same sources give the same bytes.
"""

import json
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import Any

from parameters import arguments_of, form_of

from file_search.settings import NodeSettings
from file_search.tools import offered_tools

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
AUTHOR = "file-search"
SDK = "dify-plugin>=0.10.2,<1"

_COPIED = ("main.py", "provider.py", "invocation.py", "parameters.py", "_assets/icon.svg")
_LEFT_OUT = {"client", "hosts", "explorer", "__pycache__"}
_OF_THE_HOSTS = ("file_search/hosts/__init__.py", "file_search/hosts/forms.py")
_OF_THE_SERVER_AND_COMMANDS = (
    *("alembic", "fastapi", "obstore", "platformdirs", "prometheus-client", "pydantic-settings"),
    *("python-multipart", "rich", "sqlalchemy", "typer", "uvicorn"),
)
# No view_page: Dify shows a tool's picture to the user, and only tells the model that it did.
_TOOLS = offered_tools(NodeSettings(navigation=True, tables=True))
_TOOL_SOURCE = 'import invocation\n\n\nclass Tool(invocation.FileTool):\n    name = "{name}"\n'


def build(folder: Path) -> Path:
    """Write the package into `folder`, and return its path."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    version = project["version"]
    contents = {name: (HERE / name).read_bytes() for name in _COPIED} | _core() | _declarations()
    contents["manifest.yaml"] = f"version: {version}\n".encode() + (HERE / "manifest.yaml").read_bytes()
    contents["requirements.txt"] = _requirements(project)
    contents["LICENSE"] = (ROOT / "LICENSE").read_bytes()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"file_search-{version}.difypkg"
    with zipfile.ZipFile(path, "w") as package:
        for name in sorted(contents):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            package.writestr(entry, contents[name], zipfile.ZIP_DEFLATED)
    return path


def _requirements(project: dict[str, Any]) -> bytes:
    """The SDK, the core's dependencies, and the extra for query_tables."""
    core = [one for one in project["dependencies"] if not one.startswith(_OF_THE_SERVER_AND_COMMANDS)]
    return "".join(f"{one}\n" for one in (SDK, *core, *project["optional-dependencies"]["tables"])).encode()


def _core() -> dict[str, bytes]:
    source = HERE.parent
    paths = (path.relative_to(source) for path in (source / "file_search").rglob("*") if path.is_file())
    names = [path.as_posix() for path in paths if not _LEFT_OUT & set(path.parts)]
    return {name: (source / name).read_bytes() for name in (*names, *_OF_THE_HOSTS)}


def _declarations() -> dict[str, bytes]:
    """The provider's and the tools' files. JSON is valid YAML."""
    tools = {tool.name: _tool(**tool.schema()) for tool in _TOOLS}
    declared = {f"tools/{name}.yaml": tool for name, tool in tools.items()}
    declared["provider.yaml"] = {
        "identity": _identity("file_search")
        | {"description": {"en_US": "Search, list, read, grep and query a run's files."}, "icon": "icon.svg"},
        "tools": list(declared),
        "extra": {"python": {"source": "provider.py"}},
    }
    files = {path: json.dumps(content, ensure_ascii=False, indent=2) for path, content in declared.items()}
    files |= {f"tools/{name}.py": _TOOL_SOURCE.format(name=name) for name in tools}
    return {path: text.encode() for path, text in files.items()}


def _tool(name: str, description: str, parameters: dict[str, Any]) -> dict[str, Any]:
    arguments, form = arguments_of(parameters), form_of(name)
    files = {key: form.pop(key) for key in ("files", "more_files")}
    return {
        "identity": _identity(name),
        "description": {"human": {"en_US": description.partition("\n")[0]}, "llm": description},
        "parameters": [
            # Optional, since Dify's agents refuse a tool that requires files.
            *(_parameter(key, schema, "form") for key, schema in files.items()),
            *(
                _parameter(key, schema, "llm", required=key in parameters["required"])
                for key, schema in arguments.items()
            ),
            *(_parameter(key, schema, "form") for key, schema in form.items()),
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
    return {"en_US": name.replace("_", " ").title().replace("Pdf", "PDF").replace("Sql", "SQL")}


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "dist"))
