"""Whether two files are about the same deal, going by the companies that their openings name.

Contracts reuse titles and labels. In a folder of unrelated ones, "the License Agreement" and "Exhibit A" must
not lead from one to another.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from file_search.extract import Document
from file_search.structure.titles import opening
from file_search.structure.words import FUNCTION_WORDS, fold

_OPENING_BYTES = 3_000
_SAMPLED_FILES = 12
_LEGAL_FORM = re.compile(
    r" (?:Inc|INC|L\.?L\.?C|Ltd|LTD|Limited|LIMITED|Corp(?:oration)?|CORP(?:ORATION)?|L\.?L?\.?P|"
    r"PLC|plc|GmbH|AG|[BN]\.V|S\.A|SAS?U?|SARL)\b"
)
_NOT_A_NAME = FUNCTION_WORDS | {"agreement", "among", "contract", "entre", "societe", "source", "whereas"}
_GENERIC = frozenset(
    {"co", "company", "delaware", "group", "holdings", "international", "services", "systems", "technologies"}
)

Kind = Literal["contract", "document", "unknown"]
"""What a title says that its file is."""


def _companies(document: Document) -> set[str]:
    """The capitalised words before each Inc., Ltd or SARL, folded."""
    text, names = opening(document, _OPENING_BYTES), set()
    for match in _LEGAL_FORM.finditer(text):
        name: list[str] = []
        words = text[max(match.start() - 60, 0) : match.start()].split()
        while (
            words and len(name) < 3 and words[-1][0].isupper() and fold(words[-1]).strip() not in _NOT_A_NAME
        ):
            name.insert(0, words.pop())
        if name and words[-1:] not in (["a"], ["an"]):  # Not "a Delaware Corporation".
            names.add(" ".join(fold(" ".join(name)).split()))
    return {name for name in names if len(name) > 2 and not _GENERIC.issuperset(name.split())}


class Parties:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._names: dict[int, set[str]] = {}

    def may_cite(self, source: int, target: int, kind: Kind) -> bool:
        """A policy or a report is everyone's, but a contract or an exhibit belongs to its parties.

        Where a file names no company, it passes unless the set is a mixed lot.
        """
        if kind == "document":
            return True
        ours, theirs = self._of(source), self._of(target)
        if kind == "unknown" and not ours and not theirs:
            return True
        return self._share_a_name(source, target) or not ((ours and theirs) or self._is_mixed)

    def _of(self, position: int) -> set[str]:
        if position not in self._names:
            self._names[position] = _companies(self._documents[position])
        return self._names[position]

    def _share_a_name(self, one: int, other: int) -> bool:
        if not self._of(one).isdisjoint(self._of(other)):
            return True
        # One word without its Inc. may be any word.
        return any(
            f" {name} " in self._words(naming)
            for named, naming in ((one, other), (other, one))
            for name in self._of(named)
            if " " in name
        )

    def _words(self, position: int) -> str:
        return f" {' '.join(fold(opening(self._documents[position], _OPENING_BYTES)).split())} "

    @cached_property
    def _is_mixed(self) -> bool:
        """Whether a sample of the files holds three with no company in common."""
        seen: set[str] = set()
        strangers = 0
        for position in range(0, len(self._documents), len(self._documents) // _SAMPLED_FILES or 1):
            names = self._of(position)
            strangers += bool(names) and names.isdisjoint(seen)
            seen |= names
        return strangers >= 3
