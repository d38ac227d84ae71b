"""Seeded typing slips."""

import random
import string
from collections.abc import Container


def misspell(word: str, taken: Container[str], rng: random.Random) -> str:
    """`word`, of 3 letters or more, with a letter dropped, added, replaced or swapped. Not in `taken`."""
    while True:
        at = rng.randrange(1, len(word) - 1)
        letter = rng.choice(string.ascii_lowercase)
        tail = word[at:]
        slip = word[:at] + rng.choice(
            (tail[1:], letter + tail, letter + tail[1:], tail[1] + tail[0] + tail[2:])
        )
        if slip != word and slip not in taken:
            return slip
