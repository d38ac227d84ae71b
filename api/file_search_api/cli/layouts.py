"""How the commands print. In a pipe: one record a line, verbatim, in UTF-8."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import typer
from rich.filesize import decimal

from file_search import FileEntry, Location, ReadReply, Reference
from file_search_api.cli.terminal import hidden_note, printable


def _styled(text: object, colour: str | None = None, *, bold: bool = False, dim: bool = False) -> str:
    return typer.style(printable(str(text)), fg=colour, bold=bold or None, dim=dim or None)


def _show(*parts: str) -> None:
    typer.echo("".join(parts), color=not os.environ.get("NO_COLOR"))


def print_entries(entries: Sequence[FileEntry], *, with_outline: bool) -> None:
    """In a pipe: name, size, pages, lines, date and title, between tabs."""
    for entry in entries:
        if not sys.stdout.isatty():
            cells = (entry.file, entry.size, entry.pages, entry.lines, entry.date, entry.title)
            typer.echo("\t".join("" if cell is None else str(cell) for cell in cells).encode())
            for heading in entry.headings if with_outline else ():
                typer.echo(f"\t{heading.line_number}\t{heading.level}\t{heading.text}".encode())
            continue
        facts = (
            entry.date,
            _count(entry.pages, "page") if entry.pages else None,
            _count(entry.lines, "line") if entry.lines is not None else f"over {entry.lines_read:,} lines",
            decimal(entry.size),
        )
        _show(
            _styled(entry.file, "magenta", bold=True),
            "  ",
            _styled(" · ".join(filter(None, facts)), dim=True),
        )
        if entry.title:
            _show("  ", _styled(entry.title))
        elif entry.preview:
            preview = entry.preview.replace("\n", " ")
            _show("  ", _styled(preview if len(preview) <= 76 else preview[:75] + "…", dim=True))
        for heading in entry.headings if with_outline else ():
            _show(
                _number(heading.line_number, entry.lines or entry.lines_read or 0),
                "  " * (heading.level - 1),
                _styled(heading.text),
            )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _number(line_number: int, highest: int) -> str:
    return _styled(f"{line_number:>{len(str(highest)) + 2}}  ", "green")


def print_lines(replies: Iterable[ReadReply]) -> None:
    """In a pipe: number, tab, line. A line that came in several replies is printed whole."""
    started = ""
    references: list[Reference] = []
    for reply in replies:
        lines = reply.text.split("\n") if reply.text else []
        if started:
            lines[0] = started + lines[0].partition("\t")[2]
        started = lines.pop() if reply.next_column else ""
        if not sys.stdout.isatty():
            typer.echo("".join(f"{line}\n" for line in lines).encode(), nl=False)
            continue
        references += reply.references
        for line in lines:
            number, _, text = line.partition("\t")
            _show(_number(int(number), reply.total_lines), printable(text))
            _print_references(
                [one for one in references if one.from_line <= int(number)], reply.file, reply.total_lines
            )
            references = [one for one in references if one.from_line > int(number)]


def _print_references(references: Iterable[Reference], file: str, highest: int) -> None:
    targets = {(one.text, one.file, one.line_number): None for one in references if one.file}
    for text, target, line_number in targets:
        place = f"line {line_number}" if target == file else f"{target}:{line_number}"
        _show(" " * (len(str(highest)) + 4), _styled(f"→ {text}: {place}", "cyan", dim=True))


def print_counts(counts: Iterable[tuple[str, int]]) -> None:
    for name, count in counts:
        typer.echo(f"{printable(name) if sys.stdout.isatty() else name}:{count}".encode())


def print_piped(matches: Iterable[Location]) -> None:
    """`file:line:text`. Context is `file-text`, with no number, since its blank lines are left out."""
    for match in matches:
        numbered = enumerate((match.snippet + hidden_note(match)).split("\n"), match.line_number)
        for line in (
            *(f"{match.file}-{text}" for text in match.before),
            *(f"{match.file}:{number}:{text}" for number, text in numbered),
            *(f"{match.file}-{text}" for text in match.after),
        ):
            typer.echo(line.encode())


def _each_line_once(matches: Iterable[Location]) -> Iterator[Location]:
    """`matches`, in file order, without the context that a neighbour shows too."""
    previous = None
    for match in matches:
        if previous and previous.file == match.file:
            above, below = [previous.snippet, *previous.after], [*match.before, match.snippet]
            if match.snippet in previous.after:
                previous.after, match.before = previous.after[: previous.after.index(match.snippet)], []
            # Context has no line numbers, so equal lines count as the same only between close matches.
            elif match.line_number - previous.line_number < 2 * (len(above) + len(below)):
                shared = max(size for size in range(len(below)) if above[len(above) - size :] == below[:size])
                match.before = match.before[shared:]
        if previous:
            yield previous
        previous = match
    if previous:
        yield previous


def print_matches(matches: Iterable[Location]) -> None:
    matches = _each_line_once(matches)
    if not sys.stdout.isatty():
        print_piped(matches)
        return
    for name, group in groupby(matches, key=lambda match: match.file):
        hits = list(group)
        highest, last_place = hits[-1].line_number, ""
        margin = " " * (len(str(highest)) + 4)
        _show(_styled(name, "magenta", bold=True))
        for match in hits:
            parts = (match.page and f"page {match.page}", match.sheet or match.section)
            place = " · ".join(part for part in parts if part)
            if place != last_place and place.rstrip("…") not in match.snippet:
                _show(margin, _styled(place, "cyan", dim=True))
            last_place = place
            for line in match.before:
                _show(margin, _styled(line, dim=True))
            _show(_number(match.line_number, highest), *_highlighted(match))
            for line in match.after:
                _show(margin, _styled(line, dim=True))
        _show()


def _highlighted(match: Location) -> Iterator[str]:
    if (match.column or 1) > 1:
        yield _styled(f"{match.first_field} …" if match.first_field else "…", dim=True)
    reached = 0
    for start, end in match.highlights:
        yield printable(match.snippet[reached:start])
        yield _styled(match.snippet[start:end], "red", bold=True)
        reached = end
    yield printable(match.snippet[reached:])
    if note := hidden_note(match):
        yield _styled(note, "yellow")
