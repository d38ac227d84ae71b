"""All that a tool call may see. The tools only read it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from file_search.errors import FileSearchError
from file_search.inputs.selection import Selector
from file_search.limits import Limits
from file_search.runs.corpus import Corpus
from file_search.runs.rules import RunNotice
from file_search.settings import NodeSettings
from file_search.text.wording import say

LATE = say(
    "It came after this run's first call, so it was not searched. It awaits the next run: attach it there."
)


@dataclass(frozen=True, kw_only=True)
class Context:
    corpus: Corpus
    settings: NodeSettings
    limits: Limits = field(default_factory=Limits)
    late_files: tuple[str, ...] = ()
    """Names of files that came after the run's first call."""
    notices: tuple[RunNotice, ...] = ()
    highlights: bool = False
    """Whether hits say which characters matched. That is for a screen, and would only cost a model tokens."""

    @contextmanager
    def naming(self, patterns: str | Sequence[str] | None) -> Iterator[None]:
        """Around a look-up of files: if it fails because one came late or was left out, the error says so."""
        try:
            yield
        except FileSearchError as error:
            if error.code != "unknown_file" or not patterns:
                raise
            known = Selector([file.name for file in self.corpus.files])
            given = [patterns] if isinstance(patterns, str) else patterns
            unknown = [pattern for pattern in given if not known.matching([pattern])]
            if late := Selector(self.late_files).matching(unknown):
                message = f"{self.late_files[max(late)]} cannot be read yet. {LATE}"
            elif why := self.corpus.left_out.message(unknown):
                message = f"No searched file matches {unknown[0][:300]!r}. {why}"
            else:
                raise
            raise FileSearchError("unknown_file", message) from error

    def check_length(self, argument: str, text: str) -> None:
        """Hold a query or a pattern to its limit."""
        limit = self.limits.max_query_characters
        if len(text) > limit:
            raise FileSearchError(
                "limit_exceeded",
                f"{argument} has {len(text):,} characters; the limit is {limit:,} (max_query_characters).",
            )
