"""Limits of turns, tokens and time. Each is seen coming, so that the last turn can go to an answer."""

from time import monotonic

from file_search.explorer.answers import Stop, Usage

ANSWER_TOKENS = 1_000
"""Kept for the model to write its answer."""
_SHARE_OF_TIME_TO_ANSWER = 0.2
_UNITS = {"max_turns": "turn", "max_tokens": "token", "timeout_seconds": "second"}


class Budget:
    """What one question has spent of its limits."""

    def __init__(self, limits: dict[Stop, float]) -> None:
        self._limits = limits
        self.turns = self._input_tokens = self._output_tokens = 0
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
        return int(self._limits["max_tokens"]) - self._input_tokens - self._output_tokens

    @property
    def seconds_left(self) -> float:
        return self._limits["timeout_seconds"] - (monotonic() - self._start)

    def spend(self, input_tokens: int, output_tokens: int, seconds: float, *, is_turn: bool) -> None:
        self.turns += is_turn
        self._input_tokens += input_tokens
        self._output_tokens += output_tokens
        self._slowest_turn_seconds = max(self._slowest_turn_seconds, seconds)

    def nearing(self, request_tokens: int) -> Stop | None:
        """The limit that leaves room for one more request of this size, but not for two."""
        if self.turns + 1 >= self._limits["max_turns"]:
            return "max_turns"
        if self.tokens_left < 2 * (request_tokens + ANSWER_TOKENS):
            return "max_tokens"
        kept = _SHARE_OF_TIME_TO_ANSWER * self._limits["timeout_seconds"]
        return "timeout_seconds" if self.seconds_left < max(kept, 2 * self._slowest_turn_seconds) else None

    def name(self, stop: Stop) -> str:
        """The limit in words, with the setting that moves it."""
        value = self._limits[stop]
        return f"limit of {value:,.10g} {_UNITS[stop]}{'' if value == 1 else 's'} ({stop})"
