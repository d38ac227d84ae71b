"""Limits of turns, tokens and time. Each is seen coming, so that the last turn can go to an answer."""

import math
from dataclasses import dataclass, fields
from time import monotonic

from file_search.errors import FileSearchError
from file_search.explorer.answers import Stop, Usage

ANSWER_TOKENS = 1_000
"""Kept for the model to write its answer."""
_SHARE_OF_TIME_TO_ANSWER = 0.2


@dataclass(frozen=True, kw_only=True)
class ExplorationLimits:
    max_turns: int = 20
    max_tokens: int = 500_000
    timeout_seconds: float = 300

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, int | float) or not 0 < value < math.inf:
                raise FileSearchError("invalid_settings", f"{field.name} must be above 0, not {value!r}.")

    def name(self, stop: Stop) -> str:
        """The limit in words, with the setting that moves it."""
        unit = {"max_turns": "turns", "max_tokens": "tokens", "timeout_seconds": "seconds"}[stop]
        value = getattr(self, stop)
        return f"limit of {value:,.10g} {unit[:-1] if value == 1 else unit} ({stop})"


class Budget:
    """What one question has spent of its limits."""

    def __init__(self, limits: ExplorationLimits) -> None:
        self.limits = limits
        self.turns = 0
        self._input_tokens = self._output_tokens = 0
        self._slowest_turn_seconds = 0.0
        self._start = monotonic()

    @property
    def usage(self) -> Usage:
        return Usage(
            turns=self.turns,
            input_tokens=self._input_tokens,
            output_tokens=self._output_tokens,
            seconds=round(monotonic() - self._start, 2),
        )

    @property
    def tokens_left(self) -> int:
        return self.limits.max_tokens - self._input_tokens - self._output_tokens

    @property
    def seconds_left(self) -> float:
        return self.limits.timeout_seconds - (monotonic() - self._start)

    def spend(self, input_tokens: int, output_tokens: int, seconds: float, *, is_turn: bool) -> None:
        self.turns += is_turn
        self._input_tokens += input_tokens
        self._output_tokens += output_tokens
        self._slowest_turn_seconds = max(self._slowest_turn_seconds, seconds)

    def nearing(self, request_tokens: int) -> Stop | None:
        """The limit that leaves room for one more request of this size, but not for two."""
        if self.turns + 1 >= self.limits.max_turns:
            return "max_turns"
        if self.tokens_left < 2 * (request_tokens + ANSWER_TOKENS):
            return "max_tokens"
        kept = _SHARE_OF_TIME_TO_ANSWER * self.limits.timeout_seconds
        if self.seconds_left < max(kept, 2 * self._slowest_turn_seconds):
            return "timeout_seconds"
        return None
