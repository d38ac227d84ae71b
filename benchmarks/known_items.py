"""Sets that need no labels, on documents that the ranking was not tuned on: find a half-remembered line.

A query is four words of a random line, shuffled. One takes another ending that the documents use, and one is
misspelt. Any line of that file with all four original words answers it. No stemmer has a say in the query.
All four are on the answer's line, so these sets show what credit from nearby lines costs, not what it gains.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

from benchmarks.sets import Case, CaseSet, files_in
from benchmarks.systems.lines import Lines
from benchmarks.typos import misspell

CASES = 300
QUERY_WORDS = 4
SHARED_LETTERS = 6
MOST_FILES = 20

_SOURCES = {"en-known-items": "contracts/files", "fr-known-items": "convention-fr"}
_WORD = re.compile(r"\b[^\W\d_]{5,}\b")


def known_item_sets(data: Path) -> list[CaseSet]:
    return [
        known_items(name, files_in(data / folder)[:MOST_FILES])
        for name, folder in _SOURCES.items()
        if (data / folder).is_dir()
    ]


def known_items(name: str, files: tuple[Path, ...]) -> CaseSet:
    rng = random.Random(0)
    lines = Lines(files)
    words_of = {hit: set(_WORD.findall(hit.snippet.lower())) for hit in lines.hits(range(len(lines.texts)))}
    vocabulary = set().union(*words_of.values())
    families = defaultdict(list)
    for word in sorted(vocabulary):
        families[word[:SHARED_LETTERS]].append(word)

    cases = []
    for hit in rng.sample(list(words_of), len(words_of)):
        if len(words_of[hit]) < QUERY_WORDS:
            continue
        meant = rng.sample(sorted(words_of[hit]), QUERY_WORDS)
        reworded, misspelt, *kept = meant
        forms = [
            form
            for form in families[reworded[:SHARED_LETTERS]]
            if form != reworded and (form.startswith(reworded[:-2]) and reworded.startswith(form[:-3]))
        ]
        if forms:
            typed = [rng.choice(forms), misspell(misspelt, vocabulary, rng), *kept]
            rng.shuffle(typed)
            answers = (
                one for one, words in words_of.items() if one.file == hit.file and words.issuperset(meant)
            )
            cases.append(Case(" ".join(typed), hit.file, tuple(one.line_number for one in answers)))
        if len(cases) == CASES:
            break
    return CaseSet(name, files, tuple(cases))
