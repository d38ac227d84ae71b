"""What a misspelt word may mean, whether the slip is in the query or in the files."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from rapidfuzz.distance import OSA

from file_search.search.index.selection import Selection
from file_search.search.query.variants import Variants
from file_search.search.rank import weights as w

_FIVE_LETTERS = 5
"""Most shorter words are one edit from several others."""
_LONG_WORD = 7
_MOST_SLIPS = 2
_SOUNDS = str.maketrans("kqzx", "ccss", "aeiouyh")


class Guess(NamedTuple):
    spelling: str
    unaccented: str
    edits: int
    similarity: float
    credit: float = 0


def slips(selection: Selection, unaccented: str, *, is_inflected: bool) -> Variants:
    """What may be misspellings, in the files, of a word that they also hold as it is."""
    if len(unaccented) < _FIVE_LETTERS:
        return {}
    near = selection.words(lambda vocabulary: vocabulary.within(unaccented, 1))
    if all(other == unaccented for other in near.values()):
        return {}
    counts = {other: selection.count(other) for other in near}
    # A frequent word is no slip for one that is frequent too, or has other forms: `complete`, `compete`.
    is_usual = (
        is_inflected
        or sum(count for other, count in counts.items() if near[other] == unaccented) > _MOST_SLIPS
    )
    return {
        other: (w.SLIP, 1 - 1 / max(len(unaccented), len(near[other])))
        for other, count in counts.items()
        if count and not (is_usual and count > _MOST_SLIPS)
    }


def guesses(selection: Selection, unaccented: str, threshold: float) -> list[Guess]:
    """What a word that the files lack may mean, the likeliest first.

    A guess costs its edits, and more if it changes the first letter or the consonants. The budget grows
    with the word, so that `totle` may be `total` while `walrus` is not `wales`.
    """
    size = len(unaccented)
    budget = max(size * w.BUDGET_PER_LETTER, 2 if size >= _FIVE_LETTERS else 0)
    most = min(int(budget), 3)
    # A long word seldom has a neighbour by chance, and the wider search is the slower.
    for edits in (1, most) if size >= _LONG_WORD else (most,) if most else ():
        if costed := sorted(_costed(selection, unaccented, edits, budget, threshold)):
            best, cost, _ = costed[0]
            trust = w.GUESS * w.GUESS_DECAY ** (cost - 1)
            return [
                guess._replace(credit=trust * w.RUNNER_UP_DECAY ** (rank - best)) for rank, _, guess in costed
            ]
    return []


def _costed(
    selection: Selection, unaccented: str, edits: int, budget: float, threshold: float
) -> Iterator[tuple[float, float, Guess]]:
    """Each affordable guess, after its cost with and without the discount for being frequent."""
    skeleton = _skeleton(unaccented)
    for spelling, other in selection.words(lambda vocabulary: vocabulary.within(unaccented, edits)).items():
        distance, longer = OSA.distance(other, unaccented), max(len(unaccented), len(other))
        cost = distance + w.FIRST_LETTER_COST * (other[0] != unaccented[0])
        if cost <= budget:
            cost += w.CONSONANT_COST * OSA.distance(_skeleton(other), skeleton, score_cutoff=1)
        is_affordable = cost <= budget or (distance == 1 and longer >= _FIVE_LETTERS)
        if is_affordable and 1 - distance / longer >= threshold and (count := selection.count(spelling)):
            yield (
                cost - w.FREQUENCY_DISCOUNT * log(count),
                cost,
                Guess(spelling, other, distance, 1 - distance / longer),
            )


def _skeleton(word: str) -> str:
    """The consonants, once each: what a misspelling by ear tends to keep."""
    consonants = word.replace("ph", "f").translate(_SOUNDS)
    return "".join(
        [letter for letter, before in zip(consonants, " " + consonants, strict=False) if letter != before]
    )
