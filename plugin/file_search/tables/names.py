"""Names of tables, which SQL takes without quotes, and of columns, which keep their header's words.

A table is named after its file, then after its part of the file: `sales`, `budget__q1`, `report__2`. The
first half depends on the run's file names alone and never holds `__`, so a name leads to its file before
anything is read, and stays the same whether that file is cut or whole.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from posixpath import basename, splitext

LINE_COLUMN = "_line"
PART_SEPARATOR = "__"
ALL = f"all{PART_SEPARATOR}"
"""Opens the name of a table for like files. No file's table has it, since `all` is a word of SQL."""
TOTALS = "totals"
"""The hidden database that holds, under a table's name, the total rows that were taken out of it."""

CODE_NAME = re.compile(r"(?i)(?<![a-z])(?:version|release|section|clause|chap[a-z]+|code)(?:\W*n[o°]\.?)?$")
"""The header of a column in which 3.10 is not 3.1."""

_MAX_NAME_CHARACTERS = 60
_MAX_COLUMN_CHARACTERS = 100
_RESERVED = re.compile(
    """cells|lines|messages|all|analy[sz]e|and|anti|any|array|as|asc|asof|a?symmetric|at|authorization|binary
    |both|by|case|cast|check|collate|collation|columns?|concurrently|constraint|create|cross|default|deferrable|desc
    |describe|distinct|do|else|end|except|false|fetch|for|foreign|freeze|from|full|generated|glob|group|having
    |i?like|in|initially|inner|intersect|into|is|isnull|join|lambda|lateral|leading|left|limit|map|natural|not
    |notnull|null|offset|on|only|or|order|outer|overlaps|pivot|pivot_longer|pivot_wider|placing|positional
    |primary|qualify|references|returning|right|select|semi|show|similar|some|struct|summarize|tables?
    |tablesample|then|to|trailing|true|try_cast|tuple|union|unique|unpack|unpivot|using|variadic|verbose|when
    |where|window|with""",
    re.VERBOSE,
)


def slug(text: str) -> str:
    """`Été 2024 (final)` as `ete_2024_final`."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).lower())
    return "_".join(words)[-_MAX_NAME_CHARACTERS:].strip("_")


def file_stems(names: Sequence[str]) -> list[str]:
    """For each file, the shortest that is its own of: its name, that with its extension, its whole path."""
    stems = [_stem(splitext(basename(name))[0]) for name in names]
    for longer in (basename, str):
        counts = Counter(stems)
        stems = [
            _stem(longer(name)) if counts[stem] > 1 or _RESERVED.fullmatch(stem) else stem
            for name, stem in zip(names, stems, strict=True)
        ]
    return distinct(f"t_{stem}" if _RESERVED.fullmatch(stem) else stem for stem in stems)


def _stem(text: str) -> str:
    stem = slug(text)
    return stem if stem[:1].isalpha() else f"t_{stem}".rstrip("_")


def column_names(header: Sequence[str]) -> list[str]:
    """A missing name becomes `column_3`, and a repeated one `Amount_2`."""
    names = (" ".join(cell.replace("\0", "").split())[:_MAX_COLUMN_CHARACTERS] for cell in header)
    given = (name or f"column_{number}" for number, name in enumerate(names, 1))
    return distinct([LINE_COLUMN, *given])[1:]


def distinct(names: Iterable[str]) -> list[str]:
    """`names`, with a number after each repeat. SQL ignores case, and so does this."""
    repeats: dict[str, int] = {}
    result = []
    for name in names:
        unique = name
        while unique.lower() in repeats:
            repeats[name.lower()] += 1
            unique = f"{name}_{repeats[name.lower()]}"
        repeats[unique.lower()] = 1
        result.append(unique)
    return result


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
