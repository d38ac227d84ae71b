"""Sections that end with their page: a slide's, and those of a page that only lists what is to come."""

import re
from collections.abc import Sequence

from file_search.extract import Document
from file_search.structure.sections import SectionTable

_DECKS = ("pptx", "odp", "ppt")
_CONTENTS = re.compile(r"(?i)(?:table of )?contents|agenda|outline|sommaire|ordre du jour|table des matières")
_MIN_ENTRIES = 3


def end_with_their_pages(document: Document, lines: Sequence[str], rows: SectionTable) -> None:
    """Else a contents page, or its last entry, would name every page up to the next heading."""
    starts = document.page_starts
    headed = set(rows.line_numbers)
    for row, first in enumerate(rows.line_numbers if starts else ()):
        page = document.page_of(first) or 1
        if page == len(starts) or rows.last_lines[row] < starts[page]:
            continue
        numbers = range(starts[page - 1], starts[page])
        written = [n for n in numbers if lines[n - 1] and not document.is_furniture(n)]
        closing = written[-_MIN_ENTRIES:]
        is_last_entry = (
            closing[-1:] == [first]
            and len(headed.intersection(closing)) == _MIN_ENTRIES
            and len(set(rows.levels[row + 1 - _MIN_ENTRIES : row + 1])) == 1
        )
        if document.format in _DECKS or is_last_entry or _CONTENTS.fullmatch(rows.text(row)):
            rows.last_lines[row] = starts[page] - 1
