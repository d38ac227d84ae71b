"""A run's rules, as pure functions. Python and the server keep their records apart, and both decide here."""

import os
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from file_search.errors import FileSearchError
from file_search.inputs.metadata import Filter, Metadata
from file_search.inputs.names import unique_names
from file_search.text.wording import say

Given = TypeVar("Given")

Origin: TypeAlias = Literal["pinned", "earlier", "own", "late"]
"""What brought a run's file: the node, an earlier turn, the run before its first call, or the run since."""

RunNotice: TypeAlias = tuple[Literal["conversation_expired", "still_reading"], str]
"""A code and a message about the run as a whole."""

CONVERSATION_EXPIRED: RunNotice = (
    "conversation_expired",
    say(
        "The files of this conversation's earlier turns have expired, and were not searched. "
        "Ask for them to be attached again."
    ),
)
TURNS_MISSED: RunNotice = (
    "conversation_expired",
    say(
        "This tool does not have all of this conversation's earlier turns. "
        "If a file that was attached in one is missing, ask for it again."
    ),
)

_WAIT_PER_SECOND_LOST = 10
_MIN_WAIT_SECONDS = 60
_MAX_WAIT_SECONDS = 7 * 86_400


def file_identity(
    name: str, sha256: str, metadata: Metadata | None = None, encoding: str | None = None
) -> str:
    """Equal for two files that are the same to a run, whatever their ids and wherever they came from."""
    return repr((name, sha256, sorted(metadata.items()) if metadata else None, encoding))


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


def retry_wait(seconds_lost: float, failures: int) -> float:
    """The seconds until a parse that timed out or died is tried again.

    It is ten times what the failure cost, and doubles with each, so a hopeless file soon stops costing time.
    """
    first_wait = max(_WAIT_PER_SECOND_LOST * seconds_lost, _MIN_WAIT_SECONDS)
    return min(first_wait * ((1 << min(failures, 40)) - 1), _MAX_WAIT_SECONDS)


def with_lost(lost: Iterable[str], names: Iterable[str]) -> list[str]:
    """What a conversation lacks once its files of those names have expired. The names are not kept."""
    return sorted({*lost, *map(_name_hash, names)})


def still_lost(lost: Iterable[str], names: Iterable[str]) -> list[str]:
    """What it lacks once files of those names are attached. Its runs say so until nothing is left."""
    return sorted(set(lost).difference(map(_name_hash, names)))


def _name_hash(name: str) -> str:
    return sha256(name.encode(errors="replace")).hexdigest()[:12]


class Turns(NamedTuple):
    """The last and the first turn that brought a file to its conversation. The greater is the newer file.

    The first decides where a host gives all of a conversation's files again on every turn.
    """

    last: int
    first: int

    def after(self, former: "Turns | None") -> "Turns":
        return Turns(max(self.last, former.last), former.first) if former else self


def shown_names(files: Sequence[tuple[str, Turns | None]]) -> list[tuple[str, str | None]]:
    """For each file, given as its name and turns: its unique name, and that of any that supersedes it."""
    newest: dict[str, tuple[Turns, int]] = {}
    for position, (name, turns) in enumerate(files):
        if turns and (name not in newest or turns > newest[name][0]):
            newest[name] = turns, position
    newer = [newest[name][1] if turns and turns < newest[name][0] else None for name, turns in files]
    names = unique_names(
        name if by is None else " (earlier)".join(os.path.splitext(name))
        for (name, _), by in zip(files, newer, strict=True)
    )
    return [(name, None if by is None else names[by]) for name, by in zip(names, newer, strict=True)]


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
