"""The reference tables, taken from the models, the limits and the commands themselves."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields
from typing import Any, TypeAlias

from pydantic import BaseModel
from typer.main import get_command

from file_search import Limits, Match, SearchReply
from file_search.limits import MEGABYTE
from file_search.settings import NodeSettings
from file_search.tools.search_contract import SearchArguments
from file_search_api import ServerSettings, cli

Translate: TypeAlias = Callable[[str], str]

_COMMAND = get_command(cli.app)
_LIMITS = {
    "max_file_bytes": "The size of one file.",
    "max_expanded_bytes": "An archive or an Office file, unpacked.",
    "max_members": "The files inside one archive, mail or document.",
    "max_nesting": "How deep files may lie inside other files.",
    "parse_timeout_seconds": "The time to parse one file. OCR is timed by page.",
    "parse_memory_bytes": "The memory to parse one file.",
    "max_run_files": "The files of one run or tool.",
    "max_run_text_bytes": "The text of one run or tool.",
    "max_query_characters": "The length of a query or a pattern.",
    "call_timeout_seconds": "The time of one tool call.",
    "sql_timeout_seconds": "The time of one SQL statement.",
    "sql_memory_bytes": "The memory of one SQL process.",
    "max_page_pixels": "The size of a page's picture.",
    "run_idle_seconds": "A run's life without a call.",
    "conversation_idle_seconds": "A conversation's life without a turn.",
    "max_conversation_bytes": "All of one node's conversations.",
    "max_disk_cache_bytes": "The cache on disk.",
    "max_upload_bytes": "The size of one upload request.",
    "upload_timeout_seconds": "The time of one upload, parsing included.",
    "quota_bytes": "What one account stores.",
    "draft_idle_seconds": "The life of an abandoned draft's uploads.",
    "memory_budget_bytes": "One process's text, indexes and searches.",
}


def tables(say: Translate) -> dict[str, str]:
    """Each table by its marker's name, with `say` applied to every English text."""
    return {
        "settings": _inputs(say, "Setting", NodeSettings),
        "arguments": _inputs(say, "Argument", SearchArguments),
        "reply": _outputs(say, SearchReply),
        "match": _outputs(say, Match),
        "limits": _limits(say),
        "shared options": _parameters(say, _shared_options().values()),
        **{f"command {name}": _command(say, name, command) for name, command in commands()},
    }


def commands(group: Any = _COMMAND) -> Iterator[tuple[str, Any]]:
    """Each command that does something, by its full name."""
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from ((f"{name} {inner}", one) for inner, one in commands(command))
        else:
            yield name, command


def _limits(say: Translate) -> str:
    in_python = {limit.name: limit.default for limit in fields(Limits)}
    on_server = {name: field.default for name, field in ServerSettings.model_fields.items()}
    rows = []
    # A limit that has no meaning yet fails here.
    for name in dict.fromkeys((*_LIMITS, *in_python)):
        only = say("Python") if name not in on_server else say("Server") if name not in in_python else ""
        rows.append(
            (f"`{name}`", _amount(say, name, (on_server | in_python)[name]), say(_LIMITS[name]), only)
        )
    return _table(map(say, ("Limit", "Default", "Meaning", "Only in")), rows)


def _inputs(say: Translate, heading: str, model: type[BaseModel]) -> str:
    rows = []
    for name, schema in model.model_json_schema()["properties"].items():
        meaning = say(schema["description"])
        if "enum" in schema:
            meaning = ", ".join(f"`{value}`" for value in schema["enum"]) + f". {meaning}"
        if "maximum" in schema:
            meaning += " " + say("From {minimum} to {maximum}.").format(**schema)
        default = _default(schema["default"]) if "default" in schema else say("Required")
        rows.append((f"`{name}`", default, meaning))
    return _table(map(say, (heading, "Default", "Meaning")), rows)


def _outputs(say: Translate, model: type[BaseModel]) -> str:
    return _table(
        map(say, ("Field", "Always there", "Meaning")),
        (
            (f"`{name}`", say("Yes") if field.is_required() else "", say(field.description or ""))
            for name, field in model.model_fields.items()
        ),
    )


def _shared_options() -> dict[tuple[str, str], Any]:
    """The options that several commands have alike, by name and meaning."""
    options = [one for _, command in commands() for one in command.params if one.param_type_name == "option"]
    counts = Counter((option.opts[0], option.help) for option in options)
    return {key: option for option in options if counts[key := (option.opts[0], option.help)] > 1}


def _command(say: Translate, name: str, command: Any) -> str:
    shared = _shared_options()
    usage = [_label(one) for one in command.params if one.param_type_name == "argument"]
    also = [f"`{one.opts[0]}`" for one in command.params if (one.opts[0], one.help) in shared]
    own = [one for one in command.params if one.help and (one.opts[0], one.help) not in shared]
    parts = [f"`{' '.join(['file-search', name, *usage])}`", say(command.help)]
    if own:
        parts.append(_parameters(say, own))
    if also:
        parts.append(f"{say('Shared options:')} {', '.join(also)}.")
    return "\n\n".join(parts)


def _label(argument: Any) -> str:
    label: str = (argument.metavar or argument.name).upper()
    return f"{label}..." if argument.nargs < 0 and not label.endswith("...") else label


def _parameters(say: Translate, parameters: Iterable[Any]) -> str:
    rows = []
    for parameter in parameters:
        names = [_label(parameter)] if parameter.param_type_name == "argument" else parameter.opts
        defaults = [f"`${parameter.envvar}`"] if parameter.envvar else []
        if isinstance(parameter.show_default, str):
            defaults.append(say(parameter.show_default))
        elif parameter.default is not None and parameter.default is not False:
            defaults.append(_default(parameter.default))
        rows.append((", ".join(f"`{name}`" for name in names), ", ".join(defaults), say(parameter.help)))
    return _table(map(say, ("Argument", "Default", "Meaning")), rows)


def _default(value: object) -> str:
    return "" if value is None else f"`{value if isinstance(value, str) else json.dumps(value)}`"


def _amount(say: Translate, name: str, value: Any) -> str:
    if name.endswith("bytes"):
        value, unit = value // MEGABYTE, f" {say('MiB')}"
    else:
        unit = " s" if name.endswith("seconds") else ""
    return f"{value:,}".replace(",", say(",")) + unit


def _table(headings: Iterable[str], rows: Iterable[Sequence[str]]) -> str:
    head = list(headings)
    lines = (head, ["---"] * len(head), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
