"""The sets of questions as people ask them, and the rule that says whether a hit answers one."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from benchmarks.sets import files_in
from benchmarks.systems.lines import read_lines

Asking = Literal["question", "one", "three"]
"""The person's question, the first query that an agent wrote for it, or its three queries in one call."""
ASKINGS: tuple[Asking, ...] = get_args(Asking)

Place = tuple[str, int]
"""A file's name, and a page of a PDF or a line of any other file."""


@dataclass(frozen=True)
class Question:
    text: str
    agent_queries: tuple[str, ...]
    """Empty for the spare questions, which only serve to fit."""
    only_file: str | None
    answers: frozenset[Place]
    shown_from: frozenset[Place]
    """The answers, and the non-blank lines next to them: a hit there has the answer in its context."""
    is_held_out: bool

    def wordings(self, asking: Asking) -> tuple[str, ...]:
        return {"question": (self.text,), "one": self.agent_queries[:1], "three": self.agent_queries}[asking]


@dataclass(frozen=True)
class AskedSet:
    name: str
    files: tuple[Path, ...]
    questions: tuple[Question, ...]

    @property
    def language(self) -> str:
        return self.name.partition("-")[0]

    @property
    def published(self) -> list[Question]:
        return [question for question in self.questions if question.agent_queries]

    def by_files(self, questions: Sequence[Question]) -> dict[tuple[Path, ...], list[Question]]:
        """The questions, by the files that they are asked of."""
        groups: dict[tuple[Path, ...], list[Question]] = {}
        for question in questions:
            files = tuple(path for path in self.files if question.only_file in (None, path.name))
            groups.setdefault(files, []).append(question)
        return groups


def read_asked(data: Path) -> list[AskedSet]:
    return [_read_set(path.parent) for path in sorted(data.glob("asked/*/questions.jsonl"))]


def _read_set(folder: Path) -> AskedSet:
    questions = []
    for line in (folder / "questions.jsonl").read_bytes().splitlines():
        case = json.loads(line)
        answers: set[Place] = set()
        beside: set[Place] = set()
        for answer in case["answers"]:
            name = answer["file"]
            answers.update((name, number) for number in answer.get("pages") or answer["lines"])
            if "lines" in answer:
                beside.update((name, at) for at in _beside(folder / "files" / name, answer["lines"]))
        # Questions with the same answer fall on the same side, so that none is held out in name only.
        is_held_out = zlib.crc32(repr(sorted(answers)).encode()) % 2 == 1
        queries = tuple(case.get("agent_queries", ()))
        shown_from = frozenset(answers | beside)
        questions.append(
            Question(
                case["query"], queries, case.get("only_file"), frozenset(answers), shown_from, is_held_out
            )
        )
    return AskedSet(folder.name, files_in(folder / "files"), tuple(questions))


def _beside(path: Path, numbers: Sequence[int]) -> list[int]:
    filled = [number for number, text in enumerate(read_lines(path), 1) if text.strip()]
    wanted = set(numbers)
    return [
        near
        for at, number in enumerate(filled)
        if number in wanted
        for near in filled[max(at - 1, 0) : at + 2]
    ]
