"""What the SQL worker answers. Each goes as a JSON list, in the order of its fields."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from file_search.text.wording import worded, wording_of


class Finding(NamedTuple):
    """What a reply must say of a table, or of one `column` when a statement uses it."""

    code: str
    message: str
    column: str | None = None
    answered_by: str | None = None
    """A column that was added for this. A statement that names it needs no notice."""


def packed(findings: Iterable[Finding]) -> list[Any]:
    """For JSON, which would lose their wording."""
    return [(wording_of(finding.message), *finding) for finding in findings]


def unpacked(findings: Iterable[Sequence[Any]]) -> list[Finding]:
    return [Finding(code, worded(message, wording), *rest) for wording, code, message, *rest in findings]


class Loaded(NamedTuple):
    rows: int
    columns: list[tuple[str, str]]
    """Names and types."""
    sample: list[list[Any]]
    findings: list[Finding]
    totals: int = 0
    """How many rows it has in the database `totals`."""
    basis: str = ""
    """What its rows rest on. The host adds this field and the next."""
    unfilled: str | None = None
    """A costly column that no statement has used yet."""


class Plan(NamedTuple):
    """What a statement names, in lower case."""

    tables: list[str]
    columns: list[str]
    uses_all_columns: bool
    """As with `*`."""
    catalogue: Literal["names", "columns"] | None
    """What it needs to know of every table, as SHOW TABLES does."""
    strings: list[str]
    texts: list[str]
    """Strings, as they are written, that a file could spell with look-alike characters."""


class Result(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """The first ones, as many as fit."""
    total_rows: int
    shortened_cells: int
