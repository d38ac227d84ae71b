"""Documents in, an immutable Index out; a query in, ranked lines out. No I/O."""

from collections.abc import Sequence

from file_search.extract import Document


class Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.nbytes = 2 * sum(len(document.text) for document in documents)
