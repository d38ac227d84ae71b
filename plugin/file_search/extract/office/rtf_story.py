"""One flow of RTF text. RTF has no elements: control words end its paragraphs, cells and rows."""

from itertools import pairwise
from typing import NamedTuple

from file_search.extract.office.blocks import Block, Paragraph
from file_search.extract.office.spans import Spans
from file_search.extract.office.tables import BlockCell, Merged, table_blocks

_PARAGRAPH_ENDS = ("par", "sect", "page", "nestrow", "\n", "\r")
_MERGES = {"clvmrg": Merged.ABOVE, "clmrg": Merged.LEFT}
_HEADING_LEVELS = 9
_MAX_COLUMNS = 64


class _Row(NamedTuple):
    cells: list[BlockCell]
    edges: list[int]
    """Where it starts, then where each cell ends."""
    is_header: bool


class Story:
    def __init__(self) -> None:
        self.spans = Spans()
        self._blocks: list[Block] = []
        self._heading_level: int | None = None
        self._in_table = False
        self._cell: list[Block] = []
        self._cells: list[list[Block]] = []
        self._rows: list[_Row] = []
        self._edges = [0]
        self._is_header = False
        self._merges: dict[int, Merged] = {}

    def control(self, word: str, number: int) -> None:
        if word in _PARAGRAPH_ENDS:
            self._end_paragraph()
        elif word == "pard":
            self._heading_level, self._in_table = None, False
        elif word == "outlinelevel" and 0 <= number < _HEADING_LEVELS:
            self._heading_level = number + 1
        elif word == "intbl":
            self._in_table = True
        elif word == "trowd":
            self._edges, self._merges, self._is_header = [0], {}, False
        elif word == "trhdr":
            self._is_header = True
        elif word == "trleft":
            self._edges[0] = number
        elif word in _MERGES:
            self._merges[len(self._edges) - 1] = _MERGES[word]
        elif word == "cellx":
            self._edges.append(number)
        elif word == "cell":
            self._cells.append([*self._cell, *self._take_paragraph()])
            self._cell = []
        elif word == "row":
            self._end_row()
            self._in_table = False

    def end(self) -> list[Block]:
        self._end_row()
        self._in_table = False
        self._end_paragraph()
        return self._blocks

    def _take_paragraph(self) -> list[Block]:
        spans, self.spans = self.spans, Spans()
        # RTF writes a character beyond the first 65,536, such as an emoji, as two halves.
        text = spans.text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return [Paragraph(text, self._heading_level), *spans.beside] if text else spans.beside

    def _end_paragraph(self) -> None:
        if self._in_table or self._cells:
            self._cell += self._take_paragraph()
            return
        widest = max((row.edges for row in self._rows), key=len, default=[])
        header_rows = next((at for at, row in enumerate(self._rows) if not row.is_header), 0)
        self._blocks += table_blocks([_aligned(row, widest) for row in self._rows], header_rows)
        self._blocks += [*self._cell, *self._take_paragraph()]
        self._rows, self._cell = [], []

    def _end_row(self) -> None:
        cells = [BlockCell(blocks or self._merges.get(at, blocks)) for at, blocks in enumerate(self._cells)]
        self._rows.append(_Row(cells, list(self._edges), self._is_header))
        self._cells = []


def _aligned(row: _Row, widest: list[int]) -> list[BlockCell]:
    """A cell that spans columns is only wider: each edge goes to the nearest one of the widest row."""
    if len(row.edges) != len(row.cells) + 1 or len(row.edges) == len(widest) or len(widest) > _MAX_COLUMNS:
        return row.cells
    columns = [min(range(len(widest)), key=lambda at: abs(widest[at] - edge)) for edge in row.edges]
    spans = (max(end - start, 1) for start, end in pairwise(columns))
    return [
        *[BlockCell([])] * columns[0],
        *(BlockCell(cell.content, span) for cell, span in zip(row.cells, spans, strict=True)),
    ]
