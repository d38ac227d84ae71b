r"""Regular expressions for `grep_files`: RE2, so that time is linear, with Unicode words, a line at a time.

RE2's `\w`, `\d` and `\s` are ASCII, so the pattern is rewritten with Unicode classes. Its `\b` is ASCII too,
and cannot be rewritten without look-around. So text with letters beyond ASCII is *padded*: each character
goes between two stand-ins, `w` for a word character and `-` for any other, and each atom of the pattern skips
them. RE2's own `\b` then sees only stand-ins, and holds exactly where Unicode words begin and end.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import re2

from file_search.errors import FileSearchError

_WORD = r"\pL\pM\pN\p{Pc}"
_SPACE = r"\t\n\v\f\r\x85\pZ"
# Inside brackets nothing can be negated, so \W and \S are spelt as all the other categories.
_IN_BRACKETS = {
    r"\w": _WORD,
    r"\W": r"\pC\pS\pZ\p{Pd}\p{Pe}\p{Pf}\p{Pi}\p{Po}\p{Ps}",
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": _SPACE,
    r"\S": r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f",
}
_ALONE = {name: f"[{members}]" for name, members in _IN_BRACKETS.items()} | {
    r"\W": f"[^{_WORD}]",
    r"\S": f"[^{_SPACE}]",
}
_ANCHORS = {"^": "(?m:^)", r"\A": "(?m:^)", "$": "(?m:$)", r"\z": "(?m:$)", r"\Z": "(?m:$)"}

_ESCAPE = r"\\(?:[pPx]\{[^{}]{0,40}\}|[pP].|x..|u[0-9a-fA-F]{4}|0[0-7]{0,2}|[1-7][0-7]{1,2}|.|\Z)"
_BRACKET_PART = re.compile(rf"\[:\^?[a-z]{{1,8}}:\]|{_ESCAPE}", re.DOTALL)
_TOKEN = re.compile(
    rf"""\\Q(?P<quoted>.*?)(?:\\E|\Z)
    | (?P<brackets>\[\^?+\]?+(?:{_BRACKET_PART.pattern}|[^\]])*+\]?)
    | (?P<syntax>\(\?(?:P?<\w+>|[a-zA-Z-]*+[:)])|\{{\d+(?:,\d*)?\}}|[()|*+?])
    | \{{,(?P<at_most>\d+)\}}
    | {_ESCAPE} | .""",
    re.DOTALL | re.VERBOSE,
)
_PADDED_AT_ONCE = 1 << 18


class Pattern:
    """A compiled pattern. Raises `invalid_arguments`, saying what RE2 lacks."""

    def __init__(self, source: str, *, ignore_case: bool) -> None:
        self._ignore_case = ignore_case
        self._tokens = list(_tokens(source))
        self._has_boundary = any(token in (r"\b", r"\B") for token, _ in self._tokens)
        try:
            self._plain = _compile("".join(token for token, _ in self._tokens), ignore_case)
        except re2.error as error:
            raise _explained(source, error) from error

    def matching_lines(self, text: bytes) -> list[int]:
        """The lines that match, counted from 0. Each line of `text` ends with LF."""
        regex = self._plain
        if self._needs_padding(text):
            if not self._without_boundaries.search(text):
                return []
            regex, text = self._padded, _pad(text.decode())
        lines, line, position = [], 0, 0
        while position < len(text) and (match := regex.search(text, position, len(text) - 1)):
            start = match.end()
            line += text.count(b"\n", position, start)
            lines.append(line)
            line, position = line + 1, text.index(b"\n", start) + 1
        return lines

    def span(self, line: str) -> tuple[int, int] | None:
        """Where the first match in `line` starts and ends, in code points."""
        text, regex, group, width = line.encode(), self._plain, 0, 1
        if self._needs_padding(text):
            text, regex, group, width = _pad(line), self._padded_with_group, 1, 3
        if not (match := regex.search(text)):
            return None
        start, end = (len(text[:edge].decode(errors="ignore")) // width for edge in match.span(group))
        return start, end

    def _needs_padding(self, text: bytes) -> bool:
        if not self._has_boundary or text.isascii():
            return False
        # \B also holds between the bytes of one character.
        return (r"\B", False) in self._tokens or bool(_WORD_BEYOND_ASCII.search(text))

    @cached_property
    def _without_boundaries(self) -> Any:
        """Matches wherever the pattern does, and so rules out most text before it is padded."""
        return self._variant("".join("(?:)" if t in (r"\b", r"\B") else t for t, _ in self._tokens))

    @cached_property
    def _padded(self) -> Any:
        return self._variant(self._padded_source)

    @cached_property
    def _padded_with_group(self) -> Any:
        return self._variant(self._padded_source, capture=True)

    @property
    def _padded_source(self) -> str:
        body = "".join(f"(?:[w-]{token}[w-])" if is_atom else token for token, is_atom in self._tokens)
        # Stepping from the line's start keeps the match on the edges of whole characters.
        return f"(?m:^)(?:[w-].[w-])*?({body})"

    def _variant(self, source: str, *, capture: bool = False) -> Any:
        try:
            return _compile(source, self._ignore_case, capture=capture)
        except re2.error as error:
            raise _explained("", error) from error


def _tokens(source: str) -> Iterator[tuple[str, bool]]:
    """The pattern's parts, rewritten, and whether each one consumes a character."""
    for match in _TOKEN.finditer(source):
        token = match[0]
        if match["quoted"] is not None:
            yield from ((f"\\x{{{ord(character):x}}}", True) for character in match["quoted"])
        elif match["brackets"]:
            yield _BRACKET_PART.sub(lambda part: _rewritten(part[0], _IN_BRACKETS), token), True
        elif match["at_most"]:
            yield f"{{0,{match['at_most']}}}", False
        elif match["syntax"] or token in (r"\b", r"\B"):
            yield token, False
        elif token in _ANCHORS:
            yield _ANCHORS[token], False
        elif token in ("\n", r"\n"):
            raise _invalid("A match cannot span lines. Use one line's words, or a phrase in file_search.")
        elif token == r"\C":
            raise _invalid(r"\C, a single byte, is not supported. Use . for any character.")
        else:
            yield _rewritten(token, _ALONE), True


