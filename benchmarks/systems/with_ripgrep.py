"""ripgrep, as a process for each query: the first lines that hold any query word. No index, rank or typos."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from benchmarks.systems import TOP_K, Hit

_COMMAND = (
    "rg",
    "--no-config",
    "--ignore-case",
    "--fixed-strings",
    "--line-number",
    "--with-filename",
    "--null",
)


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._files = files

    def search(self, query: str) -> list[Hit]:
        words = [f"--regexp={word}" for word in query.split()]
        done = subprocess.run(
            [*_COMMAND, f"--max-count={TOP_K}", *words, "--", *self._files], capture_output=True
        )
        if done.returncode > 1:
            raise RuntimeError(done.stderr.decode())
        hits = []
        for line in filter(None, done.stdout.split(b"\n", TOP_K)[:TOP_K]):
            path, _, rest = line.decode().partition("\0")
            number, _, text = rest.partition(":")
            hits.append(Hit(Path(path).name, int(number), text))
        return hits
