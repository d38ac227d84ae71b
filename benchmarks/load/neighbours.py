"""What one account feels while two others send the heaviest calls and uploads that we know of.

    python -m benchmarks.load.neighbours [--seconds N] [--memory-budget-mb N]

Ten times a second, the third account searches and /health is asked: first alone, then beside them.
Each heavy account has three clients, of which one hangs up after a second. Exit status 1 if the third account
is refused, if its p99 grows more than fivefold, if /health ever takes a second, or if the server's resident
memory passes its budget by more than 200 MB.
"""

import argparse
import io
import itertools
import json
import multiprocessing
import statistics
import tempfile
import time
import zipfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks.common import positive
from benchmarks.load.client import (
    ALLOWED_OVER_MEGABYTES,
    MANY_MATCHES,
    Client,
    RefusedError,
    resident_megabytes,
)
from benchmarks.load.texts import text_of
from benchmarks.machine import describe_machine
from file_search import Attachment
from tests.server.process import Server

MARKET = Path(__file__).parents[2] / "examples" / "market"
QUERIES = ("Acme pricing", "How much notice is needed to terminate?", "governng law", '"flat fee"')
ROLES = ("waits", "hangs up", "uploads")
HEAVY_CALLS = [
    ("file_search", MANY_MATCHES),
    (
        "query_tables",
        {"sql": "SELECT city, count(DISTINCT customer), median(amount) FROM sales GROUP BY ALL"},
    ),
    ("grep_files", {"pattern": "a", "file": "short.log"}),
    ("query_tables", {"sql": "SELECT text, count(*) FROM lines GROUP BY ALL ORDER BY 2 DESC"}),
    ("grep_files", {"pattern": '".{0,1000}refund.{0,200}', "file": "a.json"}),
    ("grep_files", {"pattern": r"\w{1,400}\W\w{1,400}zz"}),
    ("file_search", {"query": '"' + "0 " * 900 + '1"'}),
    ("file_search", {"query": '"' + "__ " * 200 + 'signed"'}),
    (
        "file_search",
        {"query": " ".join(f"cust{n}x" for n in range(200)), "alternatives": ["Paris Oslo id"] * 4},
    ),
    ("file_search", {"query": "city Paris", "top_k": 25, "context_lines": 40, "offset": 100_000}),
    ("query_tables", {"sql": "SELECT count(*) FROM range(100000000000)"}),
]


def heavy_files() -> list[Attachment]:
    return [
        Attachment("a.json", text_of("json", 15)),
        Attachment("sales.csv", "id,customer,city,amount\n" + text_of("csv", 10)),
        Attachment("short.log", "a b\n" * 1_000_000),
        Attachment("zeros.txt", "0 " * 2_000_000 + "x 1"),
        Attachment("form.md", "# Form\n\nIBAN: " + "____ " * 2_000 + "(signed)\n"),
    ]


@cache
def heavy_uploads() -> list[Attachment]:
    """A log of identifiers, which is the dearest text to index, and an archive that expands 1,000 times."""
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as members:
        for number in range(40):
            members.writestr(f"{number}.html", "<p>a<b>b</b>" * 200_000)
    return [Attachment("ids.log", text_of("log", 11)), Attachment("pages.zip", archive.getvalue())]


def be_heavy(port: int, key: str, calls: str, role: str, until: float, first_turn: int) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    uploads = heavy_uploads() if role == "uploads" else []
    for turn in itertools.takewhile(lambda _: time.time() < until, itertools.count(first_turn)):
        with closing(Client(port, 1 if role == "hangs up" else max(until - time.time(), 1))) as client:
            try:
                if uploads:
                    file = uploads[turn % len(uploads)]
                    tool = client.tool(
                        key, [Attachment(file.name, file.data + b" " * turn)], whole_files=True
                    )
                    client.send(key, "POST", f"{tool}/file_search", {"query": "request"})
                else:
                    name, arguments = HEAVY_CALLS[turn % len(HEAVY_CALLS)]
                    client.send(key, "POST", f"{calls}/{name}", arguments)
                outcomes[f"{'upload' if uploads else name} answered"] += 1
            except TimeoutError:
                outcomes["hung up"] += 1
            except RefusedError as refusal:
                outcomes[str(refusal)] += 1
    return outcomes


def milliseconds(port: int, key: str, path: str, until: float) -> list[float]:
    times = []
    with closing(Client(port)) as client:
        for query in itertools.takewhile(lambda _: time.time() < until, itertools.cycle(QUERIES)):
            started = time.perf_counter()
            client.send(key, "GET" if path == "/health" else "POST", path, {"query": query})
            times.append(1_000 * (time.perf_counter() - started))
            time.sleep(0.1)
    return times


def summary(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100, method="inclusive")
    return {"p50_ms": round(cuts[49], 1), "p99_ms": round(cuts[98], 1), "max_ms": round(max(times), 1)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--seconds", type=positive, default=45, metavar="N", help="of each phase; default: 45"
    )
    parser.add_argument(
        "--memory-budget-mb", type=positive, default=1_024, metavar="N", help="default: 1,024"
    )
    options = parser.parse_args()
    seconds, budget = options.seconds, options.memory_budget_mb
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, tables=True, memory_budget_bytes=budget * 2**20) as server,
    ):
        third, *heavy = (server.create_key(name) for name in ("third", "heavy-1", "heavy-2"))
        with closing(Client(server.port)) as client:
            own = [Attachment(path.name, path.read_bytes()) for path in MARKET.iterdir()]
            search = f"{client.tool(third, own)}/file_search"
            tools = {key: client.tool(key, heavy_files(), whole_files=True, tables=True) for key in heavy}
            client.send(third, "POST", search, {"query": "first"})
        quiet = milliseconds(server.port, third, search, time.time() + seconds)
        # In a process of their own, so that they do not hold up the clients that are timed.
        with multiprocessing.get_context("spawn").Pool(1) as others, ThreadPoolExecutor() as pool:
            others.apply(prepare)
            until = time.time() + seconds
            # The accounts start at different calls, so that even a short phase has them all.
            starts = dict(zip(heavy, (0, len(HEAVY_CALLS) // 2), strict=True))
            roles = [
                (server.port, key, tools[key], role, until, starts[key]) for key in heavy for role in ROLES
            ]
            outcomes = others.apply_async(all_heavy, (roles,))
            health = pool.submit(milliseconds, server.port, third, "/health", until)
            beside = milliseconds(server.port, third, search, until)
            figures = {"quiet": summary(quiet), "beside": summary(beside), "health": summary(health.result())}
            outcome = outcomes.get()
            memory = {"budget_mb": budget, "peak_mb": round(resident_megabytes(server, peak=True))}
    print(json.dumps({"machine": describe_machine(), **figures, **memory, "heavy": outcome}, indent=2))
    return int(
        figures["beside"]["p99_ms"] > 5 * figures["quiet"]["p99_ms"]
        or figures["health"]["max_ms"] > 1_000
        or memory["peak_mb"] > budget + ALLOWED_OVER_MEGABYTES
    )


def prepare() -> None:
    """Making the uploads takes a core for seconds, which a real client would not take from the server."""
    heavy_uploads()


def all_heavy(roles: list[tuple[int, str, str, str, float, int]]) -> Counter[str]:
    with ThreadPoolExecutor(len(roles)) as pool:
        return sum(pool.map(lambda role: be_heavy(*role), roles), Counter[str]())


if __name__ == "__main__":
    raise SystemExit(main())
