"""The words of the files that may stand for one word of a query.

Each variant has a credit, which ranks, and a similarity, which is reported and held to the threshold.
Only words that start like the query's are stemmed, so building an index stems nothing.
"""

import re
from collections.abc import Callable, Iterable
from typing import TypeAlias

from rapidfuzz.distance import Prefix

from file_search.search.index.selection import Selection
from file_search.search.index.vocabulary import Vocabulary
from file_search.search.language.irregular import OTHER_FORMS, family_of
from file_search.search.language.languages import ARABIC, by_script, stems
from file_search.search.rank import weights as w
from file_search.text.folding import unaccent

Variant: TypeAlias = tuple[float, float]
"""Credit and similarity."""
Variants: TypeAlias = dict[str, Variant]
"""By spelling."""

EXACT: Variant = (1.0, 1.0)
RESPELT: Variant = (0.97, 0.95)
"""With other accents, or with its parts joined or apart."""
INFLECTION_SIMILARITY = 0.9
MAX_VARIANTS = 48
_ARABIC_PREFIX = re.compile("^(?:[وف]?(?:[بك]?ال|لل)|[يتن](?=...))")
_ARABIC_VOWELS = "اوي"


def offer(variants: Variants, spelling: str, variant: Variant) -> None:
    """A word that qualifies in two ways keeps the better credit and the better similarity."""
    known = variants.get(spelling)
    variants[spelling] = variant if known is None else (max(variant[0], known[0]), max(variant[1], known[1]))


def relatives(selection: Selection, spelling: str, unaccented: str) -> Variants:
    """The word itself, its accented and inflected forms, and words that begin much like it or hold it."""
    script = by_script(spelling)
    languages = (script,) if script else selection.languages
    own_stems = [unaccent(stems(language, [spelling])[0]) for language in languages]
    root = min(own_stems, key=len)
    # Stemmers respell a stem's last letter: `copy` and `copied` both give `copi`.
    kept = Prefix.similarity(root, unaccented) - root.endswith(("e", "i", "l", "y"))
    prefix = unaccented[: min(max(kept, 3), 5)]
    alike = selection.words(lambda vocabulary: vocabulary.starting_with(prefix))
    variants = _by_beginning(spelling, unaccented, alike)
    spellings = list(alike)
    for language, own in zip(languages, own_stems, strict=True) if len(unaccented) > 2 and alike else ():
        theirs = unaccent("\n".join(stems(language, spellings))).split("\n")
        for other in [other for other, stem in zip(spellings, theirs, strict=True) if stem == own]:
            offer(variants, other, (w.INFLECTION, INFLECTION_SIMILARITY))
    family = family_of(unaccented)
    variants = {other: variant for other, variant in variants.items() if family_of(alike[other]) == family}
    if script is ARABIC:
        _offer_same_root(selection, variants, own_stems[0])
    elif len(unaccented) >= 5 and any(language.compounds for language in languages):
        # A participle's `ge` is no part of what other forms share.
        inner = unaccented[: max(len(root), 5)].removeprefix("ge" if len(root) > 6 else "")
        for other in spelt(selection, lambda vocabulary: vocabulary.containing(inner, unaccented=True)):
            offer(variants, other, (w.COMPOUND, max(0.6, len(inner) / len(other))))
    return {other: variants[other] for other in selection.only_held(list(variants))}


def irregulars(selection: Selection, unaccented: str) -> Variants:
    """`paid` for `pay`."""
    variants: Variants = {}
    for language in selection.languages:
        table = OTHER_FORMS.get(language.snowball, {})
        for form in table.get(unaccented) or table.get(unaccented.removesuffix("s"), ()):
            for other, (_, similarity) in relatives(selection, form, form).items():
                if similarity >= INFLECTION_SIMILARITY:
                    variants[other] = (w.IRREGULAR, INFLECTION_SIMILARITY)
    return variants


def spelt(selection: Selection, look_up: Callable[[Vocabulary], Iterable[int]]) -> list[str]:
    """The words, those of unselected documents included, whose numbers `look_up` gives."""
    return list(selection.words(lambda vocabulary: {vocabulary[word]: "" for word in look_up(vocabulary)}))


def _by_beginning(spelling: str, unaccented: str, alike: dict[str, str]) -> Variants:
    variants: Variants = {}
    size = len(unaccented)
    for other, bare in alike.items():
        shared = Prefix.similarity(unaccented, bare)
        if shared >= 4 or shared == size:
            share = 2 * shared / (size + len(bare))
            least = w.MIN_NEAR_SHARE_OF_FOUR_LETTERS if shared == 4 < size else w.MIN_NEAR_SHARE
            if share == 1:
                variants[other] = EXACT if other == spelling else RESPELT
            elif shared >= 4 and share >= least:
                variants[other] = (w.NEAR * share, share)
            elif shared == size >= 4:
                variants[other] = (w.CLIPPED, 0.6)
    return variants


def _offer_same_root(selection: Selection, variants: Variants, stem: str) -> None:
    """Arabic inflects with prefixes, and with vowels between the consonants of a root."""
    bare = _ARABIC_PREFIX.sub("", stem)
    consonants = [letter for letter in bare if letter not in _ARABIC_VOWELS]
    shape = f"(?:{'|'.join(_ARABIC_VOWELS)})?".join(consonants) if len(consonants) > 2 else bare
    pattern = re.compile(shape.encode())
    spellings = spelt(selection, lambda vocabulary: vocabulary.matching(pattern)) if len(bare) > 1 else []
    for spelling, theirs in zip(spellings, stems(ARABIC, spellings), strict=True):
        if unaccent(theirs) == stem:
            offer(variants, spelling, (w.INFLECTION, INFLECTION_SIMILARITY))
        elif len(bare) > 2:
            offer(variants, spelling, (w.COMPOUND, max(0.6, min(len(bare) / len(spelling), 0.8))))
