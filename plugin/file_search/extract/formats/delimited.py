"""CSV and its kin. Lines stay as they are; this finds the header, and the records that span lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from file_search.extract.document import FILLER, Document, Table
from file_search.extract.formats.headers import find_header
from file_search.extract.options import ExtractOptions

_DELIMITERS = ("\t", ";", ",", "|")
_SAMPLE_CHARACTERS = 32_768
_SAMPLE_RECORDS = 60
# A quote that is still open after this many lines was a stray one, and must not swallow the rows below.
_MAX_RECORD_LINES = 200
_MAX_HEADER_CHARACTERS = 10_000


def read(data: bytes, options: ExtractOptions) -> Document:
    text = data.decode()
    sample = text[:_SAMPLE_CHARACTERS]
    declared = re.match(r'"?sep=([^\w\n"])"?\n', sample)  # Excel's way of naming it.
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda one: _regularity(sample, one))
    records: list[tuple[int, int]] = []
    line, position = 1, 0

    def unquote(cell: re.Match[str]) -> str:
        nonlocal line, position
        if breaks := cell[0].count("\n"):
            if breaks > _MAX_RECORD_LINES:
                return cell[0]
            line += text.count("\n", position, cell.start())
            position = cell.start()
            first = records.pop()[0] if records and records[-1][1] == line else line
            records.append((first, line + breaks))
        return '"' + cell[0][1:-1].replace('""', '"' + FILLER) + '"'

    readable = _quoted_cell(delimiter).sub(unquote, text) if '"' in text else text
    return Document(
        text=data,
        readable=None if readable == text else readable.encode(),
        records=tuple(records),
        tables=_tables(sample, delimiter, data.count(b"\n"), skip=bool(declared)),
    )


def _quoted_cell(delimiter: str) -> re.Pattern[str]:
    edge = re.escape(delimiter)
    # A quote opens a cell only at its start, so the inch mark in `5" pipe` is none.
    return re.compile(rf'"(?:(?<![^{edge}\n]")|(?<={edge} "))(?:[^"]++|"")*+"(?= *+[{edge}\n])')


def _rows(sample: str, delimiter: str) -> Iterator[tuple[int, str, list[str]]]:
    """The last line, the source and the cells of the first records."""
    masked = _quoted_cell(delimiter).sub(lambda cell: re.sub(r"[\n\t;,|]", " ", cell[0]), sample)
    position = line = 0
    for record in masked.split("\n", _SAMPLE_RECORDS)[:-1]:
        source = sample[position : position + len(record)]
        position += len(record) + 1
        line += source.count("\n") + 1
        yield line, source, [cell.strip(' "') for cell in record.split(delimiter)]


def _regularity(sample: str, delimiter: str) -> int:
    """How many records this delimiter cuts into the same number of cells."""
    widths = Counter(len(cells) for _, _, cells in _rows(sample, delimiter) if len(cells) > 1)
    return max(widths.values(), default=0)


def _tables(sample: str, delimiter: str, line_count: int, *, skip: bool) -> tuple[Table, ...]:
    rows: Sequence[tuple[int, str, list[str]]] = list(_rows(sample, delimiter))[skip:]
    position = find_header([cells for _, _, cells in rows])
    if position is None or rows[position][0] >= line_count:
        return ()
    last_line, source, _ = rows[position]
    return (Table(last_line + 1, line_count, header=source.replace("\n", " ")[:_MAX_HEADER_CHARACTERS]),)
