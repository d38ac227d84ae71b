"""A run's rules, as pure functions. Python and the server keep their records apart, and both decide here."""

import json
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar

from file_search.errors import FileSearchError
from file_search.inputs.metadata import Filter, Metadata

Given = TypeVar("Given")

RunNotice: TypeAlias = tuple[Literal["conversation_expired", "still_reading"], str]
"""A code and a message about the run as a whole."""

CONVERSATION_EXPIRED: RunNotice = (
    "conversation_expired",
    "The files of this conversation's earlier turns have expired, and were not searched. "
    "Ask for them to be attached again.",
)


def file_identity(
    name: str, sha256: str, metadata: Metadata | None = None, encoding: str | None = None
) -> str:
    """Equal for two files that are the same to a run, whatever their ids and wherever they came from."""
    return json.dumps([name, sha256, metadata or None, encoding], sort_keys=True)


def new_files(
    known: Iterable[Given], offered: Iterable[Given], identity: Callable[[Given], Hashable]
) -> list[Given]:
    """The offered files that a run lacks, each once. A repeat is neither searched twice nor called late."""
    seen = set(map(identity, known))
    new = []
    for file in offered:
        if (key := identity(file)) not in seen:
            seen.add(key)
            new.append(file)
    return new


def has_expired(last_used: float, now: float, idle_seconds: float) -> bool:
    return now - last_used > idle_seconds


@dataclass(frozen=True, kw_only=True)
class Opening:
    """What a run was given beside its node's files."""

    has_files: bool = False
    """Whether it got files of its own, in time or late."""
    conversation: str | None = None
    filters: Sequence[Filter] = ()


def check_joining(run_id: str, live: Opening, given: Opening) -> None:
    """A live run keeps its conversation and filters, which may be repeated or left out. Raises `conflict`."""
    other_filters = given.filters and list(given.filters) != list(live.filters)
    if other_filters or given.conversation not in (None, live.conversation):
        raise FileSearchError(
            "conflict",
            f"Run {run_id[:100]!r} was started with other filters or in another conversation, "
            "which it keeps. Use another id, or end it first.",
        )


def check_reopening(run_id: str, ended: Opening, given: Opening) -> None:
    """An ended run's id may be used again, unless that would miss files or lift a filter in silence.

    Raises `run_expired`.
    """
    files_are_back = given.has_files or (ended.conversation and ended.conversation == given.conversation)
    if (
        (ended.has_files and not files_are_back)
        or (ended.conversation and not given.conversation)
        or (ended.filters and not given.filters)
    ):
        raise run_expired(run_id)


def run_expired(run_id: str) -> FileSearchError:
    return FileSearchError(
        "run_expired",
        f"Run {run_id[:100]!r} has ended: it was closed, or idle too long. "
        "Start a new run with its files, and its conversation and filters if it had any.",
    )
