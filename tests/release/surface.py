"""The public surface, one fact a line. Run as a module, it rewrites `surface.txt`."""

import ast
import dataclasses
import inspect
import tomllib
from importlib import import_module
from pathlib import Path

from pydantic import BaseModel

from file_search import FileSearch
from file_search.extract.registry import ENTRY_POINT_GROUP
from file_search.settings import NodeSettings
from file_search_api import ServerSettings
from scripts.manual.pages import ROOT
from scripts.manual.tables import commands

PINNED = Path(__file__).with_name("surface.txt")

PUBLIC = {
    "file_search",
    "file_search.explorer",
    "file_search.hosts.langchain",
    "file_search.hosts.model_apis",
    "file_search.hosts.openai_agents",
    "file_search.hosts.pydantic_ai",
    "file_search_api",
}
# Saved flows import it. It loads only beside Langflow, so its names are read from its source.
LANGFLOW = "file_search.hosts.langflow.node"
# The rest of this module's `__all__` serves the other parts of the project.
EXTRACT = "file_search.extract"
FOR_EXTRACTORS = (
    "Document",
    "ExtractOptions",
    "ExtractionError",
    "Heading",
    "Remark",
    "Table",
    "encode_lines",
)
INTERNAL = {
    "file_search.engine",
    "file_search.extract.formats.pdf.pdfium",
    "file_search.search",
    "file_search.structure",
    "file_search.tables",
    "file_search.tools.patterns",
    "file_search_api.web",
}
MADE_BY_THE_NODE = {"Run"}


def declared_names():
    """The `__all__` of each module that has one."""
    found = {}
    for root in (ROOT / "plugin", ROOT / "api"):
        for path in root.glob("file_search*/**/*.py"):
            module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
                    found[module] = ast.literal_eval(node.value)
    return found


def surface():
    return sorted({*_python(), *_tools(), *_commands(), *_packaging()})


def _python():
    declared = declared_names()
    yield from (f"python {LANGFLOW}.{name}" for name in declared[LANGFLOW])
    for module, names in {**{module: declared[module] for module in PUBLIC}, EXTRACT: FOR_EXTRACTORS}.items():
        for name in names:
            value = getattr(import_module(module), name)
            path = f"python {module}.{name}"
            yield path
            if module == EXTRACT and dataclasses.is_dataclass(value):
                # An extractor fills or reads their fields. Their methods are the index's business.
                yield from (f"{path}.{field.name}" for field in dataclasses.fields(value))
            else:
                yield from _class(path, value) if inspect.isclass(value) else _parameters(path, value)


def _class(path, cls):
    if cls is ServerSettings:
        prefix = cls.model_config["env_prefix"]
        yield from (f"{path}.{name} ${prefix}{name.upper()}" for name in cls.model_fields)
    elif issubclass(cls, BaseModel):
        yield from _fields(f"{path}.", cls.model_json_schema())
    elif cls.__name__ not in MADE_BY_THE_NODE:
        yield from _parameters(path, cls)
    for base in cls.__mro__:
        if base.__module__.startswith("file_search"):
            for name, member in vars(base).items():
                is_offered = not name.startswith("_") or name in ("__enter__", "__exit__")
                if is_offered and isinstance(member, property):
                    yield f"{path}.{name}"
                elif is_offered and inspect.isfunction(member):
                    yield f"{path}.{name}()" + " async" * inspect.iscoroutinefunction(member)
                    yield from _parameters(f"{path}.{name}", member)


def _parameters(path, function):
    parameters = [one for one in inspect.signature(function).parameters.values() if one.name != "self"]
    for position, one in enumerate(parameters):
        place = "keyword" if one.kind is one.KEYWORD_ONLY else position
        default = "" if one.default is one.empty else f"={one.default!r}"
        yield f"{path}({place}: {one.name}{default})"


def _fields(path, schema):
    for name, field in schema["properties"].items():
        default = f" ={field['default']!r}" if field.get("default") is not None else ""
        required = " required" * (name in schema.get("required", ()))
        yield f"{path}{name}: {_type(field)}{default}{required}"
        for branch in field.get("anyOf", [field]):
            yield from (f"{path}{name} may be {value}" for value in branch.get("enum", ()))


def _type(schema):
    if "anyOf" in schema:
        return " | ".join(map(_type, schema["anyOf"]))
    if "items" in schema:
        return f"[{_type(schema['items'])}]"
    return schema.get("type") or schema.get("$ref", "any").rpartition("/")[2]


def _tools():
    yield from _fields("setting ", NodeSettings.model_json_schema())
    for tool in FileSearch(
        navigation=True, tables=True, page_images=True, metadata_keys=["key"]
    ).tool_schemas():
        yield from _fields(f"tool {tool['name']} ", tool["parameters"])


def _commands():
    for name, command in commands():
        yield f"command {name}"
        arguments = [one for one in command.params if one.param_type_name == "argument"]
        for position, one in enumerate(arguments):
            label = one.name + "..." * (one.nargs < 0) + " required" * one.required
            yield f"command {name} {position}: {label}"
        for one in command.params:
            if one not in arguments:
                detail = " required" if one.required else f" ={one.default!r}"
                yield from (f"command {name} {option}{detail}" for option in one.opts)
                if one.envvar:
                    yield f"command {name} {one.opts[0]} ${one.envvar}"


def _packaging():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    yield f"package {project['name']}"
    yield f"package reads the entry points {ENTRY_POINT_GROUP}"
    yield from (f"package extra {name}" for name in project["optional-dependencies"])
    yield from (f"package script {name}" for name in project["scripts"])
    for group, points in project["entry-points"].items():
        yield from (f"package entry point {group} {name}" for name in points)


if __name__ == "__main__":
    PINNED.write_text("\n".join(surface()) + "\n", "utf-8")
