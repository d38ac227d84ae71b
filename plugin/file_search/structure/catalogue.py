"""The names by which one file may cite another: its title, its label, its file name.

Each table is built on first use and then answers in constant time, however many files there are.
"""

import posixpath
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from typing import NamedTuple
from unicodedata import normalize

from file_search.process.lazy import cached_property, lazy_regex
from file_search.structure.dates import MONTH
from file_search.structure.labels import ATTACHMENTS, KINDS, Label, any_of, leading_label
from file_search.structure.stretches import Stretch
from file_search.structure.words import DOCUMENT_WORDS, FUNCTION_WORDS, latinised

_MAX_TITLE_WORDS = 40
_DATED_ACT = lazy_regex(
    rf"(?:accord|avenant|convention|contrat|protocole)[a-z ]{{0,40}} du \d\d?(?:er)? {MONTH} \d{{4}}"
)
_TITLE_PARTS = lazy_regex(r" [-–—:|] |: ")
_SORTING_PREFIX = lazy_regex(r"^\d{1,3}[ _.-]+")
_BUNDLE_WORDS = {"exhibits", "schedules", "annexes", "appendices", "attachments", "avenants"}
_ATTACHMENT_WORD = lazy_regex(any_of([word for word, kind in KINDS.items() if kind in ATTACHMENTS]))
_DEPENDENT = lazy_regex(r"(?:\w+ ){0,3}?(?:amendment|addendum|avenant)\b")

_Titles = tuple[dict[str, list[int]], list[int]]


def stem_of(name: str) -> str:
    """`deal/09_escrow_agreement.pdf` gives `escrow agreement`."""
    stem = posixpath.splitext(posixpath.basename(normalize("NFC", name)))[0]
    return _SORTING_PREFIX.sub("", stem).replace("_", " ")


def _files_by_key(pairs: Iterable[tuple[str, int]]) -> dict[str, list[int]]:
    files: dict[str, list[int]] = {}
    for key, position in pairs:
        files.setdefault(key, []).append(position)
    return files


def loose(name: str) -> str:
    return normalize("NFC", name).casefold()


class Cited(NamedTuple):
    """A title where a stretch has it. `title` and `word_before` are latinised."""

    start: int
    end: int
    title: str
    word_before: str
    files: list[int]


