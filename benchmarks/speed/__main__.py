"""Time and memory on the contracts, each system in fresh processes.

python -m benchmarks.speed --data DIR --systems all                every text, beside the peers
python -m benchmarks.speed --data DIR --corpora 13mb --rounds 1    one text, ours alone
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.common import ROOT, choose, parser_for, positive, show_progress, write_json
from benchmarks.machine import describe_machine, version_of
from benchmarks.results import Figures
from benchmarks.speed.corpora import CORPORA, SMALL, TENFOLD, WHOLE, Query, files_of, make_queries
from benchmarks.speed.tables import figures_table
from benchmarks.systems import OURS
from benchmarks.wording import ENGLISH

SYSTEMS = (OURS, "fts5", "tantivy", "bm25s", "ripgrep", "difflib", "difflib_pruned")

_INDEXES = (OURS, "fts5", "tantivy")
COMPARED = {
    WHOLE: (*_INDEXES, "bm25s", "ripgrep"),
    SMALL: (*_INDEXES, "bm25s", "ripgrep", "difflib", "difflib_pruned"),
    TENFOLD: _INDEXES,
}
# What takes seconds needs fewer repeats to give a steady figure.
_MOST_QUERIES = {"ripgrep": 50, "difflib": 15, "difflib_pruned": 50}


def rounds_for(corpus: str, system: str, rounds: int) -> int:
    return 1 if system.startswith("difflib") or corpus == TENFOLD else rounds


def probe(system: str, files: Sequence[Path], queries: Sequence[Query], cpu_time: bool) -> dict[str, float]:
    job = {"system": system, "files": list(map(str, files)), "queries": queries, "cpu_time": cpu_time}
    command = [sys.executable, "-m", "benchmarks.speed.probe"]
    done = subprocess.run(command, input=json.dumps(job).encode(), stdout=subprocess.PIPE, cwd=ROOT)
    if done.returncode:
        raise SystemExit(f"{system} failed on {files[0].parent}; its error is above.")
    figures: dict[str, float] = json.loads(done.stdout)
    if not figures["first_lines"]:
        raise SystemExit(f"{system} found nothing for {queries[0].typed!r}, so its time means nothing.")
    return figures


def measure(data: Path, pairs: Sequence[tuple[str, str]], rounds: int, count: int, cpu_time: bool) -> Figures:
    files = {corpus: files_of(corpus, data) for corpus in dict(pairs)}
    # The larger corpora are asked the same queries as the text that they were made from.
    sources = {corpus: SMALL if corpus == SMALL else WHOLE for corpus in files}
    queries = {source: make_queries(files_of(source, data), count + 2) for source in set(sources.values())}
    # Reading them also puts the files in the page cache, for every system alike.
    sizes = {
        corpus: {"files": len(paths), "bytes": sum(len(path.read_bytes()) for path in paths)}
        for corpus, paths in files.items()
    }
    samples = defaultdict(list)
    # Systems take turns, so that a slow moment of the machine falls on them all.
    for turn in range(rounds):
        for corpus, system in pairs:
            if turn < rounds_for(corpus, system, rounds):
                show_progress(f"round {turn + 1}: {system} on {corpus}")
                later = _MOST_QUERIES.get(system, count)
                asked = queries[sources[corpus]][: later + 2]
                samples[corpus, system].append(probe(system, files[corpus], asked, cpu_time))
    figures: Figures = {corpus: {} for corpus in files}
    for (corpus, system), taken in samples.items():
        figures[corpus][system] = {name: statistics.median(one[name] for one in taken) for name in taken[0]}
    return {"figures": figures, "corpora": sizes, "rounds": rounds, "queries": count}


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for(__doc__, needs="contracts")
    parser.add_argument("--corpora", default="all", help=f"all, or some of {','.join(CORPORA)}")
    parser.add_argument("--systems", default=OURS, help=f"all, or some of {','.join(SYSTEMS)}")
    parser.add_argument(
        "--rounds", type=positive, default=5, help="fresh processes for each figure (default: 5)"
    )
    parser.add_argument("--queries", type=positive, default=300, help="later queries in each (default: 300)")
    parser.add_argument(
        "--cpu-time",
        action="store_true",
        help="for a busy machine; leaves out ripgrep",
    )
    options = parser.parse_args(arguments)
    systems = choose(parser, options.systems, SYSTEMS)
    if "ripgrep" in systems and (options.cpu_time or not shutil.which("rg")):
        print("ripgrep is left out: it needs `rg` on PATH, and wall-clock time.", file=sys.stderr)
        systems.remove("ripgrep")
    corpora = choose(parser, options.corpora, CORPORA)
    pairs = [(corpus, system) for corpus in corpora for system in COMPARED[corpus] if system in systems]
    if not pairs:
        parser.error("those corpora and systems have nothing in common")

    load = os.getloadavg()[0]
    results = measure(options.data, pairs, options.rounds, options.queries, options.cpu_time)
    results |= {
        "load": load,
        "machine": describe_machine(),
        "versions": {system: version_of(system) for system in systems},
    }
    show_progress("")
    print(figures_table(results, ENGLISH))
    if options.json:
        write_json(options.json, results)


if __name__ == "__main__":
    main()
