"""query_tables against DuckDB alone, on a generated CSV file.

    python -m benchmarks.sql --rows 1000000

Each side runs in a new process. The first query is timed from the file's path to the answer: for us that
holds reading the file, starting the worker and typing the columns; for DuckDB, read_csv into a table.
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

import duckdb

from benchmarks.common import markdown_table, positive, write_json
from file_search import FileSearch

QUERY = "SELECT region, count(*), round(sum(quantity * price), 2) FROM orders GROUP BY 1 ORDER BY 1"
_LATER_QUERIES = 9


class Timing(NamedTuple):
    first_seconds: float
    later_seconds: float
    answer: list[list[Any]]


def write_orders(path: Path, rows: int) -> None:
    chance = random.Random(0)
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8") as stream:
        stream.write("id,day,region,product,quantity,price,note\n")
        for number in range(1, rows + 1):
            day = f"2025-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            note = '"late, resent"' if chance.random() < 0.05 else "delivered"
            stream.write(
                f"{number},{day},Region {chance.randrange(20)},Product {chance.randrange(500)},"
                f"{chance.randint(1, 40)},{chance.randrange(100, 100_000) / 100:.2f},{note}\n"
            )


def _timed(start: float, query: Callable[[], Any]) -> Timing:
    answer = [list(row) for row in query()]
    first, later = perf_counter() - start, []
    for _ in range(_LATER_QUERIES):
        start = perf_counter()
        query()
        later.append(perf_counter() - start)
    return Timing(first, median(later), answer)


def with_duckdb(path: Path) -> Timing:
    start = perf_counter()
    with duckdb.connect() as connection:
        connection.execute("SET enable_progress_bar = false")
        connection.execute("CREATE TABLE orders AS FROM read_csv(?)", [str(path)])
        return _timed(start, lambda: connection.execute(QUERY).fetchall())


def with_file_search(path: Path) -> Timing:
    start = perf_counter()
    with FileSearch([path], tables=True).run() as run:
        return _timed(start, lambda: run.query_tables(QUERY).rows)


def measure(system: Callable[[Path], Timing], path: Path, repeats: int) -> Timing:
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes:
        first, later, answers = zip(*processes.map(system, [path] * repeats), strict=True)
    return Timing(median(first), median(later), answers[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rows", type=positive, default=1_000_000)
    parser.add_argument("--repeats", type=positive, default=5)
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results there")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_orders(path := Path(folder, "orders.csv"), options.rows)
        theirs, ours = (measure(system, path, options.repeats) for system in (with_duckdb, with_file_search))
    if ours.answer != theirs.answer:
        raise SystemExit(f"The answers differ: {ours.answer[:2]} and {theirs.answer[:2]}")
    seconds = {
        "DuckDB": theirs[:2],
        "query_tables": ours[:2],
        "Target": (3 * theirs.first_seconds, 2 * theirs.later_seconds + 0.02),
    }
    rows = [[name, *(f"{1000 * one:,.0f}" for one in times)] for name, times in seconds.items()]
    print(markdown_table([[f"{options.rows:,} rows", "First query, ms", "Later, ms"], *rows]))
    if options.json:
        write_json(options.json, {"rows": options.rows, "seconds": seconds})


if __name__ == "__main__":
    main()
