"""Sees that a model's server cut the prompt without a word, as Ollama does when its context is full.

The only sign is the count of tokens that it reports. A word is at least one token in any tokenizer, so a
count below the words that were sent, or one that has not grown with them, is of a part of the prompt. So is a
count that stays where it was at a cut, though the prompt has changed.
"""

import re

# Room for how servers rewrite schemas and messages before they count them.
_LEAST_TOKENS_PER_WORD = 0.7
# No model that calls tools has a smaller context. A lower count is of something else, like uncached tokens.
_SMALLEST_CONTEXT_TOKENS = 2_000


class Window:
    def __init__(self) -> None:
        self.largest_count = 0
        """The most tokens that the server is known to take."""
        self._last = (0, 0)
        """The words and the count of the last whole prompt, if the next one only adds to it."""
        self._count_at_cut: int | None = None

    def restart(self) -> None:
        """The next count may rightly be lower than the last."""
        self._last = (0, 0)

    def was_cut(self, prompt: str, reported_tokens: int) -> bool:
        if reported_tokens < _SMALLEST_CONTEXT_TOKENS:
            self.restart()
            return False
        self.largest_count = max(self.largest_count, reported_tokens)
        words, (last_words, last_tokens) = len(re.findall(r"\w+", prompt)), self._last
        is_cut = reported_tokens < last_tokens + _LEAST_TOKENS_PER_WORD * (words - last_words)
        is_cut |= reported_tokens == self._count_at_cut
        self._last = (0, 0) if is_cut else (words, reported_tokens)
        self._count_at_cut = reported_tokens if is_cut else None
        return is_cut
