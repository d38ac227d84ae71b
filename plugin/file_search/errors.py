"""What goes wrong: the one exception that callers catch, and what a reader says of a file."""

from dataclasses import dataclass, field
from typing import Literal

from file_search.text.wording import Wording, worded, wording_of


class FileSearchError(Exception):
    """A failure with a stable `code` for programs and a `message` that says what to do next."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


RemarkCode = Literal["truncated", "skipped", "unreadable", "needs_password", "needs_ocr", "encoding_guessed"]


@dataclass(frozen=True)
class Remark:
    """What was cut, skipped or guessed. A reply shows it as a notice, beside the file's name."""

    code: RemarkCode
    message: str
    wording: Wording = field(default_factory=list, compare=False, repr=False)
    """That of `message`, where it has one. It is a field so that it survives being stored as JSON."""

    def __post_init__(self) -> None:
        if wording := wording_of(self.message) or self.wording:
            object.__setattr__(self, "wording", wording)
            object.__setattr__(self, "message", worded(self.message, wording))


class ExtractionError(Exception):
    """Raised by an extractor to give up on a file. The reply shows `message` as a notice."""

    def __init__(self, code: RemarkCode, message: str) -> None:
        super().__init__(message)
        self.remark = Remark(code, message)
