"""Finds the cross-references that touch a stretch of one line, and resolves them.

Only that stretch and a margin around it are read, so the cost does not grow with the line or the file.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from file_search.extract import Document
from file_search.structure.catalogue import Catalogue
from file_search.structure.formats import is_markdown
from file_search.structure.labels import ATTACHMENTS, Label
from file_search.structure.mentions import KIND_WORDS, Mention, mentions
from file_search.structure.outline import Outline
from file_search.structure.paths import file_names, link_definitions, markdown_links
from file_search.structure.targets import Place, Targets
from file_search.structure.words import DOCUMENT_WORDS, FUNCTION_WORDS, fold, shortened

MAX_LINK_CHARACTERS = 100
_MARGIN = 200
_FOLDED_WORD = re.compile(r"[^ ]+")
_PARAGRAPH_BREAK = re.compile(r"\n[ \t]*+\n")
_CONTRACTUAL = re.compile(
    r"\b(?:agreement|contra[ct]|lease|licen[cs]e|amendment|addendum|avenant|exhibit|schedule|statement)"
)


class Link(NamedTuple):
    text: str
    line_number: int
    """Where it starts."""
    target: tuple[int, int] | None
    """A file's position and a line, if sure."""


class _Found(NamedTuple):
    start: int
    end: int
    place: Place | None
    text: str | None = None
    """What to show, if not the text from `start` to `end`. Empty for what is no reference after all."""


class Linker:
    def __init__(
        self, documents: Sequence[Document], catalogue: Catalogue, outline: Callable[[int], Outline]
    ) -> None:
        self._documents = documents
        self._catalogue = catalogue
        self._outline = outline
        self._targets = Targets(documents, catalogue, outline)
        self._definitions = cache(lambda position: link_definitions(documents[position]))

    def links(self, position: int, line_number: int, start: int, end: int | None) -> list[Link]:
        text, first, last = _passage(self._documents[position], line_number, start, end)
        if first == last:
            return []
        folded = fold(text)
        words = folded.split()
        named = [*self._paths(position, text), *self._titles(position, text, folded, words)]
        found = named
        if "§" in text or not KIND_WORDS.isdisjoint(words):
            found = named + self._numbered(
                position, line_number, start - first, text, folded, named, (first, last)
            )
        links, reached = [], 0
        for one in sorted(found, key=lambda one: (one.start, -one.end)):
            if one.start < reached:
                continue
            reached = one.end
            if one.text != "" and one.start < last and one.end > first:
                shown = shortened(one.text or text[one.start : one.end], MAX_LINK_CHARACTERS)
                target = (one.place.position, one.place.line_number) if one.place else None
                links.append(Link(shown, line_number - text.count("\n", one.start, first), target))
        return links

    def _paths(self, source: int, text: str) -> Iterator[_Found]:
        if ("](" in text or "][" in text) and is_markdown(self._documents[source]):
            for path in markdown_links(text, source, self._catalogue, lambda: self._definitions(source)):
                place = None
                if path.position is not None:
                    section = self._outline(path.position).anchored(path.anchor) if path.anchor else None
                    place = Place(path.position, section) if section or path.position != source else None
                yield _Found(path.start, path.end, place, path.text)
        for path in file_names(text, source, self._catalogue):
            place = None if path.position is None else Place(path.position)
            yield _Found(path.start, path.end, place, "" if path.position == source else None)

    def _titles(self, source: int, text: str, folded: str, words: list[str]) -> Iterator[_Found]:
        spans: list[tuple[int, int]] = []
        for first, after, files in self._catalogue.titles_in(words):
            spans = spans or [match.span() for match in _FOLDED_WORD.finditer(folded)]
            start, end, title = spans[first][0], spans[after - 1][1], " ".join(words[first:after])
            is_document = DOCUMENT_WORDS.search(title)
            if not (is_document or text[start].isupper()) or end - start > 2 * len(title) + 60:
                continue
            if self._catalogue.is_called(source, title) or source in files[:50]:
                yield _Found(start, end, Place(source), "")
            elif not _is_part_of_a_longer_name(text, start, words[first - 1] if first else ""):
                same_parties = bool(_CONTRACTUAL.search(title))
                place = self._targets.file_among(source, files, needs_same_parties=same_parties)
                if place:
                    yield _Found(start, end, place)

    def _numbered(
        self,
        source: int,
        line_number: int,
        first_column: int,
        text: str,
        folded: str,
        named: list[_Found],
        wanted: tuple[int, int],
    ) -> list[_Found]:
        """Mentions are resolved from the last, since in "article 3 de l'annexe I" the later holds the earlier."""
        outline = self._outline(source)
        starting = {one.start: one.place for one in named}
        ending = {one.end: one.place for one in named}
        found = []
        for mention in reversed(list(mentions(text, folded))):
            if mention.items[-1].end <= wanted[0]:
                break
            container = starting.get(mention.owner_start) if mention.owner in ("named", "main") else None
            if mention.owner in ("unsaid", "foreign") and mention.items[0].start:
                container = ending.get(len(text[: mention.items[0].start].rstrip(", \n")))
            here = outline.at(line_number, max(first_column + mention.items[0].start, 0))
            for item in mention.items:
                place = None
                if item.label and container:
                    place = self._targets.inside(container, item.label)
                elif item.label and _is_ours(mention, item.label.kind):
                    place = self._targets.seen_from(source, here, item.label, mention.owner)
                own_line = (
                    line_number
                    + text.count("\n", wanted[0], item.start)
                    - text.count("\n", item.start, wanted[0])
                )
                is_heading = item.label and _is_heading(
                    outline, item.label, own_line, text, item.start, item.end
                )
                found.append(_Found(item.start, item.end, place, "" if is_heading else None))
            if len(mention.items) == 1:
                starting.setdefault(mention.items[0].start, found[-1].place)
        return found


