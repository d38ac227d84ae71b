"""Brings one table into a worker, and says what its rows rest on."""

from collections.abc import Iterator, Sequence
from typing import Any

from file_search.runs.corpus import File
from file_search.tables.answers import Finding, Loaded, unpacked
from file_search.tables.built_in import BUILT_IN
from file_search.tables.catalogue import Catalogue
from file_search.tables.like_files import Entry, write_like
from file_search.tables.names import ALL, TOTALS
from file_search.tables.staging import MAX_COLUMNS, Layout
from file_search.tables.workers import SqlWorker
from file_search.text.wording import joined, say


def load(worker: SqlWorker, catalogue: Catalogue, name: str, seconds: float, *, fills: bool) -> Loaded:
    """With `fills`, a built-in table gets its costly column too."""
    if name in BUILT_IN:
        return _load_built_in(worker, catalogue, name, seconds, fills)
    files, parts = catalogue.corpus.files, catalogue.parts(name)
    with worker.staging() as stream:
        if name.startswith(ALL):
            layout = write_like(parts, files, stream)
        else:
            layout = parts[0].source.write(files[parts[0].position].document, stream)
        stream.close()
        table = _loaded(worker.change("load_table", name, layout._replace(findings=()), seconds=seconds))
    warnings = [Finding("table_layout", warning) for warning in _warnings(parts, files, layout)]
    findings = [*layout.findings, *warnings, *table.findings]
    return table._replace(findings=findings, basis=_basis(name, parts, table, layout))


def _load_built_in(worker: SqlWorker, catalogue: Catalogue, name: str, seconds: float, fills: bool) -> Loaded:
    corpus, built_in, in_scope = catalogue.corpus, BUILT_IN[name], set(catalogue.scope)
    names = [file.name if position in in_scope else "" for position, file in enumerate(corpus.files)]
    with worker.staging() as stream:
        for position in catalogue.scope:
            built_in.write(corpus, position, stream, fills)
        stream.close()
        table = _loaded(worker.change("load_built_in", name, built_in.columns, names, seconds=seconds))
    return table._replace(unfilled=None if fills else built_in.costly)


def _loaded(answer: Sequence[Any]) -> Loaded:
    table = Loaded(*answer)
    return table._replace(findings=unpacked(table.findings))


def _warnings(parts: Sequence[Entry], files: Sequence[File], layout: Layout) -> Iterator[str]:
    if not any(layout.header):
        yield say("No header was found, so every row is data.")
    if (count := len(layout.header)) > MAX_COLUMNS:
        yield say("Only the first {kept} of its {count:,} columns were read.", kept=MAX_COLUMNS, count=count)
    if ends := [part.source.last_line for part in parts if part.source.goes_on]:
        yield say(
            "It ends on line {line}. The rows below have another header, and another table.", line=ends[0]
        )
    seen: dict[str, str] = {}
    for file in (files[part.position] for part in parts):
        if (first := seen.setdefault(file.key, file.name)) != file.name:
            yield say("{file} is a copy of {first}, and both are counted.", file=file.name, first=first)
            return


def _basis(name: str, parts: Sequence[Entry], table: Loaded, layout: Layout) -> str:
    records = say("{name}: {count:,} {count:record|records}", name=name, count=table.rows)
    if len(parts) > 1:
        where = say("{records} of {count:,} files.", records=records, count=len(parts))
    else:
        first, last = parts[0].source.first_line, parts[0].source.last_line
        where = say(
            "{records}, on lines {first} to {last}.", records=records, first=min(first, last), last=last
        )
    aside = say(
        "{count:,} {count:total is|totals are} in {totals}.", count=table.totals, totals=f"{TOTALS}.{name}"
    )
    checks = {
        True: say("The file's own total agrees."),
        False: say("The file's own total is not their sum."),
        None: None,
    }
    count = layout.skipped
    skipped = say("{count:,} {count:heading or note was|headings or notes were} left out.", count=count)
    check = checks[layout.total_agrees]
    return joined(where, check, aside if table.totals else None, skipped if count else None)
