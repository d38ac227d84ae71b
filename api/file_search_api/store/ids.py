"""Ids that come from callers. Another account's id, and a string that could be no id, are not found."""

import re

from file_search_api.store.faults import DetailedError

ID_PATTERN = r"^[A-Za-z0-9_][A-Za-z0-9_.:@=+~-]{0,199}$"
_ID = re.compile(ID_PATTERN)


def not_found(kind: str, *given: str) -> DetailedError:
    others = f", nor {len(given) - 1:,} of the other ids" if len(given) > 1 else ""
    message = f"This account has no {kind} with the id {given[0][:100]!r}{others}."
    return DetailedError("not_found", message, kind=kind, ids=[one[:200] for one in given])


def is_id(given: str) -> bool:
    """Whether it is safe to look up: PostgreSQL refuses some characters outright."""
    return bool(_ID.fullmatch(given))


def checked(kind: str, given: str) -> str:
    if not is_id(given):
        raise not_found(kind, given)
    return given
