"""The parts that replies share. What does not apply is left out of the JSON, to save tokens."""

from typing import Any, Literal

from pydantic import BaseModel, Field, SkipValidation

from file_search.errors import FileSearchError, RemarkCode
from file_search.text.wording import Wording

MAX_SNIPPET_CHARACTERS = 420
SUPERSEDED_BY = "The newer file that a later turn brought under the same name. Prefer it."
NO_FILES_MESSAGE = "No indexable files attached"


def optional(description: str) -> Any:
    """A field that is None where it does not apply."""
    return Field(default=None, description=description, exclude_if=lambda value: value is None)


def optional_list(description: str) -> Any:
    """A field that is an empty list where it does not apply."""
    return Field(default_factory=list, description=description, exclude_if=lambda value: not value)


def optional_dict(description: str) -> Any:
    """A field that is an empty dict where it does not apply."""
    return Field(default_factory=dict, description=description, exclude_if=lambda value: not value)


class Reply(BaseModel):
    """What a tool returns. `model_dump_json()` is the text that the model gets."""


class ErrorReply(Reply):
    """A call that failed, and how to correct it."""

    error: str = Field(description="A stable code, such as invalid_arguments or unknown_file.")
    message: str = Field(description="What failed and what is valid.")

    @classmethod
    def of(cls, error: FileSearchError) -> "ErrorReply":
        return cls(error=error.code, message=error.message)


class Notice(BaseModel):
    """Something that was cut, skipped or guessed, so that "no match" is not read as "not there"."""

    file: str | None = optional("The file concerned. Absent where the notice covers several, or the reply.")
    code: Literal[
        RemarkCode,
        "left_out",
        "added_after_start",
        "reply_shortened",
        "ignored_argument",
        "conversation_expired",
        "still_reading",
        "ambiguous_values",
        "misfit_values",
        "total_row",
        "table_layout",
    ] = Field(description="The kind of notice.")
    # Validation would turn a Message into a plain string.
    message: SkipValidation[str] = Field(description="What happened and what to do about it.")
    wording: Wording = optional_list(
        "With highlights, and in a file's record: each sentence's `template` and `values`, to translate it."
    )
    file_count: int | None = optional("With highlights: how many files a notice on several covers.")
    files: list[str] = optional_list("With highlights: the first of those files.")


class Reference(BaseModel):
    """A cross-reference. One with no sure target has no `file` or `line_number`."""

    text: str = Field(description="The reference as written, such as Section 4.2.")
    from_line: int = Field(description="The line that it stands on.")
    file: str | None = optional("The file that it leads to.")
    line_number: int | None = optional("The line that it leads to.")
