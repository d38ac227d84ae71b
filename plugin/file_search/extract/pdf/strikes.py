"""Struck words are written `~~so~~`, or a deleted clause would be quoted as if it were in force."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from file_search.extract.layout.shapes import Line, Rule
from file_search.extract.pdf.characters import Characters

_WORD = re.compile(r"\S+")
# Above the baseline, as shares of the height that the letters reach.
_LOWEST, _HIGHEST = 0.2, 0.65
# A rule that goes further past the text belongs to a table or a chart.
_OVERHANG_POINTS = 6


def mark_struck(lines: Sequence[Line], rules: Sequence[Rule], characters: Characters) -> None:
    """`rules` are horizontal, and in order of height."""
    heights = [rule.at for rule in rules]
    for line in lines if rules and not characters.has_right_to_left else ():
        box, baseline = line.box, line.baseline
        low = bisect_left(heights, baseline + _LOWEST * (box.top - baseline))
        if low == len(rules) or heights[low] > box.top:
            continue
        left, right = box.left - _OVERHANG_POINTS, box.right + _OVERHANG_POINTS
        if through := [
            rule
            for rule in rules[low : bisect_left(heights, box.top)]
            if left < rule.start and rule.end < right
        ]:
            words = (word.span() for word in _WORD.finditer(characters.text, line.start, line.end))
            for is_struck, run in groupby(words, partial(_is_crossed, through, characters)):
                if is_struck:
                    spans = list(run)
                    characters.struck.append((spans[0][0], spans[-1][1]))
            line.text = characters.between(line.start, line.end)


def _is_crossed(rules: Sequence[Rule], characters: Characters, word: tuple[int, int]) -> bool:
    """By the word's own baseline: one line may hold cells at several heights, some of them underlined."""
    first, right = characters.cell(word[0]), characters.cell(word[1] - 1).right
    baseline = characters.origin(word[0])[1]
    return any(
        min(rule.end, right) - max(rule.start, first.left) > 0.7 * (right - first.left) > 0
        and _LOWEST * (first.top - baseline) < rule.at - baseline < _HIGHEST * (first.top - baseline)
        for rule in rules
    )
