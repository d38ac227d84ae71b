"""The labelled sheets. Every third one of each set is held out: no weight is fitted on it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Sheet(NamedTuple):
    set: str
    path: Path
    roles: list[str]
    """Of each line."""
    is_held_out: bool

    def lines(self, role: str) -> set[int]:
        return {number for number, its in enumerate(self.roles, 1) if its == role}


def read_sheets(data: Path) -> Iterator[Sheet]:
    for labels in sorted((data / "sheets").glob("*/labels.jsonl")):
        for position, line in enumerate(labels.read_text(encoding="utf-8").splitlines()):
            case = json.loads(line)
            yield Sheet(
                labels.parent.name, labels.parent / "files" / case["file"], case["lines"], position % 3 == 2
            )


class Written(NamedTuple):
    name: str
    text: str
    roles: list[str]
    columns: str
    """The names of each table's columns, or nothing if they do not matter."""


def read_written() -> Iterator[Written]:
    """Small sheets that were written to show one rule each. The weights are fitted on them too."""
    roles = dict(
        zip("Thgrtn-", ("title", "header", "group", "record", "total", "note", "empty"), strict=True)
    )
    for case in Path(__file__).with_name("written.txt").read_text(encoding="utf-8").split("\n= ")[1:]:
        title, *lines = case.strip().split("\n")
        name, _, columns = title.partition(": ")
        text = "".join(f"{line[2:]}\n" for line in lines)
        yield Written(name, text, [roles[line[0]] for line in lines], columns)
