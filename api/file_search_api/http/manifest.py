"""The node's manifest: what a platform needs to draw its form, and to offer its tools to a model."""

import tomllib
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from file_search.inputs.folders import ENVIRONMENT_MARKERS, LEFT_OUT_NAMES
from file_search.process.extras import DISTRIBUTION, install_command
from file_search.settings import NodeSettings
from file_search.tools import TOOLS, offered_tools
from file_search.tools.replies import optional
from file_search_api.settings import ServerSettings

VERSION = version(DISTRIBUTION)


class Words(BaseModel):
    en: str
    fr: str


class Option(BaseModel):
    value: str
    label: Words


class FormField(BaseModel):
    """One field of a tool, by the name that `POST /api/v1/tools` takes."""

    name: str
    type: Literal["files", "select", "integer", "number", "boolean", "array"]
    label: Words
    help: Words
    default: Any
    minimum: int | float | None = optional("The lowest value.")
    maximum: int | float | None = optional("The highest value.")
    options: list[Option] | None = optional("The choices of a select.")


class ToolSchema(BaseModel):
    name: str
    description: str
    parameters: dict[str, Any] = Field(description="The JSON Schema of its arguments.")
    reply: dict[str, Any] = Field(description="The JSON Schema of its reply.")
    navigation: bool = Field(description="Whether a model is offered it only under the setting `navigation`.")


class ServerLimits(BaseModel):
    max_file_bytes: int
    max_upload_bytes: int
    max_run_files: int
    max_run_text_bytes: int
    max_query_characters: int
    quota_bytes: int


class MissingExtra(BaseModel):
    command: str = Field(description="What installs it, in the server's environment.")
    in_checkout: bool = Field(description="Whether the command is run in a checkout of the project.")


class FolderRules(BaseModel):
    """What to leave out of a folder that a user picks, as the node would."""

    names: dict[str, str] = Field(description="For each reason, a regular expression on one part of a path.")
    markers: list[str] = Field(description="A folder that holds one of these is left out as dependencies.")


class Manifest(BaseModel):
    name: str
    version: str
    label: Words
    description: Words
    fields: list[FormField]
    tools: list[ToolSchema]
    limits: ServerLimits
    left_out: FolderRules
    ask: bool = Field(description="Whether the server has a model that answers questions.")
    tables: bool = Field(description="Whether the server lets a tool offer query_tables.")
    account: str = Field(description="The caller's account.")
    missing_extras: dict[str, MissingExtra] = Field(description="The extras that the server lacks, by name.")


_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
# For each extra that the modal speaks of, a module that it brings.
_EXTRAS = {"agent": "pydantic_ai", "mcp": "mcp", "tables": "duckdb"}
_FILES = FormField(name="file_ids", type="files", default=[], **_WORDS["fields"]["file_ids"])


def manifest(settings: ServerSettings, account: str) -> Manifest:
    always = offered_tools(NodeSettings())
    navigating = offered_tools(NodeSettings(navigation=True))
    properties = NodeSettings.model_json_schema()["properties"]
    return Manifest(
        name="file_search",
        version=VERSION,
        label=_WORDS["label"],
        description=_WORDS["description"],
        fields=[_FILES, *(_field(name, schema) for name, schema in properties.items())],
        tools=[
            ToolSchema(
                **tool.schema(),
                reply=tool.reply.model_json_schema(mode="serialization"),
                navigation=tool in navigating and tool not in always,
            )
            for tool in TOOLS.values()
        ],
        limits=ServerLimits.model_validate(settings, from_attributes=True),
        left_out=FolderRules.model_validate({"names": LEFT_OUT_NAMES, "markers": ENVIRONMENT_MARKERS}),
        ask=settings.model is not None,
        tables=settings.tables,
        account=account,
        missing_extras={extra: _missing(extra) for extra, module in _EXTRAS.items() if not find_spec(module)},
    )


def _missing(extra: str) -> MissingExtra:
    command, _, place = install_command(extra).partition(" (in ")
    return MissingExtra(command=command, in_checkout=bool(place))


def _field(name: str, schema: dict[str, Any]) -> FormField:
    words = _WORDS["fields"][name]
    options = [Option(value=value, label=_WORDS["options"][value]) for value in schema.get("enum", [])]
    return FormField(
        name=name,
        type="select" if options else schema["type"],
        label=words["label"],
        help=Words(en=schema["description"], fr=words["help"]["fr"]),
        default=getattr(NodeSettings(), name),
        minimum=schema.get("minimum"),
        maximum=schema.get("maximum"),
        options=options or None,
    )
