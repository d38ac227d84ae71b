"""A log's entries: each starts at a line with a timestamp, and holds the lines below it that have none."""

import re
from collections.abc import Iterator
from itertools import islice

from file_search.extract import Document
from file_search.process import deadlines
from file_search.structure.records.base import Place, Records, as_read, label_of
from file_search.structure.records.stamps import (
    BETWEEN,
    CLOCK,
    DAY,
    NO_DAY,
    days_of,
    time_of,
    time_since_1970,
)
from file_search.text.markers import FILLER

_SAMPLE_BYTES = 8_000
_DIGITS_AS_ZERO = bytes.maketrans(b"123456789", b"000000000")
_MAX_ENTRY_LINES = 1_000
_BLOCK_LINES = 20_000
_UP_TO_TIME_KEY = r'(?=[^\n]*[="]) [^\n]{0,2000}? ["\ ] (?:@?timestamp|\w*time|ts|\$?date|@t) "?[:=]\ ?"?'
_ENTRY = re.compile(
    rf"""^(?:
        (?: (?=\S) [^\n{{]{{0,80}}? | {_UP_TO_TIME_KEY} )                # after a level, an address or a key
        (?<!\d) (?P<day>{DAY}) {BETWEEN} (?P<clock>(?=\d+:\d+:){CLOCK}|\d\d:\d\d\b) (?:\ (?P<year>20\d\d)\])?
      | \[? (?P<bare_clock>\d\d:\d\d:\d\d(?:[.,]\d+)?)
      | (?P<short_day>\d{{6}}) \ (?P<short_clock>\d{{6}}) \b             # 250314 100500
      | (?: \[? | {_UP_TO_TIME_KEY} ) (?P<epoch>1\d{{9}}(?:\d{{3}}|\.\d+)?) \b
    )""",
    re.VERBOSE | re.MULTILINE,
)
_EVERY_LINE = re.compile(rf"(?:{_ENTRY.pattern})?[^\n]*+\n", _ENTRY.flags)
LEVEL = re.compile(r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERR(?:OR)?|SEVERE|FATAL|CRITICAL)\b|\[\d+\]")
# What follows the time in a chat: a name, and a colon.
_SPEAKER = re.compile(r"\]?(?: -)? (?:<\w+>|(?!\w+ [a-z])[^\W_a-z][^\n:\[\]=]{0,40}:|[+~][^\n:]{1,40}:) ")


def is_log(document: Document) -> bool:
    """A file named as a log is one. So is text whose first lines often start an entry, but for a chat."""
    if document.format not in ("text", "json") or document.tables:
        return document.format == "log"
    start = (document.readable or document.text)[:_SAMPLE_BYTES]
    # A search asks this of every file, and most have neither a clock nor a long number.
    if b"0:0" not in (shape := start.translate(_DIGITS_AS_ZERO)) and b"000000" not in shape:
        return False
    sample = start.decode(errors="ignore").replace(FILLER, "")
    lines = [*islice((line for line in sample.split("\n") if line[:1].strip()), 40)]
    entries = [(line, entry) for line in lines if (entry := _ENTRY.match(line))]
    if document.format == "json" and not sample.startswith('{"'):
        return False
    turns = sum(bool(_SPEAKER.match(line, entry.end())) and not LEVEL.search(line) for line, entry in entries)
    return len(entries) > 1 and 3 * len(entries) >= len(lines) and 2 * turns < len(entries)


class Log(Records):
    def label(self, document: Document, place: Place) -> str | None:
        for number in range(place.line_number, max(place.line_number - _MAX_ENTRY_LINES, 0), -1):
            if _ENTRY.match(line := as_read(document, number, number)):
                return label_of(line) if number < place.line_number or place.column else None
        return None


def times_of_lines(document: Document) -> Iterator[str]:
    """For each line of a log, the time of its entry, or nothing above the first."""
    stamps: list[tuple[str, ...]] = []
    for first in range(1, document.line_count + 1, _BLOCK_LINES):
        deadlines.check()
        block = document.readable_lines(first, min(first + _BLOCK_LINES - 1, document.line_count))
        stamps += _EVERY_LINE.findall(block.replace(FILLER, "") + "\n")
    days = days_of(f"{day} {year}".strip() or short_day for day, _, year, _, short_day, _, _ in stamps)
    time, last_stamp, today = "", None, NO_DAY
    for stamp in stamps:
        if stamp != last_stamp and any(stamp):
            last_stamp = stamp
            day, clock, year, bare_clock, short_day, short_clock, epoch = stamp
            if short_clock:
                clock = f"{short_clock[:2]}:{short_clock[2:4]}:{short_clock[4:]}"
            if epoch:
                time = time_since_1970(epoch) or ""
            elif bare_clock:
                time = time_of(today, bare_clock) or ""
            elif found := days.get(f"{day} {year}".strip() or short_day):
                today, time = found, time_of(found, clock) or ""
        yield time
