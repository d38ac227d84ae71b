"""Cells that a statement's text misses only by a character that looks the same: `L’Oréal` for `L'Oréal`."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from itertools import product

from duckdb import DuckDBPyConnection

from file_search.tables.answers import Finding
from file_search.tables.names import quoted
from file_search.tables.sql.columns import literal
from file_search.text.lookalikes import LOOKALIKES
from file_search.text.wording import say

_AS_TYPED = str.maketrans(LOOKALIKES)
_PATTERN_SYNTAX = re.compile(r"\\.|[%_.*+?^$|()\[\]{}]")
_MAY_DIFFER = re.compile(r"[-' \x80-\U0010ffff]")
_MAX_TEXTS = 8
_MIN_CHARACTERS, _MAX_CHARACTERS = 3, 100


def sought(sql: str, strings: Sequence[str]) -> list[str]:
    """The plain parts of a statement's strings, if a file could write them otherwise."""
    if "nfc_normalize" in sql.lower():  # It follows the advice below.
        return []
    parts = (part for string in strings for part in _PATTERN_SYNTAX.split(string))
    kept = (part for part in parts if _MIN_CHARACTERS <= len(part.strip()) <= _MAX_CHARACTERS)
    return list(dict.fromkeys(filter(_MAY_DIFFER.search, kept)))[:_MAX_TEXTS]


def findings(
    connection: DuckDBPyConnection, table: str, columns: Sequence[str], texts: Sequence[str]
) -> Iterator[Finding]:
    for column, text in product(columns, texts):
        cell, typed = quoted(column), unicodedata.normalize("NFC", text).translate(_AS_TYPED)
        as_typed = _as_typed(cell, LOOKALIKES)
        # Most cells are ASCII, which is quick to tell, and then are as typed already.
        may_differ = f"strlen({cell}) > length({cell})" if typed == text else "true"
        missed = f"contains(lower({as_typed}), lower($typed)) AND NOT contains(lower({cell}), lower($text))"
        [(count, cells)] = connection.execute(
            f"SELECT count(*), string_agg(DISTINCT regexp_replace({cell}, '[[:ascii:]]', '', 'g'), '') "
            f"FROM {quoted(table)} WHERE CASE WHEN {may_differ} THEN {missed} END",
            {"typed": typed, "text": text},
        ).fetchall()
        if count:
            message = say(
                "has {text!r} in {count:,} more {count:row|rows}, with another apostrophe, space, dash or "
                "form of accent. To match those too, compare {typed} with {expression}.",
                text=text,
                count=count,
                typed=literal(typed),
                expression=_as_typed(cell, cells),
            )
            yield Finding("ambiguous_values", message, column)


def _as_typed(cell: str, characters: Container[str]) -> str:
    """SQL for the cell with those of `characters` that are look-alikes as they are typed."""
    # `translate` drops the characters that its last argument has none for, so the invisible ones come last.
    typeset = sorted(
        (one for one in LOOKALIKES if one in characters), key=LOOKALIKES.__getitem__, reverse=True
    )
    typed = "".join(typeset).translate(_AS_TYPED)
    return f"translate(nfc_normalize({cell}), {literal(''.join(typeset))}, {literal(typed)})"
