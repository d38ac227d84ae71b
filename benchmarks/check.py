"""Fails if our hit@5 has fallen below the published figures. It needs no peer and no model.

python -m benchmarks.check --data DIR

After a change that trades one set for another on purpose, publish the new figures with `make bench`.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks import scoring
from benchmarks.asked import scoring as asked_scoring
from benchmarks.asked.sets import ASKINGS, read_asked
from benchmarks.asked.tables import mean_of
from benchmarks.common import parser_for
from benchmarks.ranking import all_sets
from benchmarks.results import read_results
from benchmarks.systems import OURS

TOLERANCE = 0.5
"""In points. A small set may also lose one case, or an asked one two, as another PDF library may cost it."""


class Comparison(NamedTuple):
    name: str
    published: float
    measured: float
    tolerance: float

    @property
    def has_fallen(self) -> bool:
        return self.measured < self.published - self.tolerance - 0.01


def on_asked_sets(data: Path) -> Iterator[Comparison]:
    published, measured = read_results("asked"), {}
    sets = {asked.name: asked for asked in read_asked(data)}
    for name, row in published.items():
        figures = asked_scoring.score(list(asked_scoring.outcomes(OURS, sets[name], timed=False)))
        measured[name] = {OURS: figures}
        for asking, old in row[OURS].items():
            yield Comparison(
                f"{name}, {asking}", old["hit_at_5"], figures[asking]["hit_at_5"], 200 / old["cases"]
            )
    for asking in ASKINGS:
        yield Comparison(
            f"mean, {asking}", mean_of(published, OURS, asking), mean_of(measured, OURS, asking), TOLERANCE
        )


def on_other_sets(data: Path) -> Iterator[Comparison]:
    others = all_sets(data)
    for name, row in read_results("ranking").items():
        score = scoring.Score.of(list(scoring.outcomes(OURS, others[name])))
        yield Comparison(name, row[OURS]["hit_at_5"], score.hit_at_5, max(TOLERANCE, 100 / score.cases))


def main(arguments: list[str] | None = None) -> None:
    options = parser_for(__doc__, needs="asked").parse_args(arguments)
    # The filings are read by a worker process, which leaves this one free for the other sets.
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(lambda: list(on_asked_sets(options.data)))
        others = list(on_other_sets(options.data))
    fallen = []
    for one in asked.result() + others:
        print(
            f"{one.name:<24}{one.published:6.1f} ->{one.measured:6.1f}{'  FELL' * one.has_fallen}", flush=True
        )
        if one.has_fallen:
            fallen.append(one.name)
    if fallen:
        sys.exit(f"hit@5 fell on: {'; '.join(fallen)}")


if __name__ == "__main__":
    main()
