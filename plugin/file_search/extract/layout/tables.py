"""Puts a page's tables among its lines, a record a line."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from file_search.extract.layout import ruled, unruled
from file_search.extract.layout.headers import may_be_header
from file_search.extract.layout.pieces import LIST_MARKER
from file_search.extract.layout.shapes import Box, FontOf, Line, PrintedTable, Rules, Word
from file_search.extract.model.cells import join_cells

_PROSE_LINES = 5
_PROSE_POINTS = 140
_MAX_TITLE_CHARACTERS = 100
_HYPHENATED = re.compile(r"(?<![^\W\d])([^\W\d]{2,40})-([^\W\d]{2,40})")


def with_tables(
    lines: list[Line], words: Sequence[Word], rules: Rules, font_of: FontOf = lambda _: None
) -> list[Line]:
    """`lines`, with each table's records where its first word was drawn. No word is lost or repeated."""
    tables = list(ruled.find(words, rules))
    taken = {word for table in tables for record in table.records for word in record.words}
    prose = set(_prose_beside_rows(lines)) if words else set()
    free = [word for word in words if word.line not in prose and not (taken and word in taken)]
    tables += unruled.find(free, rules.horizontal, font_of)
    if not tables:
        return lines
    added: dict[int, list[Line]] = defaultdict(list)
    for table in sorted(tables, key=lambda table: -table.records[0].words[0].middle):
        if not table.header_is_sure:
            table.has_header = _opens_with_header(table, font_of)
        inside = [word for record in table.records for word in record.words]
        taken.update(inside)
        added[min(word.line for word in inside)] += _records(table, Word.around(inside), lines)
    broken = {word.line for word in taken}
    left_over: dict[int, list[Word]] = defaultdict(list)
    for word in words:
        if word.line in broken and word not in taken:
            left_over[word.line].append(word)
    result = []
    for position, line in enumerate(lines):
        if position not in broken:
            result.append(line)
        elif rest := left_over.get(position):
            box = Word.around(rest)
            text = " ".join(word.text for word in rest)
            result.append(replace(line, text=text, spans=[(box.left, box.right)], box=box))
        result += added.get(position, ())
    return result


def _prose_beside_rows(lines: Sequence[Line]) -> Iterator[int]:
    """The lines of the page's other column. A wrapped cell stands beside one row, and these several."""
    rows = [line for line in lines if len(line.spans) > 1]
    runs: list[list[int]] = []
    for at, line in enumerate(lines):
        if len(line.spans) == 1:
            goes_on = runs and runs[-1][-1] == at - 1 and _is_under(lines[at - 1].box, line.box)
            if not goes_on:
                runs.append([])
            runs[-1].append(at)
    for run in runs:
        if len(run) >= _PROSE_LINES and 3 * sum(lines[at].text[0].islower() for at in run) > len(run):
            box = Box.around(lines[at].box for at in run)
            beside = (one for one in rows if one.box.right < box.left or box.right < one.box.left)
            if box.width > _PROSE_POINTS and sum(box.bottom < one.baseline < box.top for one in beside) > 2:
                yield from run


def _is_under(above: Box, below: Box) -> bool:
    return -below.height < above.bottom - below.top < 2 * below.height and abs(above.left - below.left) < 25


def _opens_with_header(table: PrintedTable, font_of: FontOf) -> bool:
    """In a table of words, the first row is a header if it has a font of its own, or else brief titles."""
    first, *others = table.records
    others = [record for record in others if any(record.cells[1:])]  # The title of a group may be bold too.
    if not (others and may_be_header(first.cells)) or max(map(len, first.cells)) > _MAX_TITLE_CHARACTERS:
        return False
    fonts = [font_of(max(record.words, key=lambda word: word.left)) for record in (first, *others[:2])]
    if fonts[0] not in fonts[1:] and all(first.cells[1:]):
        return True
    is_note = LIST_MARKER.fullmatch(first.cells[0]) and first.cells[0] != "#"
    return table.has_header and not is_note


def _records(table: PrintedTable, extent: Box, drawn: list[Line]) -> list[Line]:
    lines = []
    without_words = replace(table, records=[replace(record, words=[]) for record in table.records])
    for position, record in enumerate(table.records):
        box = Word.around(record.words)._replace(left=extent.left, right=extent.right)
        text = join_cells(record.cells)
        # A hyphen that ended a line of a cell may be the typesetter's.
        heads = tuple(word.text[-3:-1] for word in record.words if word.text.endswith("-"))
        broken = _HYPHENATED.finditer(text) if heads else ()
        aside = " ".join(one[1] + one[2] for one in broken if one[1].endswith(heads))
        is_ocr = drawn[record.words[0].line].is_ocr
        spans = [(extent.left, extent.right)]
        lines.append(
            Line(
                text,
                box.top - 0.8 * record.words[0].size,
                spans,
                box,
                row=(without_words, position),
                aside=aside,
                is_ocr=is_ocr,
            )
        )
    return lines
