"""The signals whose weighted sum is a passage's score. Their weights are in `weights.SIGNALS`.

A term signal gives a value from 0 to 1 for each term and passage, which then counts by the term's share of
the query. A query signal gives one value for each passage. To add one: write its function, list it below,
give it a weight, and run `python -m benchmarks.fit`. In the formulas, `has` is 1 where the stretch holds the
term, `count` is how often, and `size` is its length in bytes.
"""

import re
from collections.abc import Callable
from itertools import compress, pairwise

import numpy as np

from file_search.search.index.arrays import Floats
from file_search.search.index.cutting import MAX_WORDS
from file_search.search.rank.shares import WeightedWording
from file_search.search.rank.surroundings import Surroundings

_YEAR = re.compile(rb"[12](?<![0-9].)[0-9]{3}\b")
_NUMBER = re.compile(rb"[0-9](?<!\w.)(?!(?<=[12])[0-9]{3}\b)")  # But not a year.


def in_passage(around: Surroundings) -> Floats:
    """has(passage). Of a wrapped sentence, the line with `notice` comes first."""
    return around.has.passage


def in_sentence(around: Surroundings) -> Floats:
    """has(sentence). `notice period` is found where a line ends between the two."""
    return around.has.sentence


def in_previous_sentence(around: Surroundings) -> Floats:
    """has(previous sentence), if its own lacks the term. `Acme is large. It costs $29.` for `Acme cost`."""
    return around.has.previous_sentence * around.lacks


def often_in_line(around: Surroundings) -> Floats:
    """count / (count + 0.7 + size / 600), as in BM25. A line that repeats `refund` is about it."""
    return around.count.line / (around.count.line + (0.7 + around.size.line / 600))


def often_in_paragraph(around: Surroundings) -> Floats:
    """count / (count + 1 + size / 500). The same, where the paragraph is wrapped or is a list."""
    return around.count.paragraph / (around.count.paragraph + (1 + around.size.paragraph / 500))


def often_in_window(around: Surroundings) -> Floats:
    """count / (count + 0.5), within 250 bytes. In a PDF, the terms stand on lines next to each other."""
    return around.count.window / (around.count.window + 0.5)


def in_section(around: Surroundings) -> Floats:
    """has(page or section). `capital expenditure 2022`, where the year is elsewhere on the page."""
    return around.has.section


def in_opening(around: Surroundings) -> Floats:
    """has(first 120 bytes of the page or section). Any line of the page that opens with `Balance Sheets`."""
    return around.has.opening


def in_heading(around: Surroundings) -> Floats:
    """has(heading), if its sentence and the title lack the term. `Seats cost $29` under `Acme`."""
    return around.has.heading * around.lacks * (1 - around.has.title)


def in_header(around: Surroundings) -> Floats:
    """has(the table's header), for a row that lacks the term. `Fernhill,15%` under `company,discount`."""
    return around.has.heading * around.lacks * around.in_table


def in_title(around: Surroundings) -> Floats:
    """has(the file's title or name). Of two lines on travel, the one in `travel.md`."""
    return around.has.title


def left_to_title(around: Surroundings) -> Floats:
    """has(title or name), if its sentence lacks the term. The subject goes unsaid: `It costs $29`."""
    return around.has.title * around.lacks


def often_in_file(around: Surroundings) -> Floats:
    """count / (count + 1 + size / 2000). The file that keeps speaking of `Acme`."""
    return around.count.file / (around.count.file + (1 + around.size.file / 2000))


def left_to_file(around: Surroundings) -> Floats:
    """count / (count + 6), if its sentence lacks the term. The same, for a subject that no title names."""
    return around.count.file / (around.count.file + 6) * around.lacks


def is_row(around: Surroundings) -> Floats:
    """has(passage), in a table. Makes up for what a row cannot earn from its neighbours."""
    return around.has.passage * around.in_table


def is_heading(around: Surroundings) -> Floats:
    """has(passage), in a heading. `## Trial period` leads to the whole answer."""
    return around.has.passage * (
        (around.passages < around.ends.heading) & (around.passages >= around.ends.title)
    )


def is_title(around: Surroundings) -> Floats:
    """has(passage), in the title. It counts against it: every hit of the file already shows its title."""
    return around.has.passage * (around.passages < around.ends.title)


def all_in_line(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the line has every term of a short query. `acme refund` on one line, rather than on two."""
    return around.has.line[asked.rows].min(0) if asked.is_short else 0.0


def in_order(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The lesser share of each two terms that stand as the query has them: `notice of default`."""
    return _pairs_in_place(around, asked, [True] * (len(asked.rows) - 1))


def bound_in_order(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The same, for the parts of one identifier or quoted phrase: `TOKEN_EXPIRED` for `tokenExpired`."""
    words = pairwise(term.word for term in asked.wording.terms)
    return _pairs_in_place(
        around, asked, [one.piece == other.piece and not one.unspaced for one, other in words]
    )


def has_year(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the query asks when and the passage has a year. `It opened in 1998`."""
    return around.holds(_YEAR) * 1.0 if asked.wording.query.asks_for == "date" else 0.0


def has_number(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the query asks how many and the passage has a number. `It has 40 staff`."""
    return around.holds(_NUMBER) * 1.0 if asked.wording.query.asks_for == "amount" else 0.0


def is_contents_entry(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The share of the query on a line that only points to a page. Against it: `13.5 Governing Law | 45`."""
    entries = around.contents_entries
    return entries * (asked.shares[:, None] * around.has.line).sum(0) if entries.any() else 0.0


def _pairs_in_place(around: Surroundings, asked: WeightedWording, counted: list[bool]) -> Floats | float:
    """Over the `counted` pairs of successive terms: whether they are as far apart here as in the query."""
    pairs = [
        (first, second, min(abs(other.word.place - one.word.place), MAX_WORDS - 1))
        for (first, second), (one, other) in compress(
            zip(pairwise(asked.rows), pairwise(asked.wording.terms), strict=True), counted
        )
    ]
    if not pairs:
        return 0.0
    firsts, seconds, steps = np.array(pairs).T
    is_in_place = around.places[firsts] << steps.astype(np.uint64)[:, None] & around.places[seconds] != 0
    credits = np.minimum(around.has.passage[firsts], around.has.passage[seconds]) * is_in_place
    total: Floats = (credits * np.minimum(asked.shares[firsts], asked.shares[seconds])[:, None]).sum(0)
    return total


TERM_SIGNALS: tuple[Callable[[Surroundings], Floats], ...] = (
    in_passage,
    in_sentence,
    in_previous_sentence,
    often_in_line,
    often_in_paragraph,
    often_in_window,
    in_section,
    in_opening,
    in_heading,
    in_header,
    in_title,
    left_to_title,
    often_in_file,
    left_to_file,
    is_row,
    is_heading,
    is_title,
)
QUERY_SIGNALS: tuple[Callable[[Surroundings, WeightedWording], Floats | float], ...] = (
    all_in_line,
    in_order,
    bound_in_order,
    has_year,
    has_number,
    is_contents_entry,
)
