"""Lines that hold a quoted phrase but for accents, punctuation or markup: `ETAT DES LIEUX`, `[a](link) b`.

They are no keyword matches. But a count, or a list of files, would mislead if nothing told of them.
"""

import re
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from file_search.process import deadlines
from file_search.search.index.arrays import Ints, among, distinct, group_of, run_starts, slices
from file_search.search.index.cutting import PLACE_BITS
from file_search.search.index.segment import Segment
from file_search.search.index.selection import Selection
from file_search.search.query.phrases import CHUNK_BYTES, Piece
from file_search.search.query.respelling import find_matches
from file_search.search.query.terms import Wording
from file_search.text.folding import unaccent, unaccented_bytes

_TOKEN = re.compile(r"[^\W_]+|[%$€£+]")
_GAP = r"""(?:
      \]\([^()\s\0]{0,500}+\) | \]\[\w{0,30}+\]      # a link's address
    | </?\w{1,10}+\ ?/?>                            # a tag
    | [^\w%$€£+|\0] | _                             # punctuation, but for a cell's edge
)"""
_MAX_GAP = 40
_MAX_TOKENS = 30
"""The search takes time in proportion to the text times the phrase."""
_NO_LINES = np.empty(0, np.int64)


def lines_near(selection: Selection, phrases: Sequence[Piece]) -> Ints:
    """In order, the lines where every one of `phrases` starts, loosely or not."""
    return reduce(np.intersect1d, (_loose_lines(selection, phrase) for phrase in phrases))


def near_misses(selection: Selection, wording: Wording, near: Ints) -> Ints:
    """Of the lines `near` its phrases, those that hold its other pieces and that no keyword match covers."""
    others = tuple(piece for piece in wording.query.pieces if not piece.is_phrase)
    if others and len(near):
        near = np.intersect1d(near, find_matches(selection, others).lines)
    matches = wording.matches
    ends = np.append(-1, np.maximum.accumulate(matches.last_lines))
    return near[near > ends[matches.lines.searchsorted(near, "right")]]


def _loose_lines(selection: Selection, phrase: Piece) -> Ints:
    tokens = _TOKEN.findall(unaccent(" ".join(phrase.parts)))
    words = [token for token in tokens if token.isalnum()]
    if not words or len(tokens) > _MAX_TOKENS:
        return _NO_LINES
    pattern = _pattern(tokens)
    found: list[Ints] = [_NO_LINES]
    for part in selection.parts:
        lines = _lines_matching(part.segment, _sentences_with(part.segment, words), pattern)
        found.append(part.renumber(np.fromiter(lines, np.int64)))
    return distinct(np.concatenate(found))


def _pattern(tokens: Sequence[str]) -> re.Pattern[str]:
    """Of whole words. The first comes before the look behind, so that `re` can skip to it."""
    source = re.escape(tokens[0])
    if tokens[0].isalnum():
        source += rf"(?<![^\W_]{source})"
    for before, token in pairwise(tokens):
        least = int(before.isalnum() and token.isalnum())  # A sign may touch its number.
        source += f"(?>{_GAP}{{{least},{_MAX_GAP}}}){re.escape(token)}"
    return re.compile(source + (r"(?![^\W_])" if tokens[-1].isalnum() else ""), re.VERBOSE)


def _sentences_with(segment: Segment, words: Sequence[str]) -> Ints:
    """The numbers of those that hold every word, whatever its accents."""
    postings = []
    for word in set(words):
        alike = segment.vocabulary.starting_with(word)
        spellings = {word, *(spelling for spelling, bare in alike.items() if bare == word)}
        postings.append(np.concatenate(list(map(segment.postings_of, spellings))))
    sentences = None
    for own in sorted(postings, key=len):
        deadlines.check()
        holding = distinct(group_of(segment.boundaries.sentence_starts, own >> PLACE_BITS))
        sentences = holding if sentences is None else sentences[among(sentences, holding)]
        if not len(sentences):
            break
    return _NO_LINES if sentences is None else sentences


def _lines_matching(segment: Segment, sentences: Ints, pattern: re.Pattern[str]) -> Iterator[int]:
    """A chunk of sentences at a time. One that is longer than a chunk is data, and is read no further."""
    boundaries = segment.boundaries
    firsts = boundaries.sentence_starts[sentences]
    starts = boundaries.offsets[firsts]
    sizes = np.minimum(boundaries.offsets[boundaries.sentence_starts[sentences + 1]] - starts, CHUNK_BYTES)
    ordinals = group_of(boundaries.line_starts, firsts).tolist()
    edges = run_starts(sizes.cumsum() // CHUNK_BYTES, closed=True).nonzero()[0].tolist()
    for low, high in pairwise(edges):
        deadlines.check()
        joined = b"\0".join(slices(segment.text, starts[low:high], starts[low:high] + sizes[low:high]))
        text = unaccented_bytes(joined.decode(errors="ignore").encode()).decode()
        sentence, line_ends, read = low, 0, 0
        for match in pattern.finditer(text):
            if passed := text.count("\0", read, match.start()):
                sentence, line_ends, read = sentence + passed, 0, text.rindex("\0", read, match.start())
            line_ends, read = line_ends + text.count("\n", read, match.start()), match.start()
            yield boundaries.line_starts.item(ordinals[sentence] + line_ends)
