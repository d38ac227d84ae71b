"""Words grouped into printed rows, and each row cut into pieces at the gaps too wide for a space."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from file_search.extract.layout.shapes import Rule, Word
from file_search.text.numbers import CURRENCY, is_currency, is_number

# In heights of the type. A word space is 0.22, or 0.52 in a typewriter's font.
_SAME_ROW = 0.4
WIDE_GAP = 0.6
NARROW_GAP = 0.35
# No justified line has a gap this wide: it is over three spaces on a typewriter.
COLUMN_GAP = 1.75
_SENTENCE_WORDS = 6
_MARK = "0123456789(),"
RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_CLOSERS = frozenset((")", "%", ")%", "%)"))
_AFTER_FIGURE = ".*xX ⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹"
"""Footnote marks, and the x of a multiple."""
_IN_PLACE_OF_FIGURE = re.compile(rf"(?i)\(?{CURRENCY}? ?(?:[-—–]{{1,3}}|n/?[am]|nil|[▢✓○◉]) ?[)%€]{{0,2}}")
_YEAR = re.compile(r"(?:19|20)\d\d[ *⁽⁾⁰¹²³⁴-⁹]{0,8}")


LIST_MARKER = re.compile(
    r"""
    \W{1,3} | \w | [⁰¹²³⁴-⁹]{2}                                      # •, a, ¹²
    | [(\[⁽]? \w{1,4} [.)\]⁾]                                        # (iv), 12.
    | \*? \d{1,3} (?:\.\w{1,3}){0,4} (?:\(\w{1,3}\)){0,3} [.*†]{0,2}  # 4.2, 10.1(b)*
    """,
    re.VERBOSE,
)


def is_figure(text: str) -> bool:
    """Whether a cell holds an amount, the sign for none, or a choice. Not a year: it may head a column."""
    bare = text.rstrip(_AFTER_FIGURE)
    return not _YEAR.fullmatch(text) if is_number(bare) else bool(_IN_PLACE_OF_FIGURE.fullmatch(bare))


@dataclass(slots=True)
class Piece:
    text: str
    left: float
    right: float
    words: list[Word]

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Row:
    """The words that stand at one height, whichever order they were drawn in."""

    def __init__(self, words: list[Word], rules: Sequence[Rule] = (), gap: float = WIDE_GAP) -> None:
        self.words = sorted(words, key=lambda word: word.left)
        longest = max(words, key=lambda word: len(word.text))
        self.middle, self.size = longest.middle, longest.size
        # Some fonts, typewriters' above all, claim a height that is small for the width of their letters.
        unit = max(self.size, 2 * (longest.right - longest.left) / max(len(longest.text), 2))
        walls = [rule.at for rule in rules if rule.start < self.middle < rule.end]
        self.pieces = _pieces(self.words, gap * unit, walls)
        if gap == WIDE_GAP and not walls and _is_justified(self.pieces, unit):
            text = " ".join(piece.text for piece in self.pieces)
            self.pieces = [Piece(text, self.pieces[0].left, self.pieces[-1].right, self.words)]
        self.has_figures = any(is_figure(piece.text) for piece in self.pieces[1:])


def printed_rows(words: Iterable[Word], vertical_rules: Sequence[Rule] = ()) -> list[Row]:
    """From the top down."""
    groups: list[list[Word]] = []
    for word in sorted(words, key=lambda word: -word.middle):
        if groups and groups[-1][0].middle - word.middle < _SAME_ROW * min(word.size, groups[-1][0].size):
            groups[-1].append(word)
        else:
            groups.append([word])
    rows = [Row(group, vertical_rules) for group in groups]
    # One row of years heads its columns. Several in turn, each with a label, are records.
    for above, below in pairwise(row for row in rows if not _has_only_blanks(row)):
        if _has_label_and_years(above) and _has_label_and_years(below):
            above.has_figures = below.has_figures = True
    return rows


def _has_only_blanks(row: Row) -> bool:
    """A dash or `n/a` in each cell."""
    return row.has_figures and not any(map(str.isdigit, "".join(piece.text for piece in row.pieces[1:])))


def _has_label_and_years(row: Row) -> bool:
    """And no amount: a record that has one may stand right under a header of years."""
    label, *cells = (piece.text for piece in row.pieces)
    has_amount = any(is_figure(cell) and any(map(str.isdigit, cell)) for cell in cells)
    return any(map(_YEAR.fullmatch, cells)) and not _YEAR.fullmatch(label) and not has_amount


def _is_justified(pieces: list[Piece], size: float) -> bool:
    """Whether this is a line of prose whose spaces were stretched."""
    text = pieces[1:] if LIST_MARKER.fullmatch(pieces[0].text) else pieces
    if len(text) < 2 or any(other.left - one.right > COLUMN_GAP * size for one, other in pairwise(text)):
        return False
    words = sum(piece.text.count(" ") + 1 for piece in text)
    figures = sum(is_figure(piece.text) for piece in text)
    return words >= _SENTENCE_WORDS and 3 * figures < len(text)


def _pieces(words: list[Word], gap: float, walls: list[float]) -> list[Piece]:
    pieces = [Piece(words[0].text, words[0].left, words[0].right, [words[0]])]
    signs_lead = not is_currency(words[-1].text)
    for word, after in zip_longest(words[1:], words[2:]):
        last = pieces[-1]
        if walls and any(
            last.right - gap < wall < min(word.left + gap, word.right)
            for wall in walls
            if wall > last.words[-1].left + 1
        ):
            added = None
        elif signs_lead and is_currency(word.text) and is_figure(after.text):
            added = f" {word.text}" if word.left - last.right < gap / 2 and not is_figure(last.text) else None
        else:
            added = _continuation(last, word, gap, signs_lead=signs_lead)
        if added is None:
            pieces.append(Piece(word.text, word.left, word.right, [word]))
        else:
            last.text += added
            last.right = max(last.right, word.right)
            last.words.append(word)
    return pieces


def _continuation(piece: Piece, word: Word, gap: float, *, signs_lead: bool) -> str | None:
    """What `word` adds to the piece before it, or None if it starts another.

    Accountants set `$` at the left of its column and `)` past the right: both stay with their figure.
    """
    space, before = word.left - piece.right, piece.words[-1]
    if signs_lead and is_currency(piece.text) and is_figure(word.text):
        return word.text
    if word.text in _CLOSERS and space < 3 * gap and is_figure(piece.text):
        return word.text
    if space >= gap:
        return None
    if word.line == before.line:
        return f" {word.text}"
    # Drawn apart, it may be the rest of a word, or a footnote's mark.
    if word.size < 0.85 * before.size and word.middle > before.middle and not word.text.strip(_MARK):
        return word.text.translate(RAISED)
    return word.text if space < gap / 8 and not word.text[0].isdigit() else f" {word.text}"


def unwrap(parts: Iterable[str]) -> str:
    """The lines of a cell as one. Nothing is put after a hyphen, nor between two Chinese characters."""
    text = ""
    for part in filter(None, parts):
        is_broken = text[-1:] == "-" and text[-2:-1].isalnum()
        is_chinese = "\u2e80" < text[-1:] < "\uac00" and "\u2e80" < part[0] < "\uac00"
        text += part if not text or is_broken or is_chinese else f" {part}"
    return text
