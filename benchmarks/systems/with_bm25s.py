"""bm25s: Snowball stems and stop words in the files' language."""

from collections.abc import Sequence
from pathlib import Path

import bm25s  # type: ignore[import-untyped]
import numpy as np
import Stemmer
from numpy.typing import NDArray

from benchmarks.systems import TOP_K, Hit
from benchmarks.systems.languages import LANGUAGES, WORD
from benchmarks.systems.lines import Lines

# Anserini's defaults, which find more here than the library's own (1.5 and 0.75).
K1, B = 0.9, 0.4


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._language = LANGUAGES[language]
        self._lines = Lines(files)
        self._stemmer = Stemmer.Stemmer(self._language.snowball)
        tokens = bm25s.tokenize(
            self._language.prepare(self._lines.texts),
            token_pattern=WORD.pattern,
            stopwords=list(self._language.stop_words),
            stemmer=self._stemmer,
            show_progress=False,
        )
        self._index = bm25s.BM25(k1=K1, b=B)
        self._index.index(tokens, show_progress=False)

    def search(self, query: str) -> list[Hit]:
        # Choosing among the lines that scored is several times quicker than `retrieve`, which partitions all.
        scores = self._scores(query)
        rows = np.flatnonzero(scores > 0)
        if len(rows) > TOP_K:
            rows = rows[scores[rows] >= np.partition(scores[rows], -TOP_K)[-TOP_K]]
        return self._lines.hits(rows[np.argsort(-scores[rows], kind="stable")[:TOP_K]].tolist())

    def _scores(self, query: str) -> NDArray[np.float32]:
        stems = self._stemmer.stemWords(self._language.query_words(query))
        known = self._index.get_tokens_ids(list(dict.fromkeys(stems)))
        return np.asarray(self._index.get_scores_from_ids(known) if known else [], dtype=np.float32)
