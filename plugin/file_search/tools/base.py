"""What a tool is: a name, a description, two models and a function.

Every way in (Python, HTTP, MCP, adapters) parses and executes here, and every schema derives from the models.
"""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from file_search.corpus import Corpus
from file_search.errors import FileSearchError
from file_search.limits import Limits
from file_search.settings import NodeSettings, explain
from file_search.tools.replies import Reply

RawArguments: TypeAlias = Mapping[str, Any] | str | bytes | None

_MEANS_DEFAULT = ("", "none", "null")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, kw_only=True)
class Context:
    """All that a call may see."""

    corpus: Corpus
    settings: NodeSettings
    limits: Limits = field(default_factory=Limits)
    late_files: tuple[str, ...] = ()
    """Names of files that came after the run's first call."""

    def check_length(self, argument: str, text: str) -> None:
        """Hold a query or a pattern to its limit."""
        limit = self.limits.max_query_characters
        if len(text) > limit:
            raise FileSearchError(
                "limit_exceeded",
                f"{argument} has {len(text):,} characters; the limit is {limit:,} (max_query_characters).",
            )


class Arguments(BaseModel):
    """Forgives what models commonly send: unknown keys, quoted numbers, and stand-ins for "not given"."""

    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        kept = {}
        for name, declared in cls.__pydantic_fields__.items():
            if name not in given:
                continue
            value = given[name]
            if isinstance(value, str):
                if value.strip().lower() in _MEANS_DEFAULT and not declared.is_required():
                    continue
                value = _SURROGATE.sub("\ufffd", value)
            if value is not None:
                kept[name] = value
        return kept


ArgumentsT = TypeVar("ArgumentsT", bound=Arguments)
ReplyT = TypeVar("ReplyT", bound=Reply)


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[ArgumentsT, ReplyT]):
    name: str
    description: str
    arguments: type[ArgumentsT]
    reply: type[ReplyT]
    execute: Callable[[Context, ArgumentsT], ReplyT]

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
            return self.arguments.model_validate(given or {})
        except ValidationError as error:
            raise self._invalid(explain(error)) from error

    def invoke(self, context: Context, arguments: RawArguments) -> ReplyT:
        """Parse, then execute. Raises FileSearchError."""
        return self.execute(context, self.parse(arguments))

    def schema(self) -> dict[str, Any]:
        """What a model is offered: `name`, `description`, and `parameters` as plain JSON Schema."""
        full = self.arguments.model_json_schema()
        properties = {name: _plain(schema) for name, schema in full["properties"].items()}
        parameters = {"type": "object", "properties": properties, "required": full.get("required", [])}
        return {"name": self.name, "description": self.description, "parameters": parameters}

    def _invalid(self, problem: str) -> FileSearchError:
        names = ", ".join(
            name + (" (required)" if declared.is_required() else "")
            for name, declared in self.arguments.model_fields.items()
        )
        return FileSearchError("invalid_arguments", f"{problem} {self.name} takes: {names}.")


def _plain(schema: dict[str, Any]) -> dict[str, Any]:
    """Without titles and null branches, which cost tokens and which some hosts refuse."""
    branch: dict[str, Any] = next((one for one in schema.get("anyOf", []) if one.get("type") != "null"), {})
    return branch | {
        key: value for key, value in schema.items() if key not in ("title", "anyOf") and value is not None
    }
