"""Fits the weights of the ranking's signals, and prints them for plugin/file_search/search/rank/weights.py.

python -m benchmarks.fit --data DIR

It sees the asked questions that are not held out, and a sample of the other sets. A pool's scores
are read as odds, and the weights make the answer as likely as they can (a softmax loss, by Newton's method).
"""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.asked.sets import Asking, Place, read_asked
from benchmarks.asked.sets import Question as Asked
from benchmarks.common import parser_for, show_progress, write_json
from benchmarks.ranking import all_sets
from benchmarks.scoring import sample
from benchmarks.stages import SIGNALS, Indexed

BY_JUDGEMENT = (
    "in_heading",
    "in_header",
    "is_row",
    "is_title",
    "all_in_line",
    "all_in_sentence",
    "in_order",
    "bound_in_order",
    "names_row",
    "is_contents_entry",
)
"""The signals that the fit leaves as they are: questions in prose hardly exercise them."""

# What a set weighs beside an asked one, and how many of its cases are used.
OTHER_SETS = {
    "en-sentence": (1.0, 700),
    "en-typos": (1.0, 700),
    "en-wrapped": (1.5, 700),
    "en-contracts": (2.0, 500),
    "fr-sentence": (3.0, 2100),
    "fr-typos": (1.0, 600),
    "fr-wrapped": (1.0, 600),
}
LOG_ODDS_OF_A_POINT = 10
SHOWN_FROM = 0.2
HOPELESS = 0.1
"""An answer less likely than this pulls little: no weights would find it."""
SHRINKAGE = 0.005
STEPS = 20

Array = NDArray[np.float64]
Question = tuple[tuple[Path, ...], str, frozenset[Place]]


class Example(NamedTuple):
    values: Array
    """By passage of the pool, and by signal."""
    is_answer: NDArray[np.bool_]
    weight: float


def fit(examples: list[Example], start: dict[str, float], fixed: Iterable[str]) -> dict[str, float]:
    """Weights near which the loss is least. Those that start above 0 stay at or above it."""
    values = np.concatenate([example.values for example in examples]) * LOG_ODDS_OF_A_POINT
    is_answer = np.concatenate([example.is_answer for example in examples])
    sizes = np.array([len(example.is_answer) for example in examples])
    firsts = sizes.cumsum() - sizes
    shares = np.array([example.weight for example in examples]) / sum(example.weight for example in examples)
    weights = np.array(list(start.values()))
    floors, is_free = np.where(weights < 0, -np.inf, 0), ~np.isin(list(start), list(fixed))
    for _ in range(STEPS):
        scores = values @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        chances = odds / np.add.reduceat(odds, firsts).repeat(sizes)
        found = np.add.reduceat(chances * is_answer, firsts)
        shown = found / (found + SHOWN_FROM)
        pulls = shares * shown * (1 - shown) / (shown + HOPELESS)
        slope = (pulls.repeat(sizes) * chances * (1 - is_answer / found.repeat(sizes))) @ values
        slope += SHRINKAGE * weights
        means = np.add.reduceat(values * chances[:, None], firsts)
        curvature = (values.T * (pulls.repeat(sizes) * chances)) @ values - (means.T * pulls) @ means
        curvature += SHRINKAGE * np.eye(len(weights))
        moves = is_free & ((weights > floors) | (slope < 0))
        weights[moves] -= np.linalg.solve(curvature[np.ix_(moves, moves)], slope[moves])
        weights = np.maximum(weights, floors)
    return dict(zip(start, weights.round(2).tolist(), strict=True))


def _question_sets(data: Path) -> Iterator[tuple[str, float, list[Question]]]:
    for asked in read_asked(data):
        spare = [question for question in asked.questions if not question.agent_queries]
        parts: tuple[tuple[float, list[Asked], Asking, int], ...] = (
            (0.5, asked.published, "question", 0),
            (0.3, asked.published, "three", 0),
            (0.15, asked.published, "three", 1),
            (0.15, asked.published, "three", 2),
            (0.5, spare, "question", 0),
        )
        for weight, part, asking, wording in parts:
            groups = asked.by_files([question for question in part if not question.is_held_out])
            questions = [
                (files, question.wordings(asking)[wording], question.shown_from)
                for files, own in groups.items()
                for question in own
            ]
            yield asked.name, weight, questions
    sets = all_sets(data)
    for name, (weight, size) in OTHER_SETS.items():
        questions = [
            (sets[name].files_for(case), case.query, frozenset((case.file, line) for line in case.lines))
            for case in sample(sets[name], size).cases
        ]
        yield name, weight, questions


def examples_in(data: Path) -> Iterator[Example]:
    indexed = cache(Indexed)
    for name, weight, questions in _question_sets(data):
        show_progress(name)
        for files, query, answers in questions:
            _, places, values, _ = indexed(files).explain(query)
            is_answer = np.array([place in answers for place in places])
            if is_answer.any():
                yield Example(
                    np.array([values[name] for name in SIGNALS]).T, is_answer, weight / len(questions)
                )


def main() -> None:
    options = parser_for(__doc__, needs="asked").parse_args()
    fitted = fit(list(examples_in(options.data)), SIGNALS, BY_JUDGEMENT)
    show_progress("")
    print(*(f'    "{name}": {weight},' for name, weight in fitted.items()), sep="\n")
    if options.json:
        write_json(options.json, fitted)


if __name__ == "__main__":
    main()
