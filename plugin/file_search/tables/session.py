"""One call's use of a worker: load the tables that it needs, run its statement, and explain what fails."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from typing import IO, NamedTuple

from file_search.errors import FileSearchError
from file_search.limits import Limits
from file_search.process.extras import needs_extra
from file_search.process.worker import WorkerError
from file_search.tables.advice import explained, unknown_table
from file_search.tables.answers import Finding, Loaded, Plan, Result
from file_search.tables.catalogue import Catalogue
from file_search.tables.lines import write_lines
from file_search.tables.names import LINES
from file_search.tables.sources.surroundings import warnings_about
from file_search.tables.workers import POOL, SqlWorker


class _CrowdedError(Exception):
    """A worker ran out of memory, and ended, while it held tables that the call does not need."""


class Answer(NamedTuple):
    result: Result
    tables: dict[str, Loaded]
    """Those that the statement names, each with the findings that bear on it."""


def require_duckdb() -> None:
    """Raises `missing_extra`, without importing what only the worker needs."""
    with needs_extra("tables"):
        if find_spec("duckdb") is None:
            raise ModuleNotFoundError("No module named 'duckdb'")


def start_ahead(limits: Limits) -> None:
    with suppress(FileSearchError):  # The call names the missing extra.
        require_duckdb()
        POOL.start_ahead(int(limits.sql_memory_bytes))


def describe(catalogue: Catalogue, limits: Limits, name: str) -> Loaded:
    """Load one table. Raises `limit_exceeded` if it is too large."""
    while True:
        with suppress(_CrowdedError), _worker(catalogue, limits, f"Loading the table {name}") as worker:
            return _load(worker, catalogue, limits, [name])[name]


def query(catalogue: Catalogue, limits: Limits, sql: str, room: int) -> Answer:
    """Run a statement, keeping the rows that fit in `room` characters."""
    while True:
        with suppress(_CrowdedError), _worker(catalogue, limits, "The statement") as worker:
            return _query(worker, catalogue, limits, sql, room)


def _query(worker: SqlWorker, catalogue: Catalogue, limits: Limits, sql: str, room: int) -> Answer:
    try:
        plan = Plan(*worker.call("plan", sql, seconds=limits.sql_timeout_seconds))
    except FileSearchError as error:
        raise explained(error, {}) from error
    names = [name for name in plan.tables if catalogue.key_of(name)]
    if unknown := [name for name in plan.tables if name not in (*names, *plan.aliases)]:
        raise unknown_table(unknown[0], catalogue)
    needed = [LINES, *(entry.name for entry in catalogue)] if plan.reads_catalogue else names
    tables = _load(worker, catalogue, limits, needed)
    try:
        result = Result(*worker.call("run", sql, room, seconds=limits.sql_timeout_seconds))
    except FileSearchError as error:
        raise explained(error, {name: tables[name] for name in names}) from error
    for name in names if plan.texts else ():
        table = tables[name]
        columns = [column for column, type_ in table.columns if type_ == "VARCHAR" and _uses(plan, column)]
        missed = worker.call("lookalikes", name, columns, plan.texts, seconds=limits.sql_timeout_seconds)
        tables[name] = table._replace(findings=[*(Finding(*one) for one in missed), *table.findings])
    return Answer(result, {name: _bearing_on(plan, tables[name]) for name in names})


def _uses(plan: Plan, column: str) -> bool:
    return plan.columns is None or column.lower() in plan.columns


def _bearing_on(plan: Plan, table: Loaded) -> Loaded:
    used = [finding for finding in table.findings if finding.column is None or _uses(plan, finding.column)]
    return table._replace(findings=used)


@contextmanager
def _worker(catalogue: Catalogue, limits: Limits, task: str) -> Iterator[SqlWorker]:
    with (
        _limits_named(task, limits, "sql_timeout_seconds"),
        POOL.lend(int(limits.sql_memory_bytes), lambda name, key: catalogue.key_of(name) == key) as worker,
    ):
        yield worker


def _load(worker: SqlWorker, catalogue: Catalogue, limits: Limits, names: Sequence[str]) -> dict[str, Loaded]:
    for name in names:
        if name in worker.tables:
            continue
        with _limits_named(f"Loading the table {name}", limits, "parse_timeout_seconds"):
            try:
                worker.load(
                    name,
                    catalogue.key_of(name),
                    partial(_stage, catalogue, name),
                    limits.parse_timeout_seconds,
                )
            except WorkerError as error:
                if error.cause in ("memory", "crashed") and worker.tables.keys() - names:
                    raise _CrowdedError from error
                raise
    return {name: worker.tables[name][1] for name in names}


def _stage(catalogue: Catalogue, name: str, stream: IO[bytes]) -> tuple[str, object]:
    """Write a table's rows, and return the worker's call that loads them."""
    files = catalogue.corpus.files
    if entry := catalogue.find(name):
        document = files[entry.position].document
        layout = entry.source.write(document, stream)
        warnings = [*layout.warnings, *warnings_about(document, entry.source)]
        return "load_table", layout._replace(warnings=warnings)
    write_lines(files, stream)
    return "load_lines", [file.name for file in files]


@contextmanager
def _limits_named(task: str, limits: Limits, time_limit: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"{task} failed: the temporary folder cannot take its rows ({error.strerror})."
        raise FileSearchError("limit_exceeded", message) from error
    except WorkerError as error:
        memory = f"{limits.sql_memory_bytes:,} bytes of memory (sql_memory_bytes)"
        problems = {
            "timeout": f"took over {getattr(limits, time_limit):g} s ({time_limit}) and was stopped",
            "memory": f"needs over {memory}",
            "crashed": f"ended the SQL process, most likely by needing over {memory}",
            "not_started": f"failed, as the SQL process could not start ({error.detail})",
            "raised": f"failed in the SQL process ({error.detail})",
        }
        advice = " Filter or aggregate sooner, and give each join a condition." * task.endswith("statement")
        raise FileSearchError("limit_exceeded", f"{task} {problems[error.cause]}.{advice}") from error
