"""Fits the weights that tell a sheet's rows apart, and writes plugin/file_search/extract/roles/weights.py.

python -m benchmarks.sheets.fit --data DIR

It sees the labelled sheets that are not held out, those of written.txt, and generated everyday ones.
The layout is fitted as a conditional random field, and totals by logistic regression.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import parser_for
from benchmarks.sheets.everyday import Writer
from benchmarks.sheets.sets import read_sheets, read_written
from file_search.extract import ExtractOptions, extract
from file_search.extract.grids import grids_of
from file_search.extract.model.grid import MAX_COLUMNS, Grid
from file_search.extract.roles import totals, weights
from file_search.extract.roles.body import Body
from file_search.extract.roles.features import evidence_of
from file_search.extract.roles.frames import find_tables
from file_search.extract.roles.rules import ROLES
from file_search.extract.roles.shapes import shapes_of

EVERYDAY_SHEETS = 2_500
LABELLED_WEIGHT = 5.0
WRITTEN_WEIGHT = 80.0
"""What a labelled and a written sheet weigh beside a generated one."""
RECORD_WEIGHT = 2.0
"""Losing a record is worse than keeping a total."""
SHRINKAGE = 3.0
TOTAL_SHRINKAGE = 0.5
NEVER = -99
STEPS = 200

Array = NDArray[np.float64]


class Example(NamedTuple):
    grid: Grid
    roles: dict[int, str]
    weight: float


def examples_in(data: Path) -> Iterator[Example]:
    for sheet in read_sheets(data):
        if not sheet.is_held_out:
            yield _example(sheet.path.read_bytes(), sheet.roles, LABELLED_WEIGHT)
    for written in read_written():
        yield _example(written.text.encode(), written.roles, WRITTEN_WEIGHT)
    for seed in range(EVERYDAY_SHEETS):
        grid, roles = Writer(seed).sheet()
        yield Example(grid, dict(enumerate(roles, 1)), 1)


def _example(data: bytes, roles: Sequence[str], weight: float) -> Example:
    [grid] = grids_of(extract("sheet.csv", data, ExtractOptions()))
    return Example(grid, {row.number: roles[row.line - 1] for row in grid.rows()}, weight)


def fit_layout(examples: Sequence[Example]) -> dict[str, tuple[float, ...]]:
    rows, roles, lengths = [], [], []
    for grid, labels, _ in examples:
        shapes = shapes_of(grid, [(1, grid.height)], range(MAX_COLUMNS))
        evidence = list(evidence_of(grid, shapes))
        rows += evidence
        roles += [labels[shapes[row.position].number] for row in evidence]
        lengths.append(len(evidence))
    names = sorted({name for row in rows for name in row.features})
    values = np.array([[name in row.features for name in names] for row in rows], float)
    truth = np.eye(len(ROLES))[[ROLES.index(role) if role in ROLES else -1 for role in roles]]
    possible = np.maximum([[role in row.possible for role in ROLES] for row in rows], truth)
    shares = np.repeat([example.weight for example in examples], lengths)[:, None]
    places = np.concatenate([np.arange(length) for length in lengths])
    by_place = [np.flatnonzero(places == place) for place in range(1, max(lengths))]
    later = np.flatnonzero(places)

    fitted, mean, square = np.zeros((3, len(names) + len(ROLES), len(ROLES)))
    for step in range(1, STEPS + 1):
        own, steps = np.exp(values @ fitted[: len(names)]) * possible, np.exp(fitted[len(names) :])
        forward, backward = _normalised(own), np.ones_like(own)
        for at in by_place:
            forward[at] = _normalised(forward[at - 1] @ steps * own[at])
        for at in reversed(by_place):
            backward[at - 1] = _normalised((backward[at] * own[at]) @ steps.T)
        ahead = backward[later] * own[later]
        ahead /= (forward[later - 1] @ steps * ahead).sum(axis=1, keepdims=True)
        pairs = (forward[later - 1] * shares[later]).T @ ahead * steps
        slope = SHRINKAGE * fitted + np.vstack(
            (
                values.T @ ((_normalised(forward * backward) - truth) * shares),
                pairs - (truth[later - 1] * shares[later]).T @ truth[later],
            )
        )
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2  # Adam's method.
        fitted -= 0.2 * (1 - step / STEPS) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    # Only differences count, so a record scores nothing. What follows a role goes into that role's own score.
    follows = fitted[len(names) :, -1] - fitted[-1, -1]
    fitted[names.index("any_row")] += follows
    fitted[names.index("last")] -= follows
    fitted[len(names) + ROLES.index("header"), ROLES.index("title")] = NEVER
    names += [f"after_{role}" for role in ROLES]
    return dict(zip(names, map(tuple, (fitted - fitted[:, -1:])[:, :-1].round(1).tolist()), strict=True))


def _normalised(odds: Array) -> Array:
    return odds / odds.sum(axis=1, keepdims=True)


def fit_totals(examples: Sequence[Example]) -> dict[str, float]:
    rows, is_total, shares = [], [], []
    for grid, labels, weight in examples:
        for body in (Body(grid, frame, [(frame.first_row, frame.last_row)]) for frame in find_tables(grid)):
            for at, features in totals.evidence_of(body):
                if (role := labels[body.rows[at].number]) in ("record", "total"):
                    rows.append(features)
                    is_total.append(role == "total")
                    shares.append(weight * (RECORD_WEIGHT if role == "record" else 1))
    names = sorted({name for features in rows for name in features})
    values = np.array([[features.get(name, 0) for name in names] for features in rows], float)
    # A weight below 0 would only make up for others, on these sheets alone.
    while (fitted := _logistic(values, np.array(is_total), np.array(shares))).min() < 0:
        values[:, fitted.argmin()] = 0
    return dict(zip(names, fitted.round(1).tolist(), strict=True))


def _logistic(values: Array, truth: Array, shares: Array) -> Array:
    fitted, shrinkage = np.zeros(values.shape[1]), TOTAL_SHRINKAGE * np.eye(values.shape[1])
    for _ in range(15):  # Newton's method.
        chances = 1 / (1 + np.exp(-values @ fitted))
        curvature = (values.T * (shares * chances * (1 - chances))) @ values + shrinkage
        fitted -= np.linalg.solve(curvature, (shares * (chances - truth)) @ values + shrinkage @ fitted)
    return fitted


def main() -> None:
    examples = list(examples_in(parser_for(__doc__, needs="sheets").parse_args().data))
    weights.LAYOUT.update(layout := fit_layout(examples))  # Totals are sought in the tables that it finds.
    lines = [
        '"""The log of the odds that each feature of a row gives. `benchmarks.sheets.fit` writes this."""',
        "",
        "LAYOUT: dict[str, tuple[float, ...]] = {",
        "    # For a title, a header, a group and a note, each against a record. See `layout`.",
        *(f'    "{name}": {weight},' for name, weight in layout.items()),
        "}",
        "TOTAL: dict[str, float] = {",
        "    # For a total against a record. See `totals`.",
        *(f'    "{name}": {weight},' for name, weight in fit_totals(examples).items()),
        "}",
    ]
    Path(weights.__file__).write_text("\n".join(lines).replace("-0.0", "0.0") + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
