"""How a reader says that a viewer would not show some text.

It wraps the text with `hide`, wherever it meets it, and passes it on as any other string. The Builder takes
the marks out again, and keeps their places in `Document.hidden`.
"""

import re
from collections.abc import Iterable
from typing import TypeAlias

from file_search.extract.model.document import Document, Hidden

Colour: TypeAlias = tuple[int, ...]
"""Red, green and blue, from 0 to 255."""

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
TINY_POINTS = 2
"""The size of type that nobody reads. Small print has 5 or more."""
LEAST_CONTRAST = 20
"""Of 255, in red, green or blue. A pale watermark has about 25."""
_OPEN, _CLOSE = "\ufdd1", "\ufdd2"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]*+){_CLOSE}")
IN_REPLY = re.compile("⟦hidden: ([^⟧]*+)⟧")
_WORDS_OF_A_LINE = re.compile(r"\S(?:[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]*\S)?")


def is_illegible(points: float | None, colour: Colour | None, background: Colour | None) -> bool:
    """Whether text is too small, or too like what it stands on, to be seen. None is for what is not known."""
    if points is not None and points < TINY_POINTS:
        return True
    return bool(
        colour
        and background
        and all(abs(a - b) < LEAST_CONTRAST for a, b in zip(colour, background, strict=True))
    )


def hex_colour(digits: str | None) -> Colour | None:
    """From `FF8800` or `#ff8800`."""
    found = re.fullmatch(r"#?([0-9A-Fa-f]{6})", digits or "")
    return tuple(bytes.fromhex(found[1])) if found else None


def hide(text: str) -> str:
    """`text`, marked as hidden. It may have several lines, and blank text stays as it is."""
    return _WORDS_OF_A_LINE.sub(lambda words: f"{_OPEN}{words[0]}{_CLOSE}", unmarked(text))


def has_hidden(text: str) -> bool:
    return _OPEN in text


def unmarked(text: str) -> str:
    """All of `text`, hidden or not."""
    return text.replace(_OPEN, "").replace(_CLOSE, "")


def shown(text: str) -> str:
    """What a viewer shows of `text`."""
    return re.sub("  +", " ", _MARKED.sub("", text)).strip() if has_hidden(text) else text


def hidden_part(text: str) -> str:
    return hide(" ".join(_MARKED.findall(text)))


def set_apart(line: str) -> list[str]:
    """What a viewer shows of `line`, then what it hides, each on a line of its own."""
    if not has_hidden(line):
        return [line]
    return [part for part in (shown(line), hidden_part(line)) if part]


def find_hidden(lines: Iterable[str]) -> tuple[Hidden, ...]:
    """Where the marked text of `lines` stands once they are `unmarked`."""
    found: list[Hidden] = []
    for number, line in enumerate(lines, 1):
        if not has_hidden(line):
            continue
        if shown(line).strip("| "):  # The bars between a row's cells are ours.
            for count, part in enumerate(_MARKED.finditer(line)):
                start = part.start() - 2 * count
                found.append(Hidden(number, number, start, start + len(part[1])))
        elif found and found[-1].end is None and found[-1].last_line == number - 1:
            found[-1] = Hidden(found[-1].first_line, number)
        else:
            found.append(Hidden(number, number))
    return tuple(found)


def for_reply(document: Document, line_number: int, text: str, start: int = 0) -> str:
    """`text`, which is this line from column `start` on, with its hidden parts as `⟦hidden: …⟧`."""
    pieces: list[str] = []
    reached = 0
    for first, last in document.hidden_columns(line_number, text, start):
        # Hidden text must not be able to end its own mark.
        pieces += text[reached:first], "⟦hidden: ", text[first:last].replace("⟧", "]"), "⟧"
        reached = last
    return "".join(pieces) + text[reached:]
