"""The reply of `read_file` with `compare_to`: the passages that differ, a reply's worth at a time."""

from typing import Any, NamedTuple

from pydantic import BaseModel, Field

from file_search.runs.corpus import Corpus
from file_search.structure.changes import Passage, changes
from file_search.tools.ranges import LineRange
from file_search.tools.replies import optional
from file_search.tools.sizes import clipped, json_size

_MAX_PASSAGE_CHARACTERS = 2_000


class Change(BaseModel):
    """A passage that differs. An ellipsis marks one that is too long to show."""

    section: str | None = optional("The heading that it stands under in file.")
    old_line: int = Field(description="Where it starts in compare_to, or would be.")
    old_end_line: int | None = optional("Where it ends there, if on another line.")
    old: str = Field(description="As compare_to has it. Empty if it was added.")
    new_line: int = Field(description="Where it starts in file, or would be.")
    new_end_line: int | None = optional("Where it ends there, if on another line.")
    new: str = Field(description="As file has it. Empty if it was removed.")


class Comparison(NamedTuple):
    changes: list[Change]
    total: int
    """In the whole file."""
    next_place: tuple[int | None, int | None]
    """The line of the first change that did not fit, and which of that line's changes it is, from 1."""


def compare(corpus: Corpus, old: int, new: int, lines: LineRange, skipped: int, room: int) -> Comparison:
    """The changes that start on `lines` of the file at `new`, less the first `skipped`, while they fit."""
    found = list(changes(corpus.files[old].document, corpus.files[new].document))
    wanted = [pair for pair in found if lines.holds(*pair[1].changed_at)]
    shown: list[Change] = []
    longest = min(_MAX_PASSAGE_CHARACTERS, max(room // 4, 40))
    for place, (was, now) in enumerate(wanted[skipped:], skipped):
        section = corpus.structure.outline(new).at(*now.changed_at) if now.text else None
        change = Change(
            section=section.text if section else None,
            **_side("old", was, longest),
            **_side("new", now, longest),
        )
        room -= json_size(change)
        if room < 0 and shown:
            line = now.changed_at[0]
            ordinal = sum(pair[1].changed_at[0] == line for pair in wanted[: place + 1])
            return Comparison(shown, len(found), (line, ordinal if ordinal > 1 else None))
        shown.append(change)
    return Comparison(shown, len(found), (None, None))


def _side(name: str, passage: Passage, longest: int) -> dict[str, Any]:
    text = clipped(passage.text, longest)
    return {
        name: text if text == passage.text else f"{text}…",
        f"{name}_line": passage.first_line,
        f"{name}_end_line": passage.last_line if passage.last_line > passage.first_line else None,
    }
