"""Where a hit is. `file_search` and `grep_files` locate their hits alike."""

from typing import Any

from pydantic import BaseModel, Field

from file_search.corpus import File
from file_search.tools.replies import MAX_SNIPPET_CHARACTERS, Reference, optional, optional_list


class Location(BaseModel):
    """Verbatim text, and where to find it."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    line_number: int = Field(description="The line where the snippet starts, from 1.")
    end_line_number: int | None = optional("The line where it ends, if a record or a phrase spans lines.")
    column: int | None = optional("Where the snippet starts in a longer line, from 1, in code points.")
    snippet: str = Field(description="The line, verbatim, or its best 420 characters.")
    page: int | None = optional("The page or slide, from 1.")
    section: str | None = optional("The heading that the line stands under.")
    sheet: str | None = optional("The sheet, in a workbook.")
    row: int | None = optional("The row number, in a workbook.")
    header: str | None = optional("The table's header, written as the record is.")
    ocr: bool | None = optional("True if the text was recognised from an image, and may hold misreadings.")
    references: list[Reference] = optional_list("Cross-references in the snippet.")


def locate(file: File, line_number: int, text: str, start: int = 0, end: int | None = None) -> dict[str, Any]:
    """The fields of a Location for `text[start:end]`, where `text` is whole lines from `line_number` on."""
    document = file.document
    snippet = text[start:end]
    line_number += text.count("\n", 0, start)
    fields: dict[str, Any] = {"file": file.name, "line_number": line_number, "snippet": snippet}
    if file.id is not None:
        fields["file_id"] = file.id
    if "\n" in snippet:
        fields["end_line_number"] = line_number + snippet.count("\n")
    if len(snippet) < len(text):
        fields["column"] = start - text.rfind("\n", 0, start)
    if document.page_starts:
        fields["page"] = document.page_of(line_number)
        if fields["page"] in document.ocr_pages:
            fields["ocr"] = True
    if document.tables and (table := document.table_of(line_number)):
        fields["sheet"] = table.sheet
        if table.rows:
            fields["row"] = table.rows[line_number - table.first_line]
        if table.header and table.header != text:
            fields["header"] = table.header[:MAX_SNIPPET_CHARACTERS]
    return fields
