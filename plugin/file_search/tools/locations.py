"""Where a hit is. `file_search` and `grep_files` locate their hits alike."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, Field

from file_search import tables
from file_search.extract import Document, Table
from file_search.process import deadlines
from file_search.structure import Place
from file_search.tools.context import Context
from file_search.tools.records import first_field
from file_search.tools.references import add_structure
from file_search.tools.replies import (
    MAX_SNIPPET_CHARACTERS,
    SUPERSEDED_BY,
    Reference,
    optional,
    optional_list,
)

PAGE_LABEL = "The page's printed number, if it differs."
_MAX_DISPLAYED_HEADER_CHARACTERS = 4_000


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
    file = context.corpus.files[position]
    document, (start, end) = file.document, shown
    snippet = text[start:end]
    line_number += text.count("\n", 0, start)
    fields: dict[str, Any] = {"file": file.name, "line_number": line_number, "snippet": snippet}
    if file.id is not None:
        fields["file_id"] = file.id
    if file.superseded_by:
        fields["superseded_by"] = file.superseded_by
    if "\n" in snippet:
        fields["end_line_number"] = line_number + snippet.count("\n")
    if len(snippet) < len(text):
        fields["column"] = start - text.rfind("\n", 0, start)
    if start:
        fields["first_field"] = first_field(document, line_number, text, shown)
    focus = min((first - start for first, _ in spans if first >= start), default=0)
    place = Place(line_number, fields.get("column", 1) - 1, focus)
    fields["record"] = context.corpus.structure.record(position, place)
    if document.page_starts:
        fields["page"] = document.page_of(line_number)
        fields["page_label"] = document.page_label_of(line_number)
    if document.is_ocr(line_number):
        fields["ocr"] = True
    if document.hidden:
        parts = [
            snippet[a:b]
            for a, b in document.hidden_columns(line_number, snippet, fields.get("column", 1) - 1)
        ]
        is_all_hidden = bool(parts) and "".join("".join(parts).split()) == "".join(snippet.split())
        fields |= {
            "hidden": is_hidden or is_all_hidden or None,
            "hidden_text": [] if is_all_hidden else parts,
        }
    if document.tables and (table := document.table_of(line_number)):
        fields |= table_fields(context, document, table, line_number)
    if context.settings.tables:
        fields["table"] = tables.table_name(context.corpus, position, line_number)
    if context.highlights:
        inside = ((max(first, start), min(last, start + len(snippet))) for first, last in spans)
        fields["highlights"] = [(first - start, last - start) for first, last in inside if first < last]
    deadlines.check()  # Each hit in a line of megabytes takes milliseconds.
    add_structure(context.corpus, position, fields)
    return fields


def table_fields(context: Context, document: Document, table: Table, line_number: int) -> dict[str, Any]:
    """The `sheet`, `row` and `header` of a line of `table`."""
    fields: dict[str, Any] = {"sheet": table.sheet}
    if table.rows:
        fields["row"] = table.rows[line_number - table.first_line]
    if table.header and table.header != document.lines(*document.record_of(line_number)):
        width = _MAX_DISPLAYED_HEADER_CHARACTERS if context.highlights else MAX_SNIPPET_CHARACTERS
        fields["header"] = table.header if len(table.header) <= width else table.header[: width - 1] + "…"
    return fields
