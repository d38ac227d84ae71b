"""Which characters of a snippet to highlight: what matched, by the rules that matched it."""

from collections.abc import Sequence

from file_search.search.index.arrays import PADDING
from file_search.search.language.words import find_words
from file_search.search.query.expansion import Term
from file_search.search.query.phrases import Piece
from file_search.search.snippets.windows import Span
from file_search.text.folding import search_bytes, source_column

_MAX_OCCURRENCES = 100
_MAX_PARTS = 8


def _word_spans(readable: str) -> tuple[bytes, list[Span], list[Span]]:
    """The search text, the spans of its simple words in order, and those of its compounds."""
    folded, cased = search_bytes(readable.encode() + PADDING)
    words = find_words(cased, folded)
    simple = list(zip(words.starts.tolist(), words.ends.tolist(), strict=True))
    compounds = zip(words.starts[words.compound_firsts].tolist(), words.compound_ends.tolist(), strict=True)
    return folded, simple, list(compounds)


def highlights(readable: str, pieces: Sequence[Piece], terms: Sequence[Term]) -> tuple[Span, ...]:
    """The columns of `readable` that hold one of `pieces`, or a variant of a term. They do not overlap."""
    folded, simple, compounds = _word_spans(readable)
    spans = [span for piece in pieces for span in piece.spans(folded, 0, len(folded), _MAX_OCCURRENCES)]
    variants = {name.encode() for term in terms for name in term.variants}
    spans += [(start, end) for start, end in simple + compounds if folded[start:end] in variants]
    for name in {name for term in terms for name in term.variants if name in term.sequences}:
        spans += _spelling(name, folded, simple)
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    column = {at: source_column(readable, len(folded[:at].decode())) for span in merged for at in span}
    return tuple((column[start], column[end]) for start, end in merged if column[start] < column[end])


def _spelling(name: str, folded: bytes, simple: list[Span]) -> list[Span]:
    """The runs of words that spell a sequence: joined or apart, or as a date in the other order."""
    own, own_spans, _ = _word_spans(name)
    parts = [own[start:end] for start, end in own_spans]
    joined = b"".join(parts).lstrip(b"v0")
    unpadded = [part.lstrip(b"v0") for part in parts]
    texts = [folded[start:end] for start, end in simple]
    found = []
    for first in range(len(texts)):
        ahead = [text.lstrip(b"v0") for text in texts[first : first + len(parts)]]
        ends = range(first + 1, min(first + _MAX_PARTS, len(texts)) + 1)
        if ahead in (unpadded, unpadded[::-1]):
            found.append((simple[first][0], simple[first + len(parts) - 1][1]))
        elif end := next((end for end in ends if b"".join(texts[first:end]).lstrip(b"v0") == joined), 0):
            found.append((simple[first][0], simple[end - 1][1]))
    return found
