"""Where a label or a title leads. Whenever two places fit equally well, the answer is none."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from file_search.extract import Document
from file_search.structure.catalogue import Catalogue
from file_search.structure.labels import ATTACHMENTS, Label
from file_search.structure.mentions import Owner, statutes_cited
from file_search.structure.outline import Outline
from file_search.structure.parties import Parties
from file_search.structure.sections import Section

# Past this many namesakes none is a sure target, and weighing them would only cost time.
MAX_NAMESAKES = 30


class Target(NamedTuple):
    """A file, or a section of it."""

    position: int
    section: Section | None = None

    @property
    def line_number(self) -> int:
        return self.section.line_number if self.section else 1


class Targets:
    def __init__(
        self, documents: Sequence[Document], catalogue: Catalogue, outline: Callable[[int], Outline]
    ) -> None:
        self._catalogue = catalogue
        self._outline = outline
        self._parties = Parties(documents)
        self._statutes = cache(lambda position: statutes_cited(documents[position]))

    def file_among(self, source: int, files: list[int], *, is_general: bool = False) -> Target | None:
        """The one of `files` that `source` can mean: of the same deal and, if that leaves several, folder.

        A general document, such as a policy or a manual, belongs to no deal.
        """
        if len(files) > MAX_NAMESAKES:
            return None
        files = [file for file in files if file != source]
        files = [file for file in files if is_general or self._parties.are_related(source, file)]
        if len(files) > 1:
            names = self._catalogue.names
            files = [
                file for file in files if posixpath.dirname(names[file]) == posixpath.dirname(names[source])
            ]
        return Target(files[0]) if len(files) == 1 else None

    def inside(self, container: Target, label: Label) -> Target | None:
        """`label` in a file or a section that the reference names."""
        found = self._sections(container.position, label)
        if container.section and not container.section.is_minor:
            found = [section for section in found if section.is_within(container.section)]
        elif label.kind in ATTACHMENTS and not found:
            # A set may hold several documents with an Exhibit A, so the exhibit must say whose it is.
            place = self._attachment_elsewhere(container.position, label)
            title = self._catalogue.title_words(container.position)[:3]
            return place if place and title and self._parties.mentions(place.position, title) else None
        elif len(found) > 1:
            found = [section for section in found if not section.attachment]
        return Target(container.position, found[0]) if len(found) == 1 else None

    def seen_from(self, source: int, here: Section | None, label: Label, owner: Owner) -> Target | None:
        """`label` in a reference that names no other document."""
        found = self._sections(source, label)
        if label.kind in ATTACHMENTS:
            if not found or (owner != "here" and self._catalogue.is_amendment(source)):
                elsewhere = self._attachment_elsewhere(source, label)
                if elsewhere or not found or owner == "main":
                    return elsewhere
            if len(found) > 1 and _are_one_attachment(found):
                return Target(source, found[0])
        elif not found or (owner != "here" and self._catalogue.is_amendment(source)):
            return None
        elif owner == "main":
            found = [section for section in found if not section.attachment]
        elif owner == "unsaid" and len(label.parts) == 1 and label.key in self._statutes(source):
            return None
        else:
            scope = here.attachment if here else ""
            # An exhibit may cite the main text without saying so, but never the other way round.
            found = [s for s in found if s.attachment == scope] or [s for s in found if not s.attachment]
        while len(found) > 1 and here:
            found, here = [section for section in found if section.is_within(here)] or found, here.parent
        return Target(source, found[0]) if len(found) == 1 else None

    def _sections(self, position: int, label: Label) -> list[Section]:
        found = self._outline(position).labelled(label)
        return found if len(found) <= MAX_NAMESAKES else []

    def _attachment_elsewhere(self, source: int, label: Label) -> Target | None:
        """A file that is this attachment, or one that gathers such attachments and has it."""
        if files := self._catalogue.labelled(label):
            return self.file_among(source, files)
        bundles = self._catalogue.bundles(label.kind)
        if len(bundles) > MAX_NAMESAKES:
            return None
        bundle = self.file_among(source, [file for file in bundles if self._sections(file, label)])
        found = self._sections(bundle.position, label) if bundle else []
        return Target(bundle.position, found[0]) if bundle and _are_one_attachment(found) else None


def _are_one_attachment(sections: list[Section]) -> bool:
    """An exhibit often repeats its label at the top of each page."""
    return all(one.last_line + 1 >= other.line_number for one, other in pairwise(sections))
