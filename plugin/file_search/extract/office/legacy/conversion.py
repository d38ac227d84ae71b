"""anydoc's model of a document as blocks, each paragraph in the wording of the file's own original."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import anydoc

from file_search.extract.office.blocks import Block, Paragraph, Picture, note
from file_search.extract.office.numerals import numeral
from file_search.extract.office.spans import Spans, with_addresses
from file_search.extract.office.tables import BlockCell, table_blocks

_NUMBER_STYLES = {"lower_alpha": "lowerLetter", "upper_alpha": "upperLetter", "lower_roman": "lowerRoman"}
_NUMBER_STYLES["upper_roman"] = "upperRoman"


@dataclass
class Original:
    text: str
    spellings: tuple[str, ...]
    """The plain text that anydoc may give for it."""
    slide: int = 0
    is_taken: bool = False


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text)) or ("signs" if text.strip() else "")


class Originals:
    def __init__(self, paragraphs: Iterable[Original]) -> None:
        self._in_order = deque(paragraphs)
        self._by_key: dict[str, deque[Original]] = defaultdict(deque)
        for paragraph in self._in_order:
            for key in set(map(_key, paragraph.spellings)) - {""}:
                self._by_key[key].append(paragraph)

    def take(self, text: str) -> Original | None:
        """The first paragraph with the letters and digits of `text` that was not taken before."""
        candidates = self._by_key.get(_key(text))
        while candidates:
            if not (paragraph := candidates.popleft()).is_taken:
                paragraph.is_taken = True
                return paragraph
        return None

    def take_rest(self, slide: int = 0) -> list[str]:
        """The distinct text of those that are left, up to this slide."""
        texts = []
        while self._in_order and self._in_order[0].slide <= slide:
            paragraph = self._in_order.popleft()
            texts += [] if paragraph.is_taken else [paragraph.text]
            paragraph.is_taken = True
        return list(dict.fromkeys(texts))


class Conversion:
    def __init__(self, document: anydoc.Document, originals: Originals) -> None:
        self.slide = 0
        """That of the last paragraph whose original was found."""
        self.pictures = {
            asset.id: asset for asset in document.assets if asset.media_type.startswith("image/")
        }
        """Those that no paragraph has shown so far."""
        self._originals = originals
        self._notes = {found.id: found.blocks for found in document.notes}
        self._note_count = 0
        self._label = ""

    def blocks(self, blocks: Iterable[anydoc.Block]) -> Iterator[Block]:
        for block in blocks:
            if block.list:
                yield from self._list(block.list)
            elif block.table:
                yield from table_blocks([self._row(row) for row in block.table.grid])
            elif block.content:
                yield from self._paragraph(block.content, block.level if block.kind == "heading" else None)
            else:
                yield from map(Paragraph, (block.text or "").splitlines())
                yield from self.blocks(block.blocks or ())

    def _list(self, items: anydoc.List) -> Iterator[Block]:
        style = _NUMBER_STYLES.get(items.marker, "decimal")
        for number, item in enumerate(items.items, items.start):
            self._label = (
                "•" if items.marker == "bullet" else item.marker_label or f"{numeral(number, style)}."
            )
            yield from self.blocks(item.blocks)
        self._label = ""

    def _row(self, slots: list[anydoc.CellSlot]) -> list[BlockCell]:
        cells = (slot.cell for slot in slots if slot.cell)
        return [BlockCell(list(self.blocks(cell.blocks)), cell.col_span, cell.row_span) for cell in cells]

    def _paragraph(self, content: list[anydoc.Inline], heading_level: int | None) -> list[Block]:
        label, self._label = self._label, ""
        self._add(content, spans := Spans())
        addresses, spans.addresses = spans.addresses, []
        text = spans.text
        # A heading's automatic number is part of anydoc's text, and not of the original.
        number, _, rest = text.partition(" ")
        original = self._originals.take(text)
        if not original and heading_level and (original := self._originals.take(rest)):
            label = number
        if original:
            text, self.slide = original.text, max(original.slide, self.slide)
        text = with_addresses(text, addresses)
        return [Paragraph(f"{label} {text}".strip(), heading_level), *spans.beside] if text else spans.beside

    def _add(self, content: list[anydoc.Inline], spans: Spans) -> None:
        for inline in content:
            if inline.kind == "line_break":
                spans.add(" ")
            elif inline.kind == "checkbox":
                spans.add("☒" if inline.checked else "☐")
            elif inline.kind == "note_ref":
                self._note_count += 1
                spans.beside += note(self._note_count, self.blocks(self._notes.pop(inline.note_id or "", ())))
            elif inline.source:
                key = inline.source.asset_id
                if key is None or key in self.pictures:
                    spans.beside.append(Picture(b"" if key is None else self.pictures.pop(key).data))
            else:
                if inline.target and inline.target.kind != "anchor":
                    spans.addresses.append(inline.target.value)
                spans.add(inline.text)
                self._add(inline.content or [], spans)

    def unanchored_notes(self) -> Iterator[Block]:
        while self._notes:
            yield from note(None, self.blocks(self._notes.pop(next(iter(self._notes)))))
