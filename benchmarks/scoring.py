"""Runs one system on one set, and scores it."""

import hashlib
import json
import random
import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from benchmarks.common import CACHE, write_json
from benchmarks.machine import version_of
from benchmarks.sets import Case, CaseSet
from benchmarks.systems import OURS, Hit, searcher_class

DIFFLIB_SAMPLE = 50
"""difflib is hundreds of times slower than the rest, so it gets a seeded sample of each set."""

_QUICKER_TWIN = {"difflib": "difflib_pruned"}
_SLOW_PEERS = ("difflib", "minilm")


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
    longest_reply_characters: int

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        ranks = [outcome.rank for outcome in outcomes]
        sizes = [outcome.reply_characters for outcome in outcomes]
        return cls(
            cases=len(ranks),
            hit_at_5=100 * (len(ranks) - ranks.count(None)) / len(ranks),
            hit_at_1=100 * ranks.count(1) / len(ranks),
            median_reply_characters=round(statistics.median(sizes)),
            longest_reply_characters=max(sizes),
        )


def sample(case_set: CaseSet, size: int | None) -> CaseSet:
    if size is None or size >= len(case_set.cases):
        return case_set
    return replace(case_set, cases=tuple(random.Random(0).sample(case_set.cases, size)))


def outcomes(system: str, case_set: CaseSet) -> Iterator[Outcome]:
    groups: dict[tuple[Path, ...], list[Case]] = defaultdict(list)
    by_name = {path.name: path for path in case_set.files}
    for case in case_set.cases:
        groups[(by_name[case.file],) if case.only_this_file else case_set.files].append(case)
    for files, cases in groups.items():
        if system == OURS:
            yield from _ask_ours(files, cases)
        else:
            yield from _ask_peer(system, files, case_set.language, cases)


def peer_score(system: str, case_set: CaseSet) -> Score | None:
    """None where the peer does not apply. A slow peer's score is kept until its code or the set changes."""
    if system == "minilm" and case_set.language not in ("en", "agent"):
        return None
    if system not in _SLOW_PEERS:
        return Score.of(list(outcomes(system, case_set)))
    if system == "difflib":
        case_set = sample(case_set, DIFFLIB_SAMPLE)
    kept = CACHE / "peers" / f"{system}-{case_set.name}-{_fingerprint(system, case_set)}.json"
    if not kept.exists():
        write_json(kept, asdict(Score.of(list(outcomes(system, case_set)))))
    return Score(**json.loads(kept.read_bytes()))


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


def _fingerprint(system: str, case_set: CaseSet) -> str:
    here = Path(__file__).parent
    code = [here / "sets.py", here / "scoring.py", *sorted(here.glob("systems/*.py"))]
    digest = hashlib.sha256(repr((version_of(system), case_set.cases)).encode())
    for path in (*code, *case_set.files):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
