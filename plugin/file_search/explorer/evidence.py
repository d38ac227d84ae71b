"""Checks what an answer rests on, through the tools that the model itself used.

A quote is looked for at its file and line. SQL is run again, so that a reader sees its result and not the
model's word for it. Only a failure of the run raises.
"""

import asyncio
import re

from file_search.explorer.answers import Computation, Evidence
from file_search.explorer.caller import Caller, Mistake
from file_search.explorer.drafts import Citation, Query
from file_search.explorer.quotes import find_quote
from file_search.extract.model.hidden import IN_REPLY
from file_search.tools.read import ReadReply
from file_search.tools.replies import Reference

_MAX_QUOTE_CHARACTERS = 1_500
_MAX_QUOTE_LINES = 60
_MAX_ROWS = 20
_HIDDEN = "The quote is hidden text, which a person who opens the file does not see."
_GAP = "\u2063"  # Invisible, so a quote steps over it.


async def compute(run: Caller, query: Query) -> Computation:
    if not re.search(r"\bfrom\b", query.sql, re.IGNORECASE):
        return Computation(**dict(query), problem="This statement reads no table.")
    try:
        reply = await run.call("query_tables", {"sql": query.sql})
    except Mistake as error:
        return Computation(**dict(query), problem=error.message)
    return Computation(**dict(reply) | dict(query) | {"rows": reply.rows[:_MAX_ROWS]})


async def check(run: Caller, citation: Citation) -> tuple[Evidence, list[Reference]]:
    """The evidence and, if it is verified, the cross-references on its lines."""
    try:
        if len(citation.quote) > _MAX_QUOTE_CHARACTERS:
            problem = f"The quote is over {_MAX_QUOTE_CHARACTERS:,} characters."
        elif citation.line_number < 1:
            problem = "Line numbers start at 1."
        elif evidence := await _at_line(run, citation, citation.line_number):
            last = evidence.end_line_number or evidence.line_number
            lines = {"file": evidence.file, "start_line": evidence.line_number, "end_line": last}
            quoted = await run.call("read_file", lines)
            evidence.ocr = quoted.ocr
            return evidence, quoted.references
        else:
            problem = await _why_not_at_line(run, citation)
    except Mistake as error:
        problem = error.message.replace("start_line", "line_number")
    return Evidence(**dict(citation), verified=False, problem=problem), []


async def _at_line(run: Caller, citation: Citation, line_number: int) -> Evidence | None:
    """Raises Mistake if the quote is there, but hidden."""
    first, text = await _read_from(run, citation.file, line_number)
    is_table = bool(first.header) or first.file.lower().endswith(".csv")

    async def find(text: str) -> tuple[int, int] | None:
        return await asyncio.to_thread(find_quote, citation.quote, text, is_table=is_table)

    # Both keep the file's columns.
    whole, visible = IN_REPLY.sub(r"\1", text), IN_REPLY.sub(lambda part: _GAP * len(part[1]), text)
    if span := await find(visible):
        quote = visible[slice(*span)].replace(_GAP, "")
        return Evidence(
            claim=citation.claim,
            file=first.file,
            file_id=first.file_id,
            line_number=line_number,
            end_line_number=line_number + quote.count("\n") if "\n" in quote else None,
            column=span[0] + 1 if span[0] else None,
            page=first.page,
            quote=quote,
            verified=True,
        )
    if whole != visible and await find(whole):
        raise Mistake("invalid_arguments", _HIDDEN)
    return None


async def _read_from(run: Caller, file: str, line_number: int) -> tuple[ReadReply, str]:
    """The first reply, and that line, however long, with as much after it as a quote can cover."""
    place = {"file": file, "start_line": line_number, "end_line": line_number + _MAX_QUOTE_LINES}
    first = reply = await run.call("read_file", place)
    text = _unnumbered(first)
    while reply.next_start_line and reply.start_line == line_number:
        rest = {"start_line": reply.next_start_line, "column": reply.next_column}
        reply = await run.call("read_file", place | rest)
        text += ("" if reply.column else "\n") + _unnumbered(reply)
    return first, text


def _unnumbered(reply: ReadReply) -> str:
    return "\n".join(line.partition("\t")[2] for line in reply.text.split("\n"))


async def _why_not_at_line(run: Caller, citation: Citation) -> str:
    """It names the line that the model probably meant, so that one turn is enough to put it right."""
    if query := " ".join(re.findall(r"\w+", citation.quote)[:12]):
        reply = await run.call("file_search", {"query": query, "file": citation.file, "mode": "both"})
        for hit in reply.matches:
            for line_number in (hit.line_number, hit.line_number - 1):
                if line_number and await _at_line(run, citation, line_number):
                    return f"The quote starts on line {line_number}, not on line {citation.line_number}."
    return f"Line {citation.line_number} does not hold this quote."
