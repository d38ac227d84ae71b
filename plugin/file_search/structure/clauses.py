"""Decides which marks open a section, and how deep, by reading them in order.

A number alone proves little: `2.5` may be a price, and `3.` an item in a list. What makes it a clause is
its place in a sequence, or a caption.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import attrgetter

from file_search.structure import marks as find
from file_search.structure.contents import is_in_a_row, without_contents
from file_search.structure.labels import ATTACHMENTS, CLAUSES, Label
from file_search.structure.marks import MAX_MARKS, Mark

# Declared headings rank by their level, 1 to 9, and what is found in the text nests under them.
_RANKS = {
    "part": 11,
    "item": 12,
    "title": 12,
    "chapter": 13,
    "article": 15,
    "section": 16,
    "clause": 17,
    "paragraph": 18,
}
_ATTACHMENT_RANK = 10
_SECTION_OF_ARTICLES_RANK = 14
_BARE_RANK = 19
CAPITALS_RANK = 30
_OWN_LABEL_CHARACTERS = 300
_LIST_ENTRY = re.compile(r"\d{1,2}\. ")
_START = attrgetter("start")


def headings(text: str, declared: list[Mark], verbatim: Sequence[tuple[int, int]]) -> tuple[list[Mark], int]:
    """Ranked marks in order, and how far into `text` they can be relied on."""
    found = [*islice(find.line_starts(text), MAX_MARKS + 1)]
    run_in = [*islice(find.run_ins(text), MAX_MARKS + 1)]
    cut = [marks[MAX_MARKS].start for marks in (declared, found, run_in) if len(marks) > MAX_MARKS]
    reach = min(cut, default=len(text))
    marks = found + run_in
    if declared or verbatim or cut:
        taken = {mark.start for mark in declared}
        marks = [
            m for m in marks if m.label and m.start not in taken and not find.is_inside(m.start, verbatim)
        ]
        marks = [mark for mark in marks + declared if mark.start < reach]
    marks.sort(key=_START)
    unlabelled = [mark for mark in marks if not mark.label]
    # Capitals that recur are a running header.
    counts = Counter([mark.rest for mark in unlabelled])
    marks = without_contents(text, [mark for mark in marks if mark.label])
    marks = [mark for mark in marks if mark.level or not is_in_a_row(text, mark)]
    marks += [mark for mark in unlabelled if mark.level or counts[mark.rest] == 1]
    marks.sort(key=_START)
    marks = _Reading(text, marks, has_declared=len(declared) > 1).accepted()
    if not declared and not cut and any(mark.label and not mark.minor for mark in marks):
        marks += _closing_headings(text, marks[-1])
    return marks, reach


def _closing_headings(text: str, last: Mark) -> Iterator[Mark]:
    """Headings with neither number nor capitals, after the `last` mark, which would else claim their text."""
    for mark in islice(find.capitalised_lines(text, last.end), MAX_MARKS):
        if mark.rest != last.below and _stands_over_prose(text, mark):
            mark.rank = CAPITALS_RANK
            yield mark


def _stands_over_prose(text: str, mark: Mark) -> bool:
    """Whether a line of capitals comes between a finished sentence and a new one."""
    before = text[max(mark.start - 20, 0) : mark.start].rstrip(" ")
    after = text[mark.end : mark.end + 200].lstrip().partition("\n")[0]
    finished = before.endswith("\n\n") or before.rstrip()[-1:] in ".!?" or _follows_an_entry(text, mark)
    is_prose = after[:1].isupper() and not after.isupper() and after.count(" ") >= 3
    return finished and is_prose and not mark.rest.rstrip().endswith(",")


def _follows_an_entry(text: str, mark: Mark) -> bool:
    """Whether the line before is a short entry of a numbered list, which needs no full stop."""
    line = text[max(mark.start - 100, 0) : mark.start - 1].rpartition("\n")[2]
    return bool(_LIST_ENTRY.match(line)) and not line.isupper() and len(line) < 70


def _names_an_item(mark: Mark) -> bool:
    """As in "Item 1A. Risk Factors". A page's header has the number alone, with no full stop."""
    if mark.rest.strip() == ".":
        return bool(mark.below)
    return mark.rest.lstrip(" .:–—-[\xa0")[:1].isupper()


def _comes_next(previous: tuple[int, ...], parts: tuple[int, ...], skip: int) -> bool:
    """Whether `parts` follows `previous`, as 4.3, 4.2.1, 5 and 5.1 follow 4.2, missing at most `skip`."""
    for depth, part in enumerate(parts):
        step = part - (previous[depth] if depth < len(previous) else 0)
        if step:
            return step > 0 and max((step, *parts[depth + 1 :])) <= 1 + skip
    return False


