"""Runs one system on one set, and scores it."""

import random
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.sets import Case, CaseSet
from benchmarks.systems import OURS, Hit, searcher_class

DIFFLIB_SAMPLE = 50
"""difflib is hundreds of times slower than the rest, so it gets a seeded sample of each set."""

_QUICKER_TWIN = {"difflib": "difflib_pruned"}


@dataclass(frozen=True)
class Outcome:
    case: Case
    hits: list[Hit]
    reply_characters: int

    @property
    def rank(self) -> int | None:
        return self.case.rank_in(self.hits)


@dataclass(frozen=True)
class Score:
    """Hits are percentages. Reply sizes are ours alone: a peer gives no reply to measure."""

    cases: int
    hit_at_5: float
    hit_at_1: float
    median_reply_characters: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        ranks = [outcome.rank for outcome in outcomes]
        sizes = [outcome.reply_characters for outcome in outcomes]
        return cls(
            cases=len(ranks),
            hit_at_5=round(100 * (len(ranks) - ranks.count(None)) / len(ranks), 2),
            hit_at_1=round(100 * ranks.count(1) / len(ranks), 2),
            median_reply_characters=round(statistics.median(sizes)),
        )


def sample(case_set: CaseSet, size: int | None) -> CaseSet:
    if size is None or size >= len(case_set.cases):
        return case_set
    return replace(case_set, cases=tuple(random.Random(0).sample(case_set.cases, size)))


def outcomes(system: str, case_set: CaseSet) -> Iterator[Outcome]:
    groups: dict[tuple[Path, ...], list[Case]] = defaultdict(list)
    for case in case_set.cases:
        groups[case_set.files_for(case)].append(case)
    for files, cases in groups.items():
        if system == OURS:
            yield from _ask_ours(files, cases)
        else:
            yield from _ask_peer(system, files, case_set.language, cases)


def peer_score(system: str, case_set: CaseSet) -> Score | None:
    """None where the peer does not apply."""
    if system == "minilm" and case_set.language not in ("en", "agent"):
        return None
    return Score.of(list(outcomes(system, sample(case_set, DIFFLIB_SAMPLE if system == "difflib" else None))))


def _ask_ours(files: Sequence[Path], cases: Sequence[Case]) -> Iterator[Outcome]:
    from benchmarks.systems.with_file_search import Searcher

    searcher = Searcher(files, language="")
    for case in cases:
        hits = searcher.search(case.query)
        yield Outcome(case, hits, len(searcher.last_reply))


def _ask_peer(system: str, files: Sequence[Path], language: str, cases: Sequence[Case]) -> Iterator[Outcome]:
    from benchmarks.systems.languages import LANGUAGES
    from benchmarks.systems.windows import Windows

    if language not in LANGUAGES:
        raise SystemExit(f"The peers need a set's name to start with one of: {', '.join(LANGUAGES)}.")
    searcher, windows = (
        searcher_class(_QUICKER_TWIN.get(system, system))(files, language),
        Windows(files, language),
    )
    for case in cases:
        yield Outcome(case, [windows.cut(hit, case.query) for hit in searcher.search(case.query)], 0)
