"""The two sides of each race. A side runs in a fresh process, and returns seconds, imports aside."""

import os
import subprocess
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

from benchmarks.ratios import inputs
from benchmarks.systems import OURS, searcher_class
from file_search import FileSearch

Files = Sequence[Path]
Clock = Callable[[], float]

_PATTERN, _MATCHING_LINES = "status=200", 400_000


class Race(NamedTuple):
    english: str
    french: str
    beside: str
    target: float
    """The ratio of our time to theirs that we aim to stay under."""
    files: Callable[[Path], Files]
    ours: Callable[[Files], float]
    theirs: Callable[[Files], float]


def cpu_seconds() -> float:
    """Of this process and its workers, living or ended."""
    process = psutil.Process()
    return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))


def _timed(work: Callable[[], object], clock: Clock = perf_counter) -> float:
    """`work` returns something true if it did the whole job."""
    started = clock()
    if not work():
        raise SystemExit("One side gave a wrong answer, so its time means nothing.")
    return clock() - started


def read_pdfs(files: Files, clock: Clock) -> float:
    os.environ["FILE_SEARCH_OCR_LANGUAGES"] = "none"  # pdftotext reads no pictures.
    run = FileSearch(list(files), whole_files=True).run()
    return _timed(lambda: run.grep_files("Total", limit=0).total_matches, clock)


def pdftotext(files: Files, clock: Clock) -> float:
    commands = [["pdftotext", "-q", "-layout", str(path), "-"] for path in files]
    return _timed(lambda: all(map(subprocess.check_output, commands)), clock)


def search_workbook(files: Files) -> float:
    run = FileSearch(list(files), whole_files=True).run()
    return _timed(lambda: run.file_search("100000").total_keyword_matches)


def calamine(files: Files) -> float:
    load = import_module("python_calamine").load_workbook
    return _timed(lambda: len(load(files[0]).get_sheet_by_index(0).to_python()) > 100_000)


def grep(files: Files) -> float:
    """On a log that the run has read, as ripgrep's is in the page cache."""
    run = FileSearch(list(files), whole_files=True).run()
    run.grep_files("status=404 in 1 ms")
    return _timed(lambda: run.grep_files(_PATTERN).total_matches == _MATCHING_LINES)


def ripgrep(files: Files) -> float:
    command = ["rg", "--no-config", "-c", _PATTERN, str(files[0])]
    return _timed(lambda: int(subprocess.check_output(command)) == _MATCHING_LINES)


def first_sql(files: Files) -> float:
    """The median of many runs, so the one start of the worker does not count."""

    def ask(path: Path) -> object:
        with FileSearch([path], tables=True).run() as run:
            return run.query_tables("SELECT region, sum(quantity * price) FROM orders GROUP BY 1").rows

    return median(_timed(partial(ask, path)) for path in files)


def duckdb_connection(files: Files) -> float:
    connect = import_module("duckdb").connect
    return median(_timed(lambda: connect().close() is None) for _ in files)


def first_answer(files: Files, system: str) -> float:
    build = searcher_class(system)
    return _timed(lambda: build(files, "en").search("termination written notice"))


RACES = {
    "filings": Race(
        "Filings read whole, CPU time",
        "Rapports annuels lus en entier, temps de calcul",
        "`pdftotext -layout`",
        2.2,
        inputs.filings,
        partial(read_pdfs, clock=cpu_seconds),
        partial(pdftotext, clock=cpu_seconds),
    ),
    "long-pdf": Race(
        "One PDF of about 200 pages",
        "Un PDF d’environ 200 pages",
        "`pdftotext -layout`",
        1.4,
        inputs.long_pdf,
        partial(read_pdfs, clock=perf_counter),
        partial(pdftotext, clock=perf_counter),
    ),
    "workbook": Race(
        "A workbook of 100,000 rows, first answer",
        "Un classeur de 100 000 lignes, première réponse",
        "python-calamine",
        2.5,
        inputs.workbook,
        search_workbook,
        calamine,
    ),
    "grep": Race(
        "A grep that matches 400,000 lines of a log",
        "Un grep qui trouve 400 000 lignes d’un journal",
        "`rg -c`",
        5,
        inputs.log,
        grep,
        ripgrep,
    ),
    "first-sql": Race(
        "A new run's first SQL on a small table",
        "Premier SQL d’une exécution, sur un petit tableau",
        "`duckdb.connect()`",
        4,
        inputs.small_tables,
        first_sql,
        duckdb_connection,
    ),
    "small-files": Race(
        "10,000 small files, first answer",
        "10 000 petits fichiers, première réponse",
        "SQLite FTS5",
        1.5,
        inputs.small_files,
        partial(first_answer, system=OURS),
        partial(first_answer, system="fts5"),
    ),
}
