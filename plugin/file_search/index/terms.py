"""From a query's words to terms: for each word that counts, the words of the files that may stand for it."""

from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import OSA

from file_search.index.arrays import Flags, Ints
from file_search.index.building import Tables
from file_search.index.folding import plain
from file_search.index.languages import (
    ENGLISH,
    FRENCH,
    FUNCTION_CHARACTERS,
    LANGUAGES,
    LIGHT_WORDS,
    Language,
    by_script,
    stems,
)
from file_search.index.passages import PLACE_BITS
from file_search.index.query import Word
from file_search.index.vocabulary import MAX_WORD_CHARACTERS, is_code
from file_search.index.weights import WEIGHTS as W

MAX_FORMS = 48
_MIN_PART = 3
_ACCENT_SIMILARITY = 0.95
_INFLECTION_SIMILARITY = 0.9
# Fewer marker words than this say nothing of a file's language: it may be a table or a list.
_MIN_MARKERS = 3


@dataclass(slots=True)
class Term:
    word: Word
    weight: float = 1.0
    forms: dict[int, tuple[float, float]] = field(default_factory=dict)
    """For each word of the files that may stand for it: the credit that it earns, and its similarity."""
    correction: str | None = None

    def offer(self, number: int, credit: float, similarity: float) -> None:
        if (credit, similarity) > self.forms.get(number, (0, 0)):
            self.forms[number] = (credit, similarity)


def file_languages(tables: Tables) -> list[Language | None]:
    """The language of each file, where its frequent words tell."""
    passages = tables.passages
    counts = np.zeros((len(LANGUAGES), len(passages.wraps)), np.int64)
    for row, language in zip(counts, LANGUAGES, strict=True):
        for marker in language.markers:
            if (number := tables.vocabulary.find(marker)) is not None:
                row += np.diff(tables.occurrences(number).searchsorted(passages.file_starts << PLACE_BITS))
    return [
        LANGUAGES[best] if count >= _MIN_MARKERS else None
        for best, count in zip(counts.argmax(axis=0).tolist(), counts.max(axis=0).tolist(), strict=True)
    ]


def languages_among(found: set[Language | None]) -> tuple[Language, ...]:
    """The languages to stem in. A file that shows none is taken as English and French."""
    if None in found or not found:
        found = found | {ENGLISH, FRENCH}
    return tuple(language for language in LANGUAGES if language in found)


