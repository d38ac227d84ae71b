"""What the readers of numbers and of dates share: a column of text, and the reading that they propose."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

STORAGE = "storage"
STAGED = f"{STORAGE}._staged"
"""The table that is being loaded."""
LINE = "_line_of(line, rowid)"
"""The source line of one of its rows."""
MAX_LINES_NAMED = 8


class Form(NamedTuple):
    """The cells of a column that differ only in their digits, 0 aside, or that are all words."""

    example: str
    """The first of them."""
    cells: int
    line: int


@dataclass(frozen=True)
class Column:
    connection: DuckDBPyConnection
    cell: str
    """What the stored table calls it."""
    name: str
    plain_type: str | None = None
    """The one of `staging.PLAIN_TYPES` that it was loaded with, if it was never text."""

    def aggregate(self, expressions: str, source: str = "cells") -> tuple[Any, ...]:
        """One row of aggregates over `source`, a query on `cells(v, line)`: those that are not empty."""
        cells = f"SELECT {self.cell}, {LINE} FROM {STAGED} WHERE {self.cell} NOT NULL"
        query = f"WITH cells(v, line) AS ({cells}) SELECT {expressions} FROM {source}"
        return self.connection.execute(query).fetchall()[0]

    def alter(self, type_: str, expression: str) -> None:
        """Replace each cell by `expression`, in which `{v}` stands for it."""
        value = expression.replace("{v}", self.cell)
        self.connection.execute(f"ALTER TABLE {STAGED} ALTER {self.cell} TYPE {type_} USING {value}")

    def derived(self, suffix: str, name: str, expression: str) -> "Column":
        """A new column of text, from `expression` on this one's cells."""
        added = Column(self.connection, f"{self.cell}_{suffix}", name)
        self.connection.execute(f"ALTER TABLE {STAGED} ADD {added.cell} VARCHAR")
        added.alter("VARCHAR", expression.replace("{v}", self.cell))
        return added


@dataclass(frozen=True)
class Reading:
    type: str
    expression: str
    """SQL for a cell's value, in which `{v}` stands for its text.

    On text that does not fit it gives NULL and never fails, since DuckDB converts deleted rows too.
    """
    fits_all: bool = False
    """Whether every cell is known to fit already, which saves counting."""
    doubts: Sequence[str] = ()
    """What it guesses or changes. Each goes on from the column's name."""
    unit: str = "NULL"
    """SQL for a cell's currency or unit."""


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def matches(pattern: str, value: str = "v") -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"
