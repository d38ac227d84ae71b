"""The tables that every run has, whatever its files. To add one, write its rows and give it an entry here."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, repeat
from typing import IO, NamedTuple

from file_search.extract.grids import grids_of
from file_search.extract.model.hidden import for_reply
from file_search.extract.text.escapes import COLOUR
from file_search.process import deadlines
from file_search.runs.corpus import Corpus
from file_search.structure.records import times_of_lines
from file_search.tables.staging import CELL, StagedRow, write_rows
from file_search.text.numbers import parse_number, suggest_decimal_comma

_BLOCK_LINES = 50_000
_SAMPLE_ROWS = 200


class BuiltIn(NamedTuple):
    columns: Mapping[str, str]
    """Names and SQL types. The first is `file`."""
    write: Callable[[Corpus, int, IO[bytes], bool], object]
    """Stages a file's rows, each after the file's position and its line. The flag asks for `costly`."""
    count_rows: Callable[[Corpus, int], int] | None = None
    """How many rows that file gives. A table without it, or without rows, is left out of the list."""
    costly: str | None = None
    """A column that is filled only once a statement uses it."""


def _write_lines(corpus: Corpus, position: int, stream: IO[bytes], with_times: bool) -> None:
    document = corpus.files[position].document
    times = times_of_lines(document) if with_times and corpus.structure.is_log(position) else repeat("")
    end = document.line_count + 1
    for first, stop in pairwise(sorted({*range(1, end, _BLOCK_LINES), *document.page_starts, end})):
        deadlines.check()
        form = CELL.join((str(position), "%d", str(document.page_of(first) or ""), "%s", "%s\n"))
        lines = (
            COLOUR.sub("", for_reply(document, first, document.lines(first, stop - 1)))
            .replace(CELL, " ")
            .split("\n")
        )
        stream.write("".join(map(form.__mod__, zip(range(first, stop), lines, times, strict=False))).encode())


def _cells(corpus: Corpus, position: int) -> Iterator[StagedRow]:
    grids = grids_of(corpus.files[position].document)
    for ordinal, grid in enumerate(grids, 1):
        sheet = grid.sheet or (str(ordinal) if len(grids) > 1 else "")
        sample = (cell for row in grid.rows(1, _SAMPLE_ROWS) for cell in row.values)
        decimal_comma = suggest_decimal_comma(sample, by_default=grid.has_decimal_commas)
        for row in grid.rows():
            for column, (text, value) in enumerate(zip(row.cells, row.values, strict=True), 1):
                if text:
                    found = parse_number(value, decimal_comma=decimal_comma)
                    number = f"{found.value / (100 if found.unit == '%' else 1)}" if found else ""
                    yield position, row.line, [sheet, str(row.number), str(column), text, number]


def _messages(corpus: Corpus, position: int) -> Iterator[StagedRow]:
    for one in corpus.structure.messages(position):
        yield position, one.line_number, [one.time or "", one.sender or "", one.subject or "", one.text]


def _count_messages(corpus: Corpus, position: int) -> int:
    count: int = corpus.cache.get_or_build(
        ("message count", corpus.files[position].key),
        lambda: sum(1 for _ in corpus.structure.messages(position)),
        lambda _: 200,
    )
    return count


def _columns(declared: str) -> dict[str, str]:
    return dict(map(str.split, f"file VARCHAR, {declared}".split(",")))


BUILT_IN = {
    "messages": BuiltIn(
        _columns("time TIMESTAMP, sender VARCHAR, subject VARCHAR, text VARCHAR, _line BIGINT"),
        lambda corpus, position, stream, _: write_rows(_messages(corpus, position), stream),
        _count_messages,
    ),
    "cells": BuiltIn(
        _columns("sheet VARCHAR, row BIGINT, column BIGINT, text VARCHAR, number DOUBLE, _line BIGINT"),
        lambda corpus, position, stream, _: write_rows(_cells(corpus, position), stream),
    ),
    "lines": BuiltIn(
        _columns("line_number BIGINT, page BIGINT, text VARCHAR, time TIMESTAMP"),
        _write_lines,
        lambda corpus, position: corpus.files[position].document.line_count,
        costly="time",
    ),
}
