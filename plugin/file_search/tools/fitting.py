"""Makes hits fit a reply: context goes first, the farthest lines before the nearest, then the last hits."""

from collections.abc import Sequence
from typing import TypeVar

from file_search.tools.locations import Location
from file_search.tools.sizes import clipped, count_within, json_size

LocationT = TypeVar("LocationT", bound=Location)

_LIST_CHARACTERS = len('"before":[],')


def fitted(matches: Sequence[LocationT], room: int) -> list[LocationT]:
    """The first `matches`, with as much context as `room` allows. One always stays, so paging moves on."""
    kept = [match.model_copy(update={"before": [], "after": []}) for match in matches]
    del kept[max(count_within(kept, room), 1) :]
    if kept and json_size(kept[0]) > room:
        _strip(kept[0], room)
    room -= sum(map(json_size, kept))
    for distance in range(max((len(side) for one in matches for side in (one.before, one.after)), default=0)):
        for match, whole in zip(kept, matches, strict=False):
            above, below = whole.before[::-1][distance : distance + 1], whole.after[distance : distance + 1]
            room -= sum(json_size(line) + _LIST_CHARACTERS * (not distance) for line in above + below)
            if room < 0:
                return kept
            match.before, match.after = above + match.before, match.after + below
    return kept


def _strip(match: Location, room: int) -> None:
    """Keep what a citation needs, for a hit that alone outweighs a small budget."""
    match.references, match.highlights = [], []
    match.header = match.first_field = match.section = None
    if (excess := json_size(match) - room) > 0:
        match.column = match.column or 1
        match.snippet = clipped(match.snippet, max(json_size(match.snippet) - excess - 20, 40))
        match.end_line_number = match.line_number + lines if (lines := match.snippet.count("\n")) else None
