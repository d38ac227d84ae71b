"""Tells the entries of a table of contents, which hold a query's very words and never its answer."""

import re

import numpy as np

from file_search.search.index.arrays import Flags, Ints

_MAX_ENTRY_BYTES = 250
_ENTRY = re.compile(
    rb"""
    (?: (?:article|section|item|chapter|chapitre|part|partie|titre|annexe?)\ [0-9ivx]+[abc]?\b
      | [0-9]{1,2}\.[0-9.]*\ (?:\|\ )?(?=[a-z\xc3])
    ) [^|]*+ (?:\|\ [a-z\xc3][^|]*+)? \|\ [0-9]{1,3}        # 13.5 Governing Law | 45
    | [^$]* \.\ ?\.\ ?\.\ ?\. [ |]* [0-9]{1,3}                # Governing Law ........ 45
    """,
    re.VERBOSE | re.IGNORECASE,
)
_LAST_BYTES = np.arange(2, 9)[:, None]


def contents_entries(text: bytes, starts: Ints, ends: Ints) -> Flags:
    """Whether each line is one. Only those that end in a number, after a bar or dots, are read."""
    codes = np.frombuffer(text, np.uint8)
    likely = np.flatnonzero((codes[ends - 1] - np.uint8(ord("0")) < 10) & (ends - starts <= _MAX_ENTRY_BYTES))
    tails = codes.take(ends[likely] - _LAST_BYTES, mode="clip")
    likely = likely[(tails == ord("|")).any(0) | ((tails == ord(".")).sum(0) > 1)]
    is_entry = np.zeros(len(starts), bool)
    spans = zip(starts[likely].tolist(), ends[likely].tolist(), strict=True)
    is_entry[likely] = [_ENTRY.fullmatch(text, *span) is not None for span in spans]
    return is_entry
