"""What goes wrong: the one exception that callers catch, and what a reader says of a file."""

from dataclasses import dataclass
from typing import Literal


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


class ExtractionError(Exception):
    """Raised by an extractor to give up on a file. The reply shows `message` as a notice."""

    def __init__(self, code: RemarkCode, message: str) -> None:
        super().__init__(message)
        self.remark = Remark(code, message)
