"""SubRip and WebVTT. Each cue is a record: a hit shows its time, and a phrase runs on into the next cue."""

import html
import re
from dataclasses import replace

from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.escapes import blank, padded, with_readable
from file_search.text.markers import ASIDE

_TIMING = re.compile(r" *+[\d:.,]++ *+--> *+[\d:.,]++")
_MARKUP = re.compile(
    r"<v[.\w]*+ (?P<speaker>[^<>]*+)>|</?[\w:.]++[^<>]*+>|\{\\[^{}]*+\}|(?P<entity>&#?\w{1,32};)"
)


def read(data: bytes, options: ExtractOptions) -> Document:
    lines = data.decode().split("\n")[:-1]
    timings = [position for position, line in enumerate(lines) if _TIMING.match(line)]
    starts = [timing - _has_label(lines, timing) for timing in timings]
    records = []
    for start, timing, following in zip(starts, timings, [*starts[1:], len(lines)], strict=False):
        _read_cue(lines, start, timing, following)
        if following - start > 1:
            records.append((start + 1, following))
    return replace(with_readable(data, "\n".join(lines) + "\n"), records=tuple(records))


def _has_label(lines: list[str], timing: int) -> bool:
    """Whether the line above the timing numbers or names the cue."""
    label = lines[timing - 1].strip() if timing else ""
    stands_alone = timing < 2 or not lines[timing - 2].strip()
    return label.isdigit() or bool(label and stands_alone and not _TIMING.match(label))


def _read_cue(lines: list[str], start: int, timing: int, following: int) -> None:
    """Leave only the spoken words in the way. Label, time and speaker are set aside after them."""
    asides = lines[start : timing + 1]

    def unmark(markup: re.Match[str]) -> str:
        asides.append(markup["speaker"] or "")
        return padded(html.unescape(markup[0]), markup[0]) if markup["entity"] else blank(markup[0])

    for position in range(start, following):
        lines[position] = (
            blank(lines[position]) if position <= timing else _MARKUP.sub(unmark, lines[position])
        )
    lines[following - 1] += f" {ASIDE} " + " ".join(filter(None, asides))
