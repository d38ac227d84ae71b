"""A paragraph's text, with the formatting that changes its meaning: 10⁶, 50 µg, a price struck out."""

import re
from dataclasses import replace
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from file_search.extract.model.cells import one_line
from file_search.extract.model.document import Document
from file_search.extract.model.hidden import Colour, hide, is_illegible
from file_search.extract.office.blocks import Block
from file_search.extract.office.symbols import as_drawn, is_symbol_font
from file_search.text.markers import FILLER

Position: TypeAlias = Literal["baseline", "superscript", "subscript"]

STRUCK = "~~"
POSITIONS: dict[int, Position] = {1: "superscript", 2: "subscript"}
"""As Word and Excel 97 number them."""

_BETWEEN_FIGURES = re.compile(rb"~~(?<=\d~~)(?=\d)")
_SCRIPTED = "0123456789+-−–=()"
_RAISED = str.maketrans(_SCRIPTED, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_SCRIPTED, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
_FIGURES = frozenset(f"{_SCRIPTED}, ")
# Raised by custom, and typed on the line by whoever searches: 1st, 1er, XIXe, Mme, no.
_ENDINGS = re.compile(r"st|nd|rd|th|[eè]|ers?|[eè]?res?|i?[eè]mes?|es|ndes?|mes?|lles?|os?|r|ie|tm|sm", re.I)
# Anything longer is small print rather than an exponent.
_MAX_EXPONENT_CHARACTERS = 12
_LINK_FIELD = re.compile(r'\s*+HYPERLINK\s++"?([^"\s\\][^"]*+)', re.I)


class Look(NamedTuple):
    font: str = ""
    position: Position = "baseline"
    is_struck: bool = False
    is_hidden: bool = False
    is_deleted: bool = False
    points: float | None = None
    colour: Colour | None = None
    background: Colour | None = None
    """These three are None where they are not known, as behind text that stands on a picture."""

    @property
    def is_unseen(self) -> bool:
        return self.is_hidden or is_illegible(self.points, self.colour, self.background)


PLAIN = Look()


class Spans:
    """Collects one paragraph, in pieces that may each look different."""

    def __init__(self) -> None:
        self._pieces: list[tuple[str, Position, bool]] = []
        self._hidden: list[str] = []
        self.addresses: list[str] = []
        """Where its links lead."""
        self.beside: list[Block] = []
        """What it anchors: notes, text boxes, pictures."""

    def add(self, text: str | None, look: Look = PLAIN) -> None:
        if not text or look.is_deleted:
            return
        if look is not PLAIN and look.is_unseen:
            self._hidden.append(as_drawn(text, look.font))
            if text.isspace():  # A white space parts words as well as any.
                self._pieces.append((" ", "baseline", False))
        else:
            self._hidden += " " * bool(self._hidden)
            self._pieces.append((as_drawn(text, look.font), look.position, look.is_struck))

    def add_field(self, code: str) -> None:
        """Keep the address of a field such as `HYPERLINK "https://example.org"`."""
        if link := _LINK_FIELD.match(code):
            self.addresses.append(link[1].strip())

    @property
    def is_empty(self) -> bool:
        return not (self._pieces or self._hidden or self.addresses or self.beside)

    @property
    def has_shown_text(self) -> bool:
        return any(piece[0].strip() for piece in self._pieces)

    @property
    def text(self) -> str:
        """What is hidden comes last, marked."""
        parts = []
        for (position, is_struck), pieces in groupby(self._pieces, key=lambda piece: piece[1:]):
            text = "".join(piece[0] for piece in pieces)
            if position != "baseline":
                text = raised(text) if position == "superscript" else lowered(text)
            if is_struck and (words := text.strip()):
                text = text.replace(words, f"{STRUCK}{words}{STRUCK}", 1)
            parts.append(text)
        # Symbol's bullet, whose font a list often fails to name.
        text = with_addresses(one_line("".join(parts).replace("\uf0b7", "•")), self.addresses)
        return f"{text} {hide(' '.join(''.join(self._hidden).split()))}".strip() if self._hidden else text


def position_of(rise: int) -> Position:
    return "superscript" if rise > 0 else "subscript" if rise < 0 else "baseline"


def styled(text: str, look: Look | None) -> str:
    """Text that looks the same throughout."""
    if look is None:
        return text
    (spans := Spans()).add(text, look)
    return spans.text


def is_meaningful(look: Look) -> bool:
    return is_symbol_font(look.font) or look.position != "baseline" or look.is_struck or look.is_unseen


def without_strike_marks(document: Document) -> Document:
    """Quoted but not searched, so that a phrase steps over them. `~~90~~70` stays two figures."""
    if STRUCK.encode() not in document.text:
        return document
    readable = _BETWEEN_FIGURES.sub(b"  ", document.readable or document.text)
    return replace(document, readable=readable.replace(STRUCK.encode(), FILLER.encode() * len(STRUCK)))


def with_addresses(text: str, addresses: list[str]) -> str:
    """Addresses follow the text, so that a sentence with a link in it is still quoted whole."""
    for address in dict.fromkeys(addresses):
        if address.removeprefix("mailto:").rstrip("/") not in text:
            text = f"{text} <{one_line(address)}>".lstrip()
    return text


def raised(text: str) -> str:
    """`6` as `⁶`, and `n+1` as `^(n+1)`."""
    if _FIGURES.issuperset(text):
        return text.translate(_RAISED)
    word = text.strip()
    if len(word) > _MAX_EXPONENT_CHARACTERS or _ENDINGS.fullmatch(word) or not any(map(str.isalnum, word)):
        return text
    return text.replace(word, f"^{grouped(word)}", 1)


def lowered(text: str) -> str:
    """`2` as `₂`. Letters stay on the line, as people type them: `Cmax`."""
    return text.translate(_LOWERED) if _FIGURES.issuperset(text) else text


def grouped(term: str) -> str:
    """`term` in brackets, unless it is one number or one name."""
    return term if len(term) < 2 or term.replace(".", "").isalnum() else f"({term})"
