"""Peak resident memory against the budget, while two accounts index more than it holds.

    python -m benchmarks.load.memory [--memory-budget-mb N]

For each kind of text, a new server gets eight files of 11 MB, read whole, four at a time. Each gets
a search that matches every line, and a statement over all its lines.
Exit status 1 if a search fails, or if the peak is more than 200 MB over the budget.
"""

import argparse
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.common import positive
from benchmarks.load.client import ALLOWED_OVER_MEGABYTES, MANY_MATCHES, Client, resident_megabytes
from benchmarks.load.texts import KINDS, text_of
from file_search import Attachment
from tests.server.process import Server

FILES, FILE_MEGABYTES, AT_ONCE = 8, 11, 4


def peak_megabytes(extension: str, budget_megabytes: int) -> int:
    text = text_of(extension, FILE_MEGABYTES)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, tables=True, memory_budget_bytes=budget_megabytes * 2**20) as server,
    ):
        keys = [server.create_key(name) for name in ("one", "two")]

        def search(number: int) -> None:
            key, file = keys[number % 2], Attachment(f"{number}.{extension}", f"{number}\n{text}")
            with closing(Client(server.port)) as client:
                calls = client.tool(key, [file], whole_files=True, tables=True)
                client.send(key, "POST", f"{calls}/file_search", MANY_MATCHES)
                client.send(key, "POST", f"{calls}/query_tables", {"sql": "SELECT count(*) FROM lines"})

        with ThreadPoolExecutor(AT_ONCE) as pool:
            list(pool.map(search, range(FILES)))
        return round(resident_megabytes(server, peak=True))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--memory-budget-mb", type=positive, default=256, metavar="N", help="default: 256")
    budget = parser.parse_args().memory_budget_mb
    peaks = {extension: peak_megabytes(extension, budget) for extension in KINDS}
    print(json.dumps({"budget_mb": budget, "peak_mb": peaks}, indent=2))
    return int(max(peaks.values()) > budget + ALLOWED_OVER_MEGABYTES)


if __name__ == "__main__":
    raise SystemExit(main())
