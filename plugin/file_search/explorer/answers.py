"""What the explorer gives back: steps while it works, then an answer."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from file_search.errors import FileSearchError
from file_search.tools.replies import Notice, Reply, optional, optional_list

StepKind = Literal["call", "backtrack", "mistake", "thought", "rejected", "retry", "limit"]
Stop = Literal["max_turns", "max_tokens", "timeout_seconds", "model_error"]
Verdict = Literal["answered", "unsupported", "not_in_files", "unfinished"]
Cause = Literal[
    "key_refused",
    "unreachable",
    "rate_limited",
    "server_error",
    "bad_reply",
    "no_reply",
    "context_too_small",
    "access_denied",
    "out_of_credit",
    "reply_too_long",
    "content_filter",
    "no_tool_calls",
]


class ModelError(FileSearchError):
    """The error `model_error`, with its kind, for a page that words it in another language."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__("model_error", message)
        self.cause = cause


class Usage(BaseModel):
    """What a question has cost so far. Tokens are estimated where the model's server counts none."""

    turns: int = Field(description="Replies from the model.")
    input_tokens: int = Field(description="Tokens sent over all turns, cached ones included.")
    output_tokens: int = Field(description="Tokens that the model wrote.")
    seconds: float = Field(description="Time since the files were read.")


class Step(BaseModel):
    """One thing that the explorer did."""

    type: Literal["step"] = "step"
    kind: StepKind = Field(
        description="call: a tool ran. backtrack: it went back for a cross-reference. mistake: a faulty call "
        "or reply went back to the model. thought: the model's own words. rejected: a false citation went "
        "back. retry: the request is made again. limit: the model must answer now."
    )
    text: str = Field(description="One line for a person to read.")
    tool: str | None = optional("The tool that was called.")
    arguments: dict[str, Any] | None = optional("Its arguments, if they could be parsed.")
    usage: Usage = Field(description="Running totals.")


class Evidence(BaseModel):
    """A claim and its citation. Code checks that the quote is there, not that it supports the claim."""

    claim: str = Field(description="What the model takes from the quote.")
    file: str = Field(description="The file's name, as every tool knows it.")
    file_id: str | None = optional("The id that the file was attached with.")
    line_number: int = Field(description="The line where the quote starts.")
    end_line_number: int | None = optional("The line where it ends, if that is another.")
    column: int | None = optional("Where it starts in its line, from 1, if not at the beginning.")
    page: int | None = optional("The page or slide, from 1.")
    ocr: bool | None = optional("True if the quote was recognised from an image, and may hold misreadings.")
    quote: str = Field(description="The file's own text, or what the model wrote if that is not there.")
    verified: bool = Field(description="Whether the model's quote is in that file, at that line.")
    judged: bool = Field(default=True, description="False for a search hit given for lack of an answer.")
    problem: str | None = optional("Why it is not verified.")


class Computation(BaseModel):
    """A claim that rests on SQL, which code ran again. Code does not check that the result supports it."""

    claim: str = Field(description="What the model takes from the result.")
    sql: str = Field(description="The statement.")
    columns: list[str] = optional_list("The names of the result's columns.")
    rows: list[list[Any]] = optional_list("Its first rows.")
    total_rows: int | None = optional("All its rows, given or not.")
    file: str | None = optional("The file that holds its tables, if there is just one.")
    notices: list[Notice] = optional_list("Whatever was cut, guessed or left out in those tables.")
    problem: str | None = optional("Why there is no result.")


class Answer(Reply):
    """The direct answer, the evidence for it, and the files consulted."""

    type: Literal["answer"] = "answer"
    question: str
    answer: str = Field(description="The direct answer, as plain text.")
    found: bool = Field(description="False if the files do not hold the answer, or none was reached.")
    verdict: Verdict = Field(
        default="unfinished",
        description="answered: with a verified citation or a computation. unsupported: with neither. "
        "not_in_files: the model searched to the end and says so. unfinished: nothing can be concluded, and "
        "message says why.",
    )
    evidence: list[Evidence]
    computations: list[Computation] = optional_list("The SQL behind a count or a total, which is no quote.")
    files_consulted: list[str] = Field(description="Files that gave hits, were read or are cited.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable in the files.")
    stopped: Stop | None = optional("The limit or the failure that cut the exploration short.")
    cause: Cause | None = optional("How the model's server failed, if that is why it stopped.")
    message: str | None = optional("Why the answer may be incomplete, or rests on nothing verified.")
    usage: Usage
