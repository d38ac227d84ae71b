"""What Langflow's and Dify's forms share. There a builder types as text what Python takes as values."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from file_search.errors import FileSearchError
from file_search.inputs.attachments import Source, UnreadFile, check_encoding
from file_search.inputs.metadata import Filter, check_metadata, parse_filters
from file_search.inputs.selection import Selector
from file_search.limits import Limits
from file_search.settings import NodeSettings

TEXT_FIELDS = {
    "file_metadata": 'Metadata by file name or glob, as JSON: {"acme-*": {"customer": "acme"}}.',
    "file_encodings": 'For text that is not UTF-8, by file name or glob, as JSON: {"*.csv": "cp1252"}.',
    "run_filters": "Only the files whose metadata meets all of these exist for the model, as JSON: "
    '[{"key": "customer", "op": "eq", "value": "acme"}].',
}


class Form:
    """A node's fields, by name. One that the builder cleared, as a blank or None, has its default.

    Raises FileSearchError, naming the field.
    """

    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._fields = {
            name: value for name, value in fields.items() if value is not None and str(value).strip()
        }

    @property
    def settings(self) -> dict[str, Any]:
        """For `FileSearch(...)`."""
        settings = {name: self._fields[name] for name in NodeSettings.model_fields if name in self._fields}
        if isinstance(keys := settings.get("metadata_keys"), str):
            settings["metadata_keys"] = [key.strip() for key in re.split("[,\n]", keys) if key.strip()]
        return settings

    @property
    def filters(self) -> tuple[Filter, ...]:
        given = self._json("run_filters", [])
        try:
            return parse_filters(given if isinstance(given, list) else [given])
        except FileSearchError as error:
            raise _invalid("run_filters", error.message) from error

    def labelled(self, files: Sequence[Source]) -> list[Source]:
        """`files`, with their metadata and encodings. Where patterns overlap, the later one wins."""
        metadata: list[dict[str, Any]] = [{} for _ in files]
        encodings: list[str | None] = [None for _ in files]
        for position, values in self._by_file("file_metadata", files, check_metadata):
            metadata[position] |= values
        for position, encoding in self._by_file("file_encodings", files, check_encoding):
            encodings[position] = encoding
        return list(map(_labelled, files, metadata, encodings))

    def _by_file(
        self, name: str, files: Sequence[Source], check: Callable[[Any], Any]
    ) -> list[tuple[int, Any]]:
        """Each value of a field, once for the position of each file that it is meant for."""
        given = self._json(name, {})
        if not isinstance(given, dict):
            raise _invalid(name, TEXT_FIELDS[name])
        try:
            checked = {pattern: check(value) for pattern, value in given.items()}
        except FileSearchError as error:
            raise _invalid(name, error.message) from error
        return [
            (position, value)
            for position, file in enumerate(files)
            for pattern, value in checked.items()
            if Selector([file.name]).matching([pattern])
        ]

    def _json(self, name: str, default: object) -> Any:
        value = self._fields.get(name, default)
        try:
            return json.loads(value) if isinstance(value, str) else value
        except (ValueError, RecursionError) as error:
            raise _invalid(name, f"It is not valid JSON ({error}). {TEXT_FIELDS[name]}") from error


def _invalid(name: str, problem: str) -> FileSearchError:
    return FileSearchError("invalid_settings", f"{name}: {problem}")


def _labelled(file: Source, metadata: dict[str, Any], encoding: str | None) -> Source:
    if not (metadata or encoding):
        return file
    if isinstance(file, UnreadFile):
        return replace(file, metadata=metadata or None)
    return replace(file, metadata=metadata or None, encoding=encoding)


def too_large(name: str, size: int) -> UnreadFile | None:
    """What stands for a file of that size, if it is not worth fetching."""
    limit = Limits().max_file_bytes
    message = f"It is over the limit of {limit:,} bytes (max_file_bytes)."
    return UnreadFile(name, "skipped", message) if size > limit else None
