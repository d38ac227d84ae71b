"""What a builder says about a file, and the filters that choose files by it."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from file_search.errors import FileSearchError
from file_search.settings import explain

Value: TypeAlias = str | bool | int | float
Metadata: TypeAlias = Mapping[str, Value]

MAX_KEYS = 32
MAX_KEY_CHARACTERS = 64
MAX_VALUE_CHARACTERS = 512
MAX_FILTERS = 32
_MAX_CHOICES = 1_000

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "gt": operator.gt,
    "gte": operator.ge,
    "lt": operator.lt,
    "lte": operator.le,
}


class Filter(BaseModel):
    """A condition on one key of a file's metadata. A file without that key meets none, not even `ne`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    key: str = Field(max_length=MAX_KEY_CHARACTERS)
    op: Literal["eq", "ne", "gt", "gte", "lt", "lte", "in"] = "eq"
    value: Value | list[Value]

    @model_validator(mode="after")
    def _fits_its_operator(self) -> "Filter":
        if isinstance(self.value, list) != (self.op == "in"):
            raise ValueError("op 'in' takes a list of values, and any other op takes one value")
        if len(_values(self)) > _MAX_CHOICES:
            raise ValueError(f"op 'in' takes at most {_MAX_CHOICES:,} values")
        return self


Filters: TypeAlias = Iterable[Filter | Mapping[str, Any]] | None

_FILTERS = TypeAdapter(list[Filter])


def kind_of(value: Value) -> str:
    return "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"


def check_metadata(given: object) -> dict[str, Value]:
    """A copy of `given`, which must be flat. Raises `invalid_file`."""
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        raise _invalid(f"must be keys and their values, not {type(given).__name__}")
    if len(given) > MAX_KEYS:
        raise _invalid(f"has at most {MAX_KEYS} keys")
    for key, value in given.items():
        if not isinstance(key, str) or not 0 < len(key) <= MAX_KEY_CHARACTERS or not key.isprintable():
            raise _invalid(f"has keys of 1 to {MAX_KEY_CHARACTERS} printable characters")
        if not isinstance(value, str | int | float) or not _is_sound(value):
            raise _invalid(
                f"is flat: {key!r} must be a finite number, a boolean, "
                f"or a string of at most {MAX_VALUE_CHARACTERS} characters"
            )
    return dict(given)


def _is_sound(value: Value) -> bool:
    if isinstance(value, str):
        storable = "\0" not in value and value.encode(errors="replace").decode() == value
        return storable and len(value) <= MAX_VALUE_CHARACTERS
    return math.isfinite(value) if isinstance(value, float) else abs(value) < 2**63


def _invalid(problem: str) -> FileSearchError:
    return FileSearchError("invalid_file", f"A file's metadata {problem}.")


def parse_filters(given: Filters) -> tuple[Filter, ...]:
    """A builder's filters, from Filters or dicts. Raises `invalid_arguments`."""
    try:
        filters = tuple(_FILTERS.validate_python([] if given is None else given))
    except ValidationError as error:
        message = f'filters is a list of {{"key", "op", "value"}}. {explain(error)}'
        raise FileSearchError("invalid_arguments", message) from error
    if len(filters) > MAX_FILTERS:
        raise FileSearchError("invalid_arguments", f"filters holds at most {MAX_FILTERS} conditions.")
    return filters


def check_filters(filters: Sequence[Filter], files: Iterable[Metadata], declared: Iterable[str] = ()) -> None:
    """Refuse a filter that no file could meet by its key or its type: it would find nothing, in silence.

    `declared` keys are valid even if no file has them. Raises `invalid_arguments`, naming keys and no value.
    """
    if not filters:
        return
    kinds: dict[str, set[str]] = {key: set() for key in declared}
    for metadata in files:
        for key, value in metadata.items():
            kinds.setdefault(key, set()).add(kind_of(value))
    for one in filters:
        wrong = [value for value in _values(one) if kind_of(value) not in kinds.get(one.key, ())]
        if one.key not in kinds:
            problem = f"No file has the metadata key {one.key!r}."
        elif wrong and kinds[one.key]:
            problem = f"The value given for {one.key!r} is a {kind_of(wrong[0])}, which it never is."
        else:
            continue
        valid = ", ".join(
            f"{key} ({' or '.join(sorted(found)) or 'on no file'})"
            for key, found in sorted(kinds.items())[:50]
        )
        advice = f"Valid keys: {valid}." if valid else "No file has metadata: leave filters out."
        raise FileSearchError("invalid_arguments", f"{problem} {advice}")


def meets(metadata: Metadata, filters: Iterable[Filter]) -> bool:
    return all(_holds(one, metadata) for one in filters)


def _holds(one: Filter, metadata: Metadata) -> bool:
    if one.key not in metadata:
        return False
    found = metadata[one.key]
    # Python holds True equal to 1, and cannot order a string and a number.
    alike = [value for value in _values(one) if kind_of(value) == kind_of(found)]
    if one.op == "ne":
        return bool(alike) and found not in alike
    return found in alike if one.op == "in" else any(_COMPARISONS[one.op](found, value) for value in alike)


def _values(one: Filter) -> list[Value]:
    return one.value if isinstance(one.value, list) else [one.value]
