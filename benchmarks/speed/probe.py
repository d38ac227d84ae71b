"""Measures one system on one corpus, in a process of its own: a job on standard input, figures on output.

The clock starts once the system is imported. Memory is the growth of the process's resident set, without the
pages of shared libraries, so it counts what C and Rust allocate too. It is measured on Linux only.
"""

import ctypes
import gc
import json
import re
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from benchmarks.systems import OURS, searcher_class

_STATUS = Path("/proc/self/status")


def _settled_memory() -> dict[str, int]:
    """The kernel's counts in bytes, once what is free has been handed back to it."""
    if not _STATUS.exists():
        return {}
    gc.collect()
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
    return {name: int(size) * 1024 for name, size in re.findall(r"(\w+):\s+(\d+) kB", _STATUS.read_text())}


def measure(system: str, files: list[str], queries: list[Any], cpu_time: bool) -> dict[str, float]:
    """The first query is the cold one, the second opens our next run, and the rest are later queries."""
    clock = time.process_time if cpu_time else time.perf_counter
    (first, _), (second, _), *later = queries
    paths = list(map(Path, files))
    build = searcher_class(system)
    before = _settled_memory()

    started = clock()
    searcher = build(paths, "en")
    hits = searcher.search(first)
    figures = {"first_seconds": clock() - started, "first_lines": len(hits)}

    times, complete = [], 0
    for typed, meant in later:
        started = clock()
        hits = searcher.search(typed)
        times.append(clock() - started)
        complete += any(all(word in hit.snippet.lower() for word in meant) for hit in hits)
    if later:
        figures |= {
            "later_seconds": statistics.median(times),
            "complete_share": complete / len(later),
        }

    # After the queries, so that whatever is built lazily counts.
    # ripgrep works in another process.
    if system != "ripgrep" and (after := _settled_memory()):
        figures["held_bytes"] = after["RssAnon"] - before["RssAnon"]
        figures["peak_bytes"] = after["VmHWM"] - after["RssFile"] - before["RssAnon"]

    if system == OURS:
        del searcher
        started = clock()
        build(paths, "en").search(second)
        figures["next_run_seconds"] = clock() - started
    return figures


if __name__ == "__main__":
    print(json.dumps(measure(**json.load(sys.stdin))))
