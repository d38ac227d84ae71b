"""The cut at `max_text_bytes`, applied alike to every format, and the remarks that own up to a cut.

A remark gives the extent alone. What a caller can do about it depends on the node, so the tools add that.
"""

from dataclasses import replace

from file_search.errors import Remark
from file_search.extract.model.document import Document, Table
from file_search.text.markers import FILLER
from file_search.text.wording import joined, say

# Rather than drop this much of a line that straddles the cut (minified JSON, say), keep its start.
_LONG_LINE_BYTES = 16_384


def pages_remark(read: int, total: int) -> Remark:
    if read == 1:
        return Remark("truncated", say("Only page 1 of {total} was searched.", total=total))
    return Remark("truncated", say("Only pages 1-{read} of {total} were searched.", read=read, total=total))


def is_bulky(format: str, text: bytes) -> bool:
    """Whether much of `text` may be tags or pictures, which do not count toward the cut."""
    return format in ("html", "notebook") or b";base64," in text


def cut(
    document: Document, limit: int | None, *, partial: bool = False, whole_size: str | None = None
) -> Document:
    """`document` with at most `limit` bytes of text, markup aside.

    `partial` says that it comes from the start of a longer file, and so needs a remark in any case.
    `whole_size` says how much the file holds, where its extractor did not.
    """
    if limit is None or (len(document.text) <= limit and not partial):
        return document
    measured = document.text
    if document.readable is not None and is_bulky(document.format, document.text):
        measured = document.readable
        end = _offset_without_filler(measured, limit)
    else:
        end = limit
    if end >= len(measured) - 1:  # The last LF may be ours, and is no text to lose.
        if not partial:
            return document
        end = len(measured) - 1
    whole_end = measured.rfind(b"\n", 0, end) + 1
    whole_lines = measured.count(b"\n", 0, whole_end)
    columns = 0
    if not whole_lines or end - whole_end > _LONG_LINE_BYTES:
        columns = len(measured[whole_end:end].decode(errors="ignore"))
    count = whole_lines + bool(columns)
    kept = replace(
        document,
        whole_size=document.whole_size or whole_size,
        text=_start(document.text, whole_lines, columns, whole_end if measured is document.text else None),
        readable=document.readable and _start(document.readable, whole_lines, columns, None),
        records=tuple((first, min(last, count)) for first, last in document.records if first < count),
        ocr_lines=tuple((first, min(last, count)) for first, last in document.ocr_lines if first <= count),
        hidden=tuple(
            part._replace(last_line=min(part.last_line, count))
            for part in document.hidden
            if part.first_line <= count
        ),
        hyphenated_lines=tuple(line for line in document.hyphenated_lines if line < count),
        furniture=tuple(line for line in document.furniture if line <= count),
        message_starts=tuple(start for start in document.message_starts if start <= count),
        page_starts=tuple(start for start in document.page_starts if start <= count),
        tables=tuple(_clip(table, count) for table in document.tables if table.first_line <= count),
        grids=tuple(part for grid in document.grids if (part := grid.up_to_line(whole_lines)).data),
        headings=tuple(heading for heading in document.headings if heading.line_number <= count),
    )
    remark = Remark("truncated", _extent(kept, count, columns, limit))
    return replace(
        kept,
        ocr_pages=tuple(page for page in kept.ocr_pages if page <= len(kept.page_starts)),
        remarks=(remark, *(other for other in document.remarks if other.code != "truncated")),
    )


def _offset_without_filler(readable: bytes, limit: int) -> int:
    """Where `readable` has spent `limit` bytes, FILLER being free."""
    end, left = 0, limit
    while left and end < len(readable):
        step = max(left, 4096)
        spent = len(readable[end : end + step].replace(FILLER.encode(), b""))
        if spent > left:
            step = left
            spent = len(readable[end : end + step].replace(FILLER.encode(), b""))
        end, left = end + step, left - spent
    return end


def _start(text: bytes, whole_lines: int, columns: int, end: int | None) -> bytes:
    """The first lines of `text`, which end at `end` if that is known, and some columns of the next."""
    if end is None:
        end = 0
        for _ in range(whole_lines):
            end = text.index(b"\n", end) + 1
    if not columns:
        return text[:end]
    part = text[end : end + 4 * columns].partition(b"\n")[0].decode(errors="ignore")[:columns]
    return b"".join((text[:end], part.encode(), b"\n"))


def _clip(table: Table, count: int) -> Table:
    last = min(table.last_line, count)
    return replace(table, last_line=last, rows=table.rows[: last - table.first_line + 1])


def _extent(kept: Document, count: int, columns: int, limit: int) -> str:
    size = say("{count:,} bytes", count=limit) if limit % 1024 else say("{count:,} KB", count=limit // 1024)
    table, page, total = kept.table_of(count), len(kept.page_starts), kept.total_pages
    if page and total and kept.format in ("pptx", "odp", "ppt"):
        place = say("partway through slide {page} of {total}", page=page, total=total)
    elif page and total:
        place = say("partway through page {page} of {total}", page=page, total=total)
    elif table and table.rows:
        place = say("row {row:,} of sheet '{sheet}'", row=table.rows[-1], sheet=(table.sheet or "")[:60])
    elif columns:
        place = say("column {column:,} of line {line:,}", column=columns, line=count)
    else:
        place = say("line {line:,}", line=count)
    return joined(
        say("Only the first {size} of text were searched, up to {place}.", size=size, place=place),
        kept.whole_size and say("The whole file has {size}.", size=kept.whole_size),
    )
