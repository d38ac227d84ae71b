"""One call of an extractor, the same in the host and in a worker."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from file_search.errors import ExtractionError, FileSearchError, Remark, RemarkCode
from file_search.extract.model.cuts import cut
from file_search.extract.model.document import Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.hiding import with_invisible_letters_hidden
from file_search.extract.text.mojibake import with_mojibake_mended
from file_search.limits import Limits
from file_search.process.protocol import Cause, resolve
from file_search.text.wording import say


class Job(NamedTuple):
    target: str
    format: str
    options: ExtractOptions
    path: str | None = None
    partial: bool = False
    whole_bytes: int = 0

    def to_arguments(self) -> dict[str, Any]:
        return {**self._asdict(), "options": asdict(self.options)}

    @staticmethod
    def from_arguments(job: dict[str, Any]) -> "Job":
        return Job(**{**job, "options": ExtractOptions.from_dict(job["options"])})


def failure(code: RemarkCode, message: str, *, transient: bool = False) -> Document:
    return Document(remarks=(Remark(code, message),), transient=transient)


def explain(cause: Cause, detail: str, limits: Limits) -> str:
    """What went wrong with a file, and what to do."""
    memory = say("over {limit:,} bytes of memory (parse_memory_bytes)", limit=limits.parse_memory_bytes)
    return {
        "not_started": say(
            "The process that reads such files could not start ({cause}). Check the installation.",
            cause=detail,
        ),
        "timeout": say(
            "Reading it took over {seconds:g} s (parse_timeout_seconds) and was stopped. "
            "A later run will try again.",
            seconds=limits.parse_timeout_seconds,
        ),
        "memory": say("Reading it needs {memory}. Split the file.", memory=memory),
        "crashed": say(
            "Its reader crashed: it is damaged, or needs {memory}. Save it again, or split it.", memory=memory
        ),
        "raised": say(
            "It is damaged and could not be read ({cause}). Save or export it again.", cause=detail
        ),
    }[cause]


def no_valid_text(job: Job, cause: str) -> str:
    return say(
        "The reader of {format} files returned no valid text: {cause}.", format=job.format, cause=cause
    )


def run(job: Job, data: bytes) -> Document:
    """Call the extractor and apply the cut. A failure comes back as a remark."""
    try:
        read = resolve(job.target)
    except Exception as error:  # noqa: BLE001 - importing runs a third party's code
        cause = f"{type(error).__name__}: {getattr(error, 'name', None) or job.target.partition(':')[0]}"
        message = say(
            "The reader of {format} files could not be loaded ({cause}). Install it again.",
            format=job.format,
            cause=cause,
        )
        return failure("unreadable", message, transient=True)
    try:
        if job.path:
            with open(job.path, "rb") as stream:
                data = stream.read()
        document = with_invisible_letters_hidden(with_mojibake_mended(read(data, job.options)))
        if (limit := job.options.max_text_bytes) and (job.partial or len(document.text) > limit):
            whole_size = say("{size:bytes}", size=job.whole_bytes) if job.whole_bytes else None
            document = cut(document, limit, partial=job.partial, whole_size=whole_size)
        is_blank = not document.text or document.text.isspace()
        if is_blank and not (document.remarks or document.embedded):
            return replace(document, remarks=(Remark("skipped", say("It holds no text.")),))
    except ExtractionError as error:
        return Document(remarks=(error.remark,))
    except MemoryError:
        return failure("unreadable", explain("memory", "", job.options.limits), transient=True)
    except Exception as error:  # noqa: BLE001 - parsers raise anything; their messages may quote the file
        is_passing = isinstance(error, OSError | ImportError | FileSearchError)
        return failure(
            "unreadable", explain("raised", type(error).__name__, job.options.limits), transient=is_passing
        )
    return document


def serve(data: bytes, **job: Any) -> Iterator[bytes]:
    """In the worker: the Document, then a label and the bytes of each file that is embedded in it."""
    asked = Job.from_arguments(job)
    document = run(asked, data)
    try:
        yield document.to_bytes()
    except (AttributeError, TypeError, ValueError) as error:
        raise ExtractionError("unreadable", no_valid_text(asked, type(error).__name__)) from error
    for file in document.embedded:
        yield json.dumps([file.name, file.remark and vars(file.remark)]).encode()
        yield file.data
