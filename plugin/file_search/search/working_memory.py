"""How much memory a search takes at its peak, told before each of its two halves.

Its arrays have an item for each matching line or occurrence, and all else is done a block at a time. The
costs were measured with tracemalloc, on logs and tables where every line matches.
"""

from collections.abc import Sequence

from file_search.search.index.selection import Selection
from file_search.search.query.terms import Wording

_BYTES_A_MATCH = 5
_BYTES_A_LINE_SOUGHT = 40
_BYTES_AN_OCCURRENCE = 24
_BYTES_A_CANDIDATE = 52


def to_match(selection: Selection, wording_count: int) -> int:
    """To find the keyword matches, should every line be one."""
    return selection.passage_count * (_BYTES_A_LINE_SOUGHT + _BYTES_A_MATCH * wording_count)


def to_rank(selection: Selection, wordings: Sequence[Wording]) -> int:
    matches = sum(len(wording.matches.lines) for wording in wordings)
    terms = {term.word.text: term for wording in wordings for term in wording.terms}.values()
    occurrences = sum(
        len(term.sequences[name]) if name in term.sequences else selection.count(name)
        for term in terms
        for name in term.variants
    )
    candidates = min(matches + occurrences, selection.passage_count)
    return _BYTES_A_MATCH * matches + _BYTES_AN_OCCURRENCE * occurrences + _BYTES_A_CANDIDATE * candidates
