"""Load: many clients over many runs of real server processes, with every reply checked.

    python -m benchmarks.load [--data DIR] [--services] [--replicas N] [--memory-budget-mb N]

Each account has a tool with ten pinned files, and each run has one file of its own, so each has a segment
of its own. A reply is right only if it is, byte for byte, what Python gives on that run's files.
One turn in fifty lives a whole new run instead: start, upload, first call, end. Memory is read from /proc.
Exit status 1 on a wrong reply, another run's line, a refusal other than overload, or memory that grows.
"""

import argparse
import json
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.common import positive
from benchmarks.load.client import Client, RefusedError, resident_megabytes
from benchmarks.machine import describe_machine
from file_search import Attachment, FileSearch
from tests.server.process import Server
from tests.server.services import running_services

ACCOUNTS = 8
PINNED_FILES = 10
NEW_RUN_SHARE = 0.02
MAX_MEMORY_GROWTH = 0.1
EXAMPLES = Path(__file__).parents[2] / "examples"
CALLS = [
    ("file_search", {"query": "purchase order reference"}),
    ("file_search", {"query": "How much notice is needed to terminate the agreement?"}),
    ("file_search", {"query": "governng law jurisdicton"}),
    ("file_search", {"query": '"confidential information"', "mode": "keyword"}),
    ("grep_files", {"pattern": r"reference mark-\w+"}),
    ("read_file", {"file": "order.txt"}),
]


@dataclass
class Run:
    key: str
    tool_id: str
    id: str
    expected: list[bytes] = field(default_factory=list)

    def start(self, client: Client) -> Attachment:
        client.send(self.key, "POST", "/runs", {"id": self.id, "tool_id": self.tool_id})
        order = Attachment(
            "order.txt", f"Order form\n\nThe purchase order reference mark-{self.id} applies.\n".encode()
        )
        return client.upload(self.key, f"/runs/{self.id}/files", order)

    def call(self, client: Client, number: int) -> bytes:
        return client.send(self.key, "POST", f"/runs/{self.id}/calls/{CALLS[number][0]}", CALLS[number][1])


@dataclass
class Tally:
    calls: list[float] = field(default_factory=list)
    new_runs: int = 0
    faults: Counter[str] = field(default_factory=Counter)


def prepare(server: Server, keys: list[str], paths: list[Path], count: int) -> list[Run]:
    """The runs, each called once, with the replies that Python gives."""
    runs = []
    for account, key in enumerate(keys):
        with closing(Client(server.port)) as client:
            chosen = random.Random(account).sample(paths, PINNED_FILES)
            pinned = [client.upload(key, "/files/upload", Attachment(p.name, p.read_bytes())) for p in chosen]
            tool = json.loads(client.send(key, "POST", "/tools", {"file_ids": [file.id for file in pinned]}))
            for number in range(account, count, len(keys)):
                run = Run(key, tool["id"], f"run{number}")
                with FileSearch(pinned).run(files=[run.start(client)]) as reference:
                    run.expected = [reference.call(*call).encode() for call in CALLS]
                run.call(client, 0)
                runs.append(run)
    return runs


def drive(seed: int, port: int, runs: list[Run], deadline: float) -> Tally:
    chance, tally = random.Random(seed), Tally()
    with closing(Client(port)) as client:
        while (started := time.monotonic()) < deadline:
            run, number = chance.choice(runs), chance.randrange(len(CALLS))
            try:
                if chance.random() < NEW_RUN_SHARE:
                    run = Run(run.key, run.tool_id, f"new{chance.getrandbits(64):x}")
                    run.start(client)
                    reply = run.call(client, 0)
                    client.send(run.key, "DELETE", f"/runs/{run.id}")
                    tally.new_runs += 1
                    is_right = f"mark-{run.id} ".encode() in reply
                else:
                    reply = run.call(client, number)
                    tally.calls.append(time.monotonic() - started)
                    is_right = reply == run.expected[number]
            except RefusedError as refusal:
                tally.faults[str(refusal)] += 1
                continue
            tally.faults["wrong"] += not is_right
            tally.faults["foreign"] += bool(
                set(re.findall(rb"mark-((?:run|new)\w+)", reply)) - {run.id.encode()}
            )
    return tally


def measure(options: argparse.Namespace, stack: ExitStack) -> dict[str, Any]:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    store = stack.enter_context(running_services()).new_store() if options.services else {}
    settings = {**store, "data_dir": folder / "data", "memory_budget_bytes": options.memory_budget_mb * 2**20}
    servers = [stack.enter_context(Server(folder, **settings)) for _ in range(options.replicas)]
    at_rest = sum(map(resident_megabytes, servers))
    source = options.data / "contracts" / "files" if options.data else EXAMPLES
    paths = sorted(path for path in source.rglob("*") if path.suffix in (".txt", ".md", ".csv", ".pdf"))
    keys = [servers[0].create_key(f"account-{number}") for number in range(ACCOUNTS)]
    runs = prepare(servers[0], keys, paths, options.runs)

    started, memory = time.monotonic(), []
    with ThreadPoolExecutor(options.clients) as pool:
        work = [
            pool.submit(drive, seed, servers[seed % len(servers)].port, runs, started + options.seconds)
            for seed in range(options.clients)
        ]
        for _ in range(40):
            time.sleep(options.seconds / 40)
            memory.append(sum(map(resident_megabytes, servers)))
        tallies = [one.result() for one in work]
    seconds = time.monotonic() - started
    calls = statistics.quantiles([value for tally in tallies for value in tally.calls], n=100)
    faults = sum((tally.faults for tally in tallies), Counter[str]())
    return {
        "machine": describe_machine(),
        "calls": (count := sum(len(tally.calls) for tally in tallies)),
        "calls_per_second": round(count / seconds),
        "p50_ms": round(1_000 * calls[49]),
        "p99_ms": round(1_000 * calls[98]),
        "new_runs": sum(tally.new_runs for tally in tallies),
        "wrong_replies": faults.pop("wrong", 0),
        "replies_with_another_runs_line": faults.pop("foreign", 0),
        "refused_as_overload": faults.pop("429 too_many_requests", 0) + faults.pop("503 busy", 0),
        "other_refusals": dict(faults),
        "memory_at_rest_mb": round(at_rest),
        "memory_by_quarter_mb": [round(statistics.median(memory[at : at + 10])) for at in range(0, 40, 10)],
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--data", type=Path, help="the data folder, for its contracts; else examples/ is used"
    )
    parser.add_argument("--services", action="store_true", help="on PostgreSQL and SeaweedFS")
    defaults = {"replicas": 1, "clients": 64, "runs": 200, "seconds": 120, "memory-budget-mb": 2_048}
    for name, default in defaults.items():
        parser.add_argument(
            f"--{name}", type=positive, default=default, metavar="N", help=f"default: {default}"
        )
    with ExitStack() as stack:
        result = measure(parser.parse_args(), stack)
    print(json.dumps(result, indent=2))
    _, settled, _, last = result["memory_by_quarter_mb"]
    faults = ("wrong_replies", "replies_with_another_runs_line", "other_refusals")
    return int(any(result[fault] for fault in faults) or last > settled * (1 + MAX_MEMORY_GROWTH))


if __name__ == "__main__":
    raise SystemExit(main())
