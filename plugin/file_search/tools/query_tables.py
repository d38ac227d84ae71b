"""The `query_tables` tool: counts, sums and rankings, by SQL over the run's tables and lines."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field, SkipValidation

from file_search.errors import FileSearchError
from file_search.process import deadlines
from file_search.tables import session
from file_search.tables.answers import Loaded
from file_search.tables.built_in import BUILT_IN
from file_search.tables.catalogue import Catalogue
from file_search.tables.names import ALL, quoted
from file_search.text.wording import Wording, joined, say, wording_of
from file_search.tools.arguments import Arguments, FileNames, scope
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
_MAX_PARTS_CHARACTERS = 200
_MAX_BASES = 3

DESCRIPTION = """\
Count, sum, average or rank with SQL (DuckDB) over all the rows of the attached tables: CSV, sheets, JSON \
and the tables in documents. Call it without sql first, for the tables and their columns. Put column names \
in double quotes. Select _line to cite a row. For logs, use regexp_extract on the table \
lines(file, line_number, page, text, time). Mail, chats and transcripts are in messages(file, time, sender, \
subject, text, _line), in UTC. For an odd layout, cells(file, sheet, "row", "column", text, number, _line) \
has every cell. Read the notices: they say what was guessed or left out."""


class TablesArguments(Arguments):
    sql: str | None = Field(
        default=None, description="One SELECT statement. Leave it out to list the tables."
    )
    file: FileNames = Field(
        default=None, description="List only the tables of these files: a name, or a glob like 2025/*.csv."
    )


class TableColumn(BaseModel):
    name: str = Field(description="As in the table's header.")
    type: str = Field(description="Its SQL type.")


class TableEntry(BaseModel):
    """A table that SQL can read."""

    name: str = Field(description="Its name in SQL.")
    file: str | None = optional("The file that holds it. Absent for a table of several files.")
    parts: list[str] = optional_list(
        "For like files: the tables that it joins, which can be read alone. An ellipsis stands for more."
    )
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
    # Validation would turn a Message into a plain string.
    basis: SkipValidation[str | None] = optional("What the result rests on: lines, records and totals.")
    basis_wording: Wording = optional_list("With highlights: that line's templates, as in a notice.")
    notices: list[Notice] = optional_list("Whatever was cut, guessed or left out.")
    message: str | None = optional("Why there is no table, and what to try.")


def _query_tables(context: Context, arguments: TablesArguments) -> TablesReply:
    session.require_duckdb()
    catalogue, sql = _catalogue(context, arguments), arguments.sql
    if sql is not None and len(sql) > MAX_SQL_CHARACTERS:
        message = f"sql has {len(sql):,} characters; the limit is {MAX_SQL_CHARACTERS:,}."
        raise FileSearchError("limit_exceeded", message)
    needed = catalogue.files_needed(sql)
    covers_all = set(needed).issuperset(catalogue.scope)
    reply = TablesReply(notices=notices_for(context, needed, arguments, left_out=covers_all))
    if sql is None:
        _add_tables(context, catalogue, reply)
    else:
        _add_result(context, catalogue, sql, reply)
    return reply


def _whole_scope(context: Context, arguments: TablesArguments) -> Sequence[int]:
    if not context.settings.allow_whole_files:
        return ()
    return _catalogue(context, arguments).files_needed(arguments.sql)


def _catalogue(context: Context, arguments: TablesArguments) -> Catalogue:
    return Catalogue(context.corpus, scope(context, arguments.file, None))


def _add_result(context: Context, catalogue: Catalogue, sql: str, reply: TablesReply) -> None:
    result, tables = session.query(catalogue, context.limits, sql, room_in(context, reply))
    files = {_file_of(catalogue, name) for name in tables}
    reply.file = files.pop() if len(files) == 1 else None
    reply.basis = joined(*[table.basis for table in tables.values()][:_MAX_BASES]) or None
    reply.columns, reply.total_rows = result.columns, result.total_rows
    if room_in(context, reply) < 0:
        raise FileSearchError("limit_exceeded", "The result has too many columns for a reply. Select fewer.")
    reply.notices += _table_notices(catalogue, tables, room_in(context, reply) // 2)
    if result.shortened_cells:
        reply.notices.append(_shortened(say("Long cells were cut, and end in an ellipsis: see substring().")))
    reply.rows = result.rows[: count_within(result.rows, room_in(context, reply))]
    if len(reply.rows) < result.total_rows:
        message = say(
            "Only {count:,} of {total:,} rows fit. Aggregate, select fewer columns, or go on with ORDER BY "
            "and OFFSET.",
            count=len(reply.rows),
            total=result.total_rows,
        )
        reply.notices.append(_shortened(message))
    if context.highlights:
        reply.basis_wording = wording_of(reply.basis)


def _add_tables(context: Context, catalogue: Catalogue, reply: TablesReply) -> None:
    names = catalogue.listed()
    reply.tables = list(_built_in_entries(catalogue))
    reply.message = why_nothing_was_searched(context, catalogue.scope, reply.notices)
    if not names and len(reply.tables) == 1 and not reply.message:
        reply.message = "No table was found in the files. Their text is in the table lines."
    room = room_in(context, reply)
    kept_room = room // 6 + min(json_size(names), room // 2)
    loaded: dict[str, Loaded] = {}
    kept_seconds = deadlines.remaining() / 2
    for name in names[:_MAX_DESCRIBED_TABLES]:
        room = room_in(context, reply) - kept_room
        if room < _MIN_ENTRY_CHARACTERS or deadlines.remaining() < kept_seconds:
            break
        file = _file_of(catalogue, name)
        try:
            table = session.describe(catalogue, context.limits, name)
        except FileSearchError as error:
            deadlines.check()  # One table's failure costs only itself, unless the call is over.
            reply.notices.append(Notice(file=file, code="unreadable", message=clipped(error.message, 200)))
            continue
        shown = _entry(catalogue, name, table, min(room, _MAX_ENTRY_CHARACTERS))
        if left_out := len(table.columns) - len(shown.columns):
            if loaded and room < _MAX_ENTRY_CHARACTERS:
                break
            message = say("{count:,} more columns: DESCRIBE {name}.", count=left_out, name=name)
            reply.notices.append(_shortened(message))
        reply.tables.insert(len(loaded), shown)
        # The rest comes with the statements that it bears on.
        layout = [finding for finding in table.findings if finding.code == "table_layout"]
        loaded[name] = table._replace(findings=layout)
    others = [name for name in names if name not in loaded]
    room = room_in(context, reply)
    reply.notices += _table_notices(catalogue, loaded, max(room - json_size(others), room // 4))
    if others:
        reply.other_tables = others[: count_within(others, room_in(context, reply))]
        message = say("{count:,} tables are not described: give file to list fewer.", count=len(others))
        if unnamed := len(others) - len(reply.other_tables):
            message = joined(message, say("{count:,} are not even named.", count=unnamed))
        reply.notices.append(_shortened(message))


def _built_in_entries(catalogue: Catalogue) -> Iterator[TableEntry]:
    for name, table in BUILT_IN.items():
        count = table.count_rows
        rows = sum(count(catalogue.corpus, position) for position in catalogue.scope) if count else 0
        if rows or name == "lines":
            columns = [TableColumn(name=column, type=type_) for column, type_ in table.columns.items()]
            yield TableEntry(name=name, rows=rows, columns=columns, sample=[])


def _file_of(catalogue: Catalogue, name: str) -> str | None:
    parts = catalogue.parts(name)
    return catalogue.corpus.files[parts[0].position].name if len(parts) == 1 else None


def _entry(catalogue: Catalogue, name: str, table: Loaded, room: int) -> TableEntry:
    entry = TableEntry(name=name, file=_file_of(catalogue, name), rows=table.rows, columns=[], sample=[])
    if name.startswith(ALL):
        parts = [part.name for part in catalogue.parts(name)]
        count = count_within(parts, _MAX_PARTS_CHARACTERS)
        entry.parts = parts if count == len(parts) else [*parts[:count], "…"]
    columns = [TableColumn(name=name, type=type_) for name, type_ in table.columns]
    entry.columns = columns[: count_within(columns, room - json_size(entry))]
    sample = [row[: len(entry.columns)] for row in table.sample]
    entry.sample = sample[: count_within(sample, min(room - json_size(entry), _MAX_SAMPLE_CHARACTERS))]
    return entry


def _table_notices(catalogue: Catalogue, tables: Mapping[str, Loaded], room: int) -> list[Notice]:
    """What is to be known of these tables, starting with which are partial."""
    partial, others = [], []
    for name, table in tables.items():
        file = _file_of(catalogue, name)
        if catalogue.is_partial(name):
            message = say(
                "The table {name} is partial, as not all was read: counts and sums may be too low.", name=name
            )
            partial.append(Notice(file=file, code="truncated", message=message))
        for finding in table.findings:
            subject = f"{name}.{quoted(finding.column)}" if finding.column else f"{name}:"
            message = say("{subject} {finding}", subject=subject, finding=finding.message)
            others.append(Notice.model_validate({"file": file, "code": finding.code, "message": message}))
    notices = partial + others
    count = count_within(notices, min(room, _MAX_FINDINGS_CHARACTERS))
    if left_out := len(notices) - count:
        message = say("{count:,} more notices: query fewer columns to see them.", count=left_out)
        return [*notices[:count], _shortened(message)]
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
