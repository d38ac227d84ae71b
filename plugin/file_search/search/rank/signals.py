"""The signals whose weighted sum is a passage's score. `weights.py` lists them, by name.

A term signal gives a value from 0 to 1 for each term and passage, which then counts by the term's share of
the query. A query signal gives one value for each passage. In the formulas, `has` is 1 where the stretch
holds the term, `count` is how often, and `size` is its length in bytes.
"""

import re
from itertools import compress, pairwise

import numpy as np

from file_search.search.index.arrays import Floats
from file_search.search.index.cutting import MAX_WORDS
from file_search.search.rank.shares import WeightedWording
from file_search.search.rank.surroundings import Surroundings

_SHORT_QUERY_TERMS = 4
_FIRST_PLACES = np.uint64(0b1111)
_SINGLE_VALUE = 0.7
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


def in_paragraph(around: Surroundings) -> Floats:
    """has(paragraph). The terms stand in different sentences of one paragraph, or items of one list."""
    return around.has.paragraph


def often_in_paragraph(around: Surroundings) -> Floats:
    """count / (count + 1 + size / 500), as in BM25. A paragraph that repeats `refund` is about it."""
    return around.count.paragraph / (around.count.paragraph + (1 + around.size.paragraph / 500))


def often_in_window(around: Surroundings) -> Floats:
    """count / (count + 0.5), within 250 bytes. In a PDF, the terms stand on lines next to each other."""
    return around.count.window / (around.count.window + 0.5)


def often_in_vicinity(around: Surroundings) -> Floats:
    """count / (count + 1), within 1,000 bytes. The part of a file that keeps speaking of it."""
    return around.count.vicinity / (around.count.vicinity + 1)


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


def opens_sentence(around: Surroundings) -> Floats:
    """has(passage), among a sentence's first four words. `The deposit is two months` is about the deposit."""
    is_early = (around.places & _FIRST_PLACES != 0) & (around.passages == around.starts.sentence)
    return np.where(is_early, around.has.passage, 0)


def is_row(around: Surroundings) -> Floats:
    """has(passage), in a table. Makes up for what a row cannot earn from its neighbours."""
    return around.has.passage * around.in_table


def is_title(around: Surroundings) -> Floats:
    """has(passage), in the title. It counts against it: every hit of the file already shows its title."""
    return around.has.passage * (around.passages < around.ends.title)


def all_in_line(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the line has every term of a short query. `acme refund` on one line, rather than on two."""
    return around.has.line[asked.rows].min(0) if 1 < len(asked.rows) <= _SHORT_QUERY_TERMS else 0.0


def all_in_sentence(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """From 0 to 1 as the sentence holds from 80% to all of a longer query: it is quoted, however it wraps."""
    if len(asked.rows) <= _SHORT_QUERY_TERMS:
        return 0.0
    return (5 * asked.share_of(around.has.sentence) - 4).clip(0)


def in_order(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The lesser share of each two terms that stand as the query has them: `notice of default`."""
    return _pairs_in_place(around, asked, [True] * (len(asked.rows) - 1))


def bound_in_order(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The same, for the parts of one identifier or quoted phrase: `TOKEN_EXPIRED` for `tokenExpired`."""
    words = pairwise(term.word for term in asked.wording.terms)
    return _pairs_in_place(
        around, asked, [one.piece == other.piece and not one.unspaced for one, other in words]
    )


def names_row(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """How nearly a row's label is the query, and the query the label. More for a row with more values.

    `Total assets | 411 | 364` for `total assets`, rather than `Total deferred tax assets | 27`.
    """
    if not around.row_labels:
        return 0.0
    variants = {name for term in asked.wording.terms for name in term.variants}
    named = np.zeros(len(around.passages))
    for at, (words, value_count) in around.row_labels.items():
        share_of_label = sum(len(word) for word in words if word in variants) / sum(map(len, words))
        named[at] = share_of_label**3 * (1 if value_count > 1 else _SINGLE_VALUE)
    values: Floats = named * asked.share_of(around.has.passage) ** 2
    return values


def is_brief(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """60 / (60 + size of the paragraph, from 20). In prose, a line on its own often leads to an answer."""
    return np.where(around.is_prose, 60 / (60 + around.size.paragraph.clip(20)), 0)


def opens_section(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """300 / (300 + the bytes before it on its page or in its section), but for a file's first."""
    is_later_section = around.is_prose & (around.starts.section > around.starts.file)
    return np.where(is_later_section, 300 / (300 + around.before.section), 0)


def has_year(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the query asks when and the passage has a year. `It opened in 1998`."""
    return around.holds(_YEAR) * 1.0 if asked.wording.query.asks_for == "date" else 0.0


def has_number(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """1 if the query asks how many and the passage has a number. `It has 40 staff`."""
    return around.holds(_NUMBER) * 1.0 if asked.wording.query.asks_for == "amount" else 0.0


def is_contents_entry(around: Surroundings, asked: WeightedWording) -> Floats | float:
    """The share of the query on a line that only points to a page. Against it: `13.5 Governing Law | 45`."""
    entries = around.contents_entries
    return entries * asked.share_of(around.has.line) if entries.any() else 0.0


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
