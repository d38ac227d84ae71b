"""The Index: a corpus's documents and their places in segments, and the way of a search through its stages.

parse (`query.terms`), candidates, score, fuse and page (`rank`), then snippets.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from file_search.extract import Document
from file_search.search import working_memory
from file_search.search.index.arrays import Ints, distinct, ranges
from file_search.search.index.selection import Place, Selection
from file_search.search.query.near_misses import lines_near, near_misses
from file_search.search.query.respelling import find_matches
from file_search.search.query.terms import Wording, read_wordings
from file_search.search.rank.bands import Reason, assign_bands
from file_search.search.rank.candidates import Candidates, find_candidates
from file_search.search.rank.names import FileNames
from file_search.search.rank.paging import RankedLine, best_lines, last_match
from file_search.search.rank.ranking import Ranking, rank
from file_search.search.rank.shares import WeightedQuery, weigh_terms
from file_search.search.snippets.hits import Hit, make_hits

_NEAR_MISSES_NAMED = 8
_LINES_READ_FOR_HIDDEN = (10, 50, 250)


@dataclass(frozen=True, kw_only=True)
class Request:
    """`limit` hits from `offset` on, each at most `width` characters. Documents go by their positions."""

    text: str
    alternatives: Sequence[str] = ()
    keyword: bool
    fuzzy: bool
    threshold: float
    width: int
    offset: int
    limit: int
    per_file: int | None = None
    highlight: bool = False
    names: FileNames
    positions: Sequence[int] | None = None
    """The documents to search, if not all."""
    superseded: Collection[int] = ()
    """Those whose hits come after the others."""
    logs: Collection[int] = ()
    """Those where lines that repeat a hit but for its numbers come after the distinct ones."""


@dataclass(slots=True)
class Results:
    """All but the hits and their count is about the query, and not its alternatives."""

    hits: list[Hit]
    similar: list[int]
    """For each hit, how many more matching lines differ from it only in numbers, ids and times."""
    line_count: int
    """How many lines match, counted no further than one past the hits asked for."""
    total_keyword_matches: int
    whole_word_matches: int = 0
    """How many of those hold the query as whole words and numbers."""
    corrections: dict[str, str] = field(default_factory=dict)
    unmatched_words: list[str] = field(default_factory=list)
    by_file: dict[int, int] = field(default_factory=dict)
    """With `per_file`: each document that has a hit, the best first, and its keyword matches."""
    files_languages: tuple[str, ...] = ()
    """The files' languages, by their English names, if the query seems to be in another."""
    named_files: tuple[int, ...] = ()
    """The documents whose name the query is."""
    near_misses: list[tuple[int, int]] = field(default_factory=list)
    """The document and line number of the first lines that hold a phrase but for accents or punctuation."""
    near_miss_count: int = 0
    last_hit: Hit | None = None
    """If the best hit is in a log or a table: that file's last keyword match, unless it is a hit."""


