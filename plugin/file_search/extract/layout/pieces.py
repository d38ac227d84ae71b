"""Words grouped into printed rows, and each row cut into pieces at the gaps too wide for a space."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, zip_longest
from operator import attrgetter

from file_search.extract.layout.shapes import Rule, Word
from file_search.text.numbers import CURRENCY, YEAR, is_currency, is_number

# In heights of the type. A word space is 0.22, or 0.52 in a typewriter's font.
_SAME_ROW = 0.4
WIDE_GAP = 0.6
NARROW_GAP = 0.35
# No justified line has a gap this wide: it is over three spaces on a typewriter.
COLUMN_GAP = 1.75
_SENTENCE_WORDS = 6
_OFF_ROW = 0.6
_SMALLER = 0.85
_MARK = re.compile(r"[\d(),⁽⁾⁰¹²³⁴-⁹]{1,12}|\([a-z]\)")
_NOTE = re.compile(r"\(\d\)")
_GROUPED = re.compile(r"\d[.,]\d")
RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
_CLOSERS = frozenset((")", "%", ")%", "%)"))
_AFTER_FIGURE = ".*xX ⁽⁾⁰¹²³⁴⁵⁶⁷⁸⁹"
"""Footnote marks, and the x of a multiple."""
_NOTE_LETTERS = "abcdefgh"
"""As in `74cd`, where a survey names the groups that this one differs from."""
_IN_PLACE_OF_FIGURE = re.compile(rf"(?i)\(?{CURRENCY}? ?(?:[-—–]{{1,3}}|n/?[am]|nil|[▢✓○◉]) ?[)%€]{{0,2}}")
_YEAR = re.compile(rf"{YEAR}[ *⁽⁾⁰¹²³⁴-⁹]{{0,8}}")


LIST_MARKER = re.compile(
    r"""
    \W{1,3} | \w | [⁰¹²³⁴-⁹]{2}                                      # •, a, ¹²
    | [(\[⁽]? \w{1,4} [.)\]⁾]                                        # (iv), 12.
    | \*? \d{1,3} (?:\.\w{1,3}){0,4} (?:\(\w{1,3}\)){0,3} [.*†]{0,2}  # 4.2, 10.1(b)*
    """,
    re.VERBOSE,
)


@lru_cache(4096)
def is_figure(text: str) -> bool:
    """Whether a cell holds an amount, the sign for none, or a choice. Not a year: it may head a column."""
    bare = text.rstrip(_AFTER_FIGURE)
    if is_number(number := bare.rstrip(_NOTE_LETTERS)):
        return not _YEAR.fullmatch(number if number != bare else text)
    return _IN_PLACE_OF_FIGURE.fullmatch(bare) is not None


@dataclass(slots=True)
class Piece:
    text: str
    left: float
    right: float
    words: list[Word]

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class PrintedRow:
    """The words that stand at one height, whichever order they were drawn in."""

    def __init__(self, words: list[Word], rules: Sequence[Rule] = (), gap: float = WIDE_GAP) -> None:
        self.words = sorted(words, key=attrgetter("left"))
        longest = max(words, key=lambda word: len(word.text))
        self.middle, self.size = longest.middle, longest.size
        # Some fonts, typewriters' above all, claim a height that is small for the width of their letters.
        unit = max(self.size, 2 * (longest.right - longest.left) / max(len(longest.text), 2))
        walls = [rule.at for rule in rules if rule.start < self.middle < rule.end]
        self.pieces = _pieces(self.words, gap * unit, walls)
        if gap == WIDE_GAP and not walls and _is_justified(self.pieces, unit):
            text = " ".join(piece.text for piece in self.pieces)
            self.pieces = [Piece(text, self.pieces[0].left, self.pieces[-1].right, self.words)]
        figures = [piece.text for piece in self.pieces[1:] if is_figure(piece.text)]
        # Among titles, (1) refers to a footnote.
        are_notes = 2 * len(figures) < len(self.pieces) - 1 and all(map(_NOTE.fullmatch, figures))
        self.has_figures = bool(figures) and not are_notes


def printed_rows(words: Iterable[Word], vertical_rules: Sequence[Rule] = ()) -> list[PrintedRow]:
    """From the top down."""
    groups: list[list[Word]] = []
    for word in sorted(words, key=lambda word: -word.middle):
        if groups and groups[-1][0].middle - word.middle < _SAME_ROW * min(word.size, groups[-1][0].size):
            groups[-1].append(word)
        else:
            groups.append([word])
    for upper, lower in pairwise(groups):
        size = max(word.size for word in (*upper[:1], lower[0]))
        if upper and upper[0].middle - lower[0].middle < _OFF_ROW * size:
            for stray, row in ((upper, lower), (lower, upper)):
                if _belong_in(stray, row, size):
                    row += stray
                    stray.clear()
                    break
    rows = [PrintedRow(group, vertical_rules) for group in groups if group]
    # One row of years heads its columns. Several in turn, each with a label, are records.
    for above, below in pairwise(row for row in rows if not _has_only_blanks(row)):
        if _has_label_and_years(above) and _has_label_and_years(below):
            above.has_figures = below.has_figures = True
    return rows


def _belong_in(strays: Sequence[Word], row: Sequence[Word], size: float) -> bool:
    """Marks are raised, and a figure or its sign may be set a little off its row."""
    others = [one for one in strays if not _is_mark(one, size)]
    if not all(one.text in _CLOSERS or _is_sign(one.text) or is_figure(one.text) for one in others):
        return False
    return not any(
        one.left < other.right - 1 and other.left < one.right - 1 for one in others for other in row
    )


def _is_mark(word: Word, size: float) -> bool:
    """Whether it is a footnote's mark, beside type of that size."""
    return word.size < _SMALLER * size and _MARK.fullmatch(word.text) is not None


