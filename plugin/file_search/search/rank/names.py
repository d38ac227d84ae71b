"""The words of a run's file names. They are kept out of the Index, which runs share whatever the names."""

import re
from collections.abc import Sequence

import numpy as np

from file_search.search.index.arrays import Flags
from file_search.text.folding import search_text, unaccent

_SEPARATORS = re.compile(r"[^\w\n]|_")
_MIN_PREFIX = 4
_MAX_NAME_CHARACTERS = 400


def _words(text: str) -> str:
    return _SEPARATORS.sub(" ", unaccent(search_text(text)))


class FileNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._count = names, len(names)
        self._text = " " + _words(" \n ".join(name.replace("\n", " ") for name in names)) + " "

    def named_by(self, query: str) -> list[int]:
        """The files whose name is the query, with or without its folders and its extension."""
        wanted = _words(query).split()
        if not wanted or len(query) > _MAX_NAME_CHARACTERS or f" {wanted[-1]} " not in self._text:
            return []
        found = []
        for position in np.flatnonzero(self._having(f" {wanted[-1]} ")).tolist():
            name = self._names[position]
            for form in (name, name.rpartition("/")[2]):
                if wanted in (_words(form).split(), _words(form.rpartition(".")[0]).split()):
                    found.append(position)
                    break
        return found

    def holding(self, word: str) -> Flags | None:
        """Which names have `word`, or a word that starts with it. None where none does."""
        word = unaccent(word)
        needle = f" {word.removesuffix('s')}" if len(word) > _MIN_PREFIX else f" {word} "
        return self._having(needle) if needle in self._text else None

    def _having(self, needle: str) -> Flags:
        between = self._text.split(needle)[:-1]
        flags = np.zeros(self._count, bool)
        flags[np.cumsum([part.count("\n") for part in between])] = True
        return flags
