"""What the cache on disk saves a new process: `file-search search`, from its start to its end.

Measured on the company filings read whole, and on 2,000 documents: the contracts in pieces, one in four as a
Word file. Each is searched with an empty cache, again, and once more after one file has changed.
"""

import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import docx

from benchmarks.common import parser_for, write_json
from benchmarks.machine import describe_machine

COMMAND = Path(sys.executable).with_name("file-search")
DOCUMENTS = 2_000
REPEATS = 3
SETTLING_SECONDS = 3  # A file that is younger is hashed again by every run.


def search(folder: Path, cache: Path) -> dict[str, float]:
    """Its seconds, and its CPU seconds with those of its workers."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [COMMAND, "search", "research and development", folder, "--whole-files", "--cache-dir", cache]
    subprocess.run(command, check=True, capture_output=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {"seconds": round(seconds, 2), "cpu_seconds": round(cpu_seconds, 2)}


def measure(folder: Path, cache: Path) -> dict[str, dict[str, float]]:
    def changed(number: int) -> dict[str, float]:
        (folder / "notes.txt").write_text(f"Research and development, note {number}.\n")
        return search(folder, cache)

    def median(runs: list[dict[str, float]]) -> dict[str, float]:
        return {name: statistics.median(run[name] for run in runs) for name in runs[0]}

    (folder / "notes.txt").write_text("Notes.\n")
    time.sleep(SETTLING_SECONDS)
    return {
        "first": search(folder, cache),
        "unchanged": median([search(folder, cache) for _ in range(REPEATS)]),
        "one_file_changed": median([changed(number) for number in range(REPEATS)]),
    }


def write_documents(contracts: Path, folder: Path) -> None:
    text = "".join(path.read_text("utf-8") for path in sorted(contracts.iterdir()))
    size = len(text) // DOCUMENTS
    folder.mkdir()
    for number in range(DOCUMENTS):
        piece = text[number * size : (number + 1) * size]
        if number % 4:
            (folder / f"{number}.txt").write_text(piece, "utf-8")
            continue
        document = docx.Document()
        for line in piece.splitlines():
            document.add_paragraph(line)
        document.save(str(folder / f"{number}.docx"))


def main() -> None:
    options = parser_for(__doc__, "asked").parse_args()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "filings").mkdir()
        for path in (options.data / "asked" / "en-finance" / "files").iterdir():
            shutil.copyfile(path, root / "filings" / path.name)
        write_documents(options.data / "contracts" / "files", root / "documents")
        results = {kind: measure(root / kind, root / f"{kind}-cache") for kind in ("filings", "documents")}
    print(json.dumps(report := {"machine": describe_machine(), **results}, indent=2))
    if options.json:
        write_json(options.json, report)


if __name__ == "__main__":
    main()
