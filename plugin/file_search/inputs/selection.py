"""Which files a name, a glob or a list of them means."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from unicodedata import normalize

import bracex
from rapidfuzz import fuzz, process

from file_search.errors import FileSearchError
from file_search.process import deadlines

_MAX_PATTERN_CHARACTERS = 1_000
_MAX_EXPANSIONS = 200
_BRACES = re.compile(r"\{.*\}")
_COMMA = re.compile(", +")


class Selector:
    """Over the unique names of one run's files. A file is addressed by its position."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._positions = {name: position for position, name in enumerate(names)}
        self._loose_names: list[str] = []

    def select(self, patterns: str | Sequence[str]) -> list[int]:
        """The files meant by any of the patterns, in order. Raises `unknown_file` if one means none.

        An exact name wins over a glob. A glob ignores case and Unicode form, may have `{a,b}`, and is also
        tried on names without their folders. A folder's or an archive's name means all that it holds.
        Brackets stand for themselves if a name has them so, and otherwise for a choice of characters.
        """
        chosen: set[int] = set()
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            if not (found := self.matching([pattern])):
                raise self._unknown(pattern)
            chosen |= found
        return sorted(chosen)

    def matching(self, patterns: Sequence[str]) -> set[int]:
        """As `select`, where a pattern may well mean no file."""
        return {
            position
            for pattern in patterns
            for position in self._meant_by(pattern)
            or (position for one in expand_braces(pattern) for position in self._meant_by(one))
        }

    def absent(self, patterns: str | Sequence[str]) -> list[str]:
        """The plain names that braces stand for, and that no file has."""
        given = [patterns] if isinstance(patterns, str) else patterns
        names = (
            name for one in given if "{" in one and not self._meant_by(one) for name in expand_braces(one)
        )
        return [name for name in names if set(name).isdisjoint("*?[") and not self._meant_by(name)]

    def _meant_by(self, pattern: str) -> list[int]:
        deadlines.check()
        if pattern in self._positions:
            return [self._positions[pattern]]
        wanted, names = _loose(pattern[:_MAX_PATTERN_CHARACTERS]).removeprefix("./"), self._loose()
        if exact := [position for position, name in enumerate(names) if name == wanted]:
            return exact
        return ("[" in wanted and self._globbed(wanted.replace("[", "[[]"))) or self._globbed(wanted)

    def _globbed(self, wanted: str) -> list[int]:
        globs = {wanted, wanted.replace("**/", ""), wanted.rstrip("/") + "/*"}
        return [
            position
            for position, name in enumerate(self._loose())
            if any(fnmatchcase(name, glob) for glob in globs) or fnmatchcase(name.rpartition("/")[2], wanted)
        ]

    def _loose(self) -> list[str]:
        self._loose_names = self._loose_names or [_loose(name) for name in self.names]
        return self._loose_names

    def _unknown(self, pattern: str) -> FileSearchError:
        wanted = _loose(pattern[:_MAX_PATTERN_CHARACTERS])
        nearest = process.extract(wanted, self._loose(), scorer=fuzz.WRatio, limit=5)
        listed = ", ".join(self.names[position] for _, _, position in nearest)
        advice = f"Nearest names: {listed}." if listed else "No files are attached."
        return FileSearchError("unknown_file", f"No file matches {pattern[:300]!r}. {advice}")


def expand_braces(pattern: str) -> list[str]:
    """Each pattern that the braces stand for. A space after a comma is no part of one."""
    if "{" not in pattern:
        return []
    try:
        tight = _BRACES.sub(lambda braces: _COMMA.sub(",", braces[0]), pattern[:_MAX_PATTERN_CHARACTERS])
        expansions: list[str] = bracex.expand(tight, limit=_MAX_EXPANSIONS)
    except (bracex.ExpansionLimitException, RecursionError) as error:
        message = f"The braces of a glob may stand for at most {_MAX_EXPANSIONS} names. Use * instead."
        raise FileSearchError("invalid_arguments", message) from error
    return expansions


def _loose(name: str) -> str:
    return normalize("NFC", name.strip()).casefold()
