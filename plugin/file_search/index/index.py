"""The Index: built once from Documents, then only read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from file_search.extract import Document
from file_search.index.arrays import Flags
from file_search.index.building import build
from file_search.index.evidence import Evidence
from file_search.index.keyword import KeywordMatches, keyword_matches
from file_search.index.names import FileNames
from file_search.index.query import Piece, parse
from file_search.index.ranking import Ranked, rank
from file_search.index.terms import Expander, file_languages, languages_among
from file_search.index.windows import window


@dataclass(frozen=True, slots=True)
class Hit:
    position: int
    """Which document."""
    line_number: int
    text: str
    """The whole line, or the lines of a record or a wrapped phrase."""
    start: int
    end: int
    """The columns of `text` to show."""
    score: float
    keyword_hits: int
    fuzzy_ratio: float


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    has_more: bool
    line_count: int
    """How many lines match, where that is fewer than were asked for."""
    total_keyword_matches: int
    corrections: dict[str, str]
    unmatched_words: list[str]


class Index:
    """Immutable, so searches need no lock."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = tuple(documents)
        self._tables = tables = build(documents)
        self._file_languages = file_languages(tables)
        self._languages = languages_among(set(self._file_languages))
        self.nbytes = (
            len(tables.text)
            + tables.passages.nbytes
            + tables.vocabulary.nbytes
            + tables.postings.nbytes
            + tables.posting_starts.nbytes
        )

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
    ) -> Results:
        """`limit` hits from `offset` on, in the documents at `positions`, each at most `width` characters."""
        tables, passages = self._tables, self._tables.passages
        scope: Flags | None = None
        languages, total = self._languages, passages.count
        if positions is not None:
            scope = np.zeros(len(self._documents), bool)
            scope[list(positions)] = True
            languages = languages_among({self._file_languages[position] for position in positions})
            total = int(np.diff(passages.file_starts)[scope].sum())

        query = parse(text)
        matches = keyword_matches(tables, query.pieces, scope) if keyword else KeywordMatches()
        terms = Expander(tables, languages, scope, threshold, typos=fuzzy).terms(query.words)
        evidence = Evidence(tables, terms, scope)
        ranked = rank(tables, evidence, query, names, matches.lines, fuzzy=fuzzy, count=offset + limit + 1, passage_count=total)
        hits = self._hits(
            ranked, slice(offset, offset + limit), evidence, matches, query.pieces, width, fuzzy
        )

        found = {term.word.typed for term, start, end in zip(terms, evidence.row_starts, evidence.row_starts[1:]) if end > start}
        if len(matches.lines):
            unmatched = []
        elif fuzzy:
            unmatched = [term.word.typed for term in terms if term.word.typed not in found]
        else:
            unmatched = [
                " ".join(piece.parts)
                for piece in query.pieces
                if not len(keyword_matches(tables, (piece,), scope).lines)
            ]
        return Results(
            hits=hits,
            line_count=len(ranked.lines),
            has_more=len(ranked.lines) > offset + limit,
            total_keyword_matches=len(matches.lines),
            corrections={}
            if len(matches.lines)
            else {
                term.word.typed
                if term.word.typed.casefold() == term.word.text
                else term.word.text: term.correction
                for term in terms
                if term.correction
            },
            unmatched_words=list(dict.fromkeys(unmatched)),
        )

    def _hits(
        self,
        ranked: Ranked,
        page: slice,
        evidence: Evidence,
        matches: KeywordMatches,
        pieces: tuple[Piece, ...],
        width: int,
        fuzzy: bool,
    ) -> list[Hit]:
        tables, passages = self._tables, self._tables.passages
        lines = np.array(ranked.lines[page], np.int64)
        if not len(lines):
            return []
        lasts = lines
        if matches.last_lines is not matches.lines and len(matches.lines):
            at = matches.lines.searchsorted(lines).clip(0, len(matches.lines) - 1)
            lasts = np.where(matches.lines[at] == lines, matches.last_lines[at], lines)
        ends = passages.line_ends[lasts]
        hits = []
        for position, number, last_number, start, end, score, passage, forms in zip(
            passages.files[lines].tolist(),
            passages.line_numbers[lines].tolist(),
            passages.line_numbers[lasts].tolist(),
            passages.offsets[lines].tolist(),
            passages.offsets[ends].tolist(),
            ranked.scores[page],
            ranked.best_passages[page],
            evidence.best_forms(lines, ends),
            strict=True,
        ):
            document = self._documents[position]
            while tables.text[end - 1] == 10 and end > start:
                end -= 1
            ratio = sum(similarity for similarity, _ in forms) / max(len(evidence.terms), 1)
            words = [tables.vocabulary[number] for _, number in forms]
            held = pieces if score >= 2 else ()
            if document.records:
                last_number = document.record_of(last_number)[1]
            text = document.lines(number, last_number)
            columns = (0, len(text))
            if len(text) > width:
                readable = text if document.readable is None else document.readable_lines(number, last_number)
                columns = window(
                    tables, readable, (start, end), passage, ranked.relevances, held, words, width
                )
            elif last_number in document.hyphenated_lines:
                tail = tables.text[start:end].rsplit(None, 1)[-1].decode()
                if any(word in tail for word in words) or any(piece.parts[-1] in tail for piece in held):
                    text = document.lines(number, last_number + 1)
                    columns = (0, min(len(text), width))
            count = min((piece.count(tables.text, start, end) for piece in held), default=0)
            hits.append(
                Hit(position, number, text, *columns, score, count, round(ratio, 2) if fuzzy else 0.0)
            )
        return hits
