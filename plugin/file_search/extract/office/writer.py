"""Turns blocks into lines, and whatever could not be read into notices."""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from file_search.errors import Remark
from file_search.extract.model.builder import Builder
from file_search.extract.model.cells import one_line
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.ocr.pictures import Pictures, on_pages
from file_search.extract.office.blocks import Block, Note, Paragraph, Picture, TableBlock, Unread
from file_search.extract.office.spans import without_strike_marks
from file_search.text.wording import say

_KINDS_SHOWN = 6
_EQUATION_STREAM = "Equation Native".encode("utf-16-le")
_WORD_STREAM = "WordDocument".encode("utf-16-le")


class Writer(Builder):
    """Blocks are taken one at a time, so that a reader's work ends at the cut."""

    def __init__(self, options: ExtractOptions) -> None:
        super().__init__(options)
        self._pictures = Pictures(self, options, unit="slide")
        self.whole_size: str | None = None
        self._unread: dict[str, set[int]] = {}

    def write(self, blocks: Iterable[Block]) -> None:
        slide = len(self.page_starts)
        for block in () if self.is_full else blocks:
            match block:
                case Paragraph(text, heading_level):
                    self.add(one_line(text), heading_level)
                case Note(text):
                    self.add(one_line(text))
                case TableBlock(rows, header_rows):
                    self.add_grid(rows, header_rows)
                case Picture(data, size):
                    self._pictures.add(data, place=slide or None, size=size)
                case Unread(what):
                    self._unread.setdefault(what, set()).add(slide)
            if self.is_full:
                return

    def attach(self, name: str, data: bytes) -> None:
        """An equation is embedded as a file is, but a paper has hundreds: they share one notice."""
        if _EQUATION_STREAM in data and _WORD_STREAM not in data:
            self._unread.setdefault(say("equations of the old equation editor"), set())
        else:
            super().attach(name, data)

    def finish(self, format: str, *, title: str | None = None, total_pages: int | None = None) -> Document:
        if kinds := [
            say("{what}{pages}", what=what, pages=on_pages(sorted(slides - {0}), "slide"))
            for what, slides in list(self._unread.items())[:_KINDS_SHOWN]
        ]:
            listed = reduce(lambda first, second: say("{first}; {second}", first=first, second=second), kinds)
            message = say("Not searched in it: {kinds}. Ask for a PDF of it if they matter.", kinds=listed)
            self.remarks.append(Remark("skipped", message))
        document = without_strike_marks(self.build(format, title=title, total_pages=total_pages))
        return self._pictures.finish(replace(document, whole_size=self.whole_size))
