"""Numbers in words, in English and French: `forty-five` and `quarante-cinq` are both 45."""

from collections.abc import Iterator

_ENGLISH_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
fourteen fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_FRENCH_UNITS = """zero un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze
quinze seize dix-sept dix-huit dix-neuf""".split()  # noqa: SIM905
_FRENCH_TENS = {
    20: "vingt",
    30: "trente",
    40: "quarante",
    50: "cinquante",
    60: "soixante",
    70: "septante",
    80: "quatre-vingt",
    90: "nonante",
}


def _english() -> Iterator[tuple[str, int]]:
    small = dict(enumerate(_ENGLISH_UNITS))
    for tens, word in enumerate(_ENGLISH_TENS, 2):
        small |= {10 * tens + unit: f"{word} {_ENGLISH_UNITS[unit]}" if unit else word for unit in range(10)}
    yield from (("hundred", 100), ("thousand", 1000), ("dozen", 12))
    for value, words in small.items():
        yield words, value
        yield f"{words} thousand", value * 1000
        for hundreds in range(1, 10):
            for link in (" ", " and "):
                yield f"{small[hundreds]} hundred{link + words if value else ''}", 100 * hundreds + value


def _french() -> Iterator[tuple[str, int]]:
    small = [(word, value) for value, word in enumerate(_FRENCH_UNITS)] + [
        ("quatre-vingts", 80),
        ("huitante", 80),
    ]
    for tens, word in _FRENCH_TENS.items():
        small.append((word, tens))
        for unit in range(1, 20 if tens in (60, 80) else 10):
            link = " et " if unit in (1, 11) and tens != 80 else " "
            small.append((word + link + _FRENCH_UNITS[unit], tens + unit))
    yield "mille", 1000
    for words, value in small:
        if value != 1:  # `un` is an article far more often.
            yield words, value
            yield f"{words} mille", value * 1000
        yield f"cent {words}" if value else "cent", 100 + value
        for hundreds in range(2, 10):
            yield f"{_FRENCH_UNITS[hundreds]} cent{' ' + words if value else 's'}", 100 * hundreds + value


def _tables() -> tuple[dict[tuple[str, ...], int], dict[int, list[tuple[str, ...]]]]:
    values = {tuple(words.replace("-", " ").split()): value for words, value in (*_english(), *_french())}
    spellings: dict[int, list[tuple[str, ...]]] = {}
    for words, value in values.items():
        spellings.setdefault(value, []).append(words)
    return values, spellings


VALUES, SPELLINGS = _tables()
"""By unaccented words, and by value."""
NUMBER_WORDS = frozenset(words[0] for words in VALUES)
MAX_NUMBER_WORDS = max(map(len, VALUES))
