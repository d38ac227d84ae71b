"""Where a hit is. `file_search` and `grep_files` locate their hits alike."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from file_search import tables
from file_search.extract import Document, Table
from file_search.process import deadlines
from file_search.runs.corpus import Corpus
from file_search.structure import Link, Place
from file_search.tools.context import Context
from file_search.tools.records import first_field
from file_search.tools.replies import (
    MAX_SNIPPET_CHARACTERS,
    SUPERSEDED_BY,
    Reference,
    optional,
    optional_list,
)

PAGE_LABEL = "The page's printed number, if it differs."
_MAX_DISPLAYED_HEADER_CHARACTERS = 4_000
_MAX_REFERENCES = 8
_MAX_LINES_SCANNED = 12


class Location(BaseModel):
    """Verbatim text, and where to find it."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    superseded_by: str | None = optional(SUPERSEDED_BY)
    line_number: int = Field(description="The line where the snippet starts, from 1.")
    end_line_number: int | None = optional("The line where it ends, if a record or a phrase spans lines.")
    column: int | None = optional("Where the snippet starts in a longer line, from 1, in code points.")
    snippet: str = Field(description="The line, verbatim, or its best 420 characters.")
    first_field: str | None = optional("The record's first field, if the snippet starts after it.")
    record: str | None = optional("What the line belongs to, if the snippet does not show it.")
    page: int | None = optional("The page or slide, from 1.")
    page_label: str | None = optional(PAGE_LABEL)
    section: str | None = optional("The heading that the line stands under.")
    sheet: str | None = optional("The sheet, in a workbook.")
    row: int | None = optional("The row number, in a workbook.")
    header: str | None = optional("The table's header, written as the record is.")
    table: str | None = optional("The table's name in query_tables, on a node that offers it.")
    ocr: bool | None = optional("True if the text was recognised from an image, and may hold misreadings.")
    hidden: bool | None = optional("True if what matched is text that a viewer does not show.")
    hidden_text: list[str] = optional_list("The snippet's parts that a viewer does not show, if not all.")
    references: list[Reference] = optional_list("Cross-references in the snippet.")
    before: list[str] = optional_list("Non-blank lines above. An ellipsis marks a cut.")
    after: list[str] = optional_list("Non-blank lines below, likewise.")
    highlights: list[tuple[int, int]] = optional_list(
        "On request: where each matched part starts and ends in the snippet, from 0, in code points."
    )


def locate(
    context: Context,
    position: int,
    line_number: int,
    text: str,
    shown: tuple[int, int],
    spans: Sequence[tuple[int, int]] = (),
    *,
    is_hidden: bool = False,
) -> dict[str, Any]:
    """The fields of a Location for the columns `shown` of `text`, which is whole lines from `line_number` on.

    `spans` are the columns of `text` that matched, and `is_hidden` whether the match rests on hidden text.
    """
    corpus, file = context.corpus, context.corpus.files[position]
    document, (start, end) = file.document, shown
    snippet = text[start:end]
    line_number += text.count("\n", 0, start)
    skipped = start - text.rfind("\n", 0, start) - 1
    focus = min((first - start for first, _ in spans if first >= start), default=0)
    deadlines.check()  # Each hit in a line of megabytes takes milliseconds.
    # A window of a long line is centred on its hit, and may start in the clause before.
    section = corpus.structure.outline(position).at(
        line_number, skipped + len(snippet) // 2 if skipped else 0
    )
    fields: dict[str, Any] = {
        "file": file.name,
        "file_id": file.id,
        "superseded_by": file.superseded_by,
        "line_number": line_number,
        "end_line_number": line_number + snippet.count("\n") if "\n" in snippet else None,
        "column": skipped + 1 if len(snippet) < len(text) else None,
        "snippet": snippet,
        "first_field": first_field(document, line_number, text, shown) if start else None,
        "record": corpus.structure.record(position, Place(line_number, skipped, focus)),
        "page": document.page_of(line_number),
        "page_label": document.page_label_of(line_number),
        "section": section.text if section else None,
        "table": tables.table_name(corpus, position, line_number) if context.settings.tables else None,
        "ocr": document.is_ocr(line_number) or None,
        "references": _references(corpus, position, line_number, skipped, snippet),
    }
    if document.hidden:
        parts = [
            snippet[first:last] for first, last in document.hidden_columns(line_number, snippet, skipped)
        ]
        is_all_hidden = bool(parts) and "".join("".join(parts).split()) == "".join(snippet.split())
        fields["hidden"] = is_hidden or is_all_hidden or None
        fields["hidden_text"] = [] if is_all_hidden else parts
    if table := document.table_of(line_number):
        fields |= table_fields(context, document, table, line_number)
    if context.highlights:
        inside = ((max(first, start), min(last, start + len(snippet))) for first, last in spans)
        fields["highlights"] = [(first - start, last - start) for first, last in inside if first < last]
    return fields


def _references(corpus: Corpus, position: int, line_number: int, start: int, snippet: str) -> list[Reference]:
    """Those that touch the snippet. Of too many, those that lead somewhere are kept first."""
    links: dict[object, Link] = {}
    for piece in snippet.split("\n", _MAX_LINES_SCANNED)[:_MAX_LINES_SCANNED]:
        for link in corpus.structure.links(position, line_number, start, start + len(piece)):
            links.setdefault((link.text, link.target), link)
        line_number, start = line_number + 1, 0
    best = sorted(links.values(), key=lambda link: link.target is None)[:_MAX_REFERENCES]
    return [as_reference(corpus, link) for link in links.values() if link in best]


def as_reference(corpus: Corpus, link: Link) -> Reference:
    if link.target is None:
        return Reference(text=link.text, from_line=link.line_number)
    position, line_number = link.target
    return Reference(
        text=link.text, from_line=link.line_number, file=corpus.files[position].name, line_number=line_number
    )


def table_fields(context: Context, document: Document, table: Table, line_number: int) -> dict[str, Any]:
    """The `sheet`, `row` and `header` of a line of `table`."""
    fields: dict[str, Any] = {"sheet": table.sheet}
    if table.rows:
        fields["row"] = table.rows[line_number - table.first_line]
    if table.header and table.header != document.lines(*document.record_of(line_number)):
        width = _MAX_DISPLAYED_HEADER_CHARACTERS if context.highlights else MAX_SNIPPET_CHARACTERS
        fields["header"] = table.header if len(table.header) <= width else table.header[: width - 1] + "…"
    return fields
