"""What every kind of record offers."""

from collections.abc import Iterator
from typing import NamedTuple

from file_search.extract import Document

MAX_LABEL_CHARACTERS = 120


class Place(NamedTuple):
    """Where a quotation starts. `focus` is how many characters on its match lies. Columns count from 0."""

    line_number: int
    column: int = 0
    focus: int = 0


class Message(NamedTuple):
    """A mail, or a turn of a transcript or a chat."""

    line_number: int
    time: str | None
    """As `2025-03-14 10:05:00`."""
    sender: str | None
    subject: str | None
    text: str


class Records:
    """Those of a file that has none. An instance is immutable, and does not keep its Document alive."""

    nbytes = 200

    def __init__(self, document: Document) -> None:
        pass

    def label(self, document: Document, place: Place) -> str | None:
        """What the text at `place` belongs to, unless a quotation that starts there shows it."""
        return None

    def messages(self, document: Document) -> Iterator[Message]:
        return iter(())


def label_of(*parts: str | None) -> str | None:
    label = " ".join(", ".join(filter(None, parts))[: 4 * MAX_LABEL_CHARACTERS].split())
    return (label if len(label) <= MAX_LABEL_CHARACTERS else label[: MAX_LABEL_CHARACTERS - 1] + "…") or None
