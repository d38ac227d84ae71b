"""A tool's parameters in Dify, as JSON Schema: the builder's form, and the model's arguments."""

from typing import Any

from file_search.hosts.forms import TEXT_FIELDS
from file_search.settings import NodeSettings

WHOLE_FILES_ARGUMENT = "read_past_cuts"
"""Dify has one namespace for both, and saved apps hold `whole_files` as the builder's setting."""

_SETTINGS = ("whole_files", "allow_whole_files", "max_text_bytes", "max_pdf_pages", "max_reply_characters")
_SEARCH_SETTINGS = ("fuzzy_threshold", "tables")
_OWN = {
    "files": ("files", "The files to search, such as sys.files or an earlier node's files."),
    "more_files": (
        "files",
        "Searched with them, such as a conversation variable that keeps earlier uploads.",
    ),
    **{name: ("string", description) for name, description in TEXT_FIELDS.items()},
    "text_only": ("boolean", "Leaves out the output json, for an agent strategy that would read it too."),
}
# Dify's forms have no lists, and its agents may declare one without its items, which models' APIs refuse.
_AS_TEXT = {
    "alternatives": "Write the list as JSON text.",
    "filters": 'Write the list as JSON text: [{"key": "year", "op": "gte", "value": 2024}]. '
    "Ops: eq, ne, gt, gte, lt, lte, in. Use it only with keys that list_files shows.",
}

BUILDERS = (*_OWN, *_SETTINGS, *_SEARCH_SETTINGS)
"""The parameters that are no argument of a call."""


def form_of(tool: str) -> dict[str, dict[str, Any]]:
    settings = NodeSettings.model_json_schema()["properties"]
    settings["tables"]["description"] = "Hits name their table, for an agent that also has Query Tables."
    shown = _SETTINGS + (_SEARCH_SETTINGS if tool == "file_search" else ())
    own = {name: {"type": kind, "description": description} for name, (kind, description) in _OWN.items()}
    return {name: settings[name] for name in shown} | own


def arguments_of(parameters: dict[str, Any]) -> dict[str, dict[str, Any]]:
    arguments = {}
    for name, schema in parameters["properties"].items():
        if name == "whole_files":
            description = f"{schema['description']} Notices call it whole_files."
            arguments[WHOLE_FILES_ARGUMENT] = schema | {"description": description}
        elif name in _AS_TEXT:
            arguments[name] = {"type": "string", "description": f"{schema['description']} {_AS_TEXT[name]}"}
        else:
            arguments[name] = schema
    return arguments
