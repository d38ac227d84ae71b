"""How well a passage answers a query. The docs page on ranking explains each part."""

import re
from itertools import pairwise
from math import exp, log1p

import numpy as np

from file_search.search.index.arrays import Floats, Ints, run_starts
from file_search.search.index.building import Tables
from file_search.search.index.passages import MAX_WORDS, Passages
from file_search.search.query.parsing import Query
from file_search.search.rank import weights as w
from file_search.search.rank.evidence import FULL_CREDIT, Evidence
from file_search.search.rank.names import FileNames

SHORT_QUERY_TERMS = 4
_ANSWERS = {
    "date": (re.compile(rb"[12](?<![0-9].)[0-9]{3}\b"), w.HAS_YEAR),
    "amount": (re.compile(rb"[0-9](?<!\w.)(?!(?<=[12])[0-9]{3}\b)"), w.HAS_NUMBER),
}

# The stretches of text around a passage in which a term is counted.
_PASSAGE, _SENTENCE, _PREVIOUS, _NEARBY, _HEADING, _TITLE, _FILE, _LINE, _PARAGRAPH = range(9)
_EARNINGS = np.array(
    [
        w.IN_PASSAGE,
        w.IN_SENTENCE,
        w.IN_PREVIOUS_SENTENCE,
        w.IN_NEARBY_SENTENCES,
        w.IN_HEADING,
        w.IN_TITLE,
        w.IN_FILE,
        w.OFTEN_IN_LINE,
        w.OFTEN_IN_PARAGRAPH,
    ]
)
# The counts that earn half, in a file, a line and a paragraph. A paragraph needs one more for each 500 bytes.
_HALF_COUNTS = np.array([[6], [1.5], [1]])
_PARAGRAPH_BYTES = 500
# Each stretch's start and end, as rows of `_edges`.
_STARTS = np.array([0, 5, 4, 3, 12, 10, 10, 14, 8])
_ENDS = np.array([1, 6, 5, 7, 13, 2, 11, 15, 9])
_SENTENCE_STEPS = np.array([[-4], [-1], [0], [1], [4]])
_PAIR = np.array([[0], [1]])
_NEXT_FOUR_PLACES = np.uint64(0b11111)


def term_shares(tables: Tables, evidence: Evidence, query: Query, passage_count: int) -> list[float]:
    """Each term's share of the query. One that occurs nowhere still takes a little."""
    new_file = run_starts(tables.passages.files.take(evidence.passages))
    credit = evidence.credit_before.data
    length = min(max(len(query.words) - 8, 0), 8) / 8
    weights = []
    for term, (start, end) in zip(evidence.terms, pairwise(evidence.row_starts), strict=True):
        weight = term.weight
        if end > start:
            best_credit = next(iter(term.forms.values()))[0]
            count = min(end - start, (credit[end] - credit[start]) / FULL_CREDIT / best_credit)
            files = 1 + np.count_nonzero(new_file[start + 1 : end])
            weight *= log1p((passage_count - count + 0.5) / (count + 0.5)) ** w.RARITY_POWER  # BM25's IDF
            weight *= 1 + w.BURST * (1 - files / (end - start))
            weight *= 1 - w.OPENING * length * exp(-term.word.place / 4)
        weights.append(weight)
    total = sum(weights)
    return [weight / total for weight in weights]


def held(evidence: Evidence, shares: list[float], also: Ints) -> tuple[Ints, Floats]:
    """The passages that have a term or are among `also`, and the share of the query that each holds."""
    sizes = [end - start for start, end in pairwise(evidence.row_starts)]
    credits = np.minimum(evidence.credit_before[1:] - evidence.credit_before[:-1], FULL_CREDIT)
    earned = np.array([share / FULL_CREDIT for share in shares]).repeat(sizes) * credits
    passages = evidence.passages
    if len(also):
        passages, earned = np.concatenate([passages, also]), np.concatenate([earned, np.zeros(len(also))])
    order = passages.argsort(kind="stable")  # Merges the terms' lists, which are each in order.
    passages = passages.take(order)
    is_first = run_starts(passages)
    totals = np.bincount(is_first.cumsum(), earned.take(order))[1:]
    return passages[is_first], totals.astype(np.float64, copy=False)


def without_context(shares_held: Floats) -> Floats:
    """From 0 to 1, and never more than `in_context` would give."""
    return _squash(shares_held * ((w.IN_PASSAGE + w.IN_SENTENCE) * w.ECHO))


