"""How much memory a search takes at its peak, told before its terms are found and before it ranks.

Its arrays have an item for each matching line or occurrence, and all else is done a block at a time. The
costs were measured with tracemalloc, on logs and tables where every line matches.
"""

from collections.abc import Sequence

from file_search.search.index.selection import Selection
from file_search.search.query.terms import Wording

_BYTES_A_MATCH = 5
_BYTES_A_NUMBER_SOUGHT = 40
_BYTES_AN_OCCURRENCE = 20
_BYTES_A_CANDIDATE = 46


def to_parse(selection: Selection) -> int:
    """To find a date or an amount, should every line have one."""
    return selection.passage_count * _BYTES_A_NUMBER_SOUGHT


def to_rank(selection: Selection, wordings: Sequence[Wording]) -> int:
    """Should every line be a keyword match."""
    terms = {term.word.text: term for wording in wordings for term in wording.terms}.values()
    occurrences = sum(
        len(term.sequences[name]) if name in term.sequences else selection.count(name)
        for term in terms
        for name in term.variants
    )
    by_passage = _BYTES_A_CANDIDATE + _BYTES_A_MATCH * len(wordings)
    return by_passage * selection.passage_count + _BYTES_AN_OCCURRENCE * occurrences
