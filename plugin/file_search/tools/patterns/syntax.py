r"""Reads a pattern into tokens, rewritten for RE2: its own `\w`, `\d` and `\s` are ASCII."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from file_search.errors import FileSearchError

WORD = r"\pL\pM\pN\p{Pc}"
_SPACE = r"\t\n\v\f\r\x85\pZ"
# Inside brackets nothing can be negated, so \W and \S are spelt as all the other categories.
IN_BRACKETS = {
    r"\w": WORD,
    r"\W": r"\pC\pS\pZ\p{Pd}\p{Pe}\p{Pf}\p{Pi}\p{Po}\p{Ps}",
    r"\d": r"\p{Nd}",
    r"\D": r"\P{Nd}",
    r"\s": _SPACE,
    r"\S": r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f",
}
_ALONE = {name: f"[{members}]" for name, members in IN_BRACKETS.items()} | {
    r"\W": f"[^{WORD}]",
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
_COUNT = re.compile(r"\{(\d{1,9})(?:(,)(\d{0,9}))?\}")


class Token(NamedTuple):
    text: str
    is_atom: bool = False
    """Whether it consumes a character."""

    @property
    def is_boundary(self) -> bool:
        return self.text in (r"\b", r"\B")


def tokens_of(source: str, respell: Callable[[str], str] = str) -> Iterator[Token]:
    """The pattern's parts. A character that stands for itself is replaced by `respell`'s."""
    for match in _TOKEN.finditer(source):
        token = match[0]
        if match["quoted"] is not None:
            yield from map(_literal, respell(match["quoted"]))
        elif match["brackets"]:
            members = _BRACKET_PART.sub(lambda part: _rewritten(part[0], IN_BRACKETS), token)
            yield Token(members, is_atom=True)
        elif match["at_most"]:
            yield Token(f"{{0,{match['at_most']}}}")
        elif match["syntax"] or token in (r"\b", r"\B"):
            yield Token(token)
        elif token in _ANCHORS:
            yield Token(_ANCHORS[token])
        elif token in ("\n", r"\n"):
            raise _invalid("A match cannot span lines. Use one line's words, or a phrase in file_search.")
        elif token == r"\C":
            raise _invalid(r"\C, a single byte, is not supported. Use . for any character.")
        elif len(token) == 1 and (respelt := respell(token)) != token:
            yield from (Token("(?:"), *map(_literal, respelt), Token(")"))
        else:
            yield Token(_rewritten(token, _ALONE), is_atom=True)


def _literal(character: str) -> Token:
    return Token(f"\\x{{{ord(character):x}}}", is_atom=True)


def _rewritten(escape: str, classes: dict[str, str]) -> str:
    if len(escape) == 6 and escape.startswith(r"\u"):
        return f"\\x{{{escape[2:]}}}"
    return classes.get(escape, escape)


def relaxed(tokens: Sequence[Token]) -> Iterator[str]:
    """A smaller pattern that matches wherever this one does: it has no word boundary and no count."""
    for token in tokens:
        if count := _COUNT.fullmatch(token.text):
            yield "+" if int(count[1]) else "*"
        else:
            yield "(?:)" if token.is_boundary else token.text


def extent(tokens: Sequence[Token]) -> tuple[int, bool]:
    """The atoms of a valid pattern with its counts written out, and whether no match is longer than that."""
    totals, last, is_bounded = [0], 0, True
    for text, is_atom in tokens:
        if is_atom:
            totals[-1], last = totals[-1] + 1, 1
        elif count := _COUNT.fullmatch(text):
            totals[-1] += last * (max(int(count[3] or count[1]), 1) - 1)
            is_bounded &= not count[2] or bool(count[3])
        elif text in ("*", "+"):
            is_bounded = False
        elif text == ")":
            last = totals.pop()
            totals[-1] += last
        elif text.startswith("(") and not text.endswith(")"):
            totals.append(0)
    return totals[0], is_bounded


def explained(source: str, error: Exception) -> FileSearchError:
    cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
    kind, _, fragment = cause.partition(": ")
    if fragment.startswith(("(?=", "(?!", "(?<=", "(?<!")):
        return _invalid("Look-ahead and look-behind are not supported (RE2 syntax). Match that text too.")
    if re.match(r"\\[1-9k]|\(\?P=", fragment) or (fragment == "(?P" and "(?P=" in source):
        return _invalid("Backreferences are not supported (RE2 syntax). Repeat the group instead.")
    if "too large" in kind or "repetition size" in kind:
        return _invalid(
            "The pattern repeats too much. Use + or *, or lower its {n,m} counts: one is 1,000 at most, as "
            "is the product of nested ones, and fewer on files in many scripts."
        )
    where = f": {fragment[:60]}" if fragment and fragment in source else ""
    return _invalid(
        f"The pattern is not a valid regular expression (RE2 syntax): {kind}{where}. "
        "Put a backslash before any of \\.+*?()[]{}|^$ that stands for itself."
    )


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_arguments", message)
