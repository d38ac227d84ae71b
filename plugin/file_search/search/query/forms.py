"""The words of the files that may stand for one word of a query.

Each form has a credit, which ranks, and a similarity, which is reported and held to the threshold.
Only words that start like the query's are stemmed, so building an index stems nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from math import log
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import OSA, Prefix

from file_search.search.index.arrays import Flags, Ints
from file_search.search.index.building import Tables
from file_search.search.index.passages import PLACE_BITS
from file_search.search.rank import weights as w
from file_search.search.text.folding import unaccent
from file_search.search.text.irregular import OTHER_FORMS
from file_search.search.text.languages import ARABIC, Language, by_script, stems

Form: TypeAlias = tuple[float, float]
"""Credit and similarity."""
Forms: TypeAlias = dict[int, Form]
"""By word number."""

EXACT: Form = (1.0, 1.0)
RESPELT: Form = (0.97, 0.95)
"""With other accents, or with its parts joined or apart."""
INFLECTION_SIMILARITY = 0.9
MAX_FORMS = 48
_FIVE_LETTERS = 5
"""Most shorter words are one edit from several others."""
_LONG_WORD = 7
_ARABIC_PREFIX = re.compile("^(?:[وف]?(?:[بك]?ال|لل)|[يتن](?=...))")
_ARABIC_VOWELS = "اوي"
_SOUNDS = str.maketrans("kqzx", "ccss", "aeiouyh")


def offer(forms: Forms, number: int, form: Form) -> None:
    """A word that qualifies in two ways keeps the better credit and the better similarity."""
    known = forms.get(number)
    forms[number] = form if known is None else (max(form[0], known[0]), max(form[1], known[1]))


class Guess(NamedTuple):
    """A word that a misspelling may mean."""

    number: int
    unaccented: str
    edits: int
    similarity: float
    credit: float = 0

    @property
    def form(self) -> Form:
        return self.credit, self.similarity


@dataclass(frozen=True, slots=True)
class Lexicon:
    """The vocabulary of the files in `scope`, read in their `languages`."""

    tables: Tables
    languages: tuple[Language, ...]
    scope: Flags | None

    def count(self, number: int) -> int:
        return len(self.in_scope(self.tables.occurrences(number)))

    def in_scope(self, postings: Ints) -> Ints:
        if self.scope is None:
            return postings
        kept: Ints = postings[self.scope[self.tables.passages.files[postings >> PLACE_BITS]]]
        return kept

    def holds(self, number: int) -> bool:
        return self.scope is None or self.count(number) > 0

    def relatives(self, spelling: str, unaccented: str) -> Forms:
        """The word itself, its accented and inflected forms, and words that begin much like it or hold it."""
        vocabulary = self.tables.vocabulary
        script = by_script(spelling)
        languages = (script,) if script else self.languages
        own_stems = [unaccent(stems(language, [spelling])[0]) for language in languages]
        root = min(own_stems, key=len)
        # Stemmers respell a stem's last letter: `copy` and `copied` both give `copi`.
        kept = Prefix.similarity(root, unaccented) - root.endswith(("e", "i", "l", "y"))
        numbers, spellings, plains = vocabulary.starting_with(unaccented[: min(max(kept, 3), 5)])
        forms: Forms = {}
        size = len(unaccented)
        for at, shared in enumerate([Prefix.similarity(unaccented, other) for other in plains]):
            if shared >= 4 or shared == size:
                share = 2 * shared / (size + len(plains[at]))
                least = w.MIN_NEAR_SHARE_OF_FOUR_LETTERS if shared == 4 < size else w.MIN_NEAR_SHARE
                if share == 1:
                    forms[numbers[at]] = EXACT if spellings[at] == spelling else RESPELT
                elif shared >= 4 and share >= least:
                    forms[numbers[at]] = (w.NEAR * share, share)
        for language, own in zip(languages, own_stems, strict=True) if size > 2 and plains else ():
            theirs = stems(language, spellings)
            if spellings != plains:
                theirs = unaccent("\n".join(theirs)).split("\n")
            for at in [at for at, stem in enumerate(theirs) if stem == own]:
                offer(forms, numbers[at], (w.INFLECTION, INFLECTION_SIMILARITY))
        if script is ARABIC:
            self._offer_same_root(forms, own_stems[0])
        elif size >= 5 and any(language.compounds for language in languages):
            # A participle's `ge` is no part of what other forms share.
            inner = unaccented[: max(len(root), 5)].removeprefix("ge" if len(root) > 6 else "")
            for number in vocabulary.containing(inner, unaccented=True)[:MAX_FORMS].tolist():
                offer(forms, number, (w.COMPOUND, max(0.6, len(inner) / len(vocabulary[number]))))
        return forms

    def irregulars(self, unaccented: str) -> Forms:
        """`paid` for `pay`, `30` for `thirty`."""
        forms: Forms = {}
        for language in self.languages:
            table = OTHER_FORMS.get(language.snowball, {})
            for other in table.get(unaccented) or table.get(unaccented.removesuffix("s"), ()):
                if other.isdigit():
                    found = {} if (number := self.tables.vocabulary.find(other)) is None else {number: EXACT}
                else:
                    found = self.relatives(other, other)
                for number, (_, similarity) in found.items():
                    if similarity >= INFLECTION_SIMILARITY:
                        forms[number] = (w.IRREGULAR, INFLECTION_SIMILARITY)
        return forms

    def _offer_same_root(self, forms: Forms, stem: str) -> None:
        """Arabic inflects with prefixes, and with vowels between the consonants of a root."""
        vocabulary = self.tables.vocabulary
        bare = _ARABIC_PREFIX.sub("", stem)
        consonants = [letter for letter in bare if letter not in _ARABIC_VOWELS]
        shape = f"(?:{'|'.join(_ARABIC_VOWELS)})?".join(consonants) if len(consonants) > 2 else bare
        numbers = vocabulary.matching(re.compile(shape.encode())) if len(bare) > 1 else []
        spellings = [vocabulary[number] for number in numbers]
        for number, spelling, theirs in zip(numbers, spellings, stems(ARABIC, spellings), strict=True):
            if unaccent(theirs) == stem:
                offer(forms, number, (w.INFLECTION, INFLECTION_SIMILARITY))
            elif len(bare) > 2:
                offer(forms, number, (w.COMPOUND, max(0.6, min(len(bare) / len(spelling), 0.8))))

    def slips(self, unaccented: str) -> Forms:
        """What may be misspellings, in the files, of a word that they also hold as it is."""
        found = self.tables.vocabulary.within(unaccented, 1) if len(unaccented) >= _FIVE_LETTERS else ()
        return {number: (w.SLIP, 1 - 1 / max(len(unaccented), len(other))) for number, other in found}

    def guesses(self, unaccented: str, threshold: float) -> list[Guess]:
        """What a word that the files lack may mean, the likeliest first.

        A guess costs its edits, and more if it changes the first letter or the consonants. The budget grows
        with the word, so that `totle` may be `total` while `walrus` is not `wales`.
        """
        size = len(unaccented)
        budget = max(size * w.BUDGET_PER_LETTER, 2 if size >= _FIVE_LETTERS else 0)
        most = min(int(budget), 3)
        # A long word seldom has a neighbour by chance, and the wider search is the slower.
        for edits in (1, most) if size >= _LONG_WORD else (most,) if most else ():
            if costed := sorted(self._costed(unaccented, edits, budget, threshold)):
                best, cost, _ = costed[0]
                trust = w.GUESS * w.GUESS_DECAY ** (cost - 1)
                return [
                    guess._replace(credit=trust * w.RUNNER_UP_DECAY ** (rank - best))
                    for rank, _, guess in costed
                ]
        return []

    def _costed(
        self, unaccented: str, edits: int, budget: float, threshold: float
    ) -> Iterator[tuple[float, float, Guess]]:
        """Each affordable guess, after its cost with and without the discount for being frequent."""
        skeleton = _skeleton(unaccented)
        for number, other in self.tables.vocabulary.within(unaccented, edits):
            distance, longer = OSA.distance(other, unaccented), max(len(unaccented), len(other))
            cost = distance + w.FIRST_LETTER_COST * (other[0] != unaccented[0])
            if cost <= budget:
                cost += w.CONSONANT_COST * OSA.distance(_skeleton(other), skeleton, score_cutoff=1)
            is_affordable = cost <= budget or (distance == 1 and longer >= _FIVE_LETTERS)
            if is_affordable and 1 - distance / longer >= threshold and (count := self.count(number)):
                guess = Guess(number, other, distance, 1 - distance / longer)
                yield cost - w.FREQUENCY_DISCOUNT * log(count), cost, guess


def _skeleton(word: str) -> str:
    """The consonants, once each: what a misspelling by ear tends to keep."""
    consonants = word.replace("ph", "f").translate(_SOUNDS)
    return "".join(
        [letter for letter, before in zip(consonants, " " + consonants, strict=False) if letter != before]
    )
