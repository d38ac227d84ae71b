"""Checks a citation against its file and line, through the tools that the model itself reads by."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from file_search.errors import FileSearchError
from file_search.explorer.answers import Evidence
from file_search.explorer.callers import Caller, fetch, is_mistake
from file_search.explorer.drafts import Citation
from file_search.explorer.quotes import find_quote
from file_search.extract.model.hidden import IN_REPLY
from file_search.tools.replies import Reference

_MAX_QUOTE_CHARACTERS = 1_500
_MAX_QUOTE_LINES = 60
_HIDDEN = "The quote is hidden text, which a person who opens the file does not see."
_GAP = "\u2063"  # Invisible, so a quote steps over it.

_Read = Callable[..., Awaitable[dict[str, Any]]]


@dataclass(frozen=True)
class Checked:
    evidence: Evidence
    references: tuple[Reference, ...] = ()
    """The cross-references on a verified quote's lines."""


async def check(run: Caller, citation: Citation) -> Checked:
    """Raises FileSearchError only if the run fails."""
    read = partial(fetch, run)
    try:
        if len(citation.quote) > _MAX_QUOTE_CHARACTERS:
            problem = f"The quote is over {_MAX_QUOTE_CHARACTERS:,} characters."
        elif citation.line_number < 1:
            problem = "Line numbers start at 1."
        elif checked := await _at_line(read, citation, citation.line_number):
            return checked
        elif line_number := await _elsewhere(read, citation):
            problem = f"The quote starts on line {line_number}, not on line {citation.line_number}."
        else:
            problem = f"Line {citation.line_number} does not hold this quote."
    except FileSearchError as error:
        if not is_mistake(error.code):
            raise
        problem = error.message.replace("start_line", "line_number")
    return Checked(unverified(citation, problem))


def unverified(citation: Citation, problem: str) -> Evidence:
    return Evidence(**citation.model_dump(), verified=False, problem=problem)


async def _at_line(read: _Read, citation: Citation, line_number: int) -> Checked | None:
    replies = await _read_from(read, citation.file, line_number)
    text = "".join(
        ("" if reply is replies[0] or "column" in reply else "\n")
        + "\n".join(line.partition("\t")[2] for line in reply["text"].split("\n"))
        for reply in replies
    )
    is_table = "header" in replies[0] or replies[0]["file"].lower().endswith(".csv")
    find = partial(find_quote, citation.quote, is_table=is_table)
    whole = text
    if any(reply.get("hidden") for reply in replies):
        # Both keep the file's columns.
        whole, text = IN_REPLY.sub(r"\1", text), IN_REPLY.sub(lambda part: _GAP * len(part[1]), text)
    if (span := await asyncio.to_thread(find, text)) is None:
        is_hidden = whole != text and (await asyncio.to_thread(find, whole)) is not None
        return Checked(unverified(citation, _HIDDEN)) if is_hidden else None
    quote = text[slice(*span)].replace(_GAP, "")
    last = line_number + quote.count("\n")
    evidence = Evidence(
        claim=citation.claim,
        file=replies[0]["file"],
        file_id=replies[0].get("file_id"),
        line_number=line_number,
        end_line_number=last if last > line_number else None,
        column=span[0] + 1 if span[0] else None,
        page=replies[0].get("page"),
        ocr=await _is_ocr(read, replies[0], last),
        quote=quote,
        verified=True,
    )
    references = (Reference(**one) for reply in replies for one in reply.get("references", ()))
    return Checked(evidence, tuple(one for one in references if one.from_line <= last))


async def _is_ocr(read: _Read, reply: dict[str, Any], last_line: int) -> bool | None:
    """The reply runs on past the quote, so its own flag may be about other lines."""
    if not reply.get("ocr"):
        return None
    quoted = await read("read_file", file=reply["file"], start_line=reply["start_line"], end_line=last_line)
    return quoted.get("ocr")


async def _read_from(read: _Read, file: str, line_number: int) -> list[dict[str, Any]]:
    """Replies that hold that line, however long, and as much after it as a quote can cover."""
    place = {"file": file, "start_line": line_number, "end_line": line_number + _MAX_QUOTE_LINES}
    replies = [await read("read_file", **place)]
    while "next_start_line" in replies[-1] and replies[-1]["start_line"] == line_number:
        place |= {"start_line": replies[-1]["next_start_line"], "column": replies[-1].get("next_column")}
        replies.append(await read("read_file", **place))
    return replies


async def _elsewhere(read: _Read, citation: Citation) -> int | None:
    """The line that the model probably meant, so that one turn is enough to put it right."""
    if not any(character.isalnum() for character in citation.quote):
        return None
    query = " ".join(citation.quote.replace('"', " ").split()[:12])
    reply = await read("file_search", query=query, file=citation.file, mode="both", context_lines=0)
    hits = (int(match["line_number"]) for match in reply["matches"])
    for line_number in dict.fromkeys(line for hit in hits for line in (hit, hit - 1) if line):
        if await _at_line(read, citation, line_number):
            return line_number
    return None
