"""How well a passage answers a query, from 0 to 1. The docs page on ranking explains each part."""

import re
from math import exp, log1p

import numpy as np

from file_search.index.arrays import Flags, Floats, Ints, gaps, run_starts
from file_search.index.building import Tables
from file_search.index.evidence import FULL_CREDIT, Evidence
from file_search.index.names import FileNames
from file_search.index.query import Query
from file_search.index.weights import WEIGHTS as W

_STEPS = np.array([[-1], [0], [1], [-4], [4]])
_PAIR = np.array([[0], [1]])


def term_weights(tables: Tables, evidence: Evidence, query: Query, passage_count: int) -> list[float]:
    """Each term's share of the query."""
    changes = run_starts(tables.passages.files.take(evidence.passages))
    credits = evidence.credit_before.data
    is_long = min(max(len(query.words) - 8, 0), 8) / 8
    weights = []
    for term, start, end in zip(evidence.terms, evidence.row_starts, evidence.row_starts[1:], strict=False):
        weight = term.weight
        if end > start:
            best = next(reversed(term.forms.values()))[0]
            count = min(end - start, (credits[end] - credits[start]) / FULL_CREDIT / best)
            files = 1 + np.count_nonzero(changes[start + 1 : end])
            weight *= log1p((passage_count - count + 0.5) / (count + 0.5)) ** W.idf_power
            weight *= 1 + W.burst * (1 - files / (end - start))
            weight *= 1 + W.word_length * min(len(term.word.text) * (4 if term.word.unspaced else 1), 10) / 10
            weight *= 1 - W.opening * is_long * exp(-term.word.place / W.opening_words)
        weights.append(weight)
    total = sum(weights)
    return [weight / total for weight in weights]


def alone(evidence: Evidence, weights: list[float]) -> Floats:
    """For each cell, what it earns its passage without context."""
    starts = evidence.row_starts
    shares = np.array(weights).repeat([end - start for start, end in zip(starts, starts[1:])])
    shares *= np.minimum(evidence.credit_before[1:] - evidence.credit_before[:-1], FULL_CREDIT)
    return shares


def features(
    tables: Tables, evidence: Evidence, query: Query, names: FileNames, pool: Ints, weights: list[float]
) -> Floats:
    passages = tables.passages
    files = passages.files.take(pool)
    file_bounds = passages.file_starts.take(files + _PAIR)
    paragraph_bounds = passages.paragraph_starts.take(passages.paragraphs.take(pool) + _PAIR)
    sentence_bounds = passages.sentence_starts.take(passages.sentences.take(pool) + _STEPS, mode="clip")
    heading = np.maximum(passages.headings.take(pool), file_bounds[0])
    bounds = np.concatenate(
        [
            pool,
            sentence_bounds[1],
            np.maximum(sentence_bounds[0], paragraph_bounds[0]),
            np.maximum(sentence_bounds[3], file_bounds[0]),
            heading,
            file_bounds[0],
            file_bounds[0],
            passages.lines.take(pool),
            paragraph_bounds[0],
            pool + 1,
            sentence_bounds[2],
            sentence_bounds[1],
            np.minimum(sentence_bounds[4], file_bounds[1]),
            heading + (passages.headings.take(pool) >= file_bounds[0]),
            passages.title_ends.take(files),
            file_bounds[1],
            passages.line_ends.take(pool),
            paragraph_bounds[1],
        ]
    )
    size = len(pool)
    cells = evidence.cells_from(bounds).reshape(len(weights), 2, -1, size)
    credit = evidence.credit_before.take(cells)
    counts = (credit[:, 1] - credit[:, 0]) / FULL_CREDIT
    present = np.minimum(counts, 1)
    for row, term in zip(present, evidence.terms, strict=True):
        if (named := names.holding(term.correction or term.word.text)) is not None:
            row[5] = np.maximum(row[5], named.take(files))
    own = present[:, 0]
    length = (
        passages.offsets.take(paragraph_bounds[1]) - passages.offsets.take(paragraph_bounds[0])
    ) / W.paragraph_bytes
    present[:, 4] *= 1 - present[:, 5]
    present[:, 6] = counts[:, 6] / (counts[:, 6] + W.file_half)
    present[:, 7] = counts[:, 7] / (counts[:, 7] + W.line_half)
    present[:, 8] = counts[:, 8] / (counts[:, 8] + W.paragraph_half + length)
    present[:, 2:7] *= 1 - present[:, 1:2]
    shares = np.array(weights)
    out = np.zeros((14, size))
    out[:9] = (shares @ present.reshape(len(weights), -1)).reshape(9, size)
    out[9] = shares @ (1 - 1 / np.maximum(counts[:, 0], 1))
    if len(weights) > 1:
        places = evidence.places(cells[:, 0, 0], cells[:, 1, 0])
        terms = evidence.terms
        steps = np.array(
            [[min(abs(b.word.place - a.word.place), 63)] for a, b in zip(terms, terms[1:])], np.uint64
        )
        ahead = places * np.uint64(31)
        pairs = np.minimum(shares[:-1], shares[1:])
        both = np.minimum(own[:-1], own[1:])
        out[10] = pairs @ (both * (places[:-1] << steps & places[1:] != 0))
        out[11] = pairs @ (both * (ahead[:-1] & places[1:] | ahead[1:] & places[:-1] != 0))
    if query.expects is not None:
        text, offsets = tables.text, passages.offsets
        out[12 + (query.expects.pattern[:3] == rb"\b(")] = [
            bool(query.expects.search(text, a, b))
            for a, b in zip(offsets.take(pool).tolist(), offsets.take(pool + 1).tolist())
        ]
    return out


def in_context(
    tables: Tables, evidence: Evidence, query: Query, names: FileNames, pool: Ints, weights: list[float]
) -> Floats:
    passages = tables.passages
    vector = np.array(
        [
            W.own,
            W.sentence,
            W.previous,
            W.around,
            W.heading,
            W.title,
            W.file,
            W.line,
            W.paragraph,
            W.repeat,
            W.adjacent,
            W.close,
            W.year,
            W.number,
        ]
    )
    f = features(tables, evidence, query, names, pool, weights)
    scores: Floats = vector @ f / W.total
    firsts = run_starts(passages.sentences.take(pool)).nonzero()[0]
    echoes = (pool < passages.title_ends.take(passages.files.take(pool))) & (f[0] < 0.999)
    if len(firsts) < len(pool):
        echoes |= scores < np.maximum.reduceat(scores, firsts).repeat(gaps(firsts, len(pool)))
    scores[echoes] *= W.echo
    return scores
