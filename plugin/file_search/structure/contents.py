"""Tells a table of contents, or a list of exhibits, from the sections that it names."""

import re
from collections.abc import Iterator
from itertools import pairwise

from file_search.structure.labels import ATTACHMENTS, CLAUSES, Label
from file_search.structure.marks import REST_CHARACTERS, Mark

_LEADER = re.compile(r"(?:\. ?){4}[. ]*+(?:[Pp]age )?[\divx]|…[… ]*+\d")
# A caption with no sentence in it, a page number, then the line's end or the next entry.
_PAGE_NUMBER = re.compile(
    r"[ \xa0.:–—-]*+[^\W\d][^.\d]{2,110}+\.?[ \t\xa0]*+\d{1,3}"
    r"(?:\s*+$|\s++(?:\d{1,2}\.|(?i:section|article|exhibit|schedule)\b|[IVX]{1,5}\.))"
)
_PAGED_ENTRY_GAP = 400
_ROW_CHARACTERS = 600
_CELL_BREAK = " | "
_WORD = re.compile(r"[^\W\d]{2}")


def without_contents(text: str, marks: list[Mark]) -> list[Mark]:
    """`marks`, all labelled and in order, less the entries that only announce a section."""
    labels = [mark.label for mark in marks if mark.label]
    last_of = {label.key: place for place, label in enumerate(labels)}
    recurs = [last_of[label.key] > place for place, label in enumerate(labels)]
    entries = {*_paged(marks, recurs), *_announced(labels, recurs)}
    for run in _stacks(text, marks):
        entries.update(_listed(marks, labels, run, recurs))
    if not entries:
        return marks
    return [mark for place, mark in enumerate(marks) if mark.level or place not in entries]


def is_in_a_row(text: str, mark: Mark) -> bool:
    """Whether it is in a row of figures, exhibits or contents, and not merely in a cell beside its clause."""
    if _CELL_BREAK not in mark.rest and not mark.run_in:
        return False
    before = text[max(mark.start - _ROW_CHARACTERS, 0) : mark.start].rpartition("\n")[2]
    cells = (before + text[mark.start : mark.start + _ROW_CHARACTERS].partition("\n")[0]).split(_CELL_BREAK)
    if len(cells) != 2:
        return len(cells) > 2
    return not _WORD.search(cells[1]) or bool(mark.label and mark.label.kind in ATTACHMENTS)


def _paged(marks: list[Mark], recurs: list[bool]) -> Iterator[int]:
    """Entries with a page number. Without dots that lead to it, one alone may be "Exhibit A Phase 1"."""
    paged = {place for place, mark in enumerate(marks) if _PAGE_NUMBER.match(mark.rest)}
    for place in paged:
        beside = (marks[other].start for other in (place - 1, place + 1) if other in paged)
        if recurs[place] or any(abs(start - marks[place].start) < _PAGED_ENTRY_GAP for start in beside):
            yield place
    for place, mark in enumerate(marks):
        if (".." in mark.rest or ". ." in mark.rest or "…" in mark.rest) and _LEADER.search(mark.rest):
            yield place


def _announced(labels: list[Label], recurs: list[bool]) -> Iterator[int]:
    """Exhibits that are named before the first clause, and again later."""
    for place, label in enumerate(labels):
        if label.kind in CLAUSES and not recurs[place]:
            return
        if place and label.kind in ATTACHMENTS and recurs[place]:
            yield place


def _stacks(text: str, marks: list[Mark]) -> Iterator[range]:
    """Runs of short marks with nothing between them but, at most, a page number."""
    first = 0
    for place, (mark, following) in enumerate(pairwise(marks)):
        end = mark.end + len(mark.rest)
        is_close = following.start - end < 100 and len(mark.rest) < REST_CHARACTERS and not mark.level
        if is_close and not text[end : following.start].strip("0123456789 \t\n"):
            continue
        if place > first:
            yield range(first, place + 1)
        first = place + 1
    if len(marks) - 1 > first:
        yield range(first, len(marks))


def _listed(marks: list[Mark], labels: list[Label], run: range, recurs: list[bool]) -> Iterator[int]:
    """The entries among a stack. Its last mark may be the first real heading, so must recur to be one."""
    for place in run[1:]:
        # Exhibits are listed even when they are not there.
        if labels[place].kind in ATTACHMENTS and labels[place].kind == labels[place - 1].kind:
            yield from (place - 1, place)
    if not any(recurs[run.start : run.stop]):
        return
    named = [place for place in run if not marks[place].rest.rstrip().endswith((".", ";", ":", ","))]
    depths = [(labels[place].kind, len(labels[place].parts)) for place in named if recurs[place]]
    if len(set(depths)) < len(depths) and 2 * len(named) >= len(run):
        seen = set()
        for place in run:
            if labels[place].key in seen:
                break
            seen.add(labels[place].key)
            if recurs[place] or place != run[-1]:
                yield place
