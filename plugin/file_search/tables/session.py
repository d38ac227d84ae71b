"""One call's use of a worker: load the tables that it needs, run its statement, and explain what fails."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any, NamedTuple, TypeVar

from file_search.errors import FileSearchError
from file_search.limits import Limits
from file_search.process import deadlines
from file_search.process.extras import needs_extra
from file_search.process.worker import WorkerError
from file_search.tables.advice import explained, unknown_table
from file_search.tables.answers import Finding, Loaded, Plan, Result, unpacked
from file_search.tables.built_in import BUILT_IN
from file_search.tables.catalogue import Catalogue
from file_search.tables.names import TOTALS
from file_search.tables.supply import load
from file_search.tables.workers import POOL, SqlWorker
from file_search.text.wording import say

Outcome = TypeVar("Outcome")

_MAX_LABELS = 20
_LOADING_MARGIN_SECONDS = 0.5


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
    return _in_session(catalogue, limits, f"Loading the table {name}", lambda one: one.load([name])[name])


def query(catalogue: Catalogue, limits: Limits, sql: str, room: int) -> Answer:
    """Run a statement, keeping the rows that fit in `room` characters."""
    return _in_session(catalogue, limits, "The statement", lambda session: session.query(sql, room))


def _in_session(
    catalogue: Catalogue, limits: Limits, task: str, work: Callable[["_Session"], Outcome]
) -> Outcome:
    def attempt(*, empty: bool) -> Outcome:
        memory_bytes = int(limits.sql_memory_bytes)
        with (
            _limits_named(task, limits, "sql_timeout_seconds"),
            POOL.lend(memory_bytes, lambda name, key: catalogue.key_of(name) == key, empty=empty) as worker,
        ):
            return work(_Session(worker, catalogue, limits))

    with suppress(_CrowdedError):
        return attempt(empty=False)
    return attempt(empty=True)


class _Session:
    def __init__(self, worker: SqlWorker, catalogue: Catalogue, limits: Limits) -> None:
        self._worker, self._catalogue, self._limits = worker, catalogue, limits

    def query(self, sql: str, room: int) -> Answer:
        with self._uncrowded(()):
            plan = Plan(*self._ask("plan", sql))
        if unknown := [name for name in plan.tables if not self._catalogue.key_of(name)]:
            raise unknown_table(unknown[0], self._catalogue)
        every = self._catalogue.names() if plan.catalogue else []
        described = [name for name in every if plan.catalogue == "columns" and name not in BUILT_IN]
        tables = self.load([*plan.tables, *described], plan)
        self._declare(every)
        tables = {name: tables[name] for name in plan.tables}
        try:
            with self._uncrowded([*tables, *described]):
                result = Result(
                    *self._worker.call("run", sql, room, seconds=self._limits.sql_timeout_seconds)
                )
        except FileSearchError as error:
            raise explained(error, tables) from error
        in_totals = self._look_in_totals(sql, room, plan, tables) if _is_empty(result) else None
        for name, table in tables.items():
            named = plan._replace(uses_all_columns=False) if name in BUILT_IN else plan
            findings = [*self._near_misses(name, table, plan), *_bearing_on(named, table.findings)]
            if in_totals and table.totals:
                message = say("No record fits, so these rows are from {totals}.", totals=f"{TOTALS}.{name}")
                findings.insert(0, Finding("total_row", message))
            elif table.totals and TOTALS not in sql.lower():
                findings[:0] = self._totals_named(name, table, plan)
            tables[name] = table._replace(findings=findings)
        return Answer(in_totals or result, tables)

    def load(self, names: Sequence[str], plan: Plan | None = None) -> dict[str, Loaded]:
        database, seconds = self._worker.database, self._limits.parse_timeout_seconds
        for name in names:
            costly = BUILT_IN[name].costly if name in BUILT_IN else None
            fills = bool(costly and plan and _uses(plan, costly))
            if name in database.tables and not (fills and database.tables[name].unfilled):
                continue
            if deadlines.remaining() < _LOADING_MARGIN_SECONDS:  # A worker that is stopped loses every table.
                message = "The call ran out of time (call_timeout_seconds) while loading tables. Call again."
                raise FileSearchError("limit_exceeded", message)
            with (
                _limits_named(f"Loading the table {name}", self._limits, "parse_timeout_seconds"),
                self._uncrowded(names),
            ):
                table = load(self._worker, self._catalogue, name, seconds, fills=fills)
            database.keys[name], database.tables[name] = self._catalogue.key_of(name), table
        return {name: database.tables[name] for name in names}

    def _declare(self, names: Sequence[str]) -> None:
        keys = self._worker.database.keys
        if absent := {
            one: BUILT_IN[one].columns if one in BUILT_IN else {} for one in names if one not in keys
        }:
            self._worker.change("declare", absent, seconds=self._limits.parse_timeout_seconds)
            keys.update({name: self._catalogue.key_of(name) for name in absent})

    def _look_in_totals(self, sql: str, room: int, plan: Plan, tables: dict[str, Loaded]) -> Result | None:
        """What a look-up by label gives among the totals, if anything."""
        if not plan.strings or not any(table.totals for table in tables.values()):
            return None
        result = Result(*self._ask("run", sql, room, True))
        return None if _is_empty(result) else result

    def _totals_named(self, name: str, table: Loaded, plan: Plan) -> list[Finding]:
        """For a look-up that found some of its labels among the records, and has others among the totals."""
        columns, labels = _text_columns(table, plan), plan.strings[:_MAX_LABELS]
        if not columns or not labels or not (rows := self._ask("totals_named", name, columns, labels)):
            return []
        message = say(
            "The result leaves out these totals, which are in {totals} with the same columns: {rows}",
            totals=f"{TOTALS}.{name}",
            rows=json.dumps(rows, ensure_ascii=False),
        )
        return [Finding("total_row", message)]

    def _near_misses(self, name: str, table: Loaded, plan: Plan) -> list[Finding]:
        columns = _text_columns(table, plan)
        return unpacked(self._ask("lookalikes", name, columns, plan.texts)) if plan.texts else []

    def _ask(self, method: str, *arguments: object) -> Any:
        try:
            return self._worker.call(method, *arguments, seconds=self._limits.sql_timeout_seconds)
        except FileSearchError as error:
            raise explained(error, {}) from error

    @contextmanager
    def _uncrowded(self, needed: Sequence[str]) -> Iterator[None]:
        try:
            yield
        except WorkerError as error:
            used = self._worker.database.tables.keys() & needed
            if error.cause in ("memory", "crashed") and self._worker.table_count > len(used):
                raise _CrowdedError from error
            raise


def _is_empty(result: Result) -> bool:
    """It has no row, or is an aggregate of none."""
    return result.total_rows == len(result.rows) and all(cell is None for row in result.rows for cell in row)


def _uses(plan: Plan, column: str) -> bool:
    return plan.uses_all_columns or column.lower() in plan.columns


def _text_columns(table: Loaded, plan: Plan) -> list[str]:
    return [column for column, type_ in table.columns if type_ == "VARCHAR" and _uses(plan, column)]


def _bearing_on(plan: Plan, findings: Sequence[Finding]) -> Iterator[Finding]:
    for finding in findings:
        is_answered = finding.answered_by is not None and finding.answered_by.lower() in plan.columns
        if not is_answered and (finding.column is None or _uses(plan, finding.column)):
            yield finding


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
