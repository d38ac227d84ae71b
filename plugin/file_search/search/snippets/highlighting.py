"""Which characters of a few snippets to highlight, by the rules that matched them."""

from collections.abc import Sequence

from file_search.extract import Document, encode_lines
from file_search.search.index.building import build
from file_search.search.query.forms import Lexicon
from file_search.search.query.parsing import parse
from file_search.search.query.terms import find_terms
from file_search.search.text.folding import search_text, source_column
from file_search.search.text.languages import ENGLISH, FRENCH
from file_search.search.text.words import runs

_MAX_OCCURRENCES = 100


def highlights(
    snippets: Sequence[tuple[str, bool]], query: str, *, fuzzy: bool
) -> list[list[tuple[int, int]]]:
    """For each snippet, and whether it is a keyword match, the spans of columns that answer `query`."""
    parsed = parse(query)
    words: set[str] = set()
    if fuzzy:
        tables = build([Document(text=encode_lines(snippet for snippet, _ in snippets))])
        terms = find_terms(Lexicon(tables, (ENGLISH, FRENCH), None), parsed.words, 0.55, typos=True)
        words = {tables.vocabulary[number] for term in terms for number in term.forms if number >= 0}
        words.update(run for term in terms if term.sequences for run, _ in runs(term.word.text))
    found = []
    for snippet, is_keyword_match in snippets:
        folded = search_text(snippet)
        encoded = folded.encode()
        spans = [
            (len(encoded[:start].decode()), len(encoded[:end].decode()))
            for piece in (parsed.pieces if is_keyword_match else ())
            for start, end in piece.spans(encoded, 0, len(encoded), _MAX_OCCURRENCES)
        ]
        end = 0
        for run, unspaced in runs(folded):
            start = folded.index(run, end)
            end = start + len(run)
            if run in words:
                spans.append((start, end))
            elif unspaced:
                spans += [
                    (at, at + size)
                    for size in (1, 2)
                    for at in range(start, end)
                    if folded[at : at + size] in words
                ]
        columns = {at: source_column(snippet + " ", at) for span in spans for at in span}
        found.append(sorted((columns[start], columns[end]) for start, end in spans))
    return found
