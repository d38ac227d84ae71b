"""What the lines around a table say of it, which SQL alone would never show."""

import re

from file_search.extract import Document
from file_search.tables.sources.source import Source

_LINES_ABOVE = 8
_MAX_LINE_CHARACTERS = 300
_SCALE = re.compile(
    r"""\b(?:in|en)\ (?:\S{1,3}\ )?(?:thousands|[mb]illions|milliers|milliards|[kM]€|[kM]EUR)(?!\w)
    (?:\ (?:of\ |de\ |d['’])\w+)?""",  # in $ millions, en milliers d'euros
    re.VERBOSE | re.IGNORECASE,
)


def warnings_about(document: Document, source: Source) -> list[str]:
    following = f"It ends on line {source.last_line}. The rows below have another header, and another table."
    return [*_scale(document, source), *[following] * source.goes_on]


def _scale(document: Document, source: Source) -> list[str]:
    if document.format == "json":
        return []
    header = source.first_line - 1  # Its words are in the columns' names.
    for line in reversed(range(max(header - _LINES_ABOVE, 1), header)):
        if scale := _SCALE.search(document.lines(line)[:_MAX_LINE_CHARACTERS]):
            return [f"Line {line}, above it, says {scale[0]!r}. Its figures were left as they are written."]
    return []