def in_context(
    tables: Tables, evidence: Evidence, query: Query, names: FileNames, pool: Ints, shares: list[float]
) -> Floats:
    """From 0 to 1, for the passages of `pool`, which are in order."""
    passages = tables.passages
    files, sentences = passages.files.take(pool), passages.sentences.take(pool)
    edges = _edges(passages, pool, files, sentences)
    cells = evidence.cells_from(edges.ravel()).reshape(len(shares), -1, len(pool))
    credit = evidence.credit_before.take(cells)
    counts = (credit.take(_ENDS, 1) - credit.take(_STARTS, 1)) / FULL_CREDIT  # By term, stretch and passage.

    present = np.minimum(counts, 1)
    for row, term in enumerate(evidence.terms):
        if (named := names.holding(term.correction or term.word.text)) is not None:
            present[row, _TITLE, named.take(files)] = 1
    in_heading = present[:, _HEADING] * (1 - present[:, _TITLE])
    if (rows := passages.in_table.take(pool)).any():
        # A row owes nothing to the rows around it, and its header is as good as a part of it.
        in_heading[:, rows] = present[:, _HEADING, rows]
        present[:, _TITLE, rows] = np.maximum(present[:, _TITLE, rows], in_heading[:, rows])
        present[:, _NEARBY, rows] = 0
    present[:, _HEADING] = in_heading
    halves = counts[:, _FILE:] + _HALF_COUNTS
    paragraph_offsets = passages.offsets.take(edges[8:10])
    halves[:, -1] += (paragraph_offsets[1] - paragraph_offsets[0]) / _PARAGRAPH_BYTES
    np.divide(counts[:, _FILE:], halves, out=present[:, _FILE:])
    present[:, _PREVIOUS:_LINE] *= 1 - present[:, _SENTENCE, None]
    own = present[:, _PASSAGE]

    # Sums of elements rather than matrix products, whose rounding varies with position and would break ties.
    earned = (present * _EARNINGS[:, None]).sum(1)
    earned += w.OFTEN_IN_PASSAGE - w.OFTEN_IN_PASSAGE / np.maximum(counts[:, _PASSAGE], 1)
    earned *= np.array(shares)[:, None]
    scores = earned.sum(0)
    if 1 < len(shares) <= SHORT_QUERY_TERMS:
        scores += w.ALL_IN_LINE * np.minimum(counts[:, _LINE].min(0), 1)
    if len(shares) > 1:
        scores += _order(evidence, evidence.places(cells[:, 0], cells[:, 1]), own, shares)
    if query.asks_for:
        pattern, bonus = _ANSWERS[query.asks_for]
        spans = passages.offsets.take(edges[:2]).tolist()
        scores += bonus * np.fromiter(map(pattern.search, [tables.text] * len(pool), *spans), bool, len(pool))

    echoes = pool < edges[2]
    if echoes.any():
        echoes &= own.min(0) == 0
    firsts = run_starts(sentences, closed=True).nonzero()[0]
    if len(firsts) <= len(pool):
        echoes |= scores < np.maximum.reduceat(scores, firsts[:-1]).repeat(firsts[1:] - firsts[:-1])
    scores[echoes] *= w.ECHO
    return _squash(scores)


def _edges(passages: Passages, pool: Ints, files: Ints, sentences: Ints) -> Ints:
    """The passages at which the stretches around `pool` start or end, a row for each kind of edge."""
    edges = np.empty((16, len(pool)), np.int64)
    edges[0:2] = pool + _PAIR
    edges[2] = passages.title_ends.take(files)
    edges[3:8] = passages.sentence_starts.take(sentences + _SENTENCE_STEPS, mode="clip")
    edges[8:10] = passages.paragraph_starts.take(passages.paragraphs.take(pool) + _PAIR)
    edges[10:12] = passages.file_starts.take(files + _PAIR)
    edges[12:14] = passages.headings.take(pool) + _PAIR
    edges[14], edges[15] = passages.lines.take(pool), passages.line_ends.take(pool)
    np.maximum(edges[4], edges[8], out=edges[4])  # The previous sentence counts within the paragraph,
    np.maximum(edges, edges[10], out=edges)  # and everything within the file.
    np.minimum(edges[7], edges[11], out=edges[7])
    return edges


def _order(evidence: Evidence, places: Ints, own: Floats, shares: list[float]) -> Floats:
    """What each pair of successive terms earns by how they stand in the passage."""
    usual = w.IN_ORDER_IN_SHORT_QUERY if len(shares) <= SHORT_QUERY_TERMS else w.IN_ORDER
    steps, earnings = [], []
    for (first, second), pair in zip(pairwise(evidence.terms), pairwise(shares), strict=True):
        steps.append([min(abs(second.word.place - first.word.place), MAX_WORDS - 1)])
        is_bound = first.word.piece == second.word.piece and not first.word.unspaced
        earnings.append([[min(pair) * (w.IN_ORDER_IF_BOUND if is_bound else usual)], [min(pair) * w.CLOSE]])
    firsts, seconds, ahead = places[:-1], places[1:], places * _NEXT_FOUR_PLACES
    by_order, by_closeness = np.array(earnings).swapaxes(0, 1)
    earned = by_order * (firsts << np.array(steps, np.uint64) & seconds).astype(bool)
    earned += by_closeness * (ahead[:-1] & seconds | ahead[1:] & firsts).astype(bool)
    earned *= np.minimum(own[:-1], own[1:])
    total: Floats = earned.sum(0)
    return total


def _squash(scores: Floats) -> Floats:
    """Keeps the order. A line that holds the whole query comes to about 0.8."""
    squashed: Floats = np.tanh(scores / 1.5)
    return squashed