def _is_ours(mention: Mention, kind: str) -> bool:
    if mention.owner == "unsaid":
        return not mention.after_name or kind in ATTACHMENTS
    return mention.owner in ("here", "main")


def _is_heading(outline: Outline, label: Label, line_number: int, text: str, start: int, end: int) -> bool:
    """Whether this is the section's own number, perhaps under a line that happens to end in "schedule"."""
    last_line = line_number + text.count("\n", start, end)
    if last_line > line_number and (below := outline.at(last_line)) and below.line_number == last_line:
        return True
    before = text[max(start - 12, 0) : start].split()
    if before and before[-1].lower() in FUNCTION_WORDS and "\n" not in text[max(start - 12, 0) : start]:
        return False
    return any(section.line_number == line_number for section in outline.labelled(label)[:50])


def _is_part_of_a_longer_name(text: str, start: int, word_before: str) -> bool:
    """As "Escrow Agreement" is of "Software Escrow Agreement" and of "this Escrow Agreement"."""
    if word_before in ("this", "present", "presente") or text[start - 1 : start] == "-":
        return True
    before = text[max(start - 60, 0) : start].rpartition("\n")[2].split()
    if word_before in FUNCTION_WORDS or len(before) < 2:
        return False
    return before[-1].isalpha() and before[-1][0].isupper() and before[-2][-1].isalpha()


def _passage(document: Document, line_number: int, start: int, end: int | None) -> tuple[str, int, int]:
    """The stretch with its margins, which run into the lines around where sentences do, and its span there."""
    line = document.lines(line_number)
    end = len(line) if end is None else min(end, len(line))
    before, after = line[max(start - _MARGIN, 0) : start], line[end : end + _MARGIN]
    if document.wraps and line:
        offsets = document.line_offsets
        if start < _MARGIN and line_number > 1:
            edge = int(offsets[line_number - 1])
            above = document.text[max(edge - _MARGIN, 0) : edge].decode(errors="ignore")
            before = _PARAGRAPH_BREAK.split(above)[-1] + before
        if len(after) < _MARGIN:
            edge = int(offsets[line_number]) - 1
            after += _PARAGRAPH_BREAK.split(document.text[edge : edge + _MARGIN].decode(errors="ignore"), 1)[
                0
            ]
    return before + line[start:end] + after, len(before), len(before) + max(end - start, 0)
