"""What a file's structure adds to a hit: the section it stands in, and where its cross-references lead."""

from typing import Any

from file_search.runs.corpus import Corpus
from file_search.structure import Link
from file_search.tools.replies import Reference

MAX_REFERENCES_PER_HIT = 8
_MAX_LINES_SCANNED = 12


def add_structure(corpus: Corpus, position: int, fields: dict[str, Any]) -> None:
    """Fill in `section` and `references` among the `fields` that `locate` made for the file at `position`.

    Only references that touch the snippet count. Of too many, those that lead somewhere are kept first.
    """
    structure = corpus.structure
    line_number = fields["line_number"]
    start = (fields.get("column") or 1) - 1
    # A window of a long line is centred on its hit, and may start in the clause before.
    centre = start + len(fields["snippet"]) // 2 if start else 0
    if section := structure.outline(position).at(line_number, centre):
        fields["section"] = section.text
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
