"""What a file's structure adds to a hit: the section it stands in, and where its cross-references lead."""

from typing import Any

from file_search.corpus import Corpus
from file_search.structure import Link, Structure
from file_search.tools.replies import Reference

MAX_REFERENCES_PER_HIT = 8
_MAX_LINES_SCANNED = 12


def structure_of(corpus: Corpus) -> Structure:
    return corpus.__dict__.get("structure") or corpus.__dict__.setdefault(  # type: ignore[no-any-return]
        "structure", Structure([(file.name, file.document) for file in corpus.files])
    )


def add_structure(corpus: Corpus, position: int, fields: dict[str, Any]) -> None:
    """Fill in `section` and `references` among the `fields` that `locate` made for the file at `position`.

    Only references that touch the snippet count. Of too many, those that lead somewhere are kept first.
    """
    structure = structure_of(corpus)
    line_number = fields["line_number"]
    if section := structure.outline(position).at(line_number):
        fields["section"] = section.text
    start = (fields.get("column") or 1) - 1
    links: dict[object, Link] = {}
    for piece in fields["snippet"].split("\n", _MAX_LINES_SCANNED)[:_MAX_LINES_SCANNED]:
        for link in structure.links(position, line_number, start, start + len(piece)):
            links.setdefault((link.text, link.target), link)
        line_number, start = line_number + 1, 0
    if links:
        kept = list(links.values())
        if len(kept) > MAX_REFERENCES_PER_HIT:
            best = sorted(kept, key=lambda link: link.target is None)[:MAX_REFERENCES_PER_HIT]
            kept = [link for link in kept if link in best]
        fields["references"] = [as_reference(corpus, link) for link in kept]


def as_reference(corpus: Corpus, link: Link) -> Reference:
    if link.target is None:
        return Reference(text=link.text, from_line=link.line_number)
    position, line_number = link.target
    return Reference(
        text=link.text, from_line=link.line_number, file=corpus.files[position].name, line_number=line_number
    )
