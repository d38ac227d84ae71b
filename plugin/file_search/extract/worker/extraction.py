"""A Job done by the pool, with every way that a worker can fail put as a remark."""

import json
from dataclasses import replace

from file_search.errors import ExtractionError, Remark
from file_search.extract.members import Spool
from file_search.extract.model.document import Document, Embedded
from file_search.extract.worker.jobs import Job, explain, failure, no_valid_text
from file_search.process import pool
from file_search.process.protocol import Request
from file_search.process.worker import WorkerError
from file_search.text.wording import say

_SERVE = "file_search.extract.worker.jobs:serve"


class _Reply:
    """Takes the parts that `jobs.serve` yields."""

    def __init__(self, spool: Spool | None) -> None:
        self.packed: bytes | None = None
        self.disk_error: OSError | None = None
        self._spool = spool
        self._label: bytes | None = None

    def take(self, part: bytes) -> None:
        if self.packed is None:
            self.packed = part
        elif self._label is None:
            self._label = part
        else:
            (name, remark), self._label = json.loads(self._label), None
            try:
                if self._spool is not None and not self.disk_error:
                    self._spool.add(Embedded(str(name), part, remark and Remark(**remark)))
            except OSError as error:
                self.disk_error = error


def run_in_worker(job: Job, data: bytes, spool: Spool | None = None) -> Document:
    """Thread-safe, and never raises. The files that are embedded in this one go to `spool`."""
    limits = job.options.limits
    request = Request(
        _SERVE, job.to_arguments(), limits.parse_timeout_seconds, limits.parse_memory_bytes, (job.target,)
    )
    reply = _Reply(spool)
    try:
        pool.stream(request, data, reply.take)
        document = Document.from_bytes(reply.packed or b"")
    except ExtractionError as error:
        return Document(remarks=(error.remark,))
    except WorkerError as error:
        return failure("unreadable", explain(error.cause, error.detail, limits), transient=True)
    except ValueError as error:
        return failure("unreadable", no_valid_text(job, str(error)))
    if reply.disk_error:
        message = say(
            "Some files in it could not be unpacked to a temporary file: {cause}.",
            cause=str(reply.disk_error.strerror),
        )
        return replace(document, remarks=(*document.remarks, Remark("unreadable", message)), transient=True)
    return document
