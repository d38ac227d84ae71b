"""Who is speaking, in transcripts, chat exports and subtitles."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from typing import NamedTuple

from file_search.extract import Document
from file_search.process import deadlines
from file_search.process.lazy import lazy_regex
from file_search.structure.labels import leading_label
from file_search.structure.reading import as_read, opening
from file_search.structure.records.base import Message, Place, Records, label_of
from file_search.structure.records.stamps import (
    BETWEEN,
    CLOCK,
    DAY,
    NO_DAY,
    days_of,
    time_into_recording,
    time_of,
)

_SAMPLE_BYTES = 20_000
_STAMP = rf"(?:(?P<day>{DAY}){BETWEEN})?(?P<clock>{CLOCK})"
_NAME = r"(?P<speaker>[^\W\da-zß-ÿ_][^\n:|\[\]()=\"“”*;?!]{0,59}?)"
_CAPITALISED = r"[A-ZÀ-Ý][\w'’-]*+(?:\.? (?:d[eu] |van |von )?[A-ZÀ-Ý][\w'’-]*+){0,3}"
# Each way of opening a turn. A file keeps to one.
_OPENINGS = [
    lazy_regex(rf"^{pattern}", re.MULTILINE)
    for pattern in (
        # [14/03/2025 10:05] Ana: …   14/03/2025, 10:05 - Ana: …   10:05:00 From Ana to Everyone: …
        # With no name, it is a line of the program's own, which ends the turn before it.
        rf"\u200e?[\[(]?{_STAMP}[\])]?(?: -)?\s(?:From +|<)?(?:(?P<speaker>[^\n:>]{{1,60}}?)\s?[:>](?=\s))?",
        # 0:0:1.5 --> 0:0:4.2, with Ana on the next line
        rf"{_STAMP} --> {CLOCK}\n+{_NAME}$",
        # Ana  10:05   Ana [10:05 AM]   Ana (00:10:05): …   with the words after it or below
        rf"(?:\*\*)?{_NAME}(?:\*\*)?\s{{1,4}}[\[(]?{_STAMP}(?:[\])]:?|:?[ \t]*$)",
        # Ana: …   **Ana:** …   Ms LOPEZ (Lyon): …   Mme Lopez. – …
        rf"(?:\*\*)?{_NAME}(?: \([^\n()]{{1,60}}\))?(?:\*\*)?(?:\s?:(?:\*\*)?(?=\s)|\.\s[–—](?=\s))",
        # ana: …   assistant: …
        r"(?P<speaker>[a-z][\w.-]{1,30}):(?= )",
        # The record of a parliament or a court.   Mme Ana Roux, ministre. …   Mr. LI. …   Q. …
        rf"(?P<speaker>[QAR]|(?:Mr?s?\.|Mme) (?:l[ea] [\w-]+|{_CAPITALISED}))(?:, [^\n.]{{1,80}})?\.\s",
        # Ana Roux -- Chief Executive   with the words below
        rf"(?P<alone>)(?P<speaker>{_CAPITALISED})(?:(?: --| [-–—]|,) [A-Z][^\n.?!]{{1,80}})?$",
    )
]
_VOICE = lazy_regex(
    r"<v[.\w]*+ ([^<>]*+)>|^(?:- )?([A-ZÀ-Ý][\w.'’-]*+(?: [A-ZÀ-Ý\d][\w.'’-]*+){0,3}) ?:\s", re.MULTILINE
)
_CUE_START = lazy_regex(r"([\d:.,]+) *-->")
_SPEECH = lazy_regex(r"[.?!…]\W*$|(?:\S+\s+){6}")
_TALK = lazy_regex(r"\?|\b(?:I|[Jj]e|[Tt]hanks?|[Mm]erci|Yes|Yeah|Okay|Oui)\b|\b[Jj]['’]")
_TITLE_CHARACTERS = 300


class _Turn(NamedTuple):
    line_number: int
    speaker: str
    day: str
    clock: str
    length: int


class Transcript(Records):
    """Most prose has no turns, which its first lines show."""

    def __init__(self, document: Document) -> None:
        sample = opening(document, _SAMPLE_BYTES)
        self._turns: list[_Turn] = []
        # Ten times quicker than `finditer`, which tries every character for the start of a line.
        starts = [0, *(line_end.end() for line_end in re.finditer(r"\n(?=.)", sample))]
        for pattern in _OPENINGS:
            if _is_a_conversation(sample, [*filter(None, map(partial(pattern.match, sample), starts))]):
                self._turns = _turns(as_read(document, 1, document.line_count), pattern)
                break
        self.nbytes = 200 + 300 * len(self._turns)

    def label(self, document: Document, place: Place) -> str | None:
        count = bisect_right(self._turns, place.line_number, key=lambda turn: turn.line_number)
        if not count or not (turn := self._turns[count - 1]).speaker:
            return None
        if turn.line_number == place.line_number and not place.column:
            return None
        return label_of(turn.speaker, f"{turn.day} {turn.clock}".strip())

    def messages(self, document: Document) -> Iterator[Message]:
        has_halves = any(turn.clock.rstrip(".")[-1:] in ("M", "m") for turn in self._turns)
        days = days_of((turn.day for turn in self._turns), month_first=has_halves)
        clocks = [turn.clock for turn in self._turns if turn.clock]
        is_recording = bool(clocks) and not days and not has_halves and int(clocks[0].partition(":")[0]) == 0
        ends = [*(turn.line_number - 1 for turn in self._turns[1:]), document.line_count]
        for turn, end in zip(self._turns, ends, strict=False):
            if turn.speaker:
                day = days.get(turn.day) if turn.day else NO_DAY
                time = time_into_recording(turn.clock) if is_recording else time_of(day, turn.clock)
                text = as_read(document, turn.line_number, end)[turn.length :].strip()
                yield Message(turn.line_number, time, turn.speaker, None, text)


def _is_a_conversation(text: str, matches: list[re.Match[str]]) -> bool:
    """Whether a few people take turns through much of `text`."""
    named = [match for match in matches if match["speaker"]]
    if named and named[0].groupdict().get("day") and 10 * len(named) >= text.count("\n"):
        return True
    counts = Counter(speaker for speaker, _ in groupby(match["speaker"] for match in named))
    regulars = [match for match in named if counts[match["speaker"]] > 1]
    if len(counts) < 2 or 3 * len(regulars) < len(named) or not regulars:
        return False
    if "clock" in named[0].re.groupindex:
        return True
    # "Source:" or "Example:" recurs too, but does not alternate with others.
    alternates = 3 * counts.total() >= 2 * len(named)
    is_dense = len(text) < 2_500 * len(regulars) and named[0].start() < len(text) / 2
    is_numbered = any(leading_label(match["speaker"]) for match in regulars)
    return alternates and is_dense and not is_numbered and _is_speech(text, named)


def _is_speech(text: str, named: list[re.Match[str]]) -> bool:
    """Whether sentences follow the names. In a form, labels recur over short values."""
    ends = [*(match.start() for match in named[1:]), len(text)]
    said = [text[match.end() : end].strip() for match, end in zip(named, ends, strict=True)]
    if 3 * sum(bool(_SPEECH.search(words[-200:])) for words in said) < 2 * len(said):
        return False
    # Headings and defined terms stand over sentences too, but nobody says "I" or asks a question there.
    starts_at_once = named[0].start() < _TITLE_CHARACTERS and "alone" not in named[0].re.groupindex
    return starts_at_once or 3 * sum(bool(_TALK.search(words, 0, 300)) for words in said) >= len(said)


def _turns(text: str, pattern: re.Pattern[str]) -> list[_Turn]:
    turns: list[_Turn] = []
    line_number, offset = 1, 0
    for match in pattern.finditer(text):
        deadlines.check()
        line_number, offset = line_number + text.count("\n", offset, match.start()), match.start()
        parts = match.groupdict("")
        speaker = parts["speaker"].strip("\u200e~\u202f ")
        turns.append(_Turn(line_number, speaker, parts.get("day", ""), parts.get("clock", ""), len(match[0])))
    if "clock" in pattern.groupindex:
        return turns
    # "For example:" may start a line inside a turn. A speaker speaks again, or is written as a name is.
    counts = Counter(turn.speaker for turn in turns)
    opens_most_lines = 3 * len(turns) > 2 * sum(map(bool, text.split("\n")))
    turns = [
        turn
        for turn in turns
        if (counts[turn.speaker] > 1 and (turn.speaker.count(" ") < 3 or _is_a_name(turn.speaker)))
        or (_is_a_name(turn.speaker) and (" " in turn.speaker or turn.speaker.isupper() or opens_most_lines))
    ]
    return turns if len({turn.speaker for turn in turns}) > 1 else []


def _is_a_name(words: str) -> bool:
    """`Ana`, `ana`, `Ms de la Cruz`, `Speaker 2`, `M. le président`."""
    return not words.partition(" ")[2].rpartition(" ")[2].islower() or words.startswith(("M. ", "Mme "))


class Subtitles(Records):
    """The reader has made a record of each cue."""

    def label(self, document: Document, place: Place) -> str | None:
        first, last = document.record_of(place.line_number)
        if first == place.line_number and not place.column:
            return None
        return label_of(*_cue(document.lines(first, last)))

    def messages(self, document: Document) -> Iterator[Message]:
        for first, last in document.records:
            speaker, clock = _cue(document.lines(first, last))
            text = " ".join(as_read(document, first, last).split()).removeprefix(f"{speaker}: ")
            yield Message(first, time_into_recording(clock or ""), speaker, None, text)


def _cue(text: str) -> tuple[str | None, str | None]:
    """Its speaker, and when it starts."""
    voice, start = _VOICE.search(text), _CUE_START.search(text)
    return (voice[1] or voice[2]) if voice else None, start[1] if start else None
