"""Array types, and the few idioms that the index uses throughout."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from file_search.process import deadlines

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]

_CHUNK_BYTES = 1 << 17
BLOCK_ITEMS = 1 << 17


def blocks(count: int) -> Iterator[slice]:
    """That many items a block at a time, so that temporary arrays stay small and the deadline is checked."""
    for start in range(0, count, BLOCK_ITEMS):
        deadlines.check()
        yield slice(start, min(start + BLOCK_ITEMS, count))


def ranges(starts: Ints, counts: Ints) -> Ints:
    """`arange(start, start + count)` for each pair, end to end."""
    ends = counts.cumsum()
    values: Ints = (starts - ends + counts).repeat(counts)
    values += np.arange(len(values))
    return values


def run_starts(values: Ints, *, closed: bool = False) -> Flags:
    """Whether each value differs from the one before it; with `closed`, one more True follows."""
    flags = np.empty(len(values) + closed, bool)
    flags[:1] = flags[-1:] = True
    np.not_equal(values[1:], values[:-1], out=flags[1 : len(values)])
    return flags


def distinct(values: Ints) -> Ints:
    """The values in order, once each. Several times faster than `np.unique`, which hashes."""
    values = np.sort(values)
    return values[run_starts(values)]


def merged(*ordered: Ints) -> Ints:
    """Lists that are each in order, as one. A stable sort sees that they are, and only merges them."""
    values = np.concatenate(ordered)
    values.sort(kind="stable")
    return values


def among(values: Ints, ordered: Ints) -> Flags:
    """Whether each value is in `ordered`, which is not empty. `np.isin` would sort it again."""
    found: Flags = ordered.take(ordered.searchsorted(values), mode="clip") == values
    return found


def compact(offsets: Ints) -> Ints:
    """Increasing offsets, in half the memory where they allow."""
    return offsets.astype(np.int32) if offsets[-1] < 1 << 31 else offsets


def gaps(starts: Ints, end: int) -> Ints:
    """The distance from each start to the next, and from the last to `end`."""
    sizes = np.empty(len(starts), np.int64)
    np.subtract(starts[1:], starts[:-1], out=sizes[:-1])
    sizes[-1:] = end - starts[-1:].astype(np.int64)
    return sizes


def slices(text: bytes, starts: Ints, ends: Ints) -> list[bytes]:
    return list(map(text.__getitem__, map(slice, starts.tolist(), ends.tolist())))


def as_lines(text: bytes, starts: Ints, lengths: Ints) -> bytes:
    """The spans in turn, each between two line ends. Works a chunk at a time, to bound its memory."""
    codes = np.frombuffer(text, np.uint8)
    bounds = np.concatenate([[0], (lengths + 1).cumsum()])
    joined = np.empty(bounds[-1] + 1, np.uint8)
    for low in range(0, bounds[-1], _CHUNK_BYTES):
        deadlines.check()
        high = min(low + _CHUNK_BYTES, bounds[-1])
        first, end = bounds.searchsorted(low, "right") - 1, bounds.searchsorted(high)
        counts = np.diff(bounds[first : end + 1].clip(low, high))
        joined[low:high] = codes.take(
            (starts[first:end] - bounds[first:end] - 1).repeat(counts) + np.arange(low, high)
        )
    joined[bounds] = 10
    return joined.tobytes()


def eight_bytes(text: bytes, starts: Ints, lengths: Ints) -> NDArray[np.uint64]:
    """The first eight bytes of each span as a number, zero past its end. `text` ends in PADDING."""
    everywhere = np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))
    loaded: NDArray[np.uint64] = everywhere[starts]
    loaded &= _MASKS.take(lengths, mode="clip")
    return loaded


PADDING = b"\n" * 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def rank_within(groups: Ints) -> Ints:
    """For each item, how many earlier ones are of its group."""
    order = groups.argsort(kind="stable")
    ordered = groups.take(order)
    ranks = np.empty(len(groups), np.intp)
    ranks[order] = np.arange(len(groups)) - ordered.searchsorted(ordered)
    return ranks


def group_of(starts: Ints, items: Ints) -> Ints:
    """For each item, the last of `starts` that is not past it."""
    # With items of a wider type, numpy would first convert the whole of `starts`.
    return starts.searchsorted(items.astype(starts.dtype, copy=False), "right") - 1
