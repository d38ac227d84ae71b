"""Error messages from which a model can correct its SQL."""

import re
from collections.abc import Mapping, Sequence
from textwrap import shorten

from rapidfuzz import fuzz, process

from file_search.errors import FileSearchError
from file_search.tables.answers import Loaded
from file_search.tables.catalogue import Catalogue
from file_search.tables.names import quoted, slug

_MAX_TABLES = 8
_MAX_COLUMNS_CHARACTERS = 700
_UNKNOWN_COLUMN = re.compile(r'(?:Referenced column|column named|Column) "([^"\n]{1,200})"')
# DuckDB's long lists of candidates, and the line of carets under its quote of the statement.
_CLUTTER = re.compile(r"\n\s?Candidate (?:functions|bindings):.*+(?:\n\t.*+)*+|\n *+\^++")


def unknown_table(name: str, catalogue: Catalogue) -> FileSearchError:
    message = f"There is no table {name[:100]!r}, and files are read only as tables."
    position = catalogue.position_of(name)
    if position is not None and not catalogue.of_file(position):
        file = catalogue.corpus.files[position]
        causes = " ".join(remark.message for remark in file.document.remarks[:1])
        message = f"No table was found in {file.name}. {causes[:300] or 'Its text is in the table lines.'}"
    names = _nearest(name, catalogue.names())[:_MAX_TABLES]
    advice = f"Nearest names: {', '.join(names)}. Call without sql to see the tables and their columns."
    return FileSearchError("invalid_arguments", f"{message} {advice}")


def explained(error: FileSearchError, tables: Mapping[str, Loaded]) -> FileSearchError:
    """DuckDB's message, with the columns that the statement could have meant."""
    if error.code != "invalid_arguments":
        return error
    message = _CLUTTER.sub("", error.message).strip()
    if message.startswith("Parser Error"):
        message += (
            "\nThis is DuckDB SQL: a name with spaces goes in \"double quotes\", and text in 'single' ones."
        )
    elif '"sum" is a Macro' in message:  # Ours, for durations.
        message = (
            "A sum of durations takes no FILTER or DISTINCT. Use sum(epoch(column)), which gives seconds."
        )
    elif message.startswith(("Binder Error", "Conversion Error")) and tables:
        types = {name: type_ for table in tables.values() for name, type_ in table.columns}
        unknown = _UNKNOWN_COLUMN.search(message)
        names = _nearest(unknown[1], list(types)) if unknown else list(types)
        listed = ", ".join(f"{quoted(name)} {types[name]}" for name in names)
        heading = "Nearest columns" if unknown else "Columns"
        message += f"\n{heading}: {shorten(listed, _MAX_COLUMNS_CHARACTERS, placeholder='…')}"
    return FileSearchError(error.code, message)


def _nearest(wanted: str, names: Sequence[str]) -> list[str]:
    return [
        name for name, _, _ in process.extract(wanted, names, scorer=fuzz.WRatio, processor=slug, limit=None)
    ]
