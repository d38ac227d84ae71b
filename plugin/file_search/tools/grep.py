"""The `grep_files` tool: every line that a regular expression matches, in file order.

A line matches as it is written or as it reads, so `café` is found where JSON or HTML spells it with an
escape. The matching lines are remembered, so that paging through them scans the files once.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from time import monotonic

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from file_search.cache import SharedCache
from file_search.corpus import Corpus
from file_search.errors import FileSearchError
from file_search.extract import ASIDE, FILLER, Document
from file_search.limits import MEGABYTE
from file_search.tools.base import Arguments, Context, Tool
from file_search.tools.locations import Location, locate
from file_search.tools.notices import notices_for
from file_search.tools.patterns import Pattern
from file_search.tools.references import add_structure
from file_search.tools.replies import (
    MAX_SNIPPET_CHARACTERS,
    NO_FILES_MESSAGE,
    Notice,
    Reply,
    optional,
    optional_list,
)
from file_search.tools.sizes import json_size, room_in

MAX_MATCHES = 50
# RE2 is linear in the text, but also in the pattern, and a run may hold 500 MB.
MAX_SCAN_SECONDS = 30
_BLOCK_BYTES = 64 * 1024

_FOUND: SharedCache[NDArray[np.int32]] = SharedCache(32 * MEGABYTE, lambda found: found.nbytes + 50_000)

DESCRIPTION = """\
Find every line that matches a regular expression, in file order, with the total count. Use it for exact \
forms (amounts, dates, identifiers) and to list or count all occurrences; use file_search to find the best \
lines on a subject. RE2 syntax: no look-around or backreferences, and a match stays within one line."""


class GrepArguments(Arguments):
    pattern: str = Field(min_length=1, description=r"A regular expression, such as \$[0-9,]+ or INV-\d{4}.")
    file: str | None = Field(
        default=None, description="Search only this file: its name, or a glob like *.pdf."
    )
    ignore_case: bool = Field(default=False, description="Match upper and lower case alike.")
    offset: int = Field(
        default=0, ge=0, description="Matches to skip: a reply's next_offset gives the next ones."
    )


class GrepReply(Reply):
    """Matching lines, in file order."""

    total_matches: int = Field(description="All lines that match, returned or not.")
    matches: list[Location] = Field(description=f"Up to {MAX_MATCHES} of them, from offset on.")
    next_offset: int | None = optional("The offset that gives the next matches, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no match, and what to try.")


def _grep(context: Context, arguments: GrepArguments) -> GrepReply:
    corpus, offset = context.corpus, arguments.offset
    context.check_length("pattern", arguments.pattern)
    pattern = Pattern(arguments.pattern, ignore_case=arguments.ignore_case)
    positions: Sequence[int] = range(len(corpus.files))
    if arguments.file is not None and corpus.files:
        context.check_length("file", arguments.file)
        positions = corpus.select(arguments.file)
    files = [corpus.files[position] for position in positions]
    key = (arguments.pattern, arguments.ignore_case, _digest([file.key for file in files]))
    found = _FOUND.get_or_build(key, lambda: _scan(pattern, [file.document for file in files]))

    reply = GrepReply(total_matches=len(found), matches=[], notices=notices_for(context, positions))
    room = room_in(reply)
    for place, line_number in found[offset : offset + MAX_MATCHES].tolist():
        match = _located(pattern, corpus, positions[place], line_number)
        room -= json_size(match)
        if room < 0 and reply.matches:
            break
        reply.matches.append(match)
    if offset + len(reply.matches) < len(found):
        reply.next_offset = offset + len(reply.matches)
    if not any(file.document.text for file in corpus.files):
        reply.message = f"{NO_FILES_MESSAGE}."
    elif not len(found):
        reply.message = _advice(arguments)
    elif not reply.matches:
        reply.message = f"offset is past the last of the {len(found):,} matches."
    return reply


def _digest(keys: list[str]) -> bytes:
    return sha256("\n".join(keys).encode()).digest()


def _scan(pattern: Pattern, documents: Sequence[Document]) -> NDArray[np.int32]:
    """A row for each matching line: its document's place in `documents`, and its number."""
    deadline = monotonic() + MAX_SCAN_SECONDS
    rows = [np.empty((0, 2), np.int32)]
    for place, document in enumerate(documents):
        lines = []
        for first_line, block in _blocks(document):
            if monotonic() > deadline:
                raise FileSearchError(
                    "limit_exceeded",
                    f"The pattern took over {MAX_SCAN_SECONDS} seconds. Simplify it, or narrow it with file.",
                )
            if matching := pattern.matching_lines(block):
                lines.append(np.array(matching, np.int32) + first_line)
        if lines:
            numbers = np.unique(np.concatenate(lines))
            rows.append(np.stack((np.full_like(numbers, place), numbers), axis=1))
    return np.concatenate(rows)


def _blocks(document: Document) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines, as written and then as read, each with the number of its first line."""
    for text in (document.text, document.readable or b""):
        start, line_number = 0, 1
        while start < len(text):
            end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
            block = text[start:end]
            yield line_number, block if text is document.text else _as_read(block)
            if end < len(text):
                line_number += block.count(b"\n")
            start = end


def _as_read(readable: bytes) -> bytes:
    return readable.replace(FILLER.encode(), b"").replace(ASIDE.encode(), b" ")


def _located(pattern: Pattern, corpus: Corpus, position: int, line_number: int) -> Location:
    file = corpus.files[position]
    line = file.document.lines(line_number)
    start = 0
    if len(line) > MAX_SNIPPET_CHARACTERS:
        first, last = pattern.span(line) or _span_as_read(pattern, file.document.readable_lines(line_number))
        margin = max(MAX_SNIPPET_CHARACTERS - (last - first), 0) // 2
        start = max(0, min(first - margin, len(line) - MAX_SNIPPET_CHARACTERS))
    fields = locate(file, line_number, line, start, start + MAX_SNIPPET_CHARACTERS)
    add_structure(corpus, position, fields)
    return Location(**fields)


def _span_as_read(pattern: Pattern, readable: str) -> tuple[int, int]:
    """The columns of the source that a match in the decoded line stands for."""
    first, last = pattern.span(_as_read(readable.encode()).decode()) or (0, 0)
    columns = np.flatnonzero(np.frombuffer((readable + " ").encode("utf-32-le"), "<u4"))
    return int(columns[first]), int(columns[last])


def _advice(arguments: GrepArguments) -> str:
    if r"\|" in arguments.pattern:
        return r"No line matches. \| stands for the bar itself: write a|b for either."
    case = "" if arguments.ignore_case else "ignore_case, or "
    return f"No line matches. Try {case}file_search, which forgives spelling and finds wrapped phrases."


GREP_FILES = Tool(
    name="grep_files", description=DESCRIPTION, arguments=GrepArguments, reply=GrepReply, execute=_grep
)
