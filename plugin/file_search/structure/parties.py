"""Whether two files are about the same deal, going by the companies that their openings name.

Contracts reuse titles and labels. In a folder of unrelated ones, "the License Agreement" and "Exhibit A" must
not lead from one to another.
"""

import re
from collections.abc import Sequence

from file_search.extract import Document
from file_search.process.lazy import cached_property
from file_search.structure.reading import opening
from file_search.structure.words import FUNCTION_WORDS, latinised

_OPENING_BYTES = 3_000
_SAMPLED_FILES = 30
_LEGAL_FORM = re.compile(
    r" (?:Inc|INC|L\.?L\.?C|Ltd|LTD|Limited|LIMITED|Corp(?:oration)?|CORP(?:ORATION)?|L\.?L?\.?P|"
    r"PLC|plc|GmbH|AG|[BN]\.V|S\.A|SAS?U?|SARL)\b"
)
_NOT_A_NAME = FUNCTION_WORDS | {"agreement", "among", "contract", "entre", "societe", "source", "whereas"}
_GENERIC = frozenset(
    {"co", "company", "delaware", "group", "holdings", "international", "services", "systems", "technologies"}
)


def _companies(document: Document) -> set[str]:
    """The capitalised words before each Inc., Ltd or SARL, latinised."""
    text, names = opening(document, _OPENING_BYTES), set()
    for match in _LEGAL_FORM.finditer(text):
        name: list[str] = []
        words = text[max(match.start() - 60, 0) : match.start()].split()
        while words and len(name) < 3 and _may_be_in_a_name(words[-1]):
            name.insert(0, words.pop())
        if name and words[-1:] not in (["a"], ["an"]):  # Not "a Delaware Corporation".
            names.add(" ".join(latinised(" ".join(name)).split()))
    return {name for name in names if len(name) > 2 and not _GENERIC.issuperset(name.split())}


def _may_be_in_a_name(word: str) -> bool:
    ends_sentence = word[-1] in ".:;)" and len(word) > 4
    return word[0].isupper() and not ends_sentence and latinised(word).strip() not in _NOT_A_NAME


class Parties:
    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._names: dict[int, set[str]] = {}

    def are_related(self, one: int, other: int) -> bool:
        """Yes if they share a company. Where either names none, yes unless the set is a mixed lot."""
        return self._share_a_name(one, other) or not ((self._of(one) and self._of(other)) or self._is_mixed)

    def _of(self, position: int) -> set[str]:
        if position not in self._names:
            self._names[position] = _companies(self._documents[position])
        return self._names[position]

    def _share_a_name(self, one: int, other: int) -> bool:
        if not self._of(one).isdisjoint(self._of(other)):
            return True
        # One word without its Inc. may be any word.
        return any(
            self.mentions(naming, name.split())
            for named, naming in ((one, other), (other, one))
            for name in self._of(named)
            if " " in name
        )

    def mentions(self, position: int, words: list[str]) -> bool:
        """Whether the file's opening has these latinised words in a row."""
        text = " ".join(latinised(opening(self._documents[position], _OPENING_BYTES)).split())
        return f" {' '.join(words)} " in f" {text} "

    @cached_property
    def _is_mixed(self) -> bool:
        """Whether a sample of the files holds three with no company in common."""
        seen: set[str] = set()
        strangers = 0
        for position in range(0, len(self._documents), len(self._documents) // _SAMPLED_FILES or 1):
            names = self._of(position)
            strangers += bool(names) and names.isdisjoint(seen)
            seen |= names
            if strangers >= 3:
                return True
        return False