class Catalogue:
    def __init__(self, names: Sequence[str], title: Callable[[int], str | None]) -> None:
        self.names = names
        self._title = title
        self._titles: dict[tuple[str, str], _Titles] = {}

    def titles_in(self, stretch: Stretch) -> list[Cited]:
        """The longest titles in the stretch, in order."""
        words, aliases = stretch.words, self._aliases
        cited, after = [], 0
        for first in compress(range(len(words) - 1), map(aliases.__contains__, words)):
            if words[first + 1] not in aliases[words[first]] or first < after:
                continue
            titles, lengths = self._starting_with(words[first], words[first + 1])
            for length in lengths:
                if (
                    first + length <= len(words)
                    and (title := " ".join(words[first : first + length])) in titles
                ):
                    after, word_before = first + length, words[first - 1] if first else ""
                    cited.append(Cited(*stretch.span_of(first, after), title, word_before, titles[title]))
                    break
        return cited

    @cached_property
    def _aliases(self) -> dict[str, dict[str, list[tuple[str, int]]]]:
        """What each file may be called, latinised, by first and second word. Sifted only when cited."""
        aliases: dict[str, dict[str, list[tuple[str, int]]]] = {}
        for position, name in enumerate(self.names):
            for alias in _aliases_of(name, self._title(position)):
                if len(words := alias.split(None, 2)) > 1:
                    aliases.setdefault(words[0], {}).setdefault(words[1], []).append((alias, position))
        return aliases

    def _starting_with(self, first: str, second: str) -> _Titles:
        """Files by title, for the titles that start so, and the lengths of those in words, longest first."""
        if (first, second) not in self._titles:
            aliases = ((alias.split(), position) for alias, position in self._aliases[first][second])
            titles = _files_by_key(
                dict.fromkeys(
                    (" ".join(words), position) for words, position in aliases if _is_distinctive(words)
                )
            )
            self._titles[first, second] = (
                titles,
                sorted({title.count(" ") + 1 for title in titles}, reverse=True),
            )
        return self._titles[first, second]

    def _own_label(self, position: int) -> Label | None:
        """What the whole file is: "Annexe IV", by the start or the end of its title, or by its name."""
        title = self._title(position) or ""
        stem = stem_of(self.names[position])
        candidates = (title, _TITLE_PARTS.split(title)[-1], stem.upper().replace("-", " "))
        labels = (found[0] for found in map(leading_label, candidates) if found)
        return next((label for label in labels if label.kind in ATTACHMENTS), None)

    @cached_property
    def _maybe_attachments(self) -> list[int]:
        """The few files worth a closer look."""
        return [
            position
            for position, name in enumerate(self.names)
            if _ATTACHMENT_WORD.search(latinised(f"{name} {self._title(position) or ''}"))
        ]

    def labelled(self, label: Label) -> list[int]:
        return self._by_label.get(label.key, [])

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        return _files_by_key(
            (label.key, position)
            for position in self._maybe_attachments
            if (label := self._own_label(position))
        )

    def bundles(self, kind: str) -> list[int]:
        """Files that gather attachments of this kind, such as "Schedules to the Agreement"."""
        return self._bundles.get(kind, [])

    @cached_property
    def _bundles(self) -> dict[str, list[int]]:
        files: dict[str, list[int]] = {}
        for position in self._maybe_attachments:
            title, stem = self._title(position) or "", stem_of(self.names[position])
            words = latinised(title).split()[:3] + latinised(stem).split()[:3]
            for kind in {KINDS[word] for word in _BUNDLE_WORDS.intersection(words)}:
                files.setdefault(kind, []).append(position)
        return files

    def title_words(self, position: int) -> list[str]:
        return latinised(self._title(position) or "").split()

    def is_amendment(self, position: int) -> bool:
        """Its clause numbers are mostly those of the text that it amends."""
        return bool(_DEPENDENT.match(" ".join(self.title_words(position))))

    def is_called(self, position: int, folded_title: str) -> bool:
        """Whether the file's own title holds these words."""
        return f" {folded_title} " in f" {' '.join(self.title_words(position))} "

    def may_be_a(self, position: int, noun: str) -> bool:
        """Whether "the convention" may be this file. Not if it calls itself an accord, or is an annex."""
        title = latinised(self._title(position) or "")
        kinds = DOCUMENT_WORDS.findall(title)
        # The kind ends an English title ("License Agreement") and starts a French one ("Accord sur…").
        if kinds and noun != kinds[-1 if noun in ("agreement", "contract", "policy") else 0]:
            return False
        return not self.is_attachment(position)

    def is_attachment(self, position: int) -> bool:
        """An annex or an exhibit. A filing's "Exhibit 10.3" is not: it is the agreement itself."""
        label = self._own_label(position)
        return label is not None and (label.kind != "exhibit" or len(label.parts) < 2)

    def at_path(self, source: int, path: str) -> int | None:
        """The file at `path`, from the folder of `source` or else from the top."""
        folder = "" if path.startswith("/") else posixpath.dirname(self.names[source])
        for candidate in (posixpath.join(folder, path.lstrip("/")), path.lstrip("/")):
            files = self._by_path.get(loose(posixpath.normpath(candidate)), [])
            if len(files) == 1:
                return files[0]
        return None

    def with_base_name(self, name: str) -> list[int]:
        return self._by_base_name.get(loose(name), [])

    @cached_property
    def extensions(self) -> set[str]:
        return {"." + name.rpartition(".")[2].casefold() for name in self.names}

    @cached_property
    def has_folders(self) -> bool:
        return any("/" in name for name in self.names)

    @cached_property
    def _by_path(self) -> dict[str, list[int]]:
        return _files_by_key((loose(name), position) for position, name in enumerate(self.names))

    @cached_property
    def _by_base_name(self) -> dict[str, list[int]]:
        return _files_by_key((loose(name).rpartition("/")[2], at) for at, name in enumerate(self.names))


def _aliases_of(name: str, title: str | None) -> list[str]:
    aliases = []
    if title:
        latin = latinised(title)
        aliases.append(latin)
        if len(parts := _TITLE_PARTS.split(title)) > 1:
            aliases += filter(DOCUMENT_WORDS.search, map(latinised, parts))
        if " du " in latin and (dated := _DATED_ACT.match(" ".join(latin.split()))):
            aliases.append(dated[0])
    if not name.isascii() or DOCUMENT_WORDS.search(latinised(name.rpartition("/")[2])):
        stem = latinised(stem_of(name))
        if DOCUMENT_WORDS.search(stem):
            aliases.append(stem)
    return aliases


def _is_distinctive(words: list[str]) -> bool:
    """Not "The Agreement" nor "Exhibit A", which is found as a label."""
    if len(words) > _MAX_TITLE_WORDS:
        return False
    content = (word for word in words if len(word) > 1 and word not in FUNCTION_WORDS)
    first, second = next(content, None), next(content, None)
    return second is not None and not (first in KINDS and len(words) <= 3 and not second.isalpha())
