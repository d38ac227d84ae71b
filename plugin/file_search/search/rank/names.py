"""The words of a run's file names. They are kept out of the Index, which runs share whatever the names."""

import re
from collections.abc import Sequence

import numpy as np

from file_search.search.index.arrays import Flags
from file_search.search.text.folding import search_text, unaccent

_SEPARATORS = re.compile(r"[^\w\n]|_")
_MIN_PREFIX = 4


class FileNames:
    def __init__(self, names: Sequence[str]) -> None:
        self._count = len(names)
        self._text = " " + _SEPARATORS.sub(" ", unaccent(search_text(" \n ".join(names)))) + " "

    def holding(self, word: str) -> Flags | None:
        """Which names have `word`, or a word that starts with it. None where none does."""
        word = unaccent(word)
        needle = f" {word.removesuffix('s')}" if len(word) > _MIN_PREFIX else f" {word} "
        if needle not in self._text:
            return None
        between = self._text.split(needle)[:-1]
        flags = np.zeros(self._count, bool)
        flags[np.cumsum([part.count("\n") for part in between])] = True
        return flags
