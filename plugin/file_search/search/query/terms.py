"""From a query's words to terms: the words that count, each with its weight and its forms."""

from dataclasses import dataclass, field

from file_search.search.index.arrays import Ints
from file_search.search.index.vocabulary import MAX_WORD_CHARACTERS, is_code
from file_search.search.query.forms import (
    EXACT,
    INFLECTION_SIMILARITY,
    MAX_FORMS,
    RESPELT,
    Form,
    Forms,
    Lexicon,
    offer,
)
from file_search.search.query.parsing import Word
from file_search.search.query.sequences import bare, find_literal, find_parted, is_amount
from file_search.search.rank import weights as w
from file_search.search.text.folding import unaccent
from file_search.search.text.languages import (
    ENGLISH,
    FRENCH,
    FUNCTION_CHARACTERS,
    LIGHT_WORDS,
    Language,
    by_script,
)
from file_search.search.text.words import runs

_PART_SIMILARITY = 0.6
_ELIDED_LETTERS = frozenset("cdjlmnst")
_DETERMINERS = frozenset({"the", "a", "my", "his", "her", "l", "d", "un", "le", "cet", "en"})
_ALSO_NOUNS = frozenset({"will", "can", "being", "ete", "est", "fait", "etre"})


@dataclass(slots=True)
class Term:
    word: Word
    weight: float = 1.0
    forms: Forms = field(default_factory=dict)
    """In the end, the best first. A number below 0 is a key of `sequences`."""
    sequences: dict[int, Ints] = field(default_factory=dict)
    """The postings of forms that are not words of the vocabulary."""
    correction: str | None = None

    def add_sequence(self, postings: Ints, form: Form) -> None:
        if len(postings):
            key = -1 - len(self.sequences)
            self.sequences[key], self.forms[key] = postings, form


def find_terms(lexicon: Lexicon, words: tuple[Word, ...], threshold: float, *, typos: bool) -> list[Term]:
    """One term for each distinct content word, or for each word if the query has none."""
    plains = [unaccent(word.text) for word in words]
    # The `c` of `c'est` is a function word, and that of `vitamin c` is not.
    may_function = [
        unaccented if word.elided or unaccented not in _ELIDED_LETTERS else ""
        for word, unaccented in zip(words, plains, strict=True)
    ]
    asked_in = max(
        (*lexicon.languages, ENGLISH, FRENCH),
        key=lambda language: len(language.function_words.intersection(may_function)),
    )
    is_shouted = all(word.typed.isupper() for word in words)
    content = [
        (word, unaccented)
        for word, unaccented, key, before in zip(words, plains, may_function, ["", *plains], strict=False)
        if not _is_function_word(word, key, asked_in)
        or (key in _ALSO_NOUNS and before in _DETERMINERS and (before, key) != ("a", "ete"))
        # Capitals make `US`, `IT` and the `A` of `Exhibit A` count.
        or (word.typed.isupper() and not is_shouted and not word.elided and (word.place or len(key) > 1))
    ]
    terms: dict[str, Term] = {}
    for word, unaccented in content or zip(words, plains, strict=True):
        if word.text not in terms:
            for term in _expand(lexicon, word, unaccented, asked_in, threshold if typos else None):
                terms.setdefault(term.word.text, term)
    _offer_joined(lexicon, words, terms)
    kept = [term for term in terms.values() if term.weight] or list(terms.values())
    for term in kept:
        term.weight = term.weight or 1.0
        ordered = sorted([(form, number) for number, form in term.forms.items() if form[1] >= threshold])
        term.forms = {number: form for form, number in ordered[: -MAX_FORMS - 1 : -1]}
    return kept


def _is_function_word(word: Word, unaccented: str, asked_in: Language) -> bool:
    if not word.unspaced:
        return unaccented in (by_script(unaccented) or asked_in).function_words
    # A kana or a Thai letter alone is a sound, where a Han character is a word.
    is_han = "\u3400" <= word.text[0] <= "\u9fff" or word.text[0] > "\uffff"
    return FUNCTION_CHARACTERS.issuperset(word.text) or (len(word.text) == 1 < len(word.typed) and not is_han)


