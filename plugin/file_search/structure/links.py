"""Finds the cross-references that touch a stretch of one line, and resolves them.

Only that stretch and a margin around it are read, so the cost does not grow with the line or the file.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from file_search.extract import Document
from file_search.structure.catalogue import Catalogue, Cited
from file_search.structure.formats import LINKING
from file_search.structure.labels import ATTACHMENTS, Label
from file_search.structure.mentions import THIS, Item, Mention, ends_in_name, mentions
from file_search.structure.outline import Outline
from file_search.structure.paths import file_names, link_definitions, markdown_links
from file_search.structure.stretches import Stretch
from file_search.structure.targets import MAX_NAMESAKES, Target, Targets
from file_search.structure.words import DOCUMENT_WORDS, FUNCTION_WORDS, shortened

MAX_LINK_CHARACTERS = 100
_CONTRACTUAL = re.compile(
    r"\b(?:agreement|contra[ct]|lease|licen[cs]e|amendment|addendum|avenant|exhibit|schedule|statement)"
)
_SENTENCE_END = re.compile(r"[a-z]{4}[.;!?]\s")


class Link(NamedTuple):
    text: str
    line_number: int
    """Where it starts."""
    target: tuple[int, int] | None
    """A file's position and a line, if sure."""


class _Found(NamedTuple):
    start: int
    end: int
    place: Target | None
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

    def links(self, source: int, line_number: int, start: int, end: int | None) -> list[Link]:
        # A log's paths and numbers are what happened, not where to look.
        if self._documents[source].format == "log":
            return []
        stretch = Stretch(self._documents[source], line_number, start, end)
        if stretch.first == stretch.last:
            return []
        found = self._paths(source, stretch.text)
        titles = self._catalogue.titles_in(stretch)
        numbered = mentions(stretch)
        # What lies in the margins matters only for what it does to a reference in the stretch.
        if not (found or numbered or (titles and any(stretch.touches(one.start, one.end) for one in titles))):
            return []
        found += self._titles(source, stretch.text, titles)
        if numbered:
            found += self._numbered(source, stretch, numbered, found)
        links, reached = [], 0
        # Of two that overlap the longer stands: "Schedule 3.9 - Litigation" is one reference.
        for one in sorted(found, key=lambda one: (one.start, -one.end)):
            if one.start < reached:
                continue
            reached = one.end
            if one.text != "" and stretch.touches(one.start, one.end):
                shown = shortened(one.text or stretch.text[one.start : one.end], MAX_LINK_CHARACTERS)
                target = (one.place.position, one.place.line_number) if one.place else None
                links.append(Link(shown, stretch.line_at(one.start), target))
        return links

    def _paths(self, source: int, text: str) -> list[_Found]:
        found = []
        if ("](" in text or "][" in text) and self._documents[source].format in LINKING:
            for path in markdown_links(text, source, self._catalogue, lambda: self._definitions(source)):
                place = None
                if path.position is not None:
                    section = self._outline(path.position).anchored(path.anchor) if path.anchor else None
                    place = Target(path.position, section) if section or path.position != source else None
                found.append(_Found(path.start, path.end, place, path.text))
        for path in file_names(text, source, self._catalogue):
            place = None if path.position is None else Target(path.position)
            found.append(_Found(path.start, path.end, place, "" if path.position == source else None))
        return found

    def _titles(self, source: int, text: str, titles: list[Cited]) -> Iterator[_Found]:
        for start, end, title, word_before, files in titles:
            is_document = bool(DOCUMENT_WORDS.search(title))
            if not is_document and (not text[start].isupper() or _SENTENCE_END.search(text, start, end)):
                continue
            if source in files[:MAX_NAMESAKES] or self._catalogue.is_called(source, title):
                # A file's own title is no reference, but may own one: "Section 5 of the Lease Agreement".
                is_itself = not self._catalogue.is_amendment(source) and not self._catalogue.is_attachment(
                    source
                )
                if is_itself or source in files[:MAX_NAMESAKES]:
                    yield _Found(start, end, Target(source), "")
                    continue
            if not _is_part_of_a_longer_name(text, start, word_before) and (
                place := self._targets.file_among(
                    source, files, is_general=is_document and not _CONTRACTUAL.search(title)
                )
            ):
                yield _Found(start, end, place)

    def _numbered(
        self, source: int, stretch: Stretch, numbered: list[Mention], named: list[_Found]
    ) -> list[_Found]:
        """From the last mention back, since in "article 3 de l'annexe I" the later holds the earlier."""
        outline, text = self._outline(source), stretch.text
        starting = {one.start: one.place for one in named}
        ending = {one.end: one.place for one in named}
        found = []
        for mention in reversed(numbered):
            start = mention.items[0].start
            container = starting.get(mention.owner_start) if mention.owner in ("named", "main") else None
            if ending and mention.owner in ("unsaid", "foreign"):
                before = text[max(start - 20, 0) : start]
                container = ending.get(start - len(before) + len(before.rstrip(", \n")))
            here = outline.at(stretch.line_number, stretch.column_at(start))
            # In "Section 1 and Section 2 of Exhibit A", the first may or may not be the exhibit's.
            owned_from = max(item.start for item in mention.items if item.has_word)
            for item in mention.items:
                place = None
                if item.label and container:
                    if item.start >= owned_from or container == Target(source):
                        place = self._targets.inside(container, item.label)
                elif item.label and self._is_ours(source, mention, item.label):
                    place = self._targets.seen_from(source, here, item.label, mention.owner)
                found.append(
                    _Found(item.start, item.end, place, "" if _is_heading(outline, stretch, item) else None)
                )
            if len(mention.items) == 1:
                starting.setdefault(start, found[-1].place)
        return found

    def _is_ours(self, source: int, mention: Mention, label: Label) -> bool:
        """Whether the mention uses the numbering of its own file, or of the set that this belongs to."""
        if mention.owner in ("named", "foreign"):
            return False
        if mention.owner == "here" or label.kind in ATTACHMENTS:
            return True
        if mention.owner == "main":
            return self._catalogue.may_be_a(source, mention.noun)
        return not mention.after_name


def _is_heading(outline: Outline, stretch: Stretch, item: Item) -> bool:
    """Whether this is a section's own number, perhaps under a line that happens to end in "schedule"."""
    first_line, last_line = stretch.line_at(item.start), stretch.line_at(item.end)
    if last_line > first_line and (below := outline.at(last_line)) and below.line_number == last_line:
        return True
    column = stretch.column_at(item.start)
    return item.label is not None and any(
        section.line_number == first_line and section.is_numbered_at(column)
        for section in outline.labelled(item.label)[:MAX_NAMESAKES]
    )


def _is_part_of_a_longer_name(text: str, start: int, word_before: str) -> bool:
    """As "Escrow Agreement" is of "Software Escrow Agreement" and of "this Escrow Agreement"."""
    if word_before in THIS or text[start - 1 : start] == "-":
        return True
    return word_before not in FUNCTION_WORDS and ends_in_name(text[max(start - 60, 0) : start])
