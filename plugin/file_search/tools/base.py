"""What a tool is: a name, a description, two models and a function.

Every way in (Python, HTTP, MCP, adapters) parses and executes here, and every schema derives from the models.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeAlias, TypeVar, get_args

from pydantic import ValidationError

from file_search.errors import FileSearchError
from file_search.inputs.metadata import Filter
from file_search.limits import Limits
from file_search.settings import NodeSettings, explain
from file_search.tools.arguments import Arguments
from file_search.tools.context import Context
from file_search.tools.replies import Reply

RawArguments: TypeAlias = Mapping[str, Any] | str | bytes | None

ArgumentsT = TypeVar("ArgumentsT", bound=Arguments)
ReplyT = TypeVar("ReplyT", bound=Reply)


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[ArgumentsT, ReplyT]):
    name: str
    description: str
    arguments: type[ArgumentsT]
    reply: type[ReplyT]
    execute: Callable[[Context, ArgumentsT], ReplyT]
    whole_scope: Callable[[Context, ArgumentsT], Sequence[int]] = lambda context, arguments: ()
    """The positions of the files that this call wants whole. The engine reads them before `execute`."""
    warm_up: Callable[[Limits], None] = lambda limits: None
    """Starts what the call will need and returns at once, so that it is ready when the files are read."""

    def parse(self, arguments: RawArguments) -> ArgumentsT:
        """Check a dict or JSON text. Raises `invalid_arguments`, saying what is valid."""
        given: object = arguments
        try:
            # Some models encode the object twice.
            for _ in range(2):
                if isinstance(given, str | bytes):
                    given = json.loads(given, strict=False) if given.strip() else None
        except (ValueError, RecursionError) as error:
            raise self._invalid("The arguments are not valid JSON.") from error
        if not isinstance(given, Mapping | None):
            raise self._invalid("The arguments must be a JSON object.")
        try:
            return self.arguments.of(given or {})
        except ValidationError as error:
            raise self._invalid(explain(error)) from error

    def schema(self, settings: NodeSettings | None = None) -> dict[str, Any]:
        """What a model is offered: `name`, `description`, and `parameters` as plain JSON Schema.

        An argument of no use under `settings` is left out. Without settings, all are there.
        """
        full = self.arguments.model_json_schema()
        properties = {
            name: _without_extras(full["properties"][name]) for name in self.arguments.offered(settings)
        }
        if "filters" in properties:
            properties["filters"]["items"] = _filter_schema(settings.metadata_keys if settings else ())
        parameters = {"type": "object", "properties": properties, "required": full.get("required", [])}
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def _invalid(self, problem: str) -> FileSearchError:
        names = ", ".join(
            name + (" (required)" if declared.is_required() else "")
            for name, declared in self.arguments.model_fields.items()
        )
        return FileSearchError("invalid_arguments", f"{problem} {self.name} takes: {names}.")


def _without_extras(schema: dict[str, Any]) -> dict[str, Any]:
    """The first type alone, and no title or length: they cost tokens, and some hosts refuse them."""
    merged = schema.get("anyOf", [{}])[0] | schema
    extras = ("title", "anyOf", "minLength", "maxItems")
    return {key: value for key, value in merged.items() if key not in extras and value is not None}


def _filter_schema(keys: Sequence[str]) -> dict[str, Any]:
    """One condition, written out in the form that OpenAI's strict mode takes."""
    scalars = [{"type": "string"}, {"type": "number"}, {"type": "boolean"}]
    return {
        "type": "object",
        "properties": {
            "key": {"type": "string", "enum": list(keys)} if keys else {"type": "string"},
            "op": {"type": "string", "enum": list(get_args(Filter.model_fields["op"].annotation))},
            "value": {"anyOf": [*scalars, {"type": "array", "items": {"anyOf": scalars}}]},
        },
        "required": ["key", "op", "value"],
        "additionalProperties": False,
    }
