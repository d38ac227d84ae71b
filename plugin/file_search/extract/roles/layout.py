"""Tells the rows of a table's body from the titles, headers, group labels and notes around them.

Each role of a row scores the weights of the row's features, and of the role before it. The best sequence of
roles wins (Viterbi's algorithm), so that a row that says little by itself is settled by its neighbours.
"""

from collections.abc import Sequence

from file_search.extract.model.grid import Grid
from file_search.extract.roles.features import Evidence, evidence_of
from file_search.extract.roles.rules import ROLES, Role
from file_search.extract.roles.shapes import Shape
from file_search.extract.roles.weights import LAYOUT
from file_search.process import deadlines

_IMPOSSIBLE = -1e6
_NOTHING = (0.0,) * (len(ROLES) - 1)


def roles_of(grid: Grid, shapes: Sequence[Shape]) -> list[Role]:
    evidence = list(evidence_of(grid, shapes))
    judged = dict(zip((row.position for row in evidence), _best_roles(evidence), strict=False))
    roles: list[Role] = []
    for position in range(len(shapes)):
        roles.append(judged.get(position) or roles[-1])
    return roles


def _best_roles(rows: Sequence[Evidence]) -> list[Role]:
    steps_to = list(zip(*((*LAYOUT[f"after_{role}"], 0) for role in ROLES), strict=True))
    scores, came_from = [0.0] * len(ROLES), list[list[int]]()
    for row in rows:
        deadlines.check()
        own = [*map(sum, zip(*(LAYOUT.get(name, _NOTHING) for name in sorted(row.features)), strict=True)), 0]
        arrivals = [list(map(sum, zip(scores, steps, strict=True))) for steps in steps_to]
        best = list(map(max, arrivals)) if came_from else scores
        came_from.append([arrival.index(max(arrival)) for arrival in arrivals])
        scores = [
            best[at] + (own[at] if role in row.possible else _IMPOSSIBLE) for at, role in enumerate(ROLES)
        ]
    path = [scores.index(max(scores))]
    for choice in came_from[:0:-1]:
        path.append(choice[path[-1]])
    return [ROLES[at] for at in reversed(path)]
