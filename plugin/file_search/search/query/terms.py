"""The first stage, parse: from a query's text to the terms that count and the lines that hold it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from file_search.process import deadlines
from file_search.search.index.selection import Selection
from file_search.search.index.vocabulary import MAX_WORD_CHARACTERS
from file_search.search.language.languages import FUNCTION_CHARACTERS, Language, by_script
from file_search.search.query.expansion import Term, correct, expand
from file_search.search.query.foreign import language_of, seems_foreign
from file_search.search.query.keyword import NO_MATCHES, KeywordMatches
from file_search.search.query.parsing import Query, Word, parse
from file_search.search.query.respelling import find_matches
from file_search.search.query.sequences import find_literal, in_a_row
from file_search.search.query.variants import EXACT, INFLECTION_SIMILARITY, MAX_VARIANTS, RESPELT, offer
from file_search.search.rank import weights as w
from file_search.text.folding import unaccent
from file_search.text.number_words import MAX_NUMBER_WORDS, NUMBER_WORDS, VALUES

_ELIDED_LETTERS = frozenset("cdjlmnst")
_DETERMINERS = frozenset({"the", "a", "my", "his", "her", "l", "d", "un", "le", "cet", "en"})
_THIS = frozenset({"the", "this", "these", "le", "ce", "ces", "du"})
_THE_FILES = frozenset({"document", "documents", "text", "texte", "pdf", "attachment"})
_SAYS = ("state", "indi", "include", "contain", "contien", "specif", "précis", "mention")
_SHORT_QUERY_WORDS = 6
_ALSO_NOUNS = frozenset({"will", "can", "being", "ete", "est", "fait", "etre"})


@dataclass(frozen=True)
class Wording:
    """The query or one of its alternatives, as the selected files can answer it."""

    query: Query
    terms: list[Term]
    """One for each distinct content word, or for each word if it has none."""
    is_foreign: bool
    """Whether it seems to be in another language than the files."""
    matches: KeywordMatches = NO_MATCHES

    def with_matches(self, selection: Selection) -> "Wording":
        return replace(self, matches=find_matches(selection, self.query.pieces))


def read_wordings(
    selection: Selection, texts: Sequence[str], *, fuzzy: bool, threshold: float
) -> list[Wording]:
    wordings: list[Wording] = []
    expanded: dict[tuple[str, bool, bool], Term] = {}

    def terms_of(word: Word) -> list[Term]:
        """Wordings share many words, which are expanded once."""
        deadlines.check()
        key, parts = (word.text, word.literal, word.unspaced and len(word.typed) > 1), []
        if key not in expanded:
            expanded[key], *parts = expand(selection, word, threshold, typos=fuzzy, in_query=not wordings)
        term = expanded[key]
        return [
            replace(term, word=word, variants=dict(term.variants), sequences=dict(term.sequences)),
            *parts,
        ]

    for query in map(parse, texts):
        asked_in, content = _content_words(selection, query.words)
        terms: dict[str, Term] = {}
        for word in content:
            for term in terms_of(word) if word.text not in terms else ():
                terms.setdefault(term.word.text, term)
        _lighten_framing(query.words, terms)
        _offer_joined(selection, query.words, terms)
        _offer_digits(selection, query.words, terms)
        absent = [text for text, term in terms.items() if term.best_similarity < INFLECTION_SIMILARITY]
        is_foreign = seems_foreign(selection, asked_in, list(terms), absent)
        for term in terms.values() if fuzzy and not is_foreign else ():
            if term.best_similarity < RESPELT[1]:
                deadlines.check()
                correct(selection, term, asked_in, threshold)
        wordings.append(Wording(query, _kept(list(terms.values()), threshold), is_foreign))
    return wordings


def _content_words(selection: Selection, words: tuple[Word, ...]) -> tuple[Language, Sequence[Word]]:
    bare = [unaccent(word.text) for word in words]
    # The `c` of `c'est` is a function word, and that of `vitamin c` is not.
    may_function = [
        text if word.elided or text not in _ELIDED_LETTERS else ""
        for word, text in zip(words, bare, strict=True)
    ]
    asked_in = language_of(selection, may_function)
    is_shouted = all(word.typed.isupper() for word in words)
    content = [
        word
        for word, key, before in zip(words, may_function, ["", *bare], strict=False)
        if not _is_function_word(word, key, asked_in)
        or (key in _ALSO_NOUNS and before in _DETERMINERS and (before, key) != ("a", "ete"))
        # Capitals make `US`, `IT` and the `A` of `Exhibit A` count.
        or (word.typed.isupper() and not is_shouted and not word.elided and (word.place or len(key) > 1))
    ]
    return asked_in, content or words


def _is_function_word(word: Word, unaccented: str, asked_in: Language) -> bool:
    if not word.unspaced:
        return unaccented in (by_script(unaccented) or asked_in).function_words
    # A kana or a Thai letter alone is a sound, where a Han character is a word.
    is_han = "\u3400" <= word.text[0] <= "\u9fff" or word.text[0] > "\uffff"
    return FUNCTION_CHARACTERS.issuperset(word.text) or (len(word.text) == 1 < len(word.typed) and not is_han)


def _kept(terms: list[Term], threshold: float) -> list[Term]:
    """The terms that weigh something, each with its best variants."""
    kept = [term for term in terms if term.weight] or terms
    for term in kept:
        term.weight = term.weight or 1.0
        ordered = sorted(
            [(variant, name) for name, variant in term.variants.items() if variant[1] >= threshold]
        )
        term.variants = {name: variant for variant, name in ordered[: -MAX_VARIANTS - 1 : -1]}
    return kept


def _lighten_framing(words: tuple[Word, ...], terms: dict[str, Term]) -> None:
    """`Does the document state that…` speaks of the files, and not of what they say."""
    for at, (before, word) in enumerate(pairwise(words)):
        if before.text in _THIS and word.text in _THE_FILES and len(words) > _SHORT_QUERY_WORDS:
            for one in (word, *(verb for verb in words[at + 2 : at + 3] if verb.text.startswith(_SAYS))):
                if one.text in terms:
                    terms[one.text].weight = w.LIGHT_WORD


def _offer_joined(selection: Selection, words: tuple[Word, ...], terms: dict[str, Term]) -> None:
    """`real time`, `real-time` and `realTime` are also sought as `realtime`."""
    for at, first in enumerate(words):
        deadlines.check()
        joined = first.text
        for end in range(at + 1, len(words) if not first.unspaced else 0):
            last = words[end]
            is_one_run = last.typed is first.typed
            if not is_one_run and (end > at + 2 or first.text not in terms or last.text not in terms):
                break
            joined += last.text
            if len(joined) > MAX_WORD_CHARACTERS:
                break
            if not joined.isdigit() and selection.holds(joined):
                for word in words[at : end + 1]:
                    if word.text in terms:
                        offer(terms[word.text].variants, joined, EXACT if is_one_run else RESPELT)


def _offer_digits(selection: Selection, words: tuple[Word, ...], terms: dict[str, Term]) -> None:
    """Each word of `forty-five` is also sought as `45`."""
    for number, value in _numbers(words):
        digits = str(value)
        lists = find_literal(selection, digits) if value >= 1000 else (in_a_row(selection, [digits]),)
        for term in (terms[word.text] for word in number if word.text in terms):
            for at, postings in enumerate(lists):
                term.add_sequence(digits + " " * at, postings, (w.IRREGULAR, INFLECTION_SIMILARITY))


def _numbers(words: tuple[Word, ...]) -> Iterator[tuple[tuple[Word, ...], int]]:
    """The longest runs of words that spell a number."""
    texts, end = tuple(word.text.replace("é", "e") for word in words), 0
    for start in (at for at, text in enumerate(texts) if text in NUMBER_WORDS):
        sizes = range(min(MAX_NUMBER_WORDS, len(texts) - start), 0, -1) if start >= end else ()
        if size := next((size for size in sizes if texts[start : start + size] in VALUES), 0):
            end = start + size
            yield words[start:end], VALUES[texts[start:end]]
