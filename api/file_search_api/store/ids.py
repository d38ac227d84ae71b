"""Ids that come from callers. Another account's id, and a string that could be no id, are not found."""

import re

from file_search.errors import FileSearchError

ID_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9_.:@=+~-]{0,199}$"
_ID = re.compile(ID_PATTERN)


def not_found(kind: str, given: str) -> FileSearchError:
    return FileSearchError("not_found", f"This account has no {kind} with the id {given[:100]!r}.")


def checked(kind: str, given: str) -> str:
    """`given`, if it is safe to look up: PostgreSQL refuses some characters outright."""
    if not _ID.fullmatch(given):
        raise not_found(kind, given)
    return given