class _Reading:
    """One pass over the marks, remembering the last clause and any list inside it."""

    def __init__(self, text: str, marks: list[Mark], *, has_declared: bool) -> None:
        self._text = text
        self._marks = marks
        self._has_declared = has_declared
        self._last: tuple[int, ...] = ()
        self._top_kind = ""
        self._list_item = 0
        self._section_rank = 0
        self._divisions: dict[float, Label] = {}

    def accepted(self) -> list[Mark]:
        return [mark for place, mark in enumerate(self._marks) if self._accepts(place, mark)]

    def _accepts(self, place: int, mark: Mark) -> bool:
        label = mark.label
        if mark.level:
            mark.rank = min(mark.level, _ATTACHMENT_RANK - 1)
            if label and label.kind in CLAUSES:
                self._open(label)
            elif label or not self._last:
                self._start_afresh()
            self._list_item = 0
            return True
        if label is None:
            mark.rank = CAPITALS_RANK
            is_caption = place > 0 and self._marks[place - 1].below == mark.rest.rstrip()
            # In a filing many stand over tables, and each one missed would make the one before it wrong.
            in_item = any(division.kind == "item" for division in self._divisions.values())
            return not is_caption and not in_item and _stands_over_prose(self._text, mark)
        if label.kind in ATTACHMENTS:
            return self._accepts_attachment(place, mark, label)
        if label.kind not in CLAUSES:
            return self._accepts_division(mark, label)
        if not label.parts:
            return False
        if mark.run_in:
            accepted = self._accepts_run_in(place, mark, label)
        elif label.kind:
            accepted = not mark.follows_prose or bool(mark.caption()) or self._is_followed(place, label)
        elif len(label.parts) > 1:
            accepted = True
            mark.minor = not self._is_in_sequence(place, label) and not self._is_lone_clause(mark)
        else:
            accepted = self._accepts_bare(place, mark, label)
        if accepted:
            mark.rank = self._rank(label)
            if not mark.minor:
                self._open(label)
        return accepted

    def _accepts_division(self, mark: Mark, label: Label) -> bool:
        """A part, a chapter, or a filing's Item. One that is already open is a running header, or cited."""
        mark.rank = _RANKS[label.kind]
        is_heading = _names_an_item(mark) if label.kind == "item" else not mark.rest.strip() or mark.caption()
        is_open = self._divisions.get(mark.rank) == label
        if not is_heading or (is_open and (label.kind == "item" or not mark.rest.strip())):
            return False
        self._divisions = {rank: one for rank, one in self._divisions.items() if rank < mark.rank}
        self._divisions[mark.rank] = label
        if label.kind == "item":
            self._start_afresh()
        return True

    def _accepts_attachment(self, place: int, mark: Mark, label: Label) -> bool:
        mark.rank = 1 if self._has_declared else _ATTACHMENT_RANK
        if place < 2 and mark.start < _OWN_LABEL_CHARACTERS and not self._last:
            # The file's own label, such as a filing's "Exhibit 10.3", unless it is the first of a series.
            later = (other.label for other in self._marks[place + 1 :] if other.label)
            mark.minor = not any(
                other.kind == label.kind and other.parts[:-1] == label.parts[:-1] and other.key != label.key
                for other in later
            )
            return True
        if mark.run_in and mark.rest.strip() and not mark.caption():
            return False
        if label.kind == "amendment" or (mark.rest.startswith(". ") and not mark.caption()):
            return False
        self._start_afresh()
        self._divisions = {}
        return True

    def _accepts_run_in(self, place: int, mark: Mark, label: Label) -> bool:
        if label.kind and not mark.rest.strip():
            return True
        # A clause that was missed must not lose all those after it.
        in_sequence = _comes_next(self._last, label.parts, skip=1 if self._last else 0) or (
            label.parts > self._last and self._is_followed(place, label)
        )
        if len(label.parts) > 1 or label.kind:
            return in_sequence
        return in_sequence and (
            self._has_subclause(place, label) or (not self._top_kind and bool(mark.caption()))
        )

    def _is_in_sequence(self, place: int, label: Label) -> bool:
        if self._last and self._last < label.parts and label.parts[0] <= self._last[0] + 1:
            return True
        return self._is_followed(place, label)

    def _is_followed(self, place: int, label: Label) -> bool:
        for mark in self._marks[place + 1 : place + 4]:
            if mark.label and _comes_next(label.parts, mark.label.parts, skip=0):
                return True
        return False

    def _has_subclause(self, place: int, label: Label) -> bool:
        following = self._marks[place + 1].label if place + 1 < len(self._marks) else None
        return following is not None and following.parts[:2] == (label.parts[0], 1)

    @staticmethod
    def _is_lone_clause(mark: Mark) -> bool:
        caption = mark.caption()
        return bool(caption) and not any(character.isdigit() for character in caption)

    def _accepts_bare(self, place: int, mark: Mark, label: Label) -> bool:
        """A number alone: the next top-level clause, an item of a list, or nothing."""
        if self._has_subclause(place, label):
            return True
        number, top = label.parts[0], self._last[0] if self._last else 0
        if mark.stopless:
            in_sequence = number == top + 1 and (top > 0 or self._is_followed(place, label))
            is_heading = mark.caption().isupper() or (mark.caption() and mark.rest.startswith((" - ", " – ")))
            return in_sequence and not self._top_kind and bool(is_heading)
        in_list = self._list_item > 0 and number == self._list_item + 1
        if not self._top_kind and not self._has_declared and not in_list and number > top:
            if top and number == top + 1:
                return True
            if mark.caption() and (number <= top + 3 or self._is_followed(place, label)):
                return True
        self._list_item = number if in_list or number == 1 else 0
        mark.minor = True
        return not self._last and self._list_item > 0 and (not self._has_declared or bool(mark.caption()))

    def _rank(self, label: Label) -> float:
        if len(label.parts) > 1:
            return _BARE_RANK + len(label.parts)
        if not label.kind:
            return _BARE_RANK
        if not self._section_rank:
            # Sections hold articles in French codes, and articles hold sections in American contracts.
            self._section_rank = _SECTION_OF_ARTICLES_RANK if label.kind == "section" else _RANKS["section"]
        return self._section_rank if label.kind == "section" else _RANKS[label.kind]

    def _open(self, label: Label) -> None:
        self._last, self._list_item = label.parts, 0
        if len(label.parts) == 1:
            self._top_kind = label.kind

    def _start_afresh(self) -> None:
        self._last, self._top_kind, self._list_item = (), "", 0
