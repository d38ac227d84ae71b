"""What differs between two versions of a file, whatever their formats.

Prose is compared word by word, so that wrapping, page breaks, running headers and the marks of a layout make
no difference. Code, logs and data are compared line by line.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from file_search.errors import FileSearchError
from file_search.extract import Document
from file_search.extract.model.hidden import IN_REPLY, for_reply
from file_search.process import deadlines
from file_search.structure.formats import is_prose
from file_search.structure.reading import as_read
from file_search.text.folding import normalise
from file_search.text.lookalikes import as_typed

_CONTEXT_WORDS = 12
_MAX_GAP_CHARACTERS = 500
_MAX_PIECES = 2_000_000
# The library cannot be interrupted, so it is given no more work than the call has time for. Its work is the
# length of the longer version times the number of edits. One core does about four times this in a second.
_WORK_PER_SECOND = 1_500_000_000
_MAX_SECONDS = 5
# The bars between cells, bullets, leaders, and Markdown's marks.
_LAYOUT = re.compile(
    r"""^\s* (?: [\#>]+ | [•◦▪●] | [-*+–](?=\s+[^\d\s]) )       # at the start of a line, but for a minus
      | ^[-=_|:~\ ]{3,}$ | (?<!\S)\|(?!\S) | \.{4,}
      | (?<!\w)(?:\*\*|__|`) | (?:\*\*|__|`)(?!\w)""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.;:!?][\"”’)»]?⟧?$")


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

    def __init__(self, document: Document, *, by_word: bool) -> None:
        self.by_word = by_word
        self.pieces: list[str] = []
        self.keys: list[str] = []
        self.line_numbers: list[int] = []
        self._columns: list[int] = []
        for number in range(1, document.line_count + 1):
            deadlines.check()
            if document.is_furniture(number):
                continue
            if by_word:
                pieces = _words(as_read(document, number))
                self.keys += (_key(word) for word in pieces)
            else:
                line = for_reply(document, number, document.lines(number)).rstrip()
                pieces = [line] if line else []
                self.keys += pieces
            self.pieces += pieces
            self.line_numbers += [number] * len(pieces)
            self._columns += _columns(document.lines(number), pieces)
            if len(self.pieces) > _MAX_PIECES:
                message = f"A file of over {_MAX_PIECES:,} {self.unit} cannot be compared."
                raise FileSearchError("limit_exceeded", message)

    @property
    def unit(self) -> str:
        return "words" if self.by_word else "lines"

    def context_before(self, start: int) -> int:
        """How many words lie between the start of the sentence and `start`, within reason."""
        count = 0
        while self.by_word and count < min(start, _CONTEXT_WORDS) and not self._ends_sentence(start - count):
            count += 1
        return count

    def context_after(self, end: int) -> int:
        count = 0
        while self.by_word and count < min(len(self.pieces) - end, _CONTEXT_WORDS):
            if self._ends_sentence(end + count):
                break
            count += 1
        return count

    def _ends_sentence(self, end: int) -> bool:
        return not end or bool(_SENTENCE_END.search(self.pieces[end - 1][-6:]))

    def passage(self, changed: int, end: int, context: int) -> Passage:
        """An empty one stands on the line of what follows it."""
        start = max(changed - context, 0)
        lines = self.line_numbers[start:end] or self.line_numbers[start : start + 1] or self.line_numbers[-1:]
        text = (" " if self.by_word else "\n").join(self.pieces[start:end]).replace("⟧ ⟦hidden: ", " ")
        if not lines:
            return Passage(0, 0, "", (0, 0))
        changed = min(changed, max(end - 1, start), len(self.pieces) - 1)
        return Passage(lines[0], lines[-1], text, (self.line_numbers[changed], self._columns[changed]))


def _words(line: str) -> list[str]:
    """Each hidden word has a mark of its own, so that it differs from the same word shown."""
    return [
        f"⟦hidden: {word}⟧" if place % 2 else word
        for place, part in enumerate(IN_REPLY.split(line))
        for word in _LAYOUT.sub(" ", part).split()
    ]


def _columns(line: str, words: list[str]) -> Iterator[int]:
    """Where each word stands in the line. One that is not written as it reads is put with the one before."""
    column = 0
    for word in words:
        found = line.find(word, column, column + len(word) + _MAX_GAP_CHARACTERS)
        yield max(found, column)
        column = found + len(word) if found >= 0 else column


def _key(word: str) -> str:
    return word if word.isascii() else as_typed(normalise(word))


def changes(old_document: Document, new_document: Document) -> Iterator[tuple[Passage, Passage]]:
    """Each passage that differs, as it was and as it is. In prose it takes in the sentence around it."""
    by_word = any(is_prose(one) or one.page_starts for one in (old_document, new_document))
    by_word = by_word or old_document.format != new_document.format
    old, new = _Version(old_document, by_word=by_word), _Version(new_document, by_word=by_word)
    spans: list[_Span] = []
    for old_start, old_end, new_start, new_end in _edits(old, new):
        before = max(old.context_before(old_start), new.context_before(new_start))
        after = max(old.context_after(old_end), new.context_after(new_end))
        if not spans or old_start - before > spans[-1].old_end - by_word:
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
        message = f"They differ in over {most:,} {old.unit}, too many to compare in the time allowed."
        raise FileSearchError("limit_exceeded", message)
    for edit in Levenshtein.opcodes(old.keys, new.keys, score_hint=distance):
        if edit.tag != "equal":
            yield edit.src_start, edit.src_end, edit.dest_start, edit.dest_end
