"""How often the answer's line is among the first five hits, and how often it is first.

python -m benchmarks.ranking --data DIR                           ours, on every set
python -m benchmarks.ranking --data DIR --systems all             beside the peers
python -m benchmarks.ranking --data DIR --sets 'fr-*' --misses    with what we miss
"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.common import choose, markdown_table, parser_for, positive, show_progress
from benchmarks.known_items import known_item_sets
from benchmarks.results import update_json
from benchmarks.scoring import Outcome, Score, outcomes, peer_score, sample
from benchmarks.sets import OWN_CASES, CaseSet, read_sets
from benchmarks.systems import LABELS, OURS, TOP_K
from benchmarks.systems.lines import read_lines

SYSTEMS = (OURS, "fts5", "bm25s", "tantivy", "difflib", "minilm")

PUBLIC_SETS = (
    "en-sentence",
    "en-typos",
    "en-wrapped",
    "en-paragraph",
    "en-contracts",
    "fr-sentence",
    "fr-typos",
    "fr-wrapped",
    "fr-paragraph",
)

Scores = dict[str, dict[str, Score]]
"""By set, then by system."""


def all_sets(data: Path) -> dict[str, CaseSet]:
    found = (*read_sets(data / "retrieval"), *read_sets(OWN_CASES), *known_item_sets(data))
    sets = {one.name: one for one in found}
    return {name: sets[name] for name in PUBLIC_SETS if name in sets} | sets


def describe_miss(case_set: CaseSet, outcome: Outcome) -> dict[str, Any]:
    case = outcome.case
    lines = read_lines(next(path for path in case_set.files if path.name == case.file))
    return {
        "set": case_set.name,
        **asdict(case),
        "rank": outcome.rank,
        "wanted": [lines[number - 1] for number in case.lines],
        "hits": [hit._asdict() for hit in outcome.hits],
    }


def print_miss(miss: dict[str, Any]) -> None:
    print(f"[{miss['set']}] {miss['query']}")
    if miss["snippet_has"]:
        print(f"  snippet must hold: {miss['snippet_has']}")
    for number, text in list(zip(miss["lines"], miss["wanted"], strict=True))[:TOP_K]:
        print(f"  want {miss['file']}:{number}  {text[:300]}")
    for rank, hit in enumerate(miss["hits"], 1):
        print(f"  {rank:>4} {hit['file']}:{hit['line_number']}  {hit['snippet'][:160]!r}")
    print()


def table(scores: Scores, systems: list[str]) -> str:
    peers = [system for system in systems if system != OURS]
    header = ["Set", "Cases", "hit@5", "hit@1", "Reply", *(LABELS[peer] for peer in peers)]
    rows = [header]
    for name, by_system in scores.items():
        row = [name, str(max((score.cases for score in by_system.values()), default=0))]
        if ours := by_system.get(OURS):
            row += [f"{ours.hit_at_5:.1f}", f"{ours.hit_at_1:.1f}", f"{ours.median_reply_characters:,}"]
        else:
            row += [""] * 3
        for peer in peers:
            score = by_system.get(peer)
            row.append(f"{score.hit_at_5:.1f} / {score.hit_at_1:.1f}" if score else "")
        rows.append(row)
    return markdown_table(rows)


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for(__doc__, needs="retrieval")
    parser.add_argument("--sets", default="all", help="names or globs, with commas (default: all)")
    parser.add_argument("--systems", default=OURS, help=f"all, or some of {','.join(SYSTEMS)}")
    parser.add_argument("--sample", type=positive, metavar="N", help="a seeded sample of each set")
    parser.add_argument(
        "--misses",
        type=int,
        nargs="?",
        const=TOP_K,
        choices=range(1, TOP_K + 1),
        metavar="K",
        help="print the cases that we do not answer in the first K hits (default: 5)",
    )
    parser.add_argument(
        "--dump", type=Path, metavar="FILE", help="write those cases there instead, as JSON lines"
    )
    options = parser.parse_args(arguments)
    sets = all_sets(options.data)
    systems = choose(parser, options.systems, SYSTEMS)

    scores: Scores = {}
    misses = []
    for name in choose(parser, options.sets, sets):
        case_set = sample(sets[name], options.sample)
        scores[name] = {}
        for system in systems:
            show_progress(f"{name}: {system}")
            if system == OURS:
                ours = list(outcomes(OURS, case_set))
                scores[name][OURS] = Score.of(ours)
                if options.misses or options.dump:
                    missed = (one for one in ours if not one.rank or one.rank > (options.misses or TOP_K))
                    misses += [describe_miss(case_set, one) for one in missed]
            elif score := peer_score(system, case_set):
                scores[name][system] = score

    show_progress("")
    if options.dump:
        lines = (json.dumps(miss, ensure_ascii=False) + "\n" for miss in misses)
        options.dump.write_text("".join(lines), encoding="utf-8")
    else:
        for miss in misses:
            print_miss(miss)
    print(table(scores, systems))
    print("Hits are in %; a peer's are hit@5 / hit@1. Reply is our median JSON reply, in characters.")
    if options.json:
        plain = {name: {system: asdict(one) for system, one in row.items()} for name, row in scores.items()}
        update_json(options.json, plain)


if __name__ == "__main__":
    main()
