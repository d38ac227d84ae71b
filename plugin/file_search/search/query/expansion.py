"""From one word of a query to its term: everything in the files that may stand for it."""

import re
from dataclasses import dataclass, field

from file_search.search.index.arrays import Ints
from file_search.search.index.selection import Selection
from file_search.search.index.vocabulary import MAX_WORD_CHARACTERS, is_code
from file_search.search.language.everyday import is_everyday
from file_search.search.language.languages import LIGHT_WORDS, Language, by_script
from file_search.search.language.words import runs
from file_search.search.query.foreign import is_foreign_word
from file_search.search.query.parsing import MIN_PHONE_DIGITS, Word
from file_search.search.query.sequences import (
    bare,
    find_grouped,
    find_literal,
    find_parted,
    in_a_row,
    is_amount,
)
from file_search.search.query.typos import guesses, slips
from file_search.search.query.variants import (
    EXACT,
    INFLECTION_SIMILARITY,
    RESPELT,
    Variant,
    Variants,
    irregulars,
    offer,
    relatives,
)
from file_search.search.rank import weights as w
from file_search.text.folding import unaccent
from file_search.text.number_words import SPELLINGS

_PART_SIMILARITY = 0.6
_YEAR = re.compile("(?:19|20)[0-9]{2}")
_LETTERS_AND_NUMBER = re.compile(r"([a-z]{1,12})([0-9]{1,4})|([0-9]{1,4})([a-z]{1,12})")


@dataclass(slots=True)
class Term:
    word: Word
    weight: float = 1.0
    variants: Variants = field(default_factory=dict)
    """In the end, the best first."""
    sequences: dict[str, Ints] = field(default_factory=dict)
    """The postings of the variants that are several words in a row. Their names have a space."""
    correction: str | None = None

    def add_sequence(self, name: str, postings: Ints, variant: Variant) -> None:
        if len(postings):
            self.sequences[f" {name}"], self.variants[f" {name}"] = postings, variant

    @property
    def best_similarity(self) -> float:
        return max([similarity for _, similarity in self.variants.values()], default=0)


def expand(selection: Selection, word: Word, threshold: float, *, typos: bool, in_query: bool) -> list[Term]:
    """The word's term, then those of its parts if it is nowhere. It is not yet corrected."""
    if word.literal:
        return _literal_terms(selection, word)
    unaccented = unaccent(word.text)
    if word.unspaced or is_code(word.text) or not 0 < len(unaccented) <= MAX_WORD_CHARACTERS:
        return _code_terms(selection, word)
    term = Term(
        word, w.LIGHT_WORD if unaccented in LIGHT_WORDS else 1.0, relatives(selection, word.text, unaccented)
    )
    for spelling, variant in irregulars(selection, unaccented).items():
        offer(term.variants, spelling, variant)
    if typos and term.best_similarity >= RESPELT[1]:
        is_inflected = any(similarity == INFLECTION_SIMILARITY for _, similarity in term.variants.values())
        # An alternative is one of several guesses at the wording: its misspellings are not worth the time.
        term.variants = (
            slips(selection, unaccented, is_inflected=is_inflected) if in_query else {}
        ) | term.variants
    elif typos and threshold <= RESPELT[1]:
        at_length = term.best_similarity < INFLECTION_SIMILARITY
        term.add_sequence(word.text, find_parted(selection, word.text, at_length=at_length), RESPELT)
    return [term]


def correct(selection: Selection, term: Term, asked_in: Language, threshold: float) -> None:
    """Add what a word that the files lack may mean, unless it is a word in its own right."""
    word, unaccented = term.word, unaccent(term.word.text)
    if word.literal or word.unspaced or is_code(word.text) or not 0 < len(unaccented) <= MAX_WORD_CHARACTERS:
        return
    if unaccented in LIGHT_WORDS or is_everyday(asked_in, unaccented):
        return
    if is_foreign_word(selection, word.text) or not (found := guesses(selection, unaccented, threshold)):
        return
    # Where the files have another form of it, it is likelier a real word than a typo.
    is_inflected = term.best_similarity >= max(INFLECTION_SIMILARITY, threshold)
    discount = w.GUESS_BESIDE_INFLECTION if is_inflected else 1
    languages = (by_script(unaccented) or asked_in, *selection.known_languages)
    content = [
        guess for guess in found if not any(guess.unaccented in one.function_words for one in languages)
    ]
    best = found[0]
    if best not in content and best.edits == 1 and not is_inflected:
        # A misspelt function word counts no more than the word would.
        term.weight, term.variants = 0, {best.spelling: (best.credit, best.similarity)}
        return
    for guess in content:
        offer(term.variants, guess.spelling, (guess.credit * discount, guess.similarity))
    if best in content:
        for spelling, (credit, similarity) in relatives(selection, best.spelling, best.unaccented).items():
            offer(term.variants, spelling, (credit * best.credit * discount, similarity * best.similarity))
        term.correction = None if is_inflected else best.spelling


def _code_terms(selection: Selection, word: Word) -> list[Term]:
    """A word that has no other forms, but for a number's words and the two parts of `FY2023` or `30days`."""
    term = Term(word, w.CHARACTER if word.unspaced and len(word.text) == 1 < len(word.typed) else 1.0)
    _add_number_words(selection, term)
    if selection.holds(word.text):
        term.variants[word.text] = EXACT
    elif glued := _LETTERS_AND_NUMBER.fullmatch(word.text):
        parts = [part for part in glued.groups() if part]
        term.add_sequence(word.text, in_a_row(selection, parts), RESPELT)
        if not term.variants and (year := next((part for part in parts if _YEAR.fullmatch(part)), None)):
            term.add_sequence(year, selection.postings(year), (w.UNSIGNED, _PART_SIMILARITY))
    if (
        MIN_PHONE_DIGITS <= len(word.text) <= MAX_WORD_CHARACTERS
        and word.text.isascii()
        and not term.variants
    ):
        term.add_sequence(word.text, find_grouped(selection, word.text), RESPELT)
    return [term]


def _add_number_words(selection: Selection, term: Term) -> None:
    digits = term.word.text
    if digits.isascii() and digits.isdigit() and len(digits) <= 5 and digits[0] != "0":
        for words in SPELLINGS.get(int(digits), ()):
            term.add_sequence(
                " ".join(words), in_a_row(selection, words), (w.IRREGULAR, INFLECTION_SIMILARITY)
            )


def _literal_terms(selection: Selection, word: Word) -> list[Term]:
    """A date or a version that is nowhere leaves its parts to go by. Another amount is no match at all."""
    term, core = Term(word), bare(word.text)
    exact, respelt = find_literal(selection, word.text)
    term.add_sequence(word.text, exact, EXACT)
    has_no_sign = core == word.text.removeprefix("v")
    term.add_sequence(f"{core} ", respelt, RESPELT if has_no_sign else (w.UNSIGNED, INFLECTION_SIMILARITY))
    _add_number_words(selection, term)
    if term.variants or is_amount(word.text):
        return [term]
    parts = [part for part, _ in runs(core)]
    return [term] + [
        Term(Word(part, part, place, word.piece), 1 / len(parts), {part: (w.UNSIGNED, _PART_SIMILARITY)})
        for place, part in enumerate(parts, word.place)
        if selection.holds(part)
    ]
