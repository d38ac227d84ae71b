"""The `view_page` tool: a picture of a page, to check a quotation or to read a chart."""

from collections.abc import Sequence

from pydantic import Field

from file_search.extract import ExtractionError
from file_search.runs.corpus import File
from file_search.tools.arguments import Arguments
from file_search.tools.base import Tool
from file_search.tools.context import Context
from file_search.tools.notices import notices_for
from file_search.tools.ranges import invalid
from file_search.tools.read import one_file
from file_search.tools.replies import Notice, Reply, optional, optional_list

DESCRIPTION = """\
See one page of a PDF, or a picture file, as an image: for a chart, a scan, a table's layout, or to check a \
figure. Give page, or the line_number of a hit to see its page with that line marked."""


class ViewArguments(Arguments):
    file: str = Field(description="The file's name, as list_files or a search gave it.")
    page: int | None = Field(default=None, ge=1, description="The page, from 1.")
    line_number: int | None = Field(default=None, ge=1, description="A line to mark. It gives the page.")


class ViewReply(Reply):
    """A picture of one page. `image` is no part of the JSON: each host passes it on in its own way."""

    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    page: int = Field(description="The page shown.")
    total_pages: int = Field(description="The pages that the file has, read or not.")
    image: bytes = Field(exclude=True, repr=False, description="The picture.")
    media_type: str = Field(description="image/png or image/jpeg.")
    width: int = Field(description="In pixels.")
    height: int = Field(description="In pixels.")
    line_number: int | None = optional("The line that is marked.")
    box: list[float] | None = optional("The mark's left, top, right and bottom, as shares of the picture.")
    notices: list[Notice] = optional_list("Whatever concerns the call or the run.")
    message: str | None = optional("Why no line is marked, or why the picture is smaller than usual.")


def _whole_scope(context: Context, arguments: ViewArguments) -> Sequence[int]:
    """Any page can be drawn without its text. Only a line past the cut needs the rest to be read."""
    position = one_file(context, arguments.file)
    document = context.corpus.files[position].document
    is_past = document.total_pages and (arguments.line_number or 0) > document.line_count
    return [position] if is_past and context.settings.allow_whole_files else ()


def _view(context: Context, arguments: ViewArguments) -> ViewReply:
    from file_search.extract.rendering import Mark, kind_of, render

    file = context.corpus.files[one_file(context, arguments.file)]
    if not file.original or not (kind := kind_of(file.document, data := file.original())):
        raise invalid(
            f"{file.name} is neither a PDF nor a picture, so it has no page to show. Use read_file."
        )
    page, line_number = _page(context, file, arguments), arguments.line_number
    mark = Mark.of(file.document, line_number, page) if line_number else None
    try:
        drawn = render(
            data, page, mark, context.settings.extract_options(context.limits), is_pdf=kind == "pdf"
        )
    except ExtractionError as error:
        raise invalid(f"{file.name}: {error.remark.message}") from error
    messages = []
    if mark and not drawn.box:
        why = "could not be found on the page" if mark.text else "is blank"
        messages.append(f"Line {line_number} {why}, so nothing is marked.")
    if drawn.is_reduced:
        messages.append(f"It was scaled down to {context.limits.max_page_pixels:,} pixels (max_page_pixels).")
    return ViewReply(
        file=file.name,
        file_id=file.id,
        page=page,
        total_pages=drawn.total_pages,
        image=drawn.image,
        media_type=drawn.media_type,
        width=drawn.width,
        height=drawn.height,
        line_number=line_number if drawn.box else None,
        box=drawn.box,
        notices=notices_for(context, (), arguments),
        message=" ".join(messages) or None,
    )


def _page(context: Context, file: File, arguments: ViewArguments) -> int:
    document, line_number = file.document, arguments.line_number
    page = arguments.page or 1
    if line_number:
        if line_number > document.line_count:
            has = f"lines 1-{document.line_count}" if document.line_count else "no lines"
            raise invalid(f"line_number is past the end: this file has {has}. Give a page instead.")
        page = document.page_of(line_number) or 1
        if arguments.page not in (None, page):
            raise invalid(f"Line {line_number} is on page {page}. Give page or line_number, not both.")
    # The builder's cut binds the model, and not the builder's own screen.
    is_bound = file.is_cut and not (context.settings.allow_whole_files or context.highlights)
    if is_bound and page > (read := len(document.page_starts)):
        raise invalid(f"Only pages 1-{read} may be seen. Only the builder of this agent can lift the cut.")
    return page


VIEW_PAGE = Tool(
    name="view_page",
    description=DESCRIPTION,
    arguments=ViewArguments,
    reply=ViewReply,
    execute=_view,
    whole_scope=_whole_scope,
)
