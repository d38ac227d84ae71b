"""The Index: a corpus's documents and their places in segments, and the way of a search through its stages.

parse (`query.terms`), candidates, score, fuse and page (`rank`), then snippets.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from file_search.extract import Document
from file_search.search.index.arrays import Ints, distinct
from file_search.search.index.selection import Place, Selection
from file_search.search.query.near_misses import lines_near, near_misses
from file_search.search.query.respelling import find_matches
from file_search.search.query.terms import Wording, read_wordings
from file_search.search.rank.bands import assign_bands
from file_search.search.rank.candidates import find_candidates
from file_search.search.rank.names import FileNames
from file_search.search.rank.paging import best_lines, last_match
from file_search.search.rank.ranking import rank
from file_search.search.rank.shares import WeightedQuery, weigh_terms
from file_search.search.snippets.hits import Hit, make_hits

_NEAR_MISSES_NAMED = 8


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

    def select(self, positions: Sequence[int] | None = None) -> Selection:
        return self._everything if positions is None else Selection(self._places, sorted(set(positions)))

    def search(
        self,
        text: str,
        *,
        keyword: bool,
        fuzzy: bool,
        threshold: float,
        width: int,
        offset: int,
        limit: int,
        names: FileNames,
        positions: Sequence[int] | None = None,
        alternatives: Sequence[str] = (),
        per_file: int | None = None,
        superseded: Collection[int] = (),
        logs: Collection[int] = (),
        highlight: bool = False,
    ) -> Results:
        """`limit` hits from `offset` on, in the documents at `positions`, each at most `width` characters.

        The hits of the documents at `superseded` come after those of the others. In those at `logs`, the
        lines that repeat a hit but for its numbers come after the distinct ones.
        """
        selection = self.select(positions)
        texts = list(dict.fromkeys([text, *filter(str.strip, alternatives)]))
        wordings = read_wordings(selection, texts, keyword=keyword, fuzzy=fuzzy, threshold=threshold)
        query = wordings[0]
        near = lines_near(selection, query.query.phrases) if keyword and query.query.phrases else None
        weighted = weigh_terms(selection, wordings)
        named = _named_files(selection, weighted, names.named_by(text))
        first_passages = selection.first_passages(named)
        candidates = find_candidates(selection, weighted, fuzzy=fuzzy, named=first_passages)
        # Which files have a hit is read as a complete list, so there a quoted phrase is no mere preference.
        if per_file and fuzzy and near is not None and all(one.query.phrases for one in wordings):
            allowed = np.append(_lines_with_phrases(selection, wordings, near), first_passages)
            candidates = candidates.take(
                np.isin(selection.lines_of(candidates.passages), allowed).nonzero()[0]
            )
        bands = assign_bands(selection, candidates, weighted.occurrences, superseded=superseded, logs=logs)
        ranking = rank(
            selection, weighted, candidates, bands.of_candidates, names, by_file=per_file is not None
        )
        lines = best_lines(selection, ranking, offset + limit + 1 if per_file is None else None, per_file)
        show = partial(
            make_hits,
            selection,
            self._documents,
            weighted,
            ranking.relevances,
            width=width,
            fuzzy=fuzzy,
            highlight=highlight,
        )
        page = lines[offset : offset + limit]
        results = Results(
            hits=show(page),
            similar=[bands.similar_to(line.line) for line in page],
            line_count=min(len(lines), offset + limit + 1),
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
        elif (
            page
            and not offset
            and not selection.is_prose[file := int(selection.files_of(np.array(page[0].line)))]
        ):
            last = last_match(selection, ranking, query.matches, file)
            if last and all(line.line != last.line for line in page):
                results.last_hit = show([last])[0]
        # Where a line holds the query as it was typed, or a file has that name, no word of it is wrong.
        if not results.total_keyword_matches and not named:
            results.corrections = {
                term.word.shown: term.correction for term in query.terms if term.correction
            }
            results.unmatched_words = _unmatched_terms(query) if fuzzy else _absent_pieces(selection, query)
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


def _lines_with_phrases(selection: Selection, wordings: Sequence[Wording], near_query: Ints) -> Ints:
    """The lines that hold all the phrases of some wording, even loosely."""
    phrases = [one.query.phrases for one in wordings]
    exact = [find_matches(selection, own).lines for own in phrases]
    return np.concatenate([*exact, near_query, *(lines_near(selection, own) for own in phrases[1:])])


def _unmatched_terms(wording: Wording) -> list[str]:
    """What was typed, and of which no term occurs."""
    found = {term.word.typed for term in wording.terms if term.variants}
    return list(dict.fromkeys(term.word.typed for term in wording.terms if term.word.typed not in found))


def _absent_pieces(selection: Selection, wording: Wording) -> list[str]:
    absent = (piece for piece in wording.query.pieces if not len(find_matches(selection, (piece,)).lines))
    return [" ".join(piece.parts) for piece in absent]
