"""Ours, as an agent meets it: default settings on whole files, no language, the full JSON reply."""

import json
from collections.abc import Sequence
from pathlib import Path

from benchmarks.systems import TOP_K, Hit
from file_search import FileSearch


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._run = FileSearch(files=list(files), whole_files=True).run()
        self.last_reply = ""

    def search(self, query: str) -> list[Hit]:
        self.last_reply = self._run.call("file_search", {"query": query, "top_k": TOP_K, "mode": "both"})
        reply = json.loads(self.last_reply)
        if "error" in reply:
            raise RuntimeError(f"{query!r} gave {self.last_reply}")
        return [Hit(hit["file"], hit["line_number"], hit["snippet"]) for hit in reply["matches"]]
