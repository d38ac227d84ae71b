"""A segment: the index of some documents, built once and then only read, as in Tantivy.

It holds no Document and no file name, so every run that has those texts can share it.
"""

import io
from collections.abc import Sequence
from dataclasses import fields

import numpy as np

from file_search.extract import Document
from file_search.process import deadlines
from file_search.process.lazy import cached_property
from file_search.search.index.arrays import Flags, Ints
from file_search.search.index.batches import index_batches
from file_search.search.index.boundaries import Boundaries, find_boundaries
from file_search.search.index.cutting import PLACE_BITS
from file_search.search.index.memory import peak_bytes
from file_search.search.index.merging import merge_cuts, merge_postings, merge_texts, merge_words
from file_search.search.index.templates import line_templates
from file_search.search.index.vocabulary import Vocabulary
from file_search.search.language.languages import LANGUAGES

SEGMENT_VERSION = 5
"""Goes up whenever the same documents would give other bytes."""

_ARRAYS = (
    "postings",
    "posting_starts",
    "batch_starts",
    "batch_columns",
    "languages",
    "has_escapes",
    "has_marks",
)
# Fewer marker words than this say nothing of a file's language: it may be a table or a list.
_MIN_MARKERS = 3


class Segment:
    text: bytes
    """The search text of every document, end to end."""
    boundaries: Boundaries
    vocabulary: Vocabulary
    postings: Ints
    """For each word in turn, its occurrences: the passage's number, then the place in it."""
    posting_starts: Ints
    batch_starts: Ints
    batch_columns: Ints
    """Places in `text`, and their columns in their lines: landmarks inside a line of megabytes."""
    languages: Ints
    """By document, as are the next two: a position in `LANGUAGES`, or -1."""
    has_escapes: Flags
    has_marks: Flags
    """Of emphasis or quotation, which a phrase steps over."""

    def __init__(self, documents: Sequence[Document]) -> None:
        batches = index_batches(documents)
        self.text, self.batch_starts = merge_texts(batches)
        self.batch_columns = np.array([*(batch.column for batch in batches), 0])
        cuts = [batch.cuts for batch in batches]
        self.vocabulary, words = merge_words(batches, self.text, self.batch_starts)
        self.postings, self.posting_starts = merge_postings(batches, words)
        merged = merge_cuts(cuts, self.batch_starts)
        del words, cuts
        self.boundaries = find_boundaries(merged, int(self.batch_starts[-1]), documents)
        self.languages = self._tell_languages()
        self.has_escapes = np.array([document.readable is not None for document in documents], bool)
        self.has_marks = np.array([document.format == "markdown" for document in documents], bool)
        self.has_marks |= self._quotes() & self.boundaries.wraps

    @staticmethod
    def peak_bytes(documents: Sequence[Document]) -> int:
        """The most memory that building takes, the finished segment included."""
        return peak_bytes(documents)

    @property
    def nbytes(self) -> int:
        arrays = [*vars(self.boundaries).values(), *(getattr(self, name) for name in _ARRAYS)]
        templates = 8 * len(self.boundaries.lines)
        return (
            len(self.text) + self.vocabulary.nbytes + templates + sum(int(array.nbytes) for array in arrays)
        )

    @cached_property
    def templates(self) -> Ints:
        """Only logs and page furniture need them."""
        with deadlines.paused():
            return line_templates(self.text, self.batch_starts, self.boundaries)

    def to_bytes(self) -> bytes:
        arrays = (
            vars(self.boundaries)
            | self.vocabulary.to_arrays()
            | {name: getattr(self, name) for name in _ARRAYS}
        )
        stream = io.BytesIO()
        np.savez(
            stream,
            allow_pickle=False,
            version=SEGMENT_VERSION,
            text=np.frombuffer(self.text, np.uint8),
            **arrays,
        )
        return stream.getvalue()

    @staticmethod
    def from_bytes(data: bytes) -> "Segment":
        """The reverse of `to_bytes`. It runs no code, and raises ValueError on damage or another version."""
        segment = Segment.__new__(Segment)
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
                if arrays["version"] != SEGMENT_VERSION:
                    raise ValueError("it is of another version")
                segment.text = arrays["text"].tobytes()
                segment.boundaries = Boundaries(*(arrays[field.name] for field in fields(Boundaries)))
                segment.vocabulary = Vocabulary.from_arrays(arrays)
                vars(segment).update({name: arrays[name] for name in _ARRAYS})
        except Exception as error:  # zipfile and numpy have a dozen ways to report damage.
            raise ValueError(f"not a segment: {error}") from error
        return segment

    def postings_of(self, spelling: str) -> Ints:
        if (word := self.vocabulary.find(spelling)) is None:
            return self.postings[:0]
        return self.postings[self.posting_starts[word] : self.posting_starts[word + 1]]

    def _quotes(self) -> Flags:
        """Whether each document has a line that starts with `>`, as in a reply to a mail."""
        lines = self.boundaries.line_starts[:-1]
        quoting = lines[np.frombuffer(self.text, np.uint8)[self.boundaries.offsets[lines]] == ord(">")]
        quotes: Flags = np.diff(quoting.searchsorted(self.boundaries.file_starts)) > 0
        return quotes

    def _tell_languages(self) -> Ints:
        edges = (self.boundaries.file_starts.astype(np.int64) << PLACE_BITS).astype(self.postings.dtype)

        def counts(words: Sequence[str]) -> Ints:
            before = (self.postings_of(word).searchsorted(edges) for word in words)
            return np.diff(sum(before, np.zeros(len(edges), np.int64)))

        markers = np.array([counts(language.markers) for language in LANGUAGES])
        # In a few sentences, words that other languages share may stand in for one marker.
        support = np.array([counts(language.shared_markers) for language in LANGUAGES]) >= _MIN_MARKERS
        scores = markers + support
        return np.where(scores.max(axis=0) >= _MIN_MARKERS, scores.argmax(axis=0), -1).astype(np.int8)
