"""Replies in words, for where a host shows them to a person or puts them in a prompt."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

_BACKTICKS = re.compile("`+")
_IN_WORDS = {
    "page": "page {}",
    "page_label": "printed as {}",
    "sheet": "sheet {}",
    "row": "row {}",
    **{key: f"{key}: {{}}" for key in ("section", "table", "header", "first_field", "record")},
    "similar": "{} similar lines",
    "superseded_by": "superseded by {}",
    "ocr": "read by OCR",
    "hidden": "hidden text, which a viewer does not show",
}
_LISTS = {
    "unmatched_words": "Not in the files",
    "files_without_match": "No match in",
    "files_cut": "No match before the cut in",
}


def describe_place(match: Mapping[str, Any]) -> str:
    """Such as `deal.pdf, line 42, page 3`."""
    first = match["line_number"]
    last = match.get("end_line_number", first)
    parts = [match["file"], f"lines {first}-{last}" if last > first else f"line {first}"]
    parts += (words.format(match[key]) for key, words in _IN_WORDS.items() if match.get(key))
    if match.get("hidden_text") and not match.get("hidden"):
        parts.append(f"a viewer does not show: {' … '.join(match['hidden_text'])}")
    return ", ".join(parts)


def remarks(reply: Mapping[str, Any]) -> Iterator[str]:
    """What qualifies the hits of a `file_search` reply, but for its message and notices."""
    yield from (f'Searched "{found}" for "{typed}".' for typed, found in reply.get("corrections", {}).items())
    if (total := reply["total_keyword_matches"]) > len(reply["matches"]):
        yield f"{total:,} lines hold every word."
    if "whole_word_matches" in reply:
        yield f"As whole words: {reply['whole_word_matches']:,} of {total:,} lines."
    yield from (f"{words}: {', '.join(reply[key])}." for key, words in _LISTS.items() if reply.get(key))


def as_markdown(reply: Mapping[str, Any]) -> str:
    """A `file_search` reply: each hit marked by `>` among its context, then whatever qualifies the hits.

    It is all one fenced block, so that a chat window shows a file's text and never renders it.
    """
    paragraphs = list(map(_paragraph, reply["matches"]))
    notes = [] if paragraphs and "message" not in reply else [reply.get("message", "No match.")]
    notes += remarks(reply)
    for notice in reply.get("notices", ()):
        notes.append(f"{notice['file']}: {notice['message']}" if "file" in notice else notice["message"])
    if "last_match" in reply:
        paragraphs.append(f"The last match: {_paragraph(reply['last_match'])}")
    text = "\n\n".join([*paragraphs, "\n".join(notes)]).rstrip()
    fence = "`" * max([3, *(len(run) + 1 for run in _BACKTICKS.findall(text))])
    return f"{fence}text\n{text}\n{fence}"


def _paragraph(match: Mapping[str, Any]) -> str:
    return "\n".join(
        [
            describe_place(match),
            *(f"  {line}" for line in match.get("before", ())),
            *(f"> {line}" for line in match["snippet"].split("\n")),
            *(f"  {line}" for line in match.get("after", ())),
        ]
    )
