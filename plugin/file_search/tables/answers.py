"""What the SQL worker answers. Each goes as a JSON list, in the order of its fields."""

from typing import Any, NamedTuple


class Finding(NamedTuple):
    """What a reply must say of a table, or of one `column` when a statement uses it."""

    code: str
    message: str
    column: str | None = None


class Loaded(NamedTuple):
    rows: int
    columns: list[tuple[str, str]]
    """Names and types."""
    sample: list[list[Any]]
    findings: list[Finding]


class Plan(NamedTuple):
    """What a statement names, in lower case."""

    tables: list[str]
    aliases: list[str]
    """Its common table expressions, which it names as it names tables."""
    columns: list[str] | None
    """None if it may use any, as with `*`."""
    reads_catalogue: bool
    texts: list[str]
    """Strings, as they are written, that a file could spell with look-alike characters."""


class Result(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    """The first ones, as many as fit."""
    total_rows: int
    shortened_cells: int
