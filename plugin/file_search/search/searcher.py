"""The Index: built once from Documents, then only read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from file_search.extract import Document
from file_search.search.index.arrays import Flags
from file_search.search.index.building import build
from file_search.search.query.forms import Lexicon
from file_search.search.query.keyword import NO_MATCHES
from file_search.search.query.parsing import Query, parse
from file_search.search.query.respelling import Respeller
from file_search.search.query.terms import find_terms
from file_search.search.rank.evidence import Evidence
from file_search.search.rank.names import FileNames
from file_search.search.rank.ranking import rank
from file_search.search.snippets.hits import Hit, make_hits
from file_search.search.text.languages import file_languages, languages_among


@dataclass(slots=True)
class Results:
    hits: list[Hit]
    line_count: int
    """How many lines match, counted no further than one past the hits asked for."""
    total_keyword_matches: int
    corrections: dict[str, str] = field(default_factory=dict)
    unmatched_words: list[str] = field(default_factory=list)
    whole_word_matches: int = 0
    """How many of the keyword matches hold the query as whole words and numbers."""
    by_file: dict[int, int] = field(default_factory=dict)
    """With `per_file`: each document that has a hit on some page, and its keyword matches."""
    files_languages: tuple[str, ...] = ()
    """The files' languages, by their English names, if the query seems to be in another."""
    named_files: tuple[int, ...] = ()
    """The documents whose name the query is."""


class Segment:
    """The index of some documents. Immutable, and holds no Document."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.tables = build(documents)
        self.count = len(documents)
        self.nbytes = self.tables.nbytes

    @staticmethod
    def peak_bytes(documents: Sequence[Document]) -> int:
        return 8_000_000 + 12 * sum(len(document.text) for document in documents)


class Index:
    """Immutable, so searches need no lock."""

    def __init__(self, documents: Sequence[Document], places: Sequence[tuple[Segment, int]] = ()) -> None:
        self._documents = tuple(documents)
        is_whole = places and list(places) == [(places[0][0], at) for at in range(places[0][0].count)]
        self._tables = places[0][0].tables if is_whole else build(documents)
        self._file_languages = file_languages(self._tables)
        self._languages = languages_among(set(self._file_languages))
        self._respeller = Respeller(documents)
        self.nbytes = self._tables.nbytes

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
        highlight: bool = False,
    ) -> Results:
        """`limit` hits from `offset` on, in the documents at `positions`, each at most `width` characters."""
        tables = self._tables
        scope: Flags | None = None
        languages, passage_count = self._languages, tables.passages.count
        if positions is not None:
            scope = np.zeros(len(self._documents), bool)
            scope[list(positions)] = True
            languages = languages_among({self._file_languages[position] for position in positions})
            passage_count = int(np.diff(tables.passages.file_starts)[scope].sum())

        query = parse(text)
        matches, spellings = (
            self._respeller.matches(tables, query.pieces, scope) if keyword else (NO_MATCHES, [])
        )
        terms = find_terms(Lexicon(tables, languages, scope), query.words, threshold, typos=fuzzy)
        evidence = Evidence(tables, terms, scope)
        page = slice(offset, offset + limit)
        ranked = rank(
            tables,
            evidence,
            query,
            names,
            matches.lines,
            fuzzy=fuzzy,
            count=page.stop + 1,
            passage_count=passage_count,
        )
        hits = make_hits(tables, self._documents, spellings, evidence, matches, ranked, page, width)
        results = Results(hits, len(ranked.lines), len(matches.lines))
        results.whole_word_matches = results.total_keyword_matches
        # Where a line holds the query as it was typed, no word of it is wrong or missing.
        if not results.total_keyword_matches:
            results.corrections = {term.word.shown: term.correction for term in terms if term.correction}
            results.unmatched_words = evidence.unmatched() if fuzzy else self._absent_pieces(query, scope)
        return results

    def _absent_pieces(self, query: Query, scope: Flags | None) -> list[str]:
        absent = (
            piece
            for piece in query.pieces
            if not len(self._respeller.matches(self._tables, (piece,), scope)[0].lines)
        )
        return [" ".join(piece.parts) for piece in absent]
