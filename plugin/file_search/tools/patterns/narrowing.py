r"""Spells Unicode classes for the characters that a text really has.

RE2 compiles `\w` to some 1,400 instructions, so `\w{1,400}` takes it a second, during which no other thread
runs. A text has few distinct characters, and those that it lacks may fall on either side of a class, so a
handful of ranges says the same of that text.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

from file_search.process import deadlines
from file_search.tools.patterns.syntax import Token

_CASE_FLAG = re.compile(r"\(\?[msU]*+(-[msU]*+)?i[imsU-]*[:)]")
_NOTHING = r"[^\x00-\x{10ffff}]"


def is_wide(token: Token) -> bool:
    return token.is_atom and (r"\p" in token.text or r"\P" in token.text)


def is_class(token: Token) -> bool:
    """Whether it is an atom other than a plain character."""
    return token.is_atom and token.text[0] in "[.\\"


class Alphabet:
    """ASCII, and the characters of the texts that it has been shown."""

    def __init__(self) -> None:
        self._characters = set(map(chr, range(128)))

    def learn(self, text: bytes) -> bool:
        """Whether `text` had any that were new."""
        if text.isascii() or not (new := _characters_of(text) - self._characters):
            return False
        self._characters |= new
        return True

    def narrowed(self, tokens: Sequence[Token], compiled: Callable[[str], Any]) -> list[Token]:
        """`tokens` with each class as ranges without LF. `compiled` gives RE2's program for a source."""
        classes = [flags + token.text if is_class(token) else None for flags, token in _with_flags(tokens)]
        ranges = {source: self._ranges(compiled(source)) for source in set(classes) if source}
        return [ranges[source] if source else token for source, token in zip(classes, tokens, strict=True)]

    def _ranges(self, program: Any) -> Token:
        deadlines.check()
        characters = sorted(self._characters)
        members = set(b"".join(program.findall("".join(characters).encode())).decode())
        runs = (list(run) for is_member, run in groupby(characters, members.__contains__) if is_member)
        spelt = "".join(f"\\x{{{ord(run[0]):x}}}-\\x{{{ord(run[-1]):x}}}" for run in runs)
        # Case is settled. Folding again would bring in the other cases of characters that only fill a range.
        return Token(f"(?-i:[{spelt}])" if spelt else _NOTHING, is_atom=True)


def _with_flags(tokens: Sequence[Token]) -> Iterator[tuple[str, Token]]:
    """Each token, after the `(?i)` or `(?-i)` of the pattern's own that holds there, if any does."""
    flags = [""]  # For each open group.
    for token in tokens:
        if token.text == ")" and len(flags) > 1:
            flags.pop()
        elif token.text.startswith("(") and not token.text.endswith(")"):
            flags.append(flags[-1])
        if case := _CASE_FLAG.fullmatch(token.text):
            flags[-1] = "(?-i)" if case[1] else "(?i)"
        yield flags[-1], token


def _characters_of(text: bytes) -> set[str]:
    found: set[str] = set()
    beyond_ascii = text.translate(None, bytes(range(128))).decode()
    for start in range(0, len(beyond_ascii), 1 << 18):
        deadlines.check()
        found.update(beyond_ascii[start : start + (1 << 18)])
    return found
