"""What a builder says about a file, and the filters that choose files by it."""

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from file_search.errors import FileSearchError
from file_search.settings import explain

Value: TypeAlias = str | bool | int | float
Metadata: TypeAlias = Mapping[str, Value | list[str]]

MAX_KEYS = 32
MAX_KEY_CHARACTERS = 64
MAX_VALUE_CHARACTERS = 512
MAX_LIST_ITEMS = 100
MAX_FILTERS = 32
_MAX_CHOICES = 1_000

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "eq": operator.eq,
    "in": operator.eq,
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
        if len(items_of(self.value)) > _MAX_CHOICES:
            raise ValueError(f"op 'in' takes at most {_MAX_CHOICES:,} values")
        return self


Filters: TypeAlias = Iterable[Filter | Mapping[str, Any]] | None

_FILTERS = TypeAdapter(list[Filter])


class _UnfitFilterError(FileSearchError):
    def __init__(self, problem: str, advice: str) -> None:
        super().__init__("invalid_arguments", f"{problem} {advice}")
        self.problem = problem


def items_of(value: Value | Sequence[Value]) -> Sequence[Value]:
    """A list's items, or the one value."""
    return [value] if isinstance(value, str | int | float) else value


def kind_of(value: Value) -> str:
    return "boolean" if isinstance(value, bool) else "string" if isinstance(value, str) else "number"


def check_metadata(given: object) -> dict[str, Value | list[str]]:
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
        if not _is_sound(value):
            raise _invalid(
                f"is flat: {key!r} must be a finite number, a boolean, a string of at most "
                f"{MAX_VALUE_CHARACTERS} characters, or a list of at most {MAX_LIST_ITEMS} such strings"
            )
    return {key: list(value) if isinstance(value, list | tuple) else value for key, value in given.items()}


def _is_sound(value: object) -> bool:
    if isinstance(value, list | tuple):
        return len(value) <= MAX_LIST_ITEMS and all(isinstance(one, str) and _is_sound(one) for one in value)
    if isinstance(value, str):
        storable = "\0" not in value and value.encode(errors="replace").decode() == value
        return storable and len(value) <= MAX_VALUE_CHARACTERS
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int) and abs(value) < 2**63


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
            kinds.setdefault(key, set()).add("string" if isinstance(value, list) else kind_of(value))
    for one in filters:
        wrong = [value for value in items_of(one.value) if kind_of(value) not in kinds.get(one.key, ())]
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
        raise _UnfitFilterError(problem, advice)


@contextmanager
def hiding_keys() -> Iterator[None]:
    """Around a check of a run's filters whose error a model may see: the keys are of files outside them."""
    try:
        yield
    except _UnfitFilterError as error:
        message = f"{error.problem} The builder of this agent must correct the run's filters."
        raise FileSearchError(error.code, message) from None


def meets(metadata: Metadata, filters: Iterable[Filter]) -> bool:
    return all(_holds(one, metadata) for one in filters)


def _holds(one: Filter, metadata: Metadata) -> bool:
    if one.key not in metadata:
        return False
    found = items_of(metadata[one.key])
    # Python holds True equal to 1, and cannot order a string and a number.
    pairs = [
        (item, value) for item in found for value in items_of(one.value) if kind_of(item) == kind_of(value)
    ]
    if one.op == "ne":
        return bool(pairs or not found) and all(item != value for item, value in pairs)
    return any(_COMPARISONS[one.op](item, value) for item, value in pairs)
