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
from file_search.process.protocol import resolve


class Job(NamedTuple):
    target: str
    format: str
    options: ExtractOptions
    path: str | None = None
    partial: bool = False
    whole_size: str | None = None

    def to_arguments(self) -> dict[str, Any]:
        return {**self._asdict(), "options": asdict(self.options)}

    @staticmethod
    def from_arguments(job: dict[str, Any]) -> "Job":
        return Job(**{**job, "options": ExtractOptions.from_dict(job["options"])})


def failure(code: RemarkCode, message: str, *, transient: bool = False) -> Document:
    return Document(remarks=(Remark(code, message),), transient=transient)


def run(job: Job, data: bytes) -> Document:
    """Call the extractor and apply the cut. A failure comes back as a remark."""
    try:
        read = resolve(job.target)
    except Exception as error:  # noqa: BLE001 - importing runs a third party's code
        cause = f"{type(error).__name__}: {getattr(error, 'name', None) or job.target.partition(':')[0]}"
        message = f"The reader of {job.format} files could not be loaded ({cause}). Install it again."
        return failure("unreadable", message, transient=True)
    try:
        if job.path:
            with open(job.path, "rb") as stream:
                data = stream.read()
        document = with_invisible_letters_hidden(with_mojibake_mended(read(data, job.options)))
        document = cut(document, job.options.max_text_bytes, partial=job.partial, whole_size=job.whole_size)
        is_blank = not document.text or document.text.isspace()
        if is_blank and not (document.remarks or document.embedded):
            return replace(document, remarks=(Remark("skipped", "It holds no text."),))
    except ExtractionError as error:
        return Document(remarks=(error.remark,))
    except MemoryError:
        limit = job.options.limits.parse_memory_bytes
        message = f"Reading it needs over {limit:,} bytes of memory (parse_memory_bytes). Split the file."
        return failure("unreadable", message, transient=True)
    except Exception as error:  # noqa: BLE001 - parsers raise anything; their messages may quote the file
        message = f"It is damaged and could not be read ({type(error).__name__}). Save or export it again."
        return failure(
            "unreadable", message, transient=isinstance(error, OSError | ImportError | FileSearchError)
        )
    return document


def serve(data: bytes, **job: Any) -> Iterator[bytes]:
    """In the worker: the Document, then a label and the bytes of each file that is embedded in it."""
    asked = Job.from_arguments(job)
    document = run(asked, data)
    try:
        yield document.to_bytes()
    except (AttributeError, TypeError, ValueError) as error:
        message = f"The reader of {asked.format} files returned no valid text."
        raise ExtractionError("unreadable", message) from error
    for file in document.embedded:
        yield json.dumps([file.name, file.remark and vars(file.remark)]).encode()
        yield file.data