def _expand(
    lexicon: Lexicon, word: Word, unaccented: str, asked_in: Language, threshold: float | None
) -> list[Term]:
    """The word's term, or those of its parts. Without a `threshold`, no typo is looked for."""
    vocabulary = lexicon.tables.vocabulary
    if word.literal:
        return _literal_terms(lexicon, word)
    if word.unspaced or is_code(word.text) or not 0 < len(unaccented) <= MAX_WORD_CHARACTERS:
        number = vocabulary.find(word.text)
        weight = w.CHARACTER if word.unspaced and len(word.text) == 1 < len(word.typed) else 1.0
        return [Term(word, weight, {} if number is None else {number: EXACT})]
    term = Term(
        word, w.LIGHT_WORD if unaccented in LIGHT_WORDS else 1.0, lexicon.relatives(word.text, unaccented)
    )
    for number, form in lexicon.irregulars(unaccented).items():
        offer(term.forms, number, form)
    if threshold is None:
        return [term]
    nearest = max([form[1] for number, form in term.forms.items() if lexicon.holds(number)], default=0)
    if nearest >= RESPELT[1]:
        term.forms = lexicon.slips(unaccented) | term.forms
        return [term]

    is_inflected = nearest >= max(INFLECTION_SIMILARITY, threshold)
    guesses = lexicon.guesses(unaccented, threshold)
    if is_inflected:  # It is likelier a real word than a typo.
        guesses = [guess._replace(credit=guess.credit * w.GUESS_BESIDE_INFLECTION) for guess in guesses]
    is_one_slip = bool(guesses) and guesses[0].edits == 1
    if threshold <= RESPELT[1]:
        parted = find_parted(lexicon.tables, word.text, at_length=not (is_inflected or is_one_slip))
        term.add_sequence(lexicon.in_scope(parted), RESPELT)
        if term.sequences:
            return [term]
    function_words = (by_script(unaccented) or asked_in).function_words
    for guess in guesses:
        if guess.unaccented not in function_words:
            offer(term.forms, guess.number, guess.form)
    if guesses and guesses[0].unaccented not in function_words:
        best, (trust, likeness) = vocabulary[guesses[0].number], guesses[0].form
        for number, (credit, similarity) in lexicon.relatives(best, guesses[0].unaccented).items():
            offer(term.forms, number, (credit * trust, similarity * likeness))
        term.correction = None if is_inflected else best
    elif is_one_slip and not is_inflected:  # A misspelt function word counts no more than the word would.
        return [Term(word, 0, {guesses[0].number: guesses[0].form})]
    return [term]


def _literal_terms(lexicon: Lexicon, word: Word) -> list[Term]:
    """A date or a version that is nowhere leaves its parts to go by. Another amount is no match at all."""
    term, core = Term(word), bare(word.text)
    exact, respelt = map(lexicon.in_scope, find_literal(lexicon.tables, word.text))
    term.add_sequence(exact, EXACT)
    term.add_sequence(
        respelt, RESPELT if core == word.text.removeprefix("v") else (w.UNSIGNED, INFLECTION_SIMILARITY)
    )
    if term.forms or is_amount(word.text):
        return [term]
    parts = [(part, lexicon.tables.vocabulary.find(part)) for part, _ in runs(core)]
    return [term] + [
        Term(Word(part, part, place, word.piece), 1 / len(parts), {number: (w.UNSIGNED, _PART_SIMILARITY)})
        for place, (part, number) in enumerate(parts, word.place)
        if number is not None and lexicon.holds(number)
    ]


def _offer_joined(lexicon: Lexicon, words: tuple[Word, ...], terms: dict[str, Term]) -> None:
    """`real time`, `real-time` and `realTime` are also sought as `realtime`."""
    for at, first in enumerate(words):
        joined = first.text
        for end in range(at + 1, len(words) if not first.unspaced else 0):
            last = words[end]
            is_one_run = last.typed is first.typed
            if not is_one_run and (end > at + 2 or first.text not in terms or last.text not in terms):
                break
            joined += last.text
            if len(joined) > MAX_WORD_CHARACTERS:
                break
            if not joined.isdigit() and (number := lexicon.tables.vocabulary.find(joined)) is not None:
                for word in words[at : end + 1]:
                    if word.text in terms:
                        offer(terms[word.text].forms, number, EXACT if is_one_run else RESPELT)
