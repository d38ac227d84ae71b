"""The two pipelines that a builder would otherwise set up: BM25 on chunks, and that fused with embeddings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import bm25s  # type: ignore[import-untyped]
import numpy as np
import Stemmer

from benchmarks.asked.chunks import chunks_of
from benchmarks.asked.embeddings import embed
from benchmarks.asked.sets import ASKINGS, Asking, Question
from benchmarks.systems import TOP_K
from benchmarks.systems.languages import LANGUAGES, WORD
from benchmarks.systems.with_bm25s import K1, B

DEPTH = 25
RANK_CONSTANT = 5


def answered_by_peer(
    files: Sequence[Path], language: str, questions: Sequence[Question], *, with_embeddings: bool
) -> Iterator[tuple[Question, Asking, bool]]:
    chunks = [chunk for path in files for chunk in chunks_of(path)]
    texts = [chunk.text for chunk in chunks]
    queries = sorted({query for one in questions for query in (one.text, *one.agent_queries)})
    rankers = [dict(zip(queries, _by_words(texts, queries, language), strict=True))]
    if with_embeddings:
        best = np.argsort(-(embed(queries) @ embed(texts).T), kind="stable")[:, :DEPTH]
        rankers.append(dict(zip(queries, best.tolist(), strict=True)))
    for question in questions:
        for asking in ASKINGS:
            rows = fuse([ranker[query] for query in question.wordings(asking) for ranker in rankers])
            yield question, asking, any(chunks[row].places & question.answers for row in rows)


def fuse(rankings: Sequence[Sequence[int]]) -> list[int]:
    """The first five by reciprocal rank."""
    points: Counter[int] = Counter()
    for ranking in rankings:
        points.update({row: 1 / (RANK_CONSTANT + rank) for rank, row in enumerate(ranking, 1)})
    return [row for row, _ in points.most_common(TOP_K)]


def _by_words(texts: list[str], queries: Sequence[str], language: str) -> Iterator[list[int]]:
    known = LANGUAGES[language]
    stemmer = Stemmer.Stemmer(known.snowball)
    index = bm25s.BM25(k1=K1, b=B)
    tokens = bm25s.tokenize(
        texts,
        token_pattern=WORD.pattern,
        stopwords=list(known.stop_words),
        stemmer=stemmer,
        show_progress=False,
    )
    index.index(tokens, show_progress=False)
    for query in queries:
        words = index.get_tokens_ids(stemmer.stemWords(known.query_words(query)))
        scores = index.get_scores_from_ids(words) if words else np.zeros(0)
        yield [row for row in np.argsort(-scores, kind="stable")[:DEPTH].tolist() if scores[row] > 0]
