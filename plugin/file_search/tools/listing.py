"""The `list_files` tool: every file previewed in one call, in as much detail as the reply has room for."""

from bisect import bisect_left
from collections.abc import Sequence

from pydantic import Field

from file_search.extract import LEFTOVER
from file_search.inputs.metadata import Value, items_of, kind_of
from file_search.runs.corpus import Corpus, File
from file_search.tools.arguments import Arguments, Conditions, FileNames, WholeFiles, scope
from file_search.tools.base import Tool
from file_search.tools.context import Context
from file_search.tools.notices import notices_for, why_nothing_was_searched
from file_search.tools.previews import MAX_PREVIEW_CHARACTERS, FileEntry, Summary
from file_search.tools.replies import Notice, Reply, optional, optional_dict, optional_list
from file_search.tools.sizes import count_within, fits, json_size, room_in

MAX_OVERVIEW_CHARACTERS = 10_000
"""A list of several files opens most tasks, and stays in the context of every later turn."""
# Characters of preview and number of headings, richest first. The last decides how many files a reply holds.
_DETAILS = (
    (1_500, 20),
    (1_500, 12),
    (1_100, 12),
    (800, 10),
    (650, 8),
    (500, 6),
    (400, 5),
    (300, 4),
    (240, 2),
    (180, 0),
    (120, 0),
    (80, 0),
)

DESCRIPTION = """\
List the attached files, each with its title, stated date, size, the start of its text and, if there is \
room, its top headings. Call it first, to choose what to search or read. With the name of one file as \
pattern, it gives that file's full outline, with line numbers for read_file."""


class ListArguments(Arguments):
    pattern: FileNames = Field(
        default=None, description="List only these files: a name, or a glob like *.pdf or policies/*."
    )
    offset: int = Field(
        default=0, ge=0, description="Files to skip: a reply's next_offset gives the next ones."
    )
    whole_files: WholeFiles = False
    filters: Conditions = None


class ListReply(Reply):
    """The attached files, in order."""

    total_files: int = Field(description="All files that fit the pattern, returned or not.")
    metadata_values: dict[str, list[Value]] = optional_dict(
        "On the first page: each metadata key's values among them. An ellipsis stands for those left out."
    )
    files: list[FileEntry] = Field(description="The files, from offset on.")
    next_offset: int | None = optional("The offset that gives the next files, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why no file is listed.")


def _whole_scope(context: Context, arguments: ListArguments) -> Sequence[int]:
    return scope(context, arguments.pattern, arguments.filters) if arguments.whole_files else ()


def _list(context: Context, arguments: ListArguments) -> ListReply:
    corpus, offset = context.corpus, arguments.offset
    positions = scope(context, arguments.pattern, arguments.filters)
    notices = notices_for(context, positions, arguments, left_out=True, names=arguments.pattern)
    if arguments.pattern is None:
        positions = [position for position in positions if corpus.files[position].document.format != LEFTOVER]
    reply = ListReply(total_files=len(positions), files=[], notices=notices)
    if not positions:
        reply.message = why_nothing_was_searched(context, positions, notices)
    elif offset >= len(positions):
        reply.message = f"offset is past the last of the {len(positions):,} files."
    elif len(positions) == 1:
        _describe_one(reply, Summary(corpus, positions[0]), room_in(context, reply))
    else:
        budget = min(context.settings.max_reply_characters, MAX_OVERVIEW_CHARACTERS)
        if not offset:
            reply.metadata_values = _metadata_values([corpus.files[one] for one in positions], budget // 5)
        room = room_in(context, reply) - (context.settings.max_reply_characters - budget)
        reply.files = _describe_many(corpus, positions[offset:], room)
        if offset + len(reply.files) < len(positions):
            reply.next_offset = offset + len(reply.files)
    if not fits(context, reply):
        _keep_essentials(reply)
    return reply


def _metadata_values(files: Sequence[File], room: int) -> dict[str, list[Value]]:
    """Each key's values in order. Of too many, the lowest and the highest, around an ellipsis."""
    found: dict[str, set[tuple[str, Value]]] = {}
    for file in files:
        for key, value in file.metadata.items():
            found.setdefault(key, set()).update((kind_of(item), item) for item in items_of(value))
    values = {key: [value for _, value in sorted(pairs)] for key, pairs in found.items()}
    for ends in (25, 10, 4, 1):
        shown = [
            (key, every if len(every) <= 2 * ends else [*every[:ends], "…", *every[-ends:]])
            for key, every in values.items()
        ]
        if json_size(shown) <= room:
            break
    return dict(shown[: count_within(shown, room)])


def _keep_essentials(reply: ListReply) -> None:
    """For one entry that alone outweighs the reply's budget."""
    for entry in reply.files:
        entry.metadata, entry.title, entry.preview = {}, None, "…"
    reply.notices.append(Notice(code="reply_shortened", message="The file's details did not fit."))


def _describe_one(reply: ListReply, summary: Summary, room: int) -> None:
    preview = MAX_PREVIEW_CHARACTERS
    while preview > 100 and json_size(summary.entry(preview, 0)) > room // 2:
        preview //= 2
    counts = range(min(len(summary.sections), room // 40), 0, -1)
    first_fit = bisect_left(counts, True, key=lambda count: json_size(summary.entry(preview, count)) <= room)
    entry = summary.entry(preview, len(counts) - first_fit)
    reply.files = [entry]
    if len(entry.headings) < len(summary.sections):
        message = (
            f"Only the top {len(entry.headings):,} of {len(summary.sections):,} headings fit this reply. "
            "read_file takes any of them as section, and grep_files finds them."
        )
        reply.notices.append(Notice(code="reply_shortened", message=message))


def _describe_many(corpus: Corpus, positions: Sequence[int], room: int) -> list[FileEntry]:
    summaries: list[Summary] = []
    used = 0
    for position in positions:
        summary = Summary(corpus, position)
        used += json_size(summary.entry(*_DETAILS[-1]))
        if used > room and summaries:
            return [summary.entry(*_DETAILS[-1]) for summary in summaries]
        summaries.append(summary)

    def all_fit(detail: tuple[int, int]) -> bool:
        return sum(json_size(summary.entry(*detail)) for summary in summaries) <= room

    richest = bisect_left(_DETAILS, True, hi=len(_DETAILS) - 1, key=all_fit)
    return [summary.entry(*_DETAILS[richest]) for summary in summaries]


LIST_FILES = Tool(
    name="list_files",
    description=DESCRIPTION,
    arguments=ListArguments,
    reply=ListReply,
    execute=_list,
    whole_scope=_whole_scope,
)
