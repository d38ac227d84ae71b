"""A snippet for a peer, whose hits are whole lines while a case allows 420 characters.

The window holds as much of the query as it can, rare words weighing more, and is centred on those words.
"""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import Stemmer

from benchmarks.systems import MAX_SNIPPET_CHARACTERS, Hit
from benchmarks.systems.languages import LANGUAGES, WORD
from benchmarks.systems.lines import Lines


class Windows:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        self._language = LANGUAGES[language]
        self._stem = cache(Stemmer.Stemmer(self._language.snowball).stemWord)
        texts = Lines(files).texts
        self._words = {
            text: [(self._stem(word[0].lower()), *word.span()) for word in WORD.finditer(text)]
            for text in texts
        }
        holders = Counter(stem for text in texts for stem in {stem for stem, _, _ in self._words[text]})
        self._weights = {stem: math.log(1 + len(texts) / lines) for stem, lines in holders.items()}

    def cut(self, hit: Hit, query: str) -> Hit:
        text = hit.snippet
        if len(text) <= MAX_SNIPPET_CHARACTERS:
            return hit
        wanted = set(map(self._stem, self._language.query_words(query)))
        found = [word for word in self._words[text] if word[0] in wanted]
        # The greatest weight, then the tightest span, then the earliest.
        best, middle = (0.0, 0), 0
        for first, (_, start, _) in enumerate(found):
            held: set[str] = set()
            for stem, _, end in found[first:]:
                if end - start > MAX_SNIPPET_CHARACTERS:
                    break
                held.add(stem)
                merit = (math.fsum(self._weights[stem] for stem in held), start - end)
                if merit > best:
                    best, middle = merit, (start + end) // 2
        start = max(0, min(middle - MAX_SNIPPET_CHARACTERS // 2, len(text) - MAX_SNIPPET_CHARACTERS))
        return hit._replace(snippet=text[start : start + MAX_SNIPPET_CHARACTERS])