@dataclass(frozen=True)
class Expander:
    """Finds terms in the files of `scope`."""

    tables: Tables
    languages: tuple[Language, ...]
    scope: Flags | None
    threshold: float
    typos: bool

    def terms(self, words: tuple[Word, ...]) -> list[Term]:
        """One term for each distinct content word, or for each word if the query has none."""
        plains = [plain(word.text) for word in words]
        asked_in = max(
            (*self.languages, ENGLISH, FRENCH),
            key=lambda language: len(language.function_words.intersection(plains)),
        )
        is_shouted = all(word.typed.isupper() for word in words)
        content = [
            (word, unaccented)
            for word, unaccented in zip(words, plains, strict=True)
            if not _is_function_word(word, unaccented, asked_in)
            # Capitals make `US`, `IT` and the `A` of `Exhibit A` count.
            or (word.typed.isupper() and not is_shouted and (word.place > 0 or len(word.text) > 1))
        ]
        terms: dict[str, Term] = {}
        for word, unaccented in content or zip(words, plains, strict=True):
            if word.text not in terms:
                term = self._term(word, unaccented, asked_in)
                is_doubtful = (
                    self.typos and term.weight and max(term.forms.values(), default=(0,))[0] < W.doubt
                )
                parts = (
                    self._parts(word.text, None)
                    if is_doubtful and self.threshold <= _ACCENT_SIMILARITY
                    else []
                )
                for place, (part, number) in enumerate(parts, word.place):
                    terms.setdefault(part, Term(Word(word.typed, part, place), 1 / len(parts))).offer(
                        number, W.accent, _ACCENT_SIMILARITY
                    )
                if not parts:
                    terms[word.text] = term
        self._offer_joined(words, terms)
        kept = [term for term in terms.values() if term.weight] or list(terms.values())
        for term in kept:
            term.weight = term.weight or 1.0
            forms = sorted((form, number) for number, form in term.forms.items() if form[1] >= self.threshold)
            term.forms = {number: form for form, number in forms[-MAX_FORMS:]}
        return kept

    def _term(self, word: Word, unaccented: str, asked_in: Language) -> Term:
        term = Term(word, W.character if word.unspaced and len(word.text) == 1 < len(word.typed) else 1.0)
        if unaccented in LIGHT_WORDS:
            term.weight = W.light
        if word.unspaced or is_code(word.text) or not 2 < len(unaccented) <= MAX_WORD_CHARACTERS:
            if (number := self.tables.vocabulary.find(word.text)) is not None:
                term.offer(number, 1, 1)
            if not word.unspaced and 0 < len(unaccented) <= 2:
                self._offer_relatives(term, word.text, 1, 1)
            return term
        is_present = self._offer_relatives(term, word.text, 1, 1)
        if self.typos:
            self._offer_typos(term, unaccented, is_present, asked_in)
        if len(unaccented) >= 5 and any(language.compounds for language in self._languages_of(word.text)):
            stem = min((stems(language, [word.text])[0] for language in self.languages), key=len)
            root = word.text[: max(len(stem), 5)]
            for number in self.tables.vocabulary.containing(root)[:MAX_FORMS].tolist():
                term.offer(number, W.compound, max(0.6, len(root) / len(self.tables.vocabulary[number])))
        return term

    def _offer_relatives(self, term: Term, spelling: str, credit: float, similarity: float) -> bool:
        """Offer `spelling`, its accented and inflected forms, and words that begin much like it.

        Only the words that start like its stem are stemmed, so that building an index stems nothing.
        Returns whether the files hold the word itself, accents aside.
        """
        unaccented = plain(spelling)
        languages = self._languages_of(spelling)
        own_stems = [plain(stems(language, [spelling])[0]) for language in languages]
        shortest = min(own_stems, key=len)
        keep = min(max(_shared_start(shortest, unaccented) - 1, 3), 5)
        if is_arabic := languages[0].snowball == "arabic":  # Its stems drop prefixes too.
            numbers = self.tables.vocabulary.containing(shortest, unaccented=True).tolist()
            spellings = [self.tables.vocabulary[number] for number in numbers]
            plains = list(map(plain, spellings))
        else:
            found, spellings, plains = self.tables.vocabulary.starting_with(unaccented[:keep])
            numbers = list(found)
        related = set()
        for language, own in zip(languages, own_stems, strict=True):
            theirs = stems(language, spellings)
            if spellings is not plains:
                theirs = plain("\n".join(theirs)).split("\n")
            related.update([at for at, stem in enumerate(theirs) if stem == own])
        is_present = False
        for at, other in enumerate(plains):
            if other == unaccented:
                is_exact = spellings[at] == spelling
                term.offer(
                    numbers[at],
                    credit * (1 if is_exact else W.accent),
                    similarity * (1 if is_exact else _ACCENT_SIMILARITY),
                )
                is_present = is_present or self._count(numbers[at]) > 0
            elif at in related and len(unaccented) > 2:
                term.offer(numbers[at], credit * W.inflection, similarity * _INFLECTION_SIMILARITY)
            elif is_arabic and len(shortest) > 2:
                term.offer(
                    numbers[at], credit * W.compound, similarity * max(0.6, len(shortest) / len(other))
                )
            elif len(unaccented) >= 4 and (shared := _shared_start(unaccented, other)) >= 4:
                share = 2 * shared / (len(unaccented) + len(other))
                if share >= W.near_share and (shared > 4 or share >= W.near_share_short):
                    term.offer(numbers[at], credit * W.near * share, similarity * share)
        if (number := self.tables.vocabulary.find(spelling)) is not None:
            term.offer(number, credit, similarity)
        return is_present

    def _offer_typos(self, term: Term, unaccented: str, is_present: bool, asked_in: Language) -> None:
        """A word that the files hold may be misspelt in them; one that they lack may be misspelt itself."""
        size = len(unaccented)
        if is_present:
            if size >= 5:
                for number, other, _ in self.tables.vocabulary.within(unaccented, 1):
                    term.offer(number, W.slip, 1 - 1 / max(size, len(other)))
            return
        is_inflected = any(
            similarity >= _INFLECTION_SIMILARITY and self._count(number)
            for number, (_, similarity) in term.forms.items()
        )
        budget = 1 if size < W.two_edits else 2 if size < W.three_edits else 3
        guesses = []
        for number, other, edits in self.tables.vocabulary.within(unaccented, budget):
            similarity = 1 - edits / max(size, len(other))
            if similarity >= self.threshold and (count := self._count(number)):
                cost = (
                    edits
                    + W.first_letter * (other[0] != unaccented[0])
                    + W.sound * min(OSA.distance(_skeleton(other), _skeleton(unaccented)), 2)
                )
                guesses.append((cost - W.frequency * float(np.log(count)), similarity, number, other, cost))
        guesses = [guess for guess in guesses if guess[4] <= W.max_cost]
        if not guesses:
            return
        guesses.sort()
        best_rank, best_similarity, best, best_plain, best_cost = guesses[0]
        trust = (
            W.typo * (W.typo_beside_inflection if is_inflected else 1) * W.typo_decay ** max(best_cost - 1, 0)
        )
        function_words = (by_script(best_plain) or asked_in).function_words
        for rank, similarity, number, other, _ in guesses:
            if other not in function_words and rank - best_rank <= W.typo_spread:
                term.offer(number, trust * W.runner_up ** (rank - best_rank), similarity)
        if best_plain in function_words:
            if not is_inflected and best_cost < 2:
                term.weight = 0
                term.offer(best, trust, best_similarity)
            return
        self._offer_relatives(term, self.tables.vocabulary[best], trust, best_similarity)
        if not is_inflected:
            term.correction = self.tables.vocabulary[best]

    def _offer_joined(self, words: tuple[Word, ...], terms: dict[str, Term]) -> None:
        """`real time`, `real-time` and `realTime` are also sought as `realtime`."""
        for size in (2, 3, 4):
            for at in range(len(words) - size + 1):
                parts = words[at : at + size]
                if parts[0].unspaced or (size > 2 and parts[0].typed is not parts[-1].typed):
                    continue
                joined = "".join(part.text for part in parts)
                if joined.isdigit() or not all(
                    part.text in terms or part.typed is parts[0].typed is parts[-1].typed for part in parts
                ):
                    continue
                if (number := self.tables.vocabulary.find(joined)) is not None:
                    is_exact = joined == parts[0].typed.casefold()
                    for part in parts:
                        if part.text in terms:
                            terms[part.text].offer(
                                number, 1 if is_exact else W.accent, 1 if is_exact else _ACCENT_SIMILARITY
                            )

    def _parts(self, joined: str, after: Ints | None) -> list[tuple[str, int]]:
        """`realtime` as `real` and `time`, if the files have these in a row, right `after` those postings."""
        longest = len(joined) if after is not None else len(joined) - _MIN_PART
        for size in range(longest if len(joined) <= MAX_WORD_CHARACTERS else 0, _MIN_PART - 1, -1):
            if (number := self.tables.vocabulary.find(joined[:size])) is None:
                continue
            postings = self.tables.occurrences(number)
            if after is not None:
                postings = postings[np.isin(postings, after + 1)]
            if len(postings) and self._count(number):
                rest = self._parts(joined[size:], postings)
                if rest or size == len(joined):
                    return [(joined[:size], number), *rest]
        return []

    def _languages_of(self, spelling: str) -> tuple[Language, ...]:
        language = by_script(spelling)
        return self.languages if language is None else (language,)

    def _count(self, number: int) -> int:
        occurrences = self.tables.occurrences(number)
        if self.scope is None:
            return len(occurrences)
        return int(np.count_nonzero(self.scope[self.tables.passages.files[occurrences >> PLACE_BITS]]))


def _is_function_word(word: Word, unaccented: str, asked_in: Language) -> bool:
    if word.unspaced:
        # A kana or a Thai letter alone is a sound, where a Han character is a word.
        is_han = "\u3400" <= word.text[0] <= "\u9fff" or word.text[0] > "\uffff"
        return FUNCTION_CHARACTERS.issuperset(word.text) or (
            len(word.text) == 1 < len(word.typed) and not is_han
        )
    return unaccented in (by_script(unaccented) or asked_in).function_words


def _shared_start(first: str, second: str) -> int:
    size = 0
    for ours, theirs in zip(first, second, strict=False):
        if ours != theirs:
            break
        size += 1
    return size


_SOUNDS = str.maketrans("kqzx", "ccss", "aeiouyh")


def _skeleton(word: str) -> str:
    """The consonants, once each: what a misspelling by ear tends to keep."""
    consonants = word.replace("ph", "f").translate(_SOUNDS)
    return "".join(
        letter for letter, before in zip(consonants, " " + consonants, strict=False) if letter != before
    )