class Index:
    """Immutable, so searches need no lock. It costs little to make: the work is in the segments."""

    def __init__(self, documents: Sequence[Document], places: Sequence[Place]) -> None:
        """`places` has each document's segment and position in it. Other documents there are not seen."""
        self._documents, self._places = tuple(documents), tuple(places)
        self._everything = Selection(places, range(len(places)))
        self._has_partly_hidden_lines = any(part.end is not None for one in documents for part in one.hidden)

    def select(self, positions: Sequence[int] | None = None) -> Selection:
        return self._everything if positions is None else Selection(self._places, sorted(set(positions)))

    def search(
        self, request: Request, reserved: Callable[[int], AbstractContextManager[object]] = nullcontext
    ) -> Results:
        """`reserved` makes room for so many bytes of working memory."""
        selection = self.select(request.positions)
        texts = list(dict.fromkeys([request.text, *filter(str.strip, request.alternatives)]))
        # One reservation ends before the next is waited for, or two searches could wait for each other.
        with reserved(working_memory.to_parse(selection)):
            wordings = read_wordings(selection, texts, fuzzy=request.fuzzy, threshold=request.threshold)
        with reserved(working_memory.to_rank(selection, wordings)):
            if request.keyword:
                wordings = [wording.with_matches(selection) for wording in wordings]
            return self._answer(request, selection, weigh_terms(selection, wordings))

    def _answer(self, request: Request, selection: Selection, weighted: WeightedQuery) -> Results:
        query, offset, per_file = weighted.wordings[0].wording, request.offset, request.per_file
        near = lines_near(selection, query.query.phrases) if request.keyword and query.query.phrases else None
        named = _named_files(selection, weighted, request.names.named_by(request.text))
        candidates = _candidates(request, selection, weighted, selection.first_passages(named), near)
        bands = assign_bands(
            selection, candidates, weighted.occurrences, superseded=request.superseded, logs=request.logs
        )
        ranking = rank(
            selection, weighted, candidates, bands.of_candidates, request.names, by_file=bool(per_file)
        )
        show = partial(
            make_hits,
            selection,
            self._documents,
            weighted,
            ranking.relevances,
            width=request.width,
            fuzzy=request.fuzzy,
            highlight=request.highlight,
        )
        if self._has_partly_hidden_lines:
            _demote_hidden_hits(selection, ranking, show)
        end = offset + request.limit
        lines = best_lines(selection, ranking, None if per_file else end + 1, per_file)
        page = lines[offset:end]
        results = Results(
            hits=show(page),
            similar=[bands.similar_to(line.line) for line in page],
            line_count=min(len(lines), end + 1),
            total_keyword_matches=len(query.matches.lines),
            whole_word_matches=int(np.count_nonzero(query.matches.is_whole)),
            named_files=tuple(named),
        )
        if near is not None:
            missed = near_misses(selection, query, near)
            results.near_miss_count = len(missed)
            results.near_misses = [selection.place_of(line) for line in missed[:_NEAR_MISSES_NAMED].tolist()]
        if per_file is not None:
            counts = np.diff(query.matches.lines.searchsorted(selection.file_starts))
            files = selection.files_of(np.array([line.line for line in lines], np.int64))
            results.by_file = dict(
                zip(selection.positions[files].tolist(), counts[files].tolist(), strict=True)
            )
        elif page and not offset:
            last = last_match(selection, ranking, query.matches, page[0])
            if last and all(line.line != last.line for line in page):
                results.last_hit = show([last])[0]
        # Where a line holds the query as it was typed, or a file has that name, no word of it is wrong.
        if not results.total_keyword_matches and not named:
            results.corrections = {
                term.word.shown: term.correction for term in query.terms if term.correction
            }
            results.unmatched_words = (
                _unmatched_terms(query) if request.fuzzy else _absent_pieces(selection, query)
            )
            if query.is_foreign:
                results.files_languages = tuple(one.snowball.title() for one in selection.known_languages)
        return results


def _named_files(selection: Selection, query: WeightedQuery, positions: Sequence[int]) -> list[int]:
    """Those that are searched. A single word is a subject rather than a name, in a file that speaks of it."""
    positions = [position for position in positions if position in selection.positions]
    if positions and len(query.wordings[0].wording.query.words) == 1:
        holding = selection.positions[distinct(selection.files_of(query.occurrences.passages[0]))]
        return [position for position in positions if position not in holding]
    return positions


def _candidates(
    request: Request, selection: Selection, query: WeightedQuery, named: Sequence[int], near: Ints | None
) -> Candidates:
    """`near` has the lines that hold the query's phrases, even loosely."""
    candidates = find_candidates(selection, query, fuzzy=request.fuzzy, named=named)
    phrases = [one.wording.query.phrases for one in query.wordings]
    if not request.per_file or not request.fuzzy or near is None or not all(phrases):
        return candidates
    # Which files have a hit is read as a complete list, so there a quoted phrase is no mere preference.
    exact = [find_matches(selection, own).lines for own in phrases]
    allowed = np.concatenate([*exact, near, *(lines_near(selection, own) for own in phrases[1:]), named])
    return candidates.take(np.isin(selection.lines_of(candidates.passages), allowed).nonzero()[0])


def _demote_hidden_hits(
    selection: Selection, ranking: Ranking, show: Callable[[list[RankedLine]], list[Hit]]
) -> None:
    """Whether a partly hidden line matches by what is hidden takes its text to tell, so the best are read."""
    for count in _LINES_READ_FOR_HIDDEN:
        lines = best_lines(selection, ranking, count)
        hidden = np.array([line.line for line, hit in zip(lines, show(lines), strict=True) if hit.is_hidden])
        if not len(hidden):
            return
        starts, ends = ranking.candidates.passages.searchsorted([hidden, selection.line_ends(hidden)])
        ranking.bands[ranges(starts, ends - starts)] |= Reason.HIDDEN


def _unmatched_terms(wording: Wording) -> list[str]:
    """What was typed, and of which no term occurs."""
    found = {term.word.typed for term in wording.terms if term.variants}
    return list(dict.fromkeys(term.word.typed for term in wording.terms if term.word.typed not in found))


def _absent_pieces(selection: Selection, wording: Wording) -> list[str]:
    absent = (piece for piece in wording.query.pieces if not len(find_matches(selection, (piece,)).lines))
    return [" ".join(piece.parts) for piece in absent]
