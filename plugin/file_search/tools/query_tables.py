"""The `query_tables` tool: counts, sums and rankings, by SQL over the run's tables and lines."""

from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from file_search.errors import FileSearchError
from file_search.process import deadlines
from file_search.tables import lines, session
from file_search.tables.answers import Loaded
from file_search.tables.catalogue import Catalogue
from file_search.tables.names import LINES, quoted
from file_search.tools.arguments import Arguments
from file_search.tools.base import Tool
from file_search.tools.context import Context
from file_search.tools.notices import notices_for, why_nothing_was_searched
from file_search.tools.replies import Notice, Reply, optional, optional_list
from file_search.tools.sizes import clipped, count_within, json_size, room_in

MAX_SQL_CHARACTERS = 20_000
_MAX_DESCRIBED_TABLES = 40
_MAX_FINDINGS_CHARACTERS = 5_000
_MAX_SAMPLE_CHARACTERS = 1_500
_MIN_ENTRY_CHARACTERS = 300
_MAX_ENTRY_CHARACTERS = 7_000

DESCRIPTION = """\
Count, sum, average or rank with SQL (DuckDB) over all the rows of the attached tables: CSV, sheets, JSON \
and the tables in documents. Call it without sql first, for the tables and their columns. Put column names \
in double quotes. Select _line to cite a row. For logs and transcripts, use regexp_extract on the table \
lines(file, line_number, page, text). Read the notices: they say what was guessed or left out."""


class TablesArguments(Arguments):
    sql: str | None = Field(
        default=None, description="One SELECT statement. Leave it out to list the tables."
    )


class TableColumn(BaseModel):
    name: str = Field(description="As in the table's header.")
    type: str = Field(description="Its SQL type.")


class TableEntry(BaseModel):
    """A table that SQL can read."""

    name: str = Field(description="Its name in SQL.")
    file: str | None = optional("The file that holds it. Absent for lines, which holds them all.")
    rows: int = Field(description="How many rows it has.")
    columns: list[TableColumn] = Field(
        description="Its columns. _line is the line of the file that a row is on."
    )
    sample: list[list[Any]] = Field(description="Its first rows, with long cells shortened.")


class TablesReply(Reply):
    """Without sql, the tables. With it, the result."""

    tables: list[TableEntry] | None = optional("Without sql: the tables.")
    other_tables: list[str] = optional_list("The names of the tables that there was no room to describe.")
    columns: list[str] | None = optional("With sql: the names of the result's columns.")
    rows: list[list[Any]] | None = optional("The result's first rows, as many as fit in a reply.")
    total_rows: int | None = optional("All the rows of the result, returned or not.")
    file: str | None = optional(
        "The file that _line refers to, if the statement reads the tables of just one."
    )
    notices: list[Notice] = optional_list("Whatever was cut, guessed or left out.")
    message: str | None = optional("Why there is no table, and what to try.")


def _query_tables(context: Context, arguments: TablesArguments) -> TablesReply:
    session.require_duckdb()
    catalogue, sql = Catalogue(context.corpus), arguments.sql
    if sql is not None and len(sql) > MAX_SQL_CHARACTERS:
        message = f"sql has {len(sql):,} characters; the limit is {MAX_SQL_CHARACTERS:,}."
        raise FileSearchError("limit_exceeded", message)
    reply = TablesReply(notices=notices_for(context, catalogue.files_needed(sql), arguments))
    if sql is None:
        _add_tables(context, catalogue, reply)
    else:
        _add_result(context, catalogue, sql, reply)
    return reply


def _whole_scope(context: Context, arguments: TablesArguments) -> Sequence[int]:
    if not context.settings.allow_whole_files:
        return ()
    return Catalogue(context.corpus).files_needed(arguments.sql)


