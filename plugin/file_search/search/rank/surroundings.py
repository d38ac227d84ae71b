"""What the signals read: for each passage of the pool, how much of each term stands around it."""

import re

import numpy as np

from file_search.process import deadlines
from file_search.process.lazy import cached_property
from file_search.search.index.arrays import Flags, Floats, Ints
from file_search.search.index.boundaries import Stretches
from file_search.search.index.selection import Selection
from file_search.search.rank.names import FileNames
from file_search.search.rank.occurrences import FULL_CREDIT, Occurrences

_MAX_TEXT_BYTES = 1_000
_LABEL = re.compile(rb"([a-z\x80-\xff](?:[^|;,\n]|, ){0,200})([|;,]?)")
_WORD = re.compile(r"[^\W\d_]+")


class Surroundings:
    """Arrays are by term and passage, or by passage alone."""

    def __init__(
        self, selection: Selection, occurrences: Occurrences, names: FileNames, passages: Ints
    ) -> None:
        self._selection = selection
        self.passages = passages
        self.files = files = selection.files_of(passages)
        self.is_prose: Flags = selection.is_prose.take(files)
        shifts = selection.shifts.take(files)
        edges = np.empty((len(Stretches._fields), 2, len(passages)), np.int64)
        distances = np.empty(edges.shape)
        self.in_table: Flags = np.empty(len(passages), bool)
        self.contents_entries: Flags = np.empty(len(passages), bool)
        for segment, own in selection.by_segment(files):
            local = (passages - shifts)[own]
            boundaries, slots = segment.boundaries, selection.slots.take(files[own])
            edges[..., own] = around = boundaries.around(local, slots)
            distances[..., own] = boundaries.distances.take(around)
            self.in_table[own] = boundaries.in_table.take(local)
            self.contents_entries[own] = boundaries.in_contents.take(local)
        edges += shifts
        self.starts: Stretches[Ints] = Stretches(*edges[:, 0])
        self.ends: Stretches[Ints] = Stretches(*edges[:, 1])
        self.size: Stretches[Floats] = Stretches(*(distances[:, 1] - distances[:, 0]))
        """In bytes."""
        self.before: Stretches[Floats] = Stretches(*(distances[0, 0] - distances[:, 0]))
        """The bytes from the start of each stretch to the passage."""

        bounds = occurrences.first_from(edges.ravel()).reshape(len(occurrences.terms), *edges.shape)
        deadlines.check()
        credit = occurrences.credit_before.take(bounds)
        counts = (credit[:, :, 1] - credit[:, :, 0]).swapaxes(0, 1) / FULL_CREDIT
        self.count: Stretches[Floats] = Stretches(*counts)
        """How often the term is there. A variant counts for its credit."""
        self.has: Stretches[Floats] = Stretches(*np.minimum(counts, 1))
        """The same, up to 1. A file's name is a part of its title."""
        for row, term in enumerate(occurrences.terms):
            if (named := names.holding(term.correction or term.word.text)) is not None:
                self.has.title[row, named.take(selection.positions.take(files))] = 1
        self.lacks: Floats = 1 - self.has.sentence
        """Whether the passage's own sentence lacks the term."""
        self.places = occurrences.places(bounds[:, 0, 0], bounds[:, 0, 1])
        """Where the term is in the passage, as bits."""

    def texts(self, chosen: Ints) -> list[bytes]:
        """The start of the search text at these positions in the pool."""
        return self._selection.texts(self.passages.take(chosen), _MAX_TEXT_BYTES) if len(chosen) else []

    @cached_property
    def row_labels(self) -> dict[int, tuple[list[str], int]]:
        """By position in the pool: the words of a row's label, and how many cells follow it."""
        rows, labels = (self.in_table & (self.passages == self.starts.line)).nonzero()[0], {}
        for at, text in zip(rows.tolist(), self.texts(rows), strict=True):
            label = _LABEL.search(text)
            if label and label[2] and (words := _WORD.findall(label[1].decode(errors="ignore"))):
                labels[at] = words, text.rstrip(b"|").count(label[2], label.end(1))
        return labels

    def holds(self, pattern: re.Pattern[bytes]) -> Flags:
        return self._selection.have(self.passages, pattern)
