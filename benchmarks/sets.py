"""Retrieval sets, and the one rule that says whether a hit answers a case.

A set is a folder with `files/` and `questions.jsonl`. Other `*.jsonl` files beside it, such as `typos.jsonl`,
are further sets on the same files.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.systems import MAX_SNIPPET_CHARACTERS, TOP_K, Hit

OWN_CASES = Path(__file__).parent / "cases"


@dataclass(frozen=True)
class Case:
    query: str
    file: str
    lines: tuple[int, ...]
    snippet_has: str | None = None
    only_this_file: bool = False

    def is_answered_by(self, hit: Hit) -> bool:
        return (
            hit.file == self.file
            and hit.line_number in self.lines
            and len(hit.snippet) <= MAX_SNIPPET_CHARACTERS
            and _collapse(self.snippet_has or "") in _collapse(hit.snippet)
        )

    def rank_in(self, hits: Sequence[Hit]) -> int | None:
        """Where the first right hit stands, from 1, or None if the top five hold none."""
        return next((rank for rank, hit in enumerate(hits[:TOP_K], 1) if self.is_answered_by(hit)), None)


@dataclass(frozen=True)
class CaseSet:
    name: str
    files: tuple[Path, ...]
    cases: tuple[Case, ...]

    @property
    def language(self) -> str:
        """What peers are told: the name's first part, a language code or `agent` for identifiers."""
        return self.name.partition("-")[0]

    def files_for(self, case: Case) -> tuple[Path, ...]:
        return (
            tuple(path for path in self.files if path.name == case.file)
            if case.only_this_file
            else self.files
        )


def files_in(folder: Path) -> tuple[Path, ...]:
    return tuple(sorted(path for path in folder.iterdir() if path.is_file()))


def read_sets(root: Path) -> list[CaseSet]:
    """Every set in the folders of `root`."""
    sets = []
    for path in sorted(root.glob("*/*.jsonl")):
        name = path.parent.name
        if path.stem != "questions":
            name = f"{name.partition('-')[0]}-{path.stem}"
        records = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
        cases = tuple(Case(**record | {"lines": tuple(record["lines"])}) for record in records)
        sets.append(CaseSet(name, files_in(path.parent / "files"), cases))
    return sets


def _collapse(text: str) -> str:
    return " ".join(text.split())
