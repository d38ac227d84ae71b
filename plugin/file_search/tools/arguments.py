"""Arguments as models really send them, and those that several tools share."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator
from rapidfuzz import fuzz, process

from file_search.inputs.metadata import MAX_FILTERS, Filter
from file_search.settings import NodeSettings
from file_search.tools.context import Context
from file_search.tools.sizes import clipped

MAX_CONTEXT_LINES = 40

_MAX_UNKNOWN_NAMED = 3
# What models call an argument, where no likeness of spelling leads to its name.
_ALSO_KNOWN_AS = {
    "top_k": ("k", "limit", "max_results", "n", "num_results"),
    "file": ("path", "paths", "glob", "document"),
    "pattern": ("query", "regex", "file", "path", "glob"),
    "limit": ("top_k", "max_count", "max_results", "head_limit"),
    "alternatives": ("queries", "synonyms"),
}
_MEANS_DEFAULT = ("", "none", "null")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Arguments(BaseModel):
    """Forgives what models commonly send: unknown keys, quoted numbers, and stand-ins for "not given"."""

    model_config = ConfigDict(frozen=True, extra="ignore", coerce_numbers_to_str=True)

    _unknown: tuple[str, ...] = PrivateAttr(default=())

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Checked arguments, which remember the keys that they passed over. Raises ValidationError."""
        arguments = cls.model_validate(given)
        arguments._unknown = tuple(
            _encodable(str(name))
            for name, value in given.items()
            # A tool that does not take `whole_files` reads whole files by itself.
            if name not in cls.__pydantic_fields__ and name != "whole_files" and value is not None
        )
        return arguments

    def ignored(self, settings: NodeSettings) -> str:
        """Names the keys that were passed over, each with the argument that it may mean."""
        valid, sentences = self.offered(settings) if self._unknown else [], []
        for name in self._unknown[:_MAX_UNKNOWN_NAMED]:
            alike = process.extract(name[:60].lower(), valid, scorer=fuzz.ratio, score_cutoff=60)
            meant = [one for one in reversed(valid) if name in _ALSO_KNOWN_AS.get(one, ())]
            meant += [one for one, _, _ in alike]
            guess = f": did you mean {meant[0]}?" if meant else "."
            sentences.append(f"{clipped(name, 40)} is not an argument and was ignored{guess}")
        if len(self._unknown) > _MAX_UNKNOWN_NAMED or not all(one.endswith("?") for one in sentences):
            sentences.append(f"Valid: {', '.join(valid)}.")
        return " ".join(sentences)

    @classmethod
    def offered(cls, settings: NodeSettings | None) -> list[str]:
        """The arguments that a model is told of. A program may give any."""
        hidden = set()
        if settings and (settings.whole_files or not settings.allow_whole_files):
            hidden.add("whole_files")
        if settings and not settings.metadata_keys:
            hidden.add("filters")
        return [name for name in cls.__pydantic_fields__ if name not in hidden]

    @model_validator(mode="before")
    @classmethod
    def _forgive(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        kept = {}
        for name, declared in cls.__pydantic_fields__.items():
            value = given.get(name)
            means_default = isinstance(value, str) and value.strip().lower() in _MEANS_DEFAULT
            if value is not None and (declared.is_required() or not means_default):
                kept[name] = _encodable(value)
        return kept


def _encodable(value: Any) -> Any:
    """Without the lone surrogates that JSON can spell and UTF-8 cannot."""
    if isinstance(value, list | tuple):
        return [_encodable(item) if isinstance(item, str) else item for item in value]
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _decoded(value: Any) -> Any:
    """A list or an object that came as JSON text, as it does from hosts whose arguments are all strings."""
    if isinstance(value, str) and "".join(value[:40].split()).startswith(('["', '{"', "[{", "[]")):
        with suppress(ValueError, RecursionError):
            return _encodable(json.loads(value))
    return value


def as_list(value: Any) -> Any:
    """One item stands for the list of it."""
    value = _decoded(value)
    return value if isinstance(value, list) else [value]


def _names(value: Any) -> Any:
    value = _decoded(value)
    return None if value == [] else value


FileNames = Annotated[str | list[str] | None, BeforeValidator(_names)]
"""The schema says string, which every host takes. A list is accepted as well."""

OnlyFiles = Annotated[
    FileNames, Field(description="Search only these files: a name, or a glob like *.pdf or {a.txt,b.txt}.")
]
WholeFiles = Annotated[
    bool, Field(description="Read past the cuts that a truncated notice reports. Slower at first.")
]
Conditions = Annotated[
    list[Filter] | None,
    Field(
        max_length=MAX_FILTERS,
        description="Keep only the files whose metadata meets all of these. Op in takes a list.",
    ),
    BeforeValidator(as_list),
]


def scope(context: Context, names: str | list[str] | None, filters: list[Filter] | None) -> Sequence[int]:
    """The positions of the files that a call is about. Raises on a name or a filter that can fit none."""
    corpus = context.corpus
    if not corpus.files:
        return ()
    context.check_length("file", names if isinstance(names, str) else "")
    with context.naming(names):
        positions = corpus.scope(names, filters)
    return range(len(corpus.files)) if positions is None else positions