def _has_only_blanks(row: PrintedRow) -> bool:
    """A dash or `n/a` in each cell."""
    return row.has_figures and not any(map(str.isdigit, "".join(piece.text for piece in row.pieces[1:])))


def _has_label_and_years(row: PrintedRow) -> bool:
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


_is_sign = lru_cache(4096)(is_currency)


def _pieces(words: list[Word], gap: float, walls: list[float]) -> list[Piece]:
    pieces = [Piece(words[0].text, words[0].left, words[0].right, [words[0]])]
    signs_lead = not is_currency(words[-1].text)
    for word, after in zip_longest(words[1:], words[2:]):
        last = pieces[-1]
        if word.text.isalpha() and not walls and word.line == last.words[-1].line and not _is_sign(word.text):
            added = f" {word.text}" if word.left - last.right < gap else None  # Most words, and quickly.
        elif walls and any(
            last.right - gap < wall < min(word.left + gap, word.right)
            for wall in walls
            if wall > last.words[-1].left + 1
        ):
            added = None
        elif signs_lead and _is_sign(word.text) and is_figure(after.text):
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
    if signs_lead and _is_sign(piece.text) and is_figure(word.text) and not word.text.endswith("%"):
        return word.text
    if word.text in _CLOSERS and space < 3 * gap and is_figure(piece.text):
        return word.text
    if word.middle > before.middle and space < 3 * gap and _is_mark(word, before.size):
        return (
            word.text.translate(RAISED) if word.text.strip("()").isdigit() or "," in word.text else word.text
        )
    if space >= gap or (word.text[-1].isdigit() and _are_two_figures(piece.text, word.text)):
        return None
    if word.line == before.line:
        return f" {word.text}"
    # Drawn apart, it may be the rest of a word.
    return word.text if space < gap / 8 and not word.text[0].isdigit() else f" {word.text}"


def _are_two_figures(one: str, other: str) -> bool:
    """Long figures may all but fill their columns."""
    return all(_GROUPED.search(text) and is_number(text) for text in (one, other))


def unwrap(parts: Iterable[str]) -> str:
    """The lines of a cell as one. Nothing is put after a hyphen, nor between two Chinese characters."""
    text = ""
    for part in filter(None, parts):
        is_broken = text[-1:] == "-" and text[-2:-1].isalnum()
        is_chinese = "\u2e80" < text[-1:] < "\uac00" and "\u2e80" < part[0] < "\uac00"
        text += part if not text or is_broken or is_chinese else f" {part}"
    return text
