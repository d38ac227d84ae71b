"""A log's entries: each starts at a line with a timestamp, and holds the lines below it that have none."""

import re
from collections.abc import Iterator
from itertools import islice
from sys import intern

from file_search.extract import Document
from file_search.process import deadlines
from file_search.process.lazy import lazy_regex
from file_search.structure.reading import as_read, opening
from file_search.structure.records.base import Place, Records, label_of
from file_search.structure.records.stamps import (
    BETWEEN,
    CLOCK,
    DAY,
    NO_DAY,
    days_of,
    time_of,
    time_since_1970,
)

_SAMPLE_BYTES = 8_000
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
_MAX_ENTRY_LINES = 1_000
_BLOCK_LINES = 20_000
# What may stand before a timestamp. After the words of a sentence, it is only mentioned.
_LEVEL_OR_ADDRESS = r"(?=\S) (?: (?!\ [a-z]+\ [^\[-]) [^\n{] ){0,80}?"
_UP_TO_TIME_KEY = r'(?=[^\n]*[="]) [^\n]{0,2000}? ["\ ] (?:@?timestamp|\w*time|ts|\$?date|@t) "?[:=]\ ?"?'
_ENTRY = lazy_regex(
    rf"""^(?:
        (?: {_LEVEL_OR_ADDRESS} | {_UP_TO_TIME_KEY} )
        (?<!\d) (?P<day>{DAY}) {BETWEEN} (?P<clock>(?=\d+:\d+:){CLOCK}|\d\d:\d\d\b) (?:\ (?P<year>20\d\d)\])?
      | \[? (?P<bare_clock>\d\d:\d\d:\d\d(?:[.,]\d+)?)
      | (?P<short_day>\d{{6}}) \ (?P<short_clock>\d{{6}}) \b             # 250314 100500
      | (?: \[? | {_UP_TO_TIME_KEY} ) (?P<epoch>1\d{{9}}(?:\d{{3}}|\.\d+)?) \b
    )""",
    re.VERBOSE | re.MULTILINE,
)
_EVERY_LINE = lazy_regex(rf"(?:{_ENTRY.pattern})?[^\n]*+\n", _ENTRY.flags)
_NOT_INDENTED = lazy_regex(r"\S")
_LEVEL = lazy_regex(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|FATAL|CRITICAL)\b|\[\d+\]")
# What follows the time in a chat: a name, and a colon.
_SPEAKER = lazy_regex(r"\]?(?: -)? (?:<\w+>|(?!\w+ [a-z])[^\W_a-z][^\n:\[\]=]{0,40}:|[+~][^\n:]{1,40}:) ")


def is_log(document: Document) -> bool:
    """A file named as a log is one. So is text whose first lines often start an entry, but for a chat."""
    if document.format not in ("text", "json") or document.tables:
        return document.format == "log"
    start = (document.readable or document.text)[:_SAMPLE_BYTES]
    # A search asks this of every file, and most have neither a clock nor a long number.
    if b"0:0" not in (shape := start.translate(_DIGITS_AS_ZERO)) and b"000000" not in shape:
        return False
    sample = opening(document, _SAMPLE_BYTES)
    lines = [*islice((line for line in sample.split("\n") if line[:1].strip()), 40)]
    entries = [(line, entry) for line in lines if (entry := _ENTRY.match(line))]
    if document.format == "json" and not sample.startswith('{"'):
        return False
    turns = sum(
        bool(_SPEAKER.match(line, entry.end())) and not _LEVEL.search(line) for line, entry in entries
    )
    return len(entries) > 1 and 3 * len(entries) >= len(lines) and 2 * turns < len(entries)


class Log(Records):
    def label(self, document: Document, place: Place) -> str | None:
        """In a log with no timestamps, an entry starts at each line that is not indented."""
        above = range(place.line_number, max(place.line_number - _MAX_ENTRY_LINES, 0), -1)
        for starts_entry in (_ENTRY.match, _NOT_INDENTED.match):
            for number in above:
                if starts_entry(line := as_read(document, number)):
                    return label_of(line) if number < place.line_number or place.column else None
        return None


def times_of_lines(document: Document) -> Iterator[str]:
    """For each line of a log, the time of its entry, or nothing above the first."""
    written_days: list[str] = []
    clocks: list[str] = []
    for first in range(1, document.line_count + 1, _BLOCK_LINES):
        deadlines.check()
        block = as_read(document, first, min(first + _BLOCK_LINES - 1, document.line_count)) + "\n"
        for day, clock, year, bare_clock, short_day, short_clock, epoch in _EVERY_LINE.findall(block):
            if epoch:
                day, _, clock = (time_since_1970(epoch) or "").partition(" ")
            elif short_day:
                day, clock = short_day, f"{short_clock[:2]}:{short_clock[2:4]}:{short_clock[4:]}"
            written_days.append(intern(f"{day} {year}" if year else day))
            clocks.append(clock or bare_clock)
    days = days_of(written_days)
    time, today = "", NO_DAY
    for day, clock in zip(written_days, clocks, strict=True):
        if clock and (not day or day in days):
            today = days.get(day, today)
            time = time_of(today, clock) or ""
        yield time
