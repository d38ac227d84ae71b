"""What the readers of numbers and of dates share: a column of text, and the reading that they propose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

STORAGE = "storage"


class Form(NamedTuple):
    """The cells of a column that differ only in their digits, 0 aside, or that are all words."""

    example: str
    """The first of them."""
    cells: int
    line: int


class Rows(NamedTuple):
    """The stored table that is being given its types."""

    connection: DuckDBPyConnection
    name: str
    line: str
    """SQL for a row's source line."""

    def select(self, expressions: str, condition: str = "true") -> list[tuple[Any, ...]]:
        return self.connection.execute(f"SELECT {expressions} FROM {self.name} WHERE {condition}").fetchall()


class Column(NamedTuple):
    rows: Rows
    cell: str
    """What the stored table calls it."""
    name: str
    plain_type: str | None = None
    """The one of `staging.PLAIN_TYPES` that it was loaded with, if it was never text."""

    def aggregate(self, expressions: str, source: str = "cells") -> tuple[Any, ...]:
        """One row of aggregates over `source`, a query on `cells(v, line)`: those that are not empty."""
        cells = f"SELECT {self.cell}, {self.rows.line} FROM {self.rows.name} WHERE {self.cell} NOT NULL"
        query = f"WITH cells(v, line) AS ({cells}) SELECT {expressions} FROM {source}"
        return self.rows.connection.execute(query).fetchall()[0]

    def alter(self, type_: str, expression: str) -> None:
        """Replace each cell by `expression`, in which `{v}` stands for it."""
        value = expression.replace("{v}", self.cell)
        self.rows.connection.execute(
            f"ALTER TABLE {self.rows.name} ALTER {self.cell} TYPE {type_} USING {value}"
        )

    def derived(self, suffix: str, name: str, expression: str) -> "Column":
        """A new column of text, from `expression` on this one's cells."""
        added = Column(self.rows, f"{self.cell}_{suffix}", name)
        self.rows.connection.execute(f"ALTER TABLE {self.rows.name} ADD {added.cell} VARCHAR")
        added.alter("VARCHAR", expression.replace("{v}", self.cell))
        return added


@dataclass(frozen=True)
class Reading:
    type: str
    expression: str
    """SQL for a cell's value, in which `{v}` stands for its text.

    On text that does not fit it gives NULL and never fails, since DuckDB converts deleted rows too.
    """
    doubts: Sequence[str] = ()
    """What it guesses or changes. Each goes on from the column's name."""
    unit: str = "NULL"
    """SQL for a cell's currency or unit."""


def literal(value: str | bool | None) -> str:
    if not isinstance(value, str):
        return "NULL" if value is None else str(value)
    return "'" + value.replace("'", "''").replace("\0", "") + "'"


def matches(pattern: str, value: str = "v") -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"
