"""`keyword` mode as the docs define it, line by line and with no thought of speed."""

import re
import unicodedata

UNIFIED = str.maketrans(
    dict.fromkeys("\0\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u0640", "")
    | dict.fromkeys("‘’‛ʼ´", "'")
    | dict.fromkeys("‐‑‒–−", "-")
)


def search_text(text):
    return (
        unicodedata.normalize("NFKC", text.translate(UNIFIED))
        .translate(UNIFIED)
        .casefold()
        .replace("œ", "oe")
    )


def editor_lines(text):
    lines = re.split("\r\n|\r|\n", text)
    return lines[:-1] if lines[-1] == "" else lines


def pieces_of(query):
    found = re.findall(r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»|(\S+)', search_text(query))
    return [piece for groups in found if (piece := " ".join("".join(groups).split()))]


def keyword_lines(text, query, *, wraps):
    """For each match: its first line, its last line, and how often it holds the whole query."""
    lines = [" ".join(search_text(line).split()) for line in editor_lines(text)]
    pieces = pieces_of(query)
    matches = {}
    for first in range(len(lines) if pieces else 0):
        for last in range(first, len(lines) if wraps else first + 1):
            span = lines[first : last + 1]
            if not all(span):
                break
            joined = " ".join(span)
            is_one = last == first or any(_runs_through(piece, span) for piece in pieces)
            if is_one and all(piece in joined for piece in pieces):
                matches[first + 1] = (last + 1, min(joined.count(piece) for piece in pieces))
                break
    return matches


def _runs_through(phrase, span):
    """Whether the phrase starts on the first of these lines and ends on the last."""
    joined = " ".join(span)
    return any(
        joined.startswith(phrase, start) and start + len(phrase) > len(joined) - len(span[-1])
        for start in range(len(span[0]))
    )
