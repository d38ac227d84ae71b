"""What differs between two versions of a file, whatever their formats, wrapping and running headers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from file_search.errors import FileSearchError
from file_search.extract import Document
from file_search.process import deadlines
from file_search.structure.pieces import Unit, unit_for

_MAX_PIECES = 2_000_000
# The library cannot be interrupted, so it is given no more work than the call has time for. Its work is the
# length of the longer version times the number of edits. One core does about four times this in a second.
_WORK_PER_SECOND = 1_500_000_000
_MAX_SECONDS = 5
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.;:!?][\"”’)»]?⟧? $|\n")


class Passage(NamedTuple):
    first_line: int
    last_line: int
    text: str
    changed_at: tuple[int, int]
    """The line and the column of its first difference."""


@dataclass
class _Span:
    """Edits that lie close together, in pieces. `context` more are shown before the first."""

    old_start: int
    new_start: int
    context: int
    old_end: int = 0
    new_end: int = 0


class _Version:
    """A file as the pieces that are compared, each with its line."""

    def __init__(self, document: Document, unit: Unit) -> None:
        self.unit = unit
        self.keys: list[str] = []
        self._shown: list[str] = []
        self._columns: list[int] = []
        self._line_numbers: list[int] = []
        for number in range(1, document.line_count + 1):
            deadlines.check()
            for key, shown, column in () if document.is_furniture(number) else unit.pieces(document, number):
                self.keys.append(key)
                self._shown.append(shown)
                self._columns.append(column)
                self._line_numbers.append(number)
                if len(self.keys) > _MAX_PIECES:
                    message = f"A file of over {_MAX_PIECES:,} {unit.name} cannot be compared."
                    raise FileSearchError("limit_exceeded", message)

    def context_before(self, start: int) -> int:
        """How many pieces lie between the start of the sentence or the row and `start`, within reason."""
        most = min(start, self.unit.context)
        return next((count for count in range(most) if self._ends_sentence(start - count)), most)

    def context_after(self, end: int) -> int:
        most = min(len(self.keys) - end, self.unit.context)
        return next((count for count in range(most) if self._ends_sentence(end + count)), most)

    def _ends_sentence(self, end: int) -> bool:
        return not end or bool(_SENTENCE_END.search(self._shown[end - 1][-7:]))

    def passage(self, changed: int, end: int, context: int) -> Passage:
        """An empty one stands on the line of what follows it."""
        if not (numbers := self._line_numbers):
            return Passage(0, 0, "", (0, 0))
        start = max(changed - context, 0)
        lines = numbers[start:end] or numbers[start : start + 1] or numbers[-1:]
        text = "".join(self._shown[start:end]).rstrip().replace("⟧ ⟦hidden: ", " ")
        changed = min(changed, max(end - 1, start), len(numbers) - 1)
        return Passage(lines[0], lines[-1], text, (numbers[changed], self._columns[changed]))


def changes(old_document: Document, new_document: Document) -> Iterator[tuple[Passage, Passage]]:
    """Each passage that differs, as it was and as it is. In prose it takes in the sentence around it."""
    unit = unit_for(old_document, new_document)
    old, new = _Version(old_document, unit), _Version(new_document, unit)
    spans: list[_Span] = []
    for old_start, old_end, new_start, new_end in _edits(old, new):
        before = max(old.context_before(old_start), new.context_before(new_start))
        after = max(old.context_after(old_end), new.context_after(new_end))
        # Changed lines that touch are one passage, while each changed sentence is its own.
        if not spans or old_start - before >= spans[-1].old_end + (0 if unit.context else 1):
            spans.append(_Span(old_start, new_start, before))
        spans[-1].old_end, spans[-1].new_end = old_end + after, new_end + after
    for span in spans:
        yield (
            old.passage(span.old_start, span.old_end, span.context),
            new.passage(span.new_start, span.new_end, span.context),
        )


def _edits(old: _Version, new: _Version) -> Iterator[tuple[int, int, int, int]]:
    seconds = min(deadlines.remaining(), _MAX_SECONDS)
    most = int(seconds * _WORK_PER_SECOND / max(len(old.keys), len(new.keys), 1))
    distance = Levenshtein.distance(old.keys, new.keys, score_cutoff=most, score_hint=64)
    if distance > most:
        message = f"They differ in over {most:,} {old.unit.name}, too many to compare in the time allowed."
        raise FileSearchError("limit_exceeded", message)
    for edit in Levenshtein.opcodes(old.keys, new.keys, score_hint=distance):
        if edit.tag != "equal":
            yield edit.src_start, edit.src_end, edit.dest_start, edit.dest_end
