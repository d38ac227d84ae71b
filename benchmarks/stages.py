"""Some files indexed once, for the scripts that call the search's stages without the tool around them."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from benchmarks.asked.sets import Place
from benchmarks.common import CACHE
from file_search.extract import Document, ExtractOptions, cache_key, extract
from file_search.search import FileNames, Index, Segment
from file_search.search.query.terms import read_wordings
from file_search.search.rank.ranking import Ranking
from file_search.settings import NodeSettings


class Indexed:
    def __init__(self, files: Sequence[Path]) -> None:
        self._names = [path.name for path in files]
        self._documents = [_read(path) for path in files]
        self._segment = Segment(self._documents)
        self._selection = Index(self._documents, [(self._segment, at) for at in range(len(files))]).select()
        self._file_names = FileNames(self._names)

    def rank(self, query: str) -> Ranking:
        threshold = NodeSettings().fuzzy_threshold
        wordings = read_wordings(self._selection, [query], keyword=True, fuzzy=True, threshold=threshold)
        return Ranking(self._selection, wordings, self._file_names, fuzzy=True)

    def places(self, ranking: Ranking) -> list[Place]:
        """Where each passage of the pool is."""
        numbers = self._segment.boundaries.line_numbers[ranking.around.passages].tolist()
        return [
            (self._names[file], self._documents[file].page_of(number) or number)
            for file, number in zip(ranking.around.files.tolist(), numbers, strict=True)
        ]


def _read(path: Path) -> Document:
    data, options = path.read_bytes(), ExtractOptions()
    if path.suffix != ".pdf":
        return extract(path.name, data, options)
    kept = CACHE / "documents" / cache_key(path.name, sha256(data).hexdigest(), options)
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(extract(path.name, data, options).to_bytes())
    return Document.from_bytes(kept.read_bytes())
