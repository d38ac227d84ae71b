"""Scores passages and orders lines."""

from dataclasses import dataclass

import numpy as np

from file_search.index.arrays import Flags, Floats, Ints, gaps, ranges, run_starts
from file_search.index.building import Tables
from file_search.index.names import FileNames
from file_search.index.passages import MAX_WORDS, PLACE_BITS
from file_search.index.terms import Term
from file_search.index.weights import WEIGHTS as W

# An occurrence is one number, so that one sort orders them: term, passage, form, place.
_FORM_BITS = 16
_CELL_SHIFT = _FORM_BITS + PLACE_BITS
_PASSAGE_BITS = 28
_PASSAGE_MASK = (1 << _PASSAGE_BITS) - 1


class Evidence:
    """Where a query's terms occur. A cell is one term in one passage; cells are in order of term, then passage."""

    def __init__(self, tables: Tables, terms: list[Term], scope: Flags | None, names: FileNames) -> None:
        self.terms = terms
        self.in_names = [names.holding(term.correction or term.word.text) for term in terms]
        room = (1 << _FORM_BITS) // max(len(terms), 1)
        forms = [(row, *form) for row, term in enumerate(terms) for form in list(term.forms.items())[-room:]]
        self.numbers = [number for _, number, _ in forms]
        self.similarities = np.array([similarity for _, _, (_, similarity) in forms])
        lists = [tables.occurrences(number) for number in self.numbers]
        postings = np.concatenate([tables.postings[:0], *lists], dtype=np.int64)
        tags = [row << _PASSAGE_BITS + _CELL_SHIFT | at << PLACE_BITS for at, (row, _, _) in enumerate(forms)]
        keys = np.array(tags, np.int64).repeat(list(map(len, lists)))
        keys |= postings & MAX_WORDS - 1
        postings >>= PLACE_BITS
        keys |= postings << _CELL_SHIFT
        if scope is not None:
            keys = keys[scope[tables.passages.files[postings]]]
        keys.sort()
        self.keys = keys

        cells = keys >> _CELL_SHIFT
        self.firsts = run_starts(cells).nonzero()[0]
        self.counts = gaps(self.firsts, len(keys))
        self.cells = cells[self.firsts]
        self.passages = self.cells & _PASSAGE_MASK
        # A term's forms are in order of credit, so a cell's last occurrence is its best.
        self.forms = keys[self.firsts + self.counts - 1] >> PLACE_BITS & (1 << _FORM_BITS) - 1
        self.credits = np.array([credit for _, _, (credit, _) in forms])[self.forms]
        self.row_keys = np.arange(len(terms) + 1) << _PASSAGE_BITS
        self.row_starts = self.cells.searchsorted(self.row_keys)
        self.row_sizes = self.row_starts[1:] - self.row_starts[:-1]

    def cells_in(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """For each term and each range of passages, the range of its cells."""
        rows = self.row_keys[:-1, None]
        return self.cells.searchsorted(rows + starts), self.cells.searchsorted(rows + ends)


@dataclass(frozen=True)
class Ranked:
    lines: list[int]
    scores: list[float]
    best_passages: list[int]
    passage_scores: dict[int, float]


def rank(
    tables: Tables, evidence: Evidence, keyword_lines: Ints, *, fuzzy: bool, count: int, total: int
) -> Ranked:
    passages = tables.passages
    rows = evidence.cells >> _PASSAGE_BITS
    terms = evidence.terms
    best = np.array([max(term.forms.values(), default=(1, 1))[0] for term in terms])
    frequencies = np.bincount(rows, evidence.credits, len(terms)) / best
    weights = np.log1p((total - frequencies + 0.5).clip(0.5) / (frequencies + 0.5)) ** W.idf_power
    weights *= [term.weight for term in terms]
    weights[evidence.row_sizes == 0] *= 0.5
    weights /= (weights.sum() or 1) * (1 + W.repeat + W.topic + W.adjacent + W.close)

    sizes = passages.sizes[evidence.passages] / passages.mean_size
    own = evidence.credits * (1 + W.repeat - W.repeat / evidence.counts) / (1 + W.length * sizes)
    totals = np.zeros(passages.count)
    np.add.at(totals, evidence.passages, own * weights[rows])
    found = totals > 0
    found[keyword_lines] = True
    candidates = found.nonzero()[0]
    scores = totals[candidates]
    is_keyword = np.zeros(len(candidates), bool)
    if len(keyword_lines):
        found[:] = False
        found[keyword_lines] = True
        is_keyword = found[passages.lines[candidates]]
    if not fuzzy:
        candidates, scores, is_keyword = candidates[is_keyword], scores[is_keyword], is_keyword[is_keyword]

    pool = np.arange(len(candidates))
    if len(candidates) > W.pool:
        order = ((scores + 2 * is_keyword) * -(1 << 30)).astype(np.int64) << _PASSAGE_BITS | pool
        pool = np.sort(np.partition(order, W.pool)[: W.pool] & _PASSAGE_MASK)
    refined = (
        _in_context(tables, evidence, candidates[pool], own, weights)
        if len(own) and len(pool)
        else scores[pool]
    )
    ranked = _best_lines(tables, candidates[pool], refined, is_keyword[pool], count)
    if len(pool) < len(candidates) and (len(ranked.lines) < count or is_keyword[pool].all()):
        scores *= W.echo
        scores[pool] = refined
        if len(ranked.lines) < count:
            ranked = _best_lines(tables, candidates, scores, is_keyword, count)
    return ranked


def _in_context(tables: Tables, evidence: Evidence, pool: Ints, own: Floats, weights: Floats) -> Floats:
    passages = tables.passages
    at, after = evidence.cells_in(pool, pool + 1)
    has = after > at
    files = passages.files[pool]
    low, high = evidence.cells_in(passages.file_starts[files], passages.file_starts[files + 1])
    neighbours = np.stack([at - 1, after])
    exists = np.stack([at > low, after < high])
    others = evidence.passages.take(neighbours, mode="clip")
    distance = np.stack(
        [
            passages.offsets[pool] - passages.offsets[others[0] + 1],
            passages.offsets[others[1]] - passages.offsets[pool + 1],
        ]
    )
    nearby = W.nearby / (1 + np.abs(distance) / W.nearby_bytes)
    nearby[1] *= W.lead * 2
    context = np.where(
        passages.paragraphs[others] == passages.paragraphs[pool], W.paragraph + nearby, W.across * nearby
    )
    elsewhere = high - low - has
    spread = W.file * elsewhere / (elsewhere + W.file_half)
    context += spread * (1 - context)
    context[passages.sentences[others] == passages.sentences[pool]] = W.sentence
    context = (context * exists * evidence.credits.take(neighbours, mode="clip")).max(axis=0)
    for row, in_name in zip(context, evidence.in_names, strict=True):
        if in_name is not None:
            row += W.name * (1 - row) * in_name[files]
    mine = own.take(at, mode="clip") * has
    scores: Floats = weights @ (np.maximum(mine, context) + W.topic * np.minimum(mine, context))

    if len(weights) > 1:
        cells = at[has]
        counts = evidence.counts[cells]
        bits = np.uint64(1) << (evidence.keys[ranges(evidence.firsts[cells], counts)] & MAX_WORDS - 1).astype(
            np.uint64
        )
        places = np.zeros(has.shape, np.uint64)
        places[has] = np.bitwise_or.reduceat(bits, counts.cumsum() - counts)
        steps = np.array(
            [min(abs(b.word.place - a.word.place), 63) for a, b in zip(evidence.terms, evidence.terms[1:])],
            np.uint64,
        )
        adjacent = (places[:-1] << steps[:, None]) & places[1:] != 0
        around = places[:-1]
        for step in (1, 1, 2, 4)[: int(W.close_words)]:
            around = around | around << np.uint64(step) | around >> np.uint64(step)
        close = around & places[1:] != 0
        credit = np.minimum(mine[:-1], mine[1:])
        scores += np.minimum(weights[:-1], weights[1:]) @ (credit * (W.adjacent * adjacent + W.close * close))

    sentences = passages.sentences[pool]
    firsts = run_starts(sentences).nonzero()[0]
    if len(firsts) < len(pool):
        scores[scores < np.maximum.reduceat(scores, firsts).repeat(gaps(firsts, len(pool)))] *= W.echo
    return scores


def _best_lines(tables: Tables, candidates: Ints, scores: Floats, is_keyword: Flags, count: int) -> Ranked:
    rounded = np.ceil(scores * 1000).clip(0, 1000) + 2000 * is_keyword
    order = (-rounded).argsort(kind="stable")
    lines = tables.passages.lines[candidates]
    if len(order) > W.pool:
        order = order[np.sort(np.unique(lines[order], return_index=True)[1])[:count]]
    best: dict[int, int] = {}
    for line, at in zip(lines[order].tolist(), order.tolist(), strict=True):
        best.setdefault(line, at)
        if len(best) == count:
            break
    chosen = list(best.values())
    return Ranked(
        list(best),
        (rounded[chosen] / 1000).tolist(),
        candidates[chosen].tolist(),
        dict(zip(candidates.tolist(), scores.tolist())),
    )
