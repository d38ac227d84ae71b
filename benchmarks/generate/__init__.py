"""Writes the log and CSV sets of `benchmarks/cases/`: `python -m benchmarks.generate`.

A case is labelled from the records behind the text, never from a search.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass
class Draft:
    """A set being written: the lines of each file, and cases that point into them."""

    files: dict[str, list[str]] = field(default_factory=dict)
    cases: list[dict[str, object]] = field(default_factory=list)

    def ask(self, query: str, file: str, lines: Sequence[int]) -> None:
        if not lines:
            raise ValueError(f"No record answers {query!r}.")
        if all(case["query"] != query for case in self.cases):
            self.cases.append({"query": query, "file": file, "lines": list(lines)})

    def texts(self) -> dict[str, str]:
        """Each file's text, by its path in the set's folder."""
        questions = [json.dumps(case, ensure_ascii=False) for case in self.cases]
        lines = {f"files/{name}": lines for name, lines in self.files.items()} | {
            "questions.jsonl": questions
        }
        return {path: "\n".join(text) + "\n" for path, text in lines.items()}
