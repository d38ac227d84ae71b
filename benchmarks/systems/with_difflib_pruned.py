"""The difflib scan's hits, sooner: it skips lines whose cheap upper bounds are below the fifth best."""

from difflib import SequenceMatcher

from benchmarks.systems import with_difflib


class Searcher(with_difflib.Searcher):
    def _may_beat(self, matcher: SequenceMatcher[str], fifth_best: float) -> bool:
        return matcher.real_quick_ratio() > fifth_best and matcher.quick_ratio() > fifth_best