def _add_result(context: Context, catalogue: Catalogue, sql: str, reply: TablesReply) -> None:
    result, tables = session.query(catalogue, context.limits, sql, room_in(context, reply))
    positions = {entry.position for name in tables if (entry := catalogue.find(name))}
    if len(positions) == 1 and LINES not in tables:
        reply.file = context.corpus.files[min(positions)].name
    reply.columns, reply.total_rows = result.columns, result.total_rows
    if room_in(context, reply) < 0:
        raise FileSearchError("limit_exceeded", "The result has too many columns for a reply. Select fewer.")
    reply.notices += _table_notices(catalogue, tables, room_in(context, reply) // 2)
    if result.shortened_cells:
        reply.notices.append(_shortened("Long cells were cut, and end in an ellipsis: see substring()."))
    reply.rows = result.rows[: count_within(result.rows, room_in(context, reply))]
    if len(reply.rows) < result.total_rows:
        advice = "Aggregate, select fewer columns, or go on with ORDER BY and OFFSET."
        reply.notices.append(
            _shortened(f"Only {len(reply.rows):,} of {result.total_rows:,} rows fit. {advice}")
        )


def _add_tables(context: Context, catalogue: Catalogue, reply: TablesReply) -> None:
    files, entries = context.corpus.files, list(catalogue)
    columns = [TableColumn(name=name, type=type_) for name, type_ in lines.COLUMNS]
    line_count = sum(file.document.line_count for file in files)
    reply.tables = [TableEntry(name=LINES, rows=line_count, columns=columns, sample=[])]
    reply.message = why_nothing_was_searched(context, range(len(files)), reply.notices)
    if not entries and not reply.message:
        reply.message = "No table was found in the files. Their text is in the table lines."
    room = room_in(context, reply)
    kept_room = room // 6 + min(json_size([entry.name for entry in entries]), room // 2)
    loaded: dict[str, Loaded] = {}
    kept_seconds = deadlines.remaining() / 2
    for entry in entries[:_MAX_DESCRIBED_TABLES]:
        room = room_in(context, reply) - kept_room
        if room < _MIN_ENTRY_CHARACTERS or deadlines.remaining() < kept_seconds:
            break
        file = files[entry.position].name
        try:
            table = session.describe(catalogue, context.limits, entry.name)
        except FileSearchError as error:
            deadlines.check()  # One table's failure costs only itself, unless the call is over.
            reply.notices.append(Notice(file=file, code="unreadable", message=clipped(error.message, 200)))
            continue
        shown = _entry(entry.name, file, table, min(room, _MAX_ENTRY_CHARACTERS))
        if left_out := len(table.columns) - len(shown.columns):
            if loaded and room < _MAX_ENTRY_CHARACTERS:
                break
            reply.notices.append(_shortened(f"{left_out:,} more columns: DESCRIBE {entry.name}."))
        reply.tables.insert(-1, shown)
        # The rest comes with the statements that it bears on.
        layout = [finding for finding in table.findings if finding.code == "table_layout"]
        loaded[entry.name] = table._replace(findings=layout)
    others = [entry.name for entry in entries if entry.name not in loaded]
    room = room_in(context, reply)
    reply.notices += _table_notices(catalogue, loaded, max(room - json_size(others), room // 4))
    if others:
        reply.other_tables = others[: count_within(others, room_in(context, reply))]
        message = f"{len(others):,} tables are not described: send DESCRIBE and a name as sql."
        if unnamed := len(others) - len(reply.other_tables):
            message += f" {unnamed:,} are not even named: a file_search hit gives its table's name."
        reply.notices.append(_shortened(message))


def _entry(name: str, file: str, table: Loaded, room: int) -> TableEntry:
    entry = TableEntry(name=name, file=file, rows=table.rows, columns=[], sample=[])
    columns = [TableColumn(name=name, type=type_) for name, type_ in table.columns]
    entry.columns = columns[: count_within(columns, room - json_size(entry))]
    sample = [row[: len(entry.columns)] for row in table.sample]
    entry.sample = sample[: count_within(sample, min(room - json_size(entry), _MAX_SAMPLE_CHARACTERS))]
    return entry


def _table_notices(catalogue: Catalogue, tables: Mapping[str, Loaded], room: int) -> list[Notice]:
    """What is to be known of these tables, starting with which are partial."""
    partial, others = [], []
    for name, table in tables.items():
        entry = catalogue.find(name)
        file = catalogue.corpus.files[entry.position].name if entry else None
        if catalogue.is_partial(name):
            message = f"The table {name} is partial, as not all was read: counts and sums may be too low."
            partial.append(Notice(file=file, code="truncated", message=message))
        for code, message, column in table.findings:
            subject = f"{name}.{quoted(column)}" if column else f"{name}:"
            others.append(
                Notice.model_validate({"file": file, "code": code, "message": f"{subject} {message}"})
            )
    notices = partial + others
    count = count_within(notices, min(room, _MAX_FINDINGS_CHARACTERS))
    if left_out := len(notices) - count:
        return [*notices[:count], _shortened(f"{left_out:,} more notices: query fewer columns to see them.")]
    return notices


def _shortened(message: str) -> Notice:
    return Notice(code="reply_shortened", message=message)


QUERY_TABLES = Tool(
    name="query_tables",
    description=DESCRIPTION,
    arguments=TablesArguments,
    reply=TablesReply,
    execute=_query_tables,
    whole_scope=_whole_scope,
    warm_up=session.start_ahead,
)
