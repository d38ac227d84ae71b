"""`keyword` mode: exactly the lines that hold every piece of the query.

The vocabulary narrows the lines down, and settles any piece that is made of letters and digits alone. Other
pieces are then sought in the text of the lines that remain. A phrase may wrap where the file's lines do.
"""

from dataclasses import dataclass

import numpy as np

from file_search.search.index.arrays import Flags, Ints, among, distinct, ranges, slices
from file_search.search.index.building import Tables
from file_search.search.index.passages import PLACE_BITS
from file_search.search.query.parsing import Piece
from file_search.search.text.words import runs

# Reading this many lines costs about as much as one more search of the vocabulary.
_FEW_LINES = 40
_NO_LINES = np.empty(0, np.int64)


@dataclass(frozen=True)
class KeywordMatches:
    lines: Ints
    """In order. A match that wraps counts at its first line."""
    last_lines: Ints

    def last_line(self, line: int) -> int:
        return line if self.last_lines is self.lines else int(self.last_lines[self.lines.searchsorted(line)])


NO_MATCHES = KeywordMatches(_NO_LINES, _NO_LINES)


def keyword_matches(tables: Tables, pieces: tuple[Piece, ...], scope: Flags | None) -> KeywordMatches:
    """The matching lines, of the files that `scope` allows."""
    passages = tables.passages
    if not pieces:
        return NO_MATCHES
    reach = max(len(piece.parts) for piece in pieces) - 1
    clues = {clue for piece in pieces for part in piece.parts for clue in _clues(part)}
    # An absent word ends the search soonest, and a long one is the likeliest to be rare.
    ordered = sorted(
        clues, key=lambda clue: (tables.vocabulary.find(clue[0]) is not None, -len(clue[0]), clue)
    )
    lines: Ints | None = None
    settled = set()
    for clue, whole in ordered:
        found = _lines_with(tables, clue, whole)
        if lines is None:
            lines = found if scope is None else found[scope[passages.files[found]]]
        else:
            lines = lines[_is_near(tables, lines, found, reach)]
        if not reach:
            settled.add((clue,))
        if len(lines) <= _FEW_LINES:
            break
    if lines is None:
        lines = distinct(passages.lines if scope is None else passages.lines[scope[passages.files]])
    unsettled = [piece for piece in pieces if piece.parts not in settled]
    if not unsettled or not len(lines):
        return KeywordMatches(lines, lines)
    return _read(tables, _widen(tables, lines, reach) if reach else lines, unsettled)


def _clues(part: str) -> list[tuple[str, bool]]:
    """What a word of any line that holds `part` must contain, and whether that is the whole word."""
    clues = []
    for run, unspaced in runs(part):
        if unspaced:
            clues += [(run[at : at + 2], True) for at in range(max(len(run) - 1, 1))]
        else:
            clues.append((run, False))
    return clues


def _lines_with(tables: Tables, clue: str, whole: bool) -> Ints:
    if whole:
        word = tables.vocabulary.find(clue)
        postings = _NO_LINES if word is None else tables.occurrences(word)
    else:
        words = tables.vocabulary.containing(clue)
        if not len(words):
            return _NO_LINES
        starts = tables.posting_starts[words]
        postings = tables.postings[ranges(starts, tables.posting_starts[words + 1] - starts)]
    return distinct(tables.passages.lines.take(postings >> PLACE_BITS))


def _is_near(tables: Tables, lines: Ints, others: Ints, reach: int) -> Flags:
    """Whether each of `lines` has one of `others` within `reach` lines."""
    if not len(others):
        return np.zeros(len(lines), bool)
    if not reach:
        return among(lines, others)
    starts = tables.passages.line_starts
    ours, theirs = starts.searchsorted(lines), starts.searchsorted(others)
    near: Flags = theirs.searchsorted(ours + reach, "right") > theirs.searchsorted(ours - reach)
    return near


def _widen(tables: Tables, lines: Ints, reach: int) -> Ints:
    """`lines` and those within `reach` of them in the same file."""
    passages = tables.passages
    starts = passages.line_starts
    at = starts.searchsorted(lines)
    files = passages.files[lines]
    lows = np.maximum(at - reach, starts.searchsorted(passages.file_starts[files]))
    highs = np.minimum(at + reach + 1, starts.searchsorted(passages.file_starts[files + 1]))
    lows[1:] = np.maximum(lows[1:], highs[:-1])
    return starts[ranges(lows, highs - lows)]


def _read(tables: Tables, lines: Ints, pieces: list[Piece]) -> KeywordMatches:
    """Seek `pieces` in the text of `lines`."""
    passages = tables.passages
    following = passages.line_ends[lines]
    starts, ends = passages.offsets[lines], passages.offsets[following]
    files = passages.files[lines]
    joins_next = (following[:-1] == lines[1:]) & (files[:-1] == files[1:]) & passages.wraps[files[1:]]
    # Runs of lines that a phrase may cross are kept apart by a blank line, which it may not.
    opens, closes = np.append(True, ~joins_next), np.append(~joins_next, True)
    text = b"\n".join(slices(tables.text, starts[opens], ends[closes]))
    sizes = (ends - starts + closes).astype(np.int64)
    bounds = sizes.cumsum()

    occurrences = []
    for piece in pieces:
        firsts, lasts = _occurrences(piece, text)
        if not len(firsts):
            return NO_MATCHES
        occurrences.append((bounds.searchsorted(firsts, "right"), bounds.searchsorted(lasts - 1, "right")))

    # A match is one line, or the lines of one wrapped phrase, holding an occurrence of every piece.
    spans = distinct(np.concatenate([firsts << 32 | lasts for firsts, lasts in occurrences]))
    for firsts, lasts in occurrences:
        following = firsts.searchsorted(spans >> 32)
        spans = spans[(following < len(firsts)) & (lasts.take(following, mode="clip") <= spans & 0xFFFFFFFF)]
    spans = spans[np.diff(spans >> 32, prepend=-1) > 0]
    return KeywordMatches(lines[spans >> 32], lines[spans & 0xFFFFFFFF])


def _occurrences(piece: Piece, text: bytes) -> tuple[Ints, Ints]:
    """Where each occurrence starts and ends."""
    if len(piece.parts) > 1:
        spans = np.array([(match.start(), match.end(1)) for match in piece.pattern.finditer(text)], np.int64)
        return spans.reshape(-1, 2)[:, 0], spans.reshape(-1, 2)[:, 1]
    needle = piece.parts[0].encode()
    between = text.split(needle)
    ends = (np.fromiter(map(len, between), np.int64, len(between))[:-1] + len(needle)).cumsum()
    return ends - len(needle), ends
