"""Some files indexed once, for the scripts that call the search's stages without the tool around them."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.asked.sets import Place
from benchmarks.common import CACHE
from file_search.extract import Document, ExtractOptions, cache_key, extract
from file_search.search import FileNames, Index, Segment
from file_search.search.index.arrays import Floats, rank_within
from file_search.search.query.terms import read_wordings
from file_search.search.rank import signals
from file_search.search.rank.bands import assign_bands
from file_search.search.rank.candidates import Keyword, find_candidates
from file_search.search.rank.fusion import ABOVE_ANY_SCORE, spread
from file_search.search.rank.paging import best_lines
from file_search.search.rank.ranking import rank
from file_search.search.rank.shares import WeightedWording, weigh_terms
from file_search.search.rank.surroundings import Surroundings
from file_search.search.rank.weights import QUERY_SIGNALS, TERM_SIGNALS
from file_search.settings import NodeSettings

SIGNALS = TERM_SIGNALS | QUERY_SIGNALS


class Explanation(NamedTuple):
    wording: WeightedWording
    places: list[Place]
    """Where each passage of the pool is."""
    values: dict[str, Floats]
    """By signal, for each of those passages."""
    kept: Floats
    """The part of its score that each keeps after the better ones. 0 if it is not the best of its line."""
    offsets: Floats
    """What puts keyword matches first, and hidden text last."""
    first_hits: list[tuple[int, float]]
    """The position in the pool and the score of the first two."""


class Indexed:
    def __init__(self, files: Sequence[Path]) -> None:
        self._names = [path.name for path in files]
        self._documents = [_read(path) for path in files]
        segment = Segment(self._documents)
        self._selection = Index(self._documents, [(segment, at) for at in range(len(files))]).select()
        self._file_names = FileNames(self._names)

    def explain(self, query: str) -> Explanation:
        selection, threshold = self._selection, NodeSettings().fuzzy_threshold
        wordings = read_wordings(selection, [query], fuzzy=True, threshold=threshold)
        weighted = weigh_terms(selection, [wording.with_matches(selection) for wording in wordings])
        candidates = find_candidates(selection, weighted, fuzzy=True)
        bands = assign_bands(selection, candidates, weighted.occurrences).of_candidates
        ranking = rank(selection, weighted, candidates, bands, self._file_names)
        passages = candidates.passages[ranking.pool]
        around = Surroundings(selection, weighted.occurrences, self._file_names, passages)
        places = [
            (self._names[file], self._documents[file].page_of(number) or number)
            for file, number in map(selection.place_of, passages.tolist())
        ]
        hits = [
            (int(passages.searchsorted(line.passage)), line.score)
            for line in best_lines(selection, ranking, 2)
        ]
        values = explain(around, weighted.wordings[0])
        sums = sum(weight * values[name] for name, weight in SIGNALS.items()) + np.zeros(len(passages))
        order = (-sums).argsort(kind="stable")
        is_best = np.empty(len(sums), bool)
        is_best[order] = rank_within(around.starts.line[order]) == 0
        precedence = (candidates.tiers - bands * len(Keyword))[ranking.pool]
        kept = spread(around, sums, precedence) / np.where(sums, sums, 1) * is_best
        return Explanation(weighted.wordings[0], places, values, kept, precedence * ABOVE_ANY_SCORE, hits)


def explain(around: Surroundings, asked: WeightedWording) -> dict[str, Floats]:
    """Each signal's value for each passage, before its weight."""
    zeros = np.zeros(len(around.passages))
    values = {name: asked.share_of(getattr(signals, name)(around)) for name in TERM_SIGNALS}
    return values | {name: zeros + getattr(signals, name)(around, asked) for name in QUERY_SIGNALS}


def _read(path: Path) -> Document:
    data, options = path.read_bytes(), ExtractOptions()
    if path.suffix != ".pdf":
        return extract(path.name, data, options)
    kept = CACHE / "documents" / cache_key(path.name, sha256(data).hexdigest(), options)
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(extract(path.name, data, options).to_bytes())
    return Document.from_bytes(kept.read_bytes())
