"""Tells a table of contents, or a list of exhibits, from the sections that it names."""

import re
from collections.abc import Iterator

from file_search.structure.labels import ATTACHMENTS, CLAUSES
from file_search.structure.marks import REST_CHARACTERS, Mark

_LEADER = re.compile(r"(?:\. ?){4}[. ]*+(?:[Pp]age )?[\divx]|…[… ]*+\d")
# A caption with no sentence in it, a page number, then the line's end or the next entry.
_PAGE_NUMBER = re.compile(
    r"[ \xa0.:–—-]*+[^\W\d][^.\d]{2,110}+\.?[ \t\xa0]*+\d{1,3}"
    r"(?:\s*+$|\s++(?:\d{1,2}\.|(?i:section|article|exhibit|schedule)\b|[IVX]{1,5}\.))"
)
_PAGED_ENTRY_GAP = 400


def without_contents(text: str, marks: list[Mark]) -> list[Mark]:
    """`marks`, all labelled and in order, less the entries that only announce a section."""
    last_of = {mark.label.key: place for place, mark in enumerate(marks) if mark.label}
    recurs = [mark.label is not None and last_of[mark.label.key] > place for place, mark in enumerate(marks)]
    entries = set()
    paged = {place for place, mark in enumerate(marks) if not mark.level and _PAGE_NUMBER.match(mark.rest)}
    for place in paged:
        beside = (other for other in (place - 1, place + 1) if other in paged)
        if recurs[place] or any(abs(marks[o].start - marks[place].start) < _PAGED_ENTRY_GAP for o in beside):
            entries.add(place)
    for place, mark in enumerate(marks):
        # An exhibit named before the first clause, and again later, is only announced.
        if mark.label and mark.label.kind in CLAUSES and not recurs[place]:
            break
        if place and mark.label and mark.label.kind in ATTACHMENTS and recurs[place]:
            entries.add(place)
    for run in _stacks(text, marks):
        entries.update(_listed(marks, run, recurs))
    return [
        mark
        for place, mark in enumerate(marks)
        if mark.level
        or not (
            place in entries
            or ((".." in mark.rest or ". ." in mark.rest or "…" in mark.rest) and _LEADER.search(mark.rest))
        )
    ]


def _stacks(text: str, marks: list[Mark]) -> Iterator[range]:
    """Runs of short marks with nothing between them but, at most, a page number."""
    first = 0
    for place, mark in enumerate(marks):
        if place + 1 < len(marks) and not mark.level and len(mark.rest) < REST_CHARACTERS:
            gap = text[mark.end + len(mark.rest) : min(marks[place + 1].start, mark.end + 300)]
            if len(gap) < 100 and not gap.strip("0123456789 \t\n\xa0"):
                continue
        if place > first:
            yield range(first, place + 1)
        first = place + 1


def _listed(marks: list[Mark], run: range, recurs: list[bool]) -> Iterator[int]:
    """The entries among a stack. Its last mark may be the first real heading, and so must recur to be one."""
    labels = {place: label for place in run if (label := marks[place].label)}
    attached = [place for place, label in labels.items() if label.kind in ATTACHMENTS]
    for place in attached:
        # Exhibits are listed even when they are not there.
        if any(
            other in labels and labels[other].kind == labels[place].kind for other in (place - 1, place + 1)
        ):
            yield place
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