def _rewritten(escape: str, classes: dict[str, str]) -> str:
    if len(escape) == 6 and escape.startswith(r"\u"):
        return f"\\x{{{escape[2:]}}}"
    return classes.get(escape, escape)


def _compile(source: str, ignore_case: bool = False, *, capture: bool = False) -> Any:
    options = re2.Options()
    options.log_errors = False
    options.never_nl = True
    options.never_capture = not capture
    options.case_sensitive = not ignore_case
    return re2.compile(source.encode(), options)


_WORD_BEYOND_ASCII = _compile(rf"[^\x00-\x7f{_IN_BRACKETS[chr(92) + 'W']}]")


def _pad(text: str) -> bytes:
    pieces = []
    for start in range(0, len(text), _PADDED_AT_ONCE):
        codes = np.frombuffer(text[start : start + _PADDED_AT_ONCE].encode("utf-32-le"), "<u4")
        present = np.flatnonzero(np.bincount(codes))
        stand_ins = np.zeros(present[-1] + 1, "<u4")
        stand_ins[present] = [_stand_in(chr(code)) for code in present.tolist()]
        edges = stand_ins[codes]
        pieces.append(np.stack((edges, codes, edges), axis=1).tobytes().decode("utf-32-le").encode())
    return b"".join(pieces).replace(b"\n\n\n", b"\n")


def _stand_in(character: str) -> int:
    category = unicodedata.category(character)
    return ord("\n" if character == "\n" else "w" if category[0] in "LMN" or category == "Pc" else "-")


def _explained(source: str, error: Exception) -> FileSearchError:
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    kind, _, fragment = cause.partition(": ")
    if fragment.startswith(("(?=", "(?!", "(?<=", "(?<!")):
        return _invalid("Look-ahead and look-behind are not supported (RE2 syntax). Match that text too.")
    if re.match(r"\\[1-9k]|\(\?P=", fragment) or (fragment == "(?P" and "(?P=" in source):
        return _invalid("Backreferences are not supported (RE2 syntax). Repeat the group instead.")
    if "too large" in kind or "repetition size" in kind:
        return _invalid(
            "The pattern repeats too much. Lower its {n,m} counts (1,000 at most), or use + or *."
        )
    where = f": {fragment[:60]}" if fragment and fragment in source else ""
    return _invalid(
        f"The pattern is not a valid regular expression (RE2 syntax): {kind}{where}. "
        "Put a backslash before any of \\.+*?()[]{}|^$ that stands for itself."
    )


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)
