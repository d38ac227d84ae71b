"""The title over a printed table, such as "Consolidated Statement of Income". It names that table alone."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from file_search.extract import Document
from file_search.structure.clauses import CAPITALS_RANK
from file_search.structure.marks import MAX_HEADING_CHARACTERS, Mark
from file_search.structure.words import is_capitalised
from file_search.text.numbers import YEAR

_MAX_LINES_ABOVE = 9
_MAX_REPEATS = 3
# What stands between a title and its table: "(in millions)", "$ in thousands", "Years ended June 30, 2023".
_QUALIFIER = re.compile(rf"(?i)[($€£]|.*\||.*\b(?:thousands|millions|milliers|end(?:ed|ing)|{YEAR})\W*$")
_WORD = re.compile(r"[^\W\d]{4}")


def captions(document: Document, lines: Sequence[str]) -> Iterator[Mark]:
    """What stands over many tables, as a company's name does, titles none."""
    starts = [*accumulate((len(line) + 1 for line in lines), initial=1)]
    # Over a table whose header was not found, those lines may well be that header.
    above = [
        [*_title_lines(document, lines, one.first_line)] if one.header else [] for one in document.tables
    ]
    counts = Counter(lines[number - 1] for numbers in above for number in numbers)
    for place, (table, numbers) in enumerate(zip(document.tables, above, strict=True)):
        if not (numbers := [number for number in numbers if counts[lines[number - 1]] <= _MAX_REPEATS]):
            continue
        first = numbers[0]
        while first - 1 in numbers:
            first -= 1
        last_line = table.last_line
        for following in document.tables[place + 1 : place + 9]:  # A statement may be read as several tables.
            between = lines[last_line : following.first_line - 1]
            if sum(bool(line) and " | " not in line for line in between) > 1:
                break
            last_line = following.last_line
        text = " ".join(lines[first - 1 : numbers[0]])
        # It ends a section that is headed as it is, by capitals alone, and nests in any other.
        rank = CAPITALS_RANK + (not text.isupper())
        yield Mark(starts[first - 1], starts[first - 1], None, text, rank=rank, last_line=last_line)


def _title_lines(document: Document, lines: Sequence[str], first_row: int) -> Iterator[int]:
    """The numbers of those above a table that read as titles, the nearest first, up to any other text."""
    for number in range(first_row - 1, max(first_row - 1 - _MAX_LINES_ABOVE, 0), -1):
        line = lines[number - 1]
        if document.page_of(number) != document.page_of(first_row) or document.table_of(number):
            return
        if not line or document.is_furniture(number):
            continue
        is_title = len(line) <= MAX_HEADING_CHARACTERS and line[-1] not in ".,;:" and "|" not in line
        words = line.partition(" (")[0]
        if is_title and not _QUALIFIER.match(words) and _WORD.search(words) and is_capitalised(words):
            yield number
        elif not _QUALIFIER.match(line):
            return
