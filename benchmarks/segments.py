"""What a run costs beside 13 MB of pinned files, when it brings a new file of 10 KB: in Python and over HTTP.

python -m benchmarks.segments --data DIR
"""

import ctypes
import gc
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import markdown_table, parser_for, positive, write_json
from benchmarks.results import Figures
from benchmarks.speed.corpora import WHOLE, files_of, make_queries
from benchmarks.wording import ENGLISH, Wording
from file_search import Attachment, FileSearch
from tests.server.process import Server

OWN_FILE_BYTES = 10_000

Search = Callable[[str], object]


class Door(NamedTuple):
    start_run: Callable[[dict[str, bytes]], Search]
    """Starts a run with those files of its own, and keeps it alive."""
    process: str
    """The process that holds the index, as /proc names it."""


@contextmanager
def in_python(files: Sequence[Path]) -> Iterator[Door]:
    node = FileSearch(list(files), whole_files=True)

    def start_run(own: dict[str, bytes]) -> Search:
        run = node.run(files=[Attachment(name, data) for name, data in own.items()])
        return lambda query: run.call("file_search", {"query": query})

    yield Door(start_run, "self")


@contextmanager
def over_http(files: Sequence[Path]) -> Iterator[Door]:
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        ids = [one for path in files for one in server.upload({path.name: path.read_bytes()})]
        tool_id = server.post("/tools", {"file_ids": ids, "whole_files": True})["id"]

        def start_run(own: dict[str, bytes]) -> Search:
            run_id = server.run(own, tool_id=tool_id)
            return lambda query: server.search(run_id, query)

        yield Door(start_run, str(server.process.pid))


def measure(door: Door, text: bytes, queries: Sequence[str], runs: int) -> dict[str, float]:
    """In Python a first answer includes starting its run. Over HTTP, that and the upload come first."""

    def timed(search: Search, query: str) -> float:
        started = time.perf_counter()
        search(query)
        return time.perf_counter() - started

    def first_answer(number: int) -> tuple[Search, float]:
        own = text[number * OWN_FILE_BYTES :][:OWN_FILE_BYTES].decode(errors="ignore")
        started = time.perf_counter()
        search = door.start_run({"order.txt": f"Order {number}\n{own}".encode()})
        starting = time.perf_counter() - started if door.process == "self" else 0
        return search, starting + timed(search, queries[number % len(queries)])

    with_own, cold = first_answer(0)
    pinned_only = door.start_run({})
    for query in queries:  # Untimed, so that neither run pays for outlining the files of its hits.
        pinned_only(query)
    later = [(timed(pinned_only, query), timed(with_own, query)) for query in queries]
    before = _resident_bytes(door.process)
    live = [first_answer(number) for number in range(1, runs + 1)]
    return {
        "cold_seconds": cold,
        "first_seconds": statistics.median(seconds for _, seconds in live),
        "run_bytes": (_resident_bytes(door.process) - before) / runs,
        "one_segment_seconds": statistics.median(one for one, _ in later),
        "two_segments_seconds": statistics.median(two for _, two in later),
    }


def _resident_bytes(process: str) -> int:
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)
    return int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024


def segments_table(figures: Figures, say: Wording) -> str:
    lines: dict[str, tuple[str, Callable[[float], str]]] = {
        "cold_seconds": (
            say("First answer of the first run", "Première réponse de la première exécution"),
            say.duration,
        ),
        "first_seconds": (
            say("First answer of each later run", "Première réponse des suivantes"),
            say.duration,
        ),
        "run_bytes": (say("Memory added by a live run", "Mémoire ajoutée par exécution ouverte"), say.size),
        "one_segment_seconds": (
            say("Later query, pinned files alone", "Requête suivante, fichiers épinglés seuls"),
            say.duration,
        ),
        "two_segments_seconds": (
            say("Later query, with the run's file", "Requête suivante, avec le fichier de l’exécution"),
            say.duration,
        ),
    }
    rows = [
        [label, *(show(door[name]) for door in figures.values())] for name, (label, show) in lines.items()
    ]
    return markdown_table([["", *figures], *rows])


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for(__doc__, needs="contracts")
    parser.add_argument("--runs", type=positive, default=50, help="runs kept alive (default: 50)")
    parser.add_argument("--queries", type=positive, default=200, help="later queries (default: 200)")
    options = parser.parse_args(arguments)
    files = files_of(WHOLE, options.data)
    queries = [query.typed for query in make_queries(files, options.queries)]
    # The runs' files are cut from the same contracts, so that they share the queries' words.
    text = b"".join(path.read_bytes() for path in files[:40])
    figures = {}
    for name, open_door in (("Python", in_python), ("HTTP", over_http)):
        with open_door(files) as door:
            figures[name] = measure(door, text, queries, options.runs)
    print(segments_table(figures, ENGLISH))
    if options.json:
        write_json(options.json, figures)


if __name__ == "__main__":
    main()
