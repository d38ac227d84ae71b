"""The `grep_files` tool: every line that a regular expression matches, in file order.

The matching lines are cached, so that paging through them scans the files once.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import groupby, islice
from operator import itemgetter

from pydantic import BaseModel, Field, field_validator

from file_search.process import deadlines
from file_search.text.wording import say
from file_search.tools.arguments import MAX_CONTEXT_LINES, Arguments, Conditions, OnlyFiles, scope
from file_search.tools.base import Tool
from file_search.tools.context import Context
from file_search.tools.context_lines import add_context
from file_search.tools.fitting import fitted
from file_search.tools.locations import Location, locate
from file_search.tools.notices import no_match, notices_for, why_nothing_was_searched
from file_search.tools.patterns import Scan, Scanner
from file_search.tools.replies import MAX_SNIPPET_CHARACTERS, Notice, Reply, optional, optional_list
from file_search.tools.sizes import clipped, count_within, json_size, listed_places, room_in

MAX_MATCHES = 50
_FILE_LIST_SHARE = 1 / 6
_HUGE_LINE_BYTES = 10_000
_NEAR_MISSES_BY_FILE = 5
_SCAN_OVERHEAD_BYTES = 500
_SPECIAL = re.compile(r"[\\.+*?()\[\]{}|^$]")

DESCRIPTION = """\
Find every line of the whole files that matches a regular expression, in file order, with the count in all \
and by file. Use it for exact forms (amounts, dates, identifiers) and to list or count all occurrences; use \
file_search for the best lines on a subject, or a log's distinct messages. Spaces, quotes and accents match \
however they were typed. RE2 syntax: no look-around or backreferences. A match stays within one line: \
message says where else a phrase wraps. \
A match omits a header or section that is the same as the previous match's."""


class GrepArguments(Arguments):
    pattern: str = Field(min_length=1, description=r"A regular expression, such as \$[0-9,]+ or INV-\d{4}.")
    file: OnlyFiles = None
    ignore_case: bool = Field(default=False, description="Match upper and lower case alike.")
    context_lines: int = Field(
        default=0, ge=0, le=MAX_CONTEXT_LINES, description="Lines to show before and after each match."
    )
    limit: int = Field(
        default=MAX_MATCHES, ge=0, description="At most this many matches. 0 gives the counts alone."
    )
    offset: int = Field(
        default=0, ge=0, description="Matches to skip: a reply's next_offset gives the next ones."
    )
    filters: Conditions = None

    @field_validator("limit")
    @classmethod
    def _clamp(cls, limit: int) -> int:
        return min(limit, MAX_MATCHES)


class FileCount(BaseModel):
    """A file that has a match."""

    file: str = Field(description="The file's name, as every tool knows it.")
    total_matches: int = Field(description="Its lines that match.")


class GrepReply(Reply):
    """Matching lines, in file order."""

    total_matches: int = Field(description="All lines that match, returned or not.")
    by_file: list[FileCount] = optional_list(
        "If several files were searched: those with a match, from the first one returned."
    )
    matches: list[Location] = Field(
        description=f"Up to {MAX_MATCHES} of them, from offset on. A repeated header or section is left out."
    )
    next_offset: int | None = optional("The offset that gives the next matches, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no match, or what the count leaves out.")


def _whole_scope(context: Context, arguments: GrepArguments) -> Sequence[int]:
    return scope(context, arguments.file, arguments.filters)


def _grep(context: Context, arguments: GrepArguments) -> GrepReply:
    context.check_length("pattern", arguments.pattern)
    scanner = Scanner(arguments.pattern, ignore_case=arguments.ignore_case)
    positions = scope(context, arguments.file, arguments.filters)
    scans = {positions[place]: scan for place, scan in _scans(context, arguments, scanner, positions).items()}
    total = sum(len(scan.line_numbers) for scan in scans.values())
    reply = GrepReply(
        total_matches=total, matches=[], notices=notices_for(context, positions, arguments, left_out=True)
    )
    reply.notices += _unsure(context, scans)
    page = list(islice(_lines(scans, arguments.offset), MAX_MATCHES))
    reply.message = _near_misses(context, scans)
    if not page:
        reply.message = why_nothing_was_searched(context, positions, reply.notices) or (
            f"offset is past the last of the {total:,} matches."
            if total
            else no_match(
                "No line matches.", reply.message or _advice(context, arguments, positions), reply.notices
            )
        )
        return reply
    if len(positions) > 1:
        _count_by_file(context, reply, scans, first=page[0][0])
    del page[arguments.limit :]
    _fill(context, reply, _matches(context, arguments, scanner, page))
    if not reply.message and any(_is_huge(context, *place) for place in page):
        reply.message = "Lines are counted, not matches: a very long line shows its first, and may hold more."
    if reply.matches and arguments.offset + len(reply.matches) < total:
        reply.next_offset = arguments.offset + len(reply.matches)
    return reply


def _scans(
    context: Context, arguments: GrepArguments, scanner: Scanner, positions: Sequence[int]
) -> dict[int, Scan]:
    """The scans that have something to tell, by their file's place in `positions`."""
    files = [context.corpus.files[position] for position in positions]

    def build() -> dict[int, Scan]:
        scans = enumerate(scanner.scan(file.document) for file in files)
        return {place: scan for place, scan in scans if scan}

    digest = sha256("\n".join(file.key for file in files).encode()).digest()
    return context.corpus.cache.get_or_build(
        ("grep", arguments.pattern, arguments.ignore_case, digest),
        build,
        lambda scans: (
            sum(
                scan.line_numbers.nbytes + scan.near_misses.nbytes + _SCAN_OVERHEAD_BYTES
                for scan in scans.values()
            )
            + 4 * len(arguments.pattern)
        ),
    )


