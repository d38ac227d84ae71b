"""What an attached folder holds and a run does not search: counted, named, and explained on request."""

import os
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal, TypeAlias

from file_search.inputs.metadata import Filter, Metadata, meets
from file_search.inputs.names import clean_name
from file_search.inputs.selection import Selector
from file_search.text.wording import joined, listed, say

Reason: TypeAlias = Literal["hidden", "ignored", "dependencies", "backup", "link", "excluded"]

# A folder of dependencies may hold a million files, and a reply must not wait for their count.
_COUNTED_PER_FOLDER = 1_000
_NAMED_PER_REASON = 4
_NAME_CHARACTERS = 40


@dataclass(frozen=True)
class LeftOut:
    """A file, or a folder with all that it holds. A folder's name ends with a slash."""

    name: str
    path: str
    reason: Reason
    metadata: Metadata | None = field(default=None, kw_only=True, hash=False)


class LeftOutFiles:
    """Those of one run. A file at one of the `searched` paths came in by another way, and is not counted."""

    def __init__(self, entries: Iterable[LeftOut] = (), searched: Container[str] = ()) -> None:
        self._entries = list({entry.path: entry for entry in entries}.values())
        self._searched = searched

    def message(
        self,
        patterns: str | Sequence[str] | None = None,
        filters: Sequence[Filter] = (),
        *,
        brief: bool = False,
    ) -> str:
        """On the files that a call with those names and filters would have searched. Empty if none."""
        concerned, count, is_exact = [], 0, True
        patterns = [patterns] if isinstance(patterns, str) else patterns
        for entry, files in self._files:
            if not meets(entry.metadata or {}, filters):
                continue
            found = len(files.matching(patterns)) if patterns else len(files.names)
            may_hold_more = len(files.names) == _COUNTED_PER_FOLDER and (
                found > 0 or any(pattern.startswith(entry.name) for pattern in patterns or ())
            )
            if found or may_hold_more:
                concerned.append(entry)
                count, is_exact = count + max(found, 1), is_exact and not may_hold_more
        if not concerned:
            return ""
        return joined(
            say("{count:,} {count:file was|files were} left out of the folders.", count=count)
            if is_exact
            else say("At least {count:,} {count:file was|files were} left out of the folders.", count=count),
            *_by_reason(concerned, 1 if brief else _NAMED_PER_REASON),
            say("The builder of this agent can bring them in."),
        )

    @cached_property
    def _files(self) -> list[tuple[LeftOut, Selector]]:
        """Each entry with its files. Folders are only listed for a reply that needs it."""
        return [(one, Selector([*islice(self._files_of(one), _COUNTED_PER_FOLDER)])) for one in self._entries]

    def _files_of(self, entry: LeftOut) -> Iterator[str]:
        if entry.reason == "link" or not entry.name.endswith("/"):  # Nothing outside the folder is listed.
            if entry.path not in self._searched:
                yield entry.name
            return
        for folder, _, names in os.walk(entry.path):
            for name in names:
                if (path := os.path.join(folder, name)) not in self._searched:
                    yield entry.name + path[len(entry.path) + 1 :].replace(os.sep, "/")


def _by_reason(entries: Sequence[LeftOut], named: int) -> Iterator[str]:
    # Folders hold the most, and what is near the top is the likeliest to be missed.
    ordered = sorted(entries, key=lambda entry: (entry.name.rstrip("/").count("/"), entry.name[-1] != "/"))
    for reason in dict.fromkeys(entry.reason for entry in ordered):
        own = [clean_name(entry.name, _NAME_CHARACTERS) for entry in ordered if entry.reason == reason]
        names = listed(own[:named], len(own))
        yield {
            "hidden": say("Hidden: {names}.", names=names),
            "ignored": say("Git-ignored: {names}.", names=names),
            "dependencies": say("Dependencies: {names}.", names=names),
            "backup": say("Backups: {names}.", names=names),
            "link": say("Links that lead outside: {names}.", names=names),
            "excluded": say("Excluded: {names}.", names=names),
        }[reason]
