"""The quota, which bounds all that an account puts on the disk: bytes, extracted text and rows.

Runs have a share of their own, so that an account whose files fill its quota can still search them.

Counting takes a pass over the account's rows, so each share keeps an estimate that only grows. It is
counted again when it would refuse something. No deletion has to give anything back, and none can be missed.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, ColumnElement, FromClause, Text, cast, func, select

from file_search.limits import MEGABYTE
from file_search_api.store import Session, schema
from file_search_api.store.faults import DetailedError
from file_search_api.store.schema import accounts, files, list_files, list_values, lists, runs, texts, tools

# What each takes beside its contents. A file or a text takes a block of the disk, and a row takes entries in
# its indexes: a link measured 180 bytes on SQLite. A tool's settings, at their longest, fill a block too.
BLOCK_BYTES = 4_096
ROW_BYTES = 512
LINK_BYTES = 256
# So that the smallest quota still takes a file of its own size.
_FREE_BYTES = MEGABYTE


@dataclass(frozen=True)
class Quota:
    estimate: Column[int]
    count: Callable[[Session], int]
    share: float
    """Of `quota_bytes`."""
    subject: str
    advice: str

    def add(self, session: Session, size: int) -> int:
        """Take note of rows that this transaction has written. Returns what the account uses, at most."""
        used = self._estimate(session) + size
        if used > self._limit(session):
            used = self.count(session)
        session.execute(
            accounts.update().where(accounts.c.name == session.account).values({self.estimate: used})
        )
        return used

    def charge(self, session: Session, size: int) -> None:
        """As `add`, but raises `quota_exceeded` if they do not fit. What takes no more room always fits."""
        if size > 0 and (used := self.add(session, size)) > self._limit(session):
            raise self.refusal(session, used - size, size)

    def check_room(self, session: Session, size: int) -> None:
        """Raises `quota_exceeded` if that much more would not fit. Writes nothing."""
        room = self._limit(session) - size
        if self._estimate(session) > room and (used := self.count(session)) > room:
            raise self.refusal(session, used, size)

    def refusal(self, session: Session, used: int, size: int) -> DetailedError:
        maximum = int(self.share * session.settings.quota_bytes)
        message = (
            f"This account's {self.subject} take {used:,} bytes, and {size:,} more would pass "
            f"the {maximum:,} that they may take (quota_bytes). {self.advice}"
        )
        return DetailedError("quota_exceeded", message, limit="quota_bytes", maximum=maximum, used=used)

    def _limit(self, session: Session) -> int:
        return int(self.share * session.settings.quota_bytes) + _FREE_BYTES

    def _estimate(self, session: Session) -> int:
        estimate = session.scalar(select(self.estimate).where(accounts.c.name == session.account))
        return self.count(session) if estimate is None else int(estimate)


def json_bytes(*values: object) -> int:
    return sum(len(json.dumps(value)) for value in values)


def check_file_sizes(session: Session, size: int) -> None:
    """The files' own bytes get none of the free megabyte."""
    used = _total(session, files.c.size, files, files.c.account == session.account)
    if used + size > session.settings.quota_bytes:
        raise STORED.refusal(session, used, size)


def _total(session: Session, size: Any, rows: FromClause, *conditions: ColumnElement[bool]) -> int:
    return int(session.scalar(select(func.sum(size)).select_from(rows).where(*conditions)) or 0)


def _lengths(*columns: Column[Any]) -> Any:
    return sum(func.coalesce(func.length(cast(column, Text)), 0) for column in columns)


def _count_stored(session: Session) -> int:
    own_files, own_tools = files.c.account == session.account, tools.c.account == session.account
    own_texts = texts.c.blob.in_(select(files.c.blob).where(own_files))
    objects = select(texts.c.blob, texts.c.sha256, texts.c.size).where(own_texts).distinct().subquery()
    file_bytes = files.c.size + BLOCK_BYTES + _lengths(files.c.summary, files.c.metadata)
    return (
        _total(session, file_bytes, files, own_files)
        + _total(session, objects.c.size + BLOCK_BYTES, objects)
        + _total(session, ROW_BYTES + _lengths(texts.c.summary), texts, own_texts)
        + _total(session, BLOCK_BYTES, tools, own_tools)
        + _total(session, LINK_BYTES, schema.tool_files.join(tools), own_tools)
    )


def _count_runs(session: Session) -> int:
    own_runs, own_lists = runs.c.account == session.account, lists.c.account == session.account
    run_bytes = ROW_BYTES + _lengths(runs.c.settings, runs.c.filters, runs.c.fixed)
    conversations = schema.conversations
    conversation_bytes = ROW_BYTES + _lengths(conversations.c.lost)
    return (
        _total(session, run_bytes, runs, own_runs)
        + _total(session, LINK_BYTES, schema.run_files.join(runs), own_runs)
        + _total(session, LINK_BYTES, list_files.join(lists), own_lists)
        + _total(session, _lengths(list_values.c.value), list_values.join(lists), own_lists)
        + _total(session, conversation_bytes, conversations, conversations.c.account == session.account)
    )


STORED = Quota(
    accounts.c.stored_bytes,
    _count_stored,
    share=1,
    subject="files, their text and its tools",
    advice="Delete files, tools or conversations, and end the runs that still hold deleted files.",
)
RUNS = Quota(
    accounts.c.run_bytes,
    _count_runs,
    share=1 / 4,
    subject="runs and conversations",
    advice="End runs, and delete conversations. An ended run is remembered for a week.",
)
