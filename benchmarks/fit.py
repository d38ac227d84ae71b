"""Fits the weights of the ranking's signals, and prints them for plugin/file_search/search/rank/weights.py.

python -m benchmarks.fit --data DIR

It sees the asked questions that are not held out, and a sample of the other sets. From the present
weights, it descends a smooth form of the share of answers that miss the first five hits.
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
CLOSE_SCORES = 0.04
"""A line that is this far above the answer counts for about three quarters of a place."""
LINES_SEEN = 25
PULL_TO_START = 0.15
STEPS = 150

Array = NDArray[np.float64]
Question = tuple[tuple[Path, ...], str, frozenset[Place]]


class Example(NamedTuple):
    values: Array
    """By line, and by signal."""
    offsets: Array
    is_answer: NDArray[np.bool_]
    weight: float


def fit(examples: list[Example], start: dict[str, float], fixed: Iterable[str]) -> dict[str, float]:
    """Weights near `start` at which the loss is least. Those that start above 0 stay at or above it."""
    values, offsets, is_answer = (np.concatenate([one[at] for one in examples]) for at in range(3))
    sizes = np.array([len(example.is_answer) for example in examples])
    firsts = sizes.cumsum() - sizes
    shares = np.array([example.weight for example in examples]) / sum(example.weight for example in examples)
    weights = origin = np.array(list(start.values()))
    floors, is_free = np.where(origin < 0, -np.inf, 0), ~np.isin(list(start), list(fixed))
    momentum = np.zeros(len(weights))
    for _ in range(STEPS):
        scores = values @ weights + offsets
        best = np.maximum.reduceat(np.where(is_answer, scores, -np.inf), firsts).repeat(sizes)
        is_best = is_answer & (scores == best)
        above = ~is_answer * (1 + np.tanh((scores - best) / CLOSE_SCORES / 2)) / 2
        pulls = (shares * _slope_of_loss(np.add.reduceat(above, firsts))).repeat(sizes)
        pulls *= above * (1 - above) / CLOSE_SCORES
        pulls -= is_best * (np.add.reduceat(pulls, firsts) / np.add.reduceat(is_best * 1.0, firsts)).repeat(
            sizes
        )
        slope = (pulls @ values + PULL_TO_START * (weights - origin)) * is_free
        # Scaling every weight would sharpen the ranks and reorder nothing.
        free = weights * is_free
        momentum = 0.8 * momentum + 0.2 * (slope - free * (slope @ free) / (free @ free))
        weights = np.maximum(weights - momentum, floors)
    return dict(zip(start, weights.round(2).tolist(), strict=True))


def _slope_of_loss(ranks: Array) -> Array:
    """By the lines above the answer. The loss rises mostly around the fifth, and a little at the first."""
    slopes: Array = 3 * ranks**2 / 4.5**3 / (1 + (ranks / 4.5) ** 3) ** 2 + 0.15 / (1 + ranks) ** 2
    return slopes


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
            _, places, by_name, kept, offsets, _ = indexed(files).explain(query)
            values = np.array([by_name[name] * kept for name in SIGNALS]).T
            order = (-(values @ list(SIGNALS.values()) + offsets)).argsort()
            lines = order[kept[order] > 0][:LINES_SEEN]
            is_answer = np.array([places[at] in answers for at in lines], bool)
            if is_answer.any():
                yield Example(values[lines], offsets[lines], is_answer, weight / len(questions))


def main() -> None:
    options = parser_for(__doc__, needs="asked").parse_args()
    fitted = fit(list(examples_in(options.data)), SIGNALS, BY_JUDGEMENT)
    show_progress("")
    print(*(f'    "{name}": {weight},' for name, weight in fitted.items()), sep="\n")
    if options.json:
        write_json(options.json, fitted)


if __name__ == "__main__":
    main()