def _lines(scans: dict[int, Scan], offset: int) -> Iterator[tuple[int, int]]:
    """The position and the number of each matching line from `offset` on, a page's worth for each file."""
    for position, scan in scans.items():
        if offset < len(scan.line_numbers):
            yield from ((position, number) for number in scan.line_numbers[offset:][:MAX_MATCHES].tolist())
        offset = max(offset - len(scan.line_numbers), 0)


def _is_huge(context: Context, position: int, line_number: int) -> bool:
    """Whether the line is many records or paragraphs in one, as in minified JSON."""
    offsets = context.corpus.files[position].document.line_offsets
    return bool(offsets[line_number] - offsets[line_number - 1] > _HUGE_LINE_BYTES)


def _unsure(context: Context, scans: dict[int, Scan]) -> Iterator[Notice]:
    unsure = {position: size for position, scan in scans.items() if (size := scan.longest_sure_bytes)}
    if unsure:
        yield Notice(
            file=context.corpus.files[min(unsure)].name if len(unsure) == 1 else None,
            code="truncated",
            message=f"In a very long line, a match of over {min(unsure.values()):,} bytes was not "
            "looked for. A simpler pattern has no such limit.",
        )


def _near_misses(context: Context, scans: dict[int, Scan]) -> str | None:
    """Where the phrase also stands. Every file is named once before any is named twice."""
    total = sum(len(scan.near_misses) for scan in scans.values())
    if not total:
        return None
    places = [
        f"{context.corpus.files[position].name}:{scan.near_misses[rank]}"
        for rank in range(_NEAR_MISSES_BY_FILE)
        for position, scan in scans.items()
        if rank < len(scan.near_misses)
    ]
    listed = listed_places(context, places, total)
    return f"Not counted, since its words wrap onto the next line or are spaced out: {listed}."


def _count_by_file(context: Context, reply: GrepReply, scans: dict[int, Scan], first: int) -> None:
    positions = list(scans)
    counts = [
        FileCount(file=context.corpus.files[position].name, total_matches=count)
        for position in positions[positions.index(first) :]
        if (count := len(scans[position].line_numbers))
    ]
    room = int(context.settings.max_reply_characters * _FILE_LIST_SHARE)
    reply.by_file = counts[: max(count_within(counts, room), 1)]
    if len(reply.by_file) < len(counts):
        message = f"by_file has {len(reply.by_file):,} of {len(counts):,} files. It goes on with offset."
        reply.notices.append(Notice(code="reply_shortened", message=message))


def _fill(context: Context, reply: GrepReply, matches: Iterator[Location]) -> None:
    """Whole matches while they fit, since the next page has the others. The first may lose some context."""
    room = room_in(context, reply)
    for match in matches:
        if (size := json_size(match)) > room:
            if not reply.matches:
                reply.matches = fitted([match], room)
                reply.notices.append(
                    Notice(code="reply_shortened", message=say("Some context was left out."))
                )
            return
        reply.matches.append(match)
        room -= size


def _matches(
    context: Context, arguments: GrepArguments, scanner: Scanner, page: Sequence[tuple[int, int]]
) -> Iterator[Location]:
    for position, places in groupby(page, key=itemgetter(0)):
        numbers = [number for _, number in places]
        sent, header, section = set(numbers), None, None
        for number in numbers:
            match = _located(context, scanner, position, number)
            add_context(match, context.corpus.files[position].document, arguments.context_lines, sent)
            is_same_header, is_same_section = match.header == header, match.section == section
            header, section = match.header, match.section
            if not context.highlights:  # A screen shows each match by itself.
                match.header = None if is_same_header else header
                match.section = None if is_same_section else section
            yield match


def _located(context: Context, scanner: Scanner, position: int, line_number: int) -> Location:
    deadlines.check()
    document = context.corpus.files[position].document
    line, start, spans = document.lines(line_number), 0, []
    if len(line) > MAX_SNIPPET_CHARACTERS or context.highlights or document.hidden_in(line_number):
        spans = scanner.spans(document, line_number, MAX_SNIPPET_CHARACTERS)
        first, last = spans[0] if spans else (0, 0)
        margin = max(MAX_SNIPPET_CHARACTERS - (last - first), 0) // 2
        start = max(0, min(first - margin, len(line) - MAX_SNIPPET_CHARACTERS))
    shown = (start, start + MAX_SNIPPET_CHARACTERS)
    hidden = document.hidden_columns(line_number, line)
    is_hidden = bool(spans) and all(any(a < end and start < b for a, b in hidden) for start, end in spans)
    return Location(**locate(context, position, line_number, line, shown, spans, is_hidden=is_hidden))


def _advice(context: Context, arguments: GrepArguments, positions: Sequence[int]) -> str:
    escaped, as_typed = _SPECIAL.sub(r"\\\g<0>", arguments.pattern), arguments.pattern.encode()
    texts = (context.corpus.files[position].document.text for position in positions)
    if escaped != arguments.pattern and any(as_typed in text for text in texts):
        return f"The files have those very characters. As a pattern, they are: {clipped(escaped, 200)}"
    if r"\|" in arguments.pattern:
        return r"\| stands for the bar itself: write a|b for either."
    case = "" if arguments.ignore_case else "ignore_case, or "
    return f"Try {case}file_search, which forgives spelling."


GREP_FILES = Tool(
    name="grep_files",
    description=DESCRIPTION,
    arguments=GrepArguments,
    reply=GrepReply,
    execute=_grep,
    whole_scope=_whole_scope,
)
