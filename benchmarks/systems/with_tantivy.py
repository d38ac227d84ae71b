"""Tantivy in memory: stems in the files' language, and a fuzzy term for each query word that the index lacks.

It keeps frequencies but no positions and counts no matches, which lets it skip blocks of postings.
"""

from collections.abc import Sequence
from pathlib import Path

from tantivy import Document, Filter, Index, Occur, Query, SchemaBuilder, TextAnalyzerBuilder, Tokenizer

from benchmarks.systems import TOP_K, Hit
from benchmarks.systems.languages import LANGUAGES
from benchmarks.systems.lines import Lines

# A fuzzy term scores a constant 1, far below a rare word's BM25.
FUZZY_BOOST = 4.0
TWO_EDITS_FROM_LENGTH = 6
ONE_EDIT_FROM_LENGTH = 3


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._language = LANGUAGES[language]
        self._lines = Lines(files)
        self._analyzer = (
            TextAnalyzerBuilder(Tokenizer.simple())
            .filter(Filter.lowercase())
            .filter(Filter.custom_stopword(list(self._language.stop_words)))
            .filter(Filter.stemmer(self._language.snowball))
            .filter(Filter.ascii_fold())
            .build()
        )
        self._schema = (
            SchemaBuilder()
            .add_text_field("text", tokenizer_name="stems", index_option="freq")
            .add_unsigned_field("row", fast=True)
            .build()
        )
        index = Index(self._schema)
        index.register_tokenizer("stems", self._analyzer)
        index.config_reader("manual")
        # One indexing thread beside the one that feeds it: a single segment, and ties in a fixed order.
        writer = index.writer(heap_size=512_000_000, num_threads=1)
        for row, text in enumerate(self._language.prepare(self._lines.texts)):
            document = Document()
            document.add_text("text", text)
            document.add_unsigned("row", row)
            writer.add_document(document)
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def search(self, query: str) -> list[Hit]:
        found = self._searcher.search(self._any_word(query), TOP_K, count=False).hits
        rows = self._searcher.fast_field_values("row", [address for _, address in found])
        return self._lines.hits(int(row) for row in rows if row is not None)

    def _any_word(self, query: str) -> Query:
        stems = dict.fromkeys(self._analyzer.analyze(self._language.prepare([query])[0]))
        return Query.boolean_query([(Occur.Should, self._term(stem)) for stem in stems])

    def _term(self, stem: str) -> Query:
        if len(stem) < ONE_EDIT_FROM_LENGTH or self._searcher.doc_freq("text", stem):
            return Query.term_query(self._schema, "text", stem, index_option="freq")
        edits = 2 if len(stem) >= TWO_EDITS_FROM_LENGTH else 1
        return Query.boost_query(Query.fuzzy_term_query(self._schema, "text", stem, edits), FUZZY_BOOST)
