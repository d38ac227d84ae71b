"""Logs are events with ids and codes. They never hold a file's name or text, a query or a key."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

from file_search_api.store.faults import StorageError

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "color_message"}


def describe(error: BaseException) -> dict[str, Any]:
    """An exception's kind and where it was raised. Its message is left out, as it may quote a file."""
    if isinstance(error, StorageError):
        return {"cause": error.detail}
    frames = [
        f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return {"cause": type(error).__name__, "stack": frames[-8:]}


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        head = {"time": time, "level": record.levelname.lower(), "event": record.getMessage().strip()}
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info and record.exc_info[1]:
            fields |= describe(record.exc_info[1])
        if self._as_json:
            return json.dumps(head | fields, default=str)
        return " ".join([time[11:19], head["event"], *(f"{name}={value}" for name, value in fields.items())])


def log_to_stderr(log_format: str) -> None:
    """For a process of our own. A platform that mounts the app keeps its own handlers."""
    handler = logging.StreamHandler()
    as_json = log_format == "json" or (log_format == "auto" and not sys.stderr.isatty())
    handler.setFormatter(Formatter(as_json=as_json))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("file_search_api").setLevel(logging.INFO)
    # It quotes the bytes of a malformed upload.
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)
