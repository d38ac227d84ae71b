"""How files, lines and hits are printed. A pipe gets one record a line, verbatim, in UTF-8."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import typer

from file_search_api.cli.terminal import printable

if TYPE_CHECKING:
    from file_search import FileEntry, Location, ReadReply

_PREVIEW_CHARACTERS = 76
_FILE, _NUMBER, _MATCH, _PLACE, _CAUTION, _DIM = "1;35", "32", "1;31", "2;36", "33", "2"  # ANSI styles.


def _styled(text: str, style: str) -> str:
    return text and f"\x1b[{style}m{printable(text)}\x1b[0m"


def _show(*parts: str) -> None:
    typer.echo("".join(parts), color=not os.environ.get("NO_COLOR"))


def _pipe(lines: Iterable[str]) -> None:
    typer.echo("".join(f"{line}\n" for line in lines).encode(), nl=False)


def _margin(line_number: int | str = "") -> str:
    return _styled(f"{line_number:>6}  ", _NUMBER)


def _dotted(*parts: object) -> str:
    return " · ".join(str(part) for part in parts if part)


def _aside(text: str) -> str:
    """What we say of a line, in brackets that a file's own text hardly ever has."""
    return f"  ⟦{text}⟧".replace("\n", " ") if text else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def print_entries(entries: Sequence[FileEntry], *, with_outline: bool) -> None:
    """In a pipe: name, size, pages, lines, date and title, between tabs."""
    from rich.filesize import decimal

    for entry in entries:
        headings = entry.headings if with_outline else []
        if not sys.stdout.isatty():
            cells = (entry.file, entry.size, entry.pages, entry.lines, entry.date, entry.title)
            _pipe(["\t".join("" if cell is None else str(cell) for cell in cells)])
            _pipe(f"\t{one.line_number}\t{one.level}\t{one.text}" for one in headings)
            continue
        lines = f"over {entry.lines_read:,} lines" if entry.lines is None else counted(entry.lines, "line")
        facts = _dotted(entry.date, entry.pages and counted(entry.pages, "page"), lines, decimal(entry.size))
        _show(_styled(entry.file, _FILE), "  ", _styled(facts, _DIM))
        if entry.title:
            _show("  ", printable(entry.title))
        elif preview := (entry.preview or "").replace("\n", " "):
            ellipsis = "…" if len(preview) > _PREVIEW_CHARACTERS else ""
            _show("  ", _styled(preview[:_PREVIEW_CHARACTERS] + ellipsis, _DIM))
        for one in headings:
            _show(_margin(one.line_number), "  " * (one.level - 1), printable(one.text))


def print_lines(replies: Iterable[ReadReply]) -> None:
    """In a pipe: number, tab, line. The first line that is printed of each page names that page."""
    started, last_page = "", None
    targets: dict[int, list[str]] = {}
    for reply in replies:
        lines = reply.text.split("\n") if reply.text else []
        if started:  # A long line comes in several replies, and is printed whole.
            lines[0] = started + lines[0].partition("\t")[2]
        started = lines.pop() if reply.next_column else ""
        pages = {reply.start_line: reply.page} | {number: page for page, number in reply.page_starts}
        for one in (reference for reference in reply.references if reference.file):
            place = f"line {one.line_number}" if one.file == reply.file else f"{one.file}:{one.line_number}"
            targets.setdefault(one.from_line, []).append(f"→ {one.text}: {place}")
        piped = []
        for line in lines:
            digits, _, text = line.partition("\t")
            page = pages.get(int(digits), last_page)
            aside, last_page = _aside(f"page {page}" if page != last_page else ""), page
            if not sys.stdout.isatty():
                piped.append(line + aside)
                continue
            _show(_margin(digits), printable(text), _styled(aside, _PLACE))
            for target in dict.fromkeys(targets.pop(int(digits), ())):
                _show(_margin(), _styled(target, _PLACE))
        _pipe(piped)


def print_counts(counts: Iterable[tuple[str, int]]) -> None:
    _pipe(f"{printable(name) if sys.stdout.isatty() else name}:{count}" for name, count in counts)


def print_matches(matches: Iterable[Location], *, with_context: bool) -> None:
    """In a pipe, `file:line:text`. Context is `file-text`, with no number, since blank lines are left out."""
    in_terminal = sys.stdout.isatty()
    last: Location | None = None
    last_heading = ""
    for match in matches:
        is_new_file = last is None or last.file != match.file
        section = in_terminal and (match.section or "").rstrip("…") not in match.snippet and match.section
        heading = _dotted(section, match.record, match.header) if in_terminal or with_context else ""
        place = _dotted(_position(match), (is_new_file or heading != last_heading) and heading)
        if in_terminal and is_new_file:
            _show("\n" if last else "", _styled(match.file, _FILE))
        elif last and with_context and (is_new_file or not _follows(match, last)):
            _pipe(["--"])
        (_show_match if in_terminal else _pipe_match)(match, place)
        last, last_heading = match, heading
    if in_terminal and last:
        _show()


def _pipe_match(match: Location, place: str) -> None:
    text = match.snippet + _aside(_dotted(place, _cautions(match)))
    lines = [f"-{line}" for line in match.before]
    lines += (f":{number}:{line}" for number, line in enumerate(text.split("\n"), match.line_number))
    lines += (f"-{line}" for line in match.after)
    _pipe(match.file + line for line in lines)


def _show_match(match: Location, place: str) -> None:
    for line in match.before:
        _show(_margin(), _styled(line, _DIM))
    text = "".join(_highlighted(match)).replace("\n", f"\n{_margin()}")
    asides = _styled(_aside(place), _PLACE), _styled(_aside(_cautions(match)), _CAUTION)
    _show(_margin(match.line_number), text, *asides)
    for line in match.after:
        _show(_margin(), _styled(line, _DIM))


def _follows(match: Location, last: Location) -> bool:
    """Whether the context of the two leaves no gap between them."""
    between = match.line_number - (last.end_line_number or last.line_number) - 1
    return 0 <= between <= len(last.after) + len(match.before)


def _position(match: Location) -> str:
    """Where a person finds the line in a viewer."""
    printed = f" (printed {match.page_label})" if match.page_label else ""
    return _dotted(
        match.page and f"page {match.page}{printed}", match.sheet, match.row and f"row {match.row}"
    )


def _cautions(match: Location) -> str:
    """What would mislead whoever read the line alone."""
    similar = getattr(match, "similar", None)  # Only a search sets lines aside.
    return _dotted(
        match.ocr and "OCR",
        similar and f"{similar:,} similar",
        match.superseded_by and f"superseded by {match.superseded_by}",
        f"hidden: {' … '.join(match.hidden_text)}" if match.hidden_text else match.hidden and "hidden",
    )


def _highlighted(match: Location) -> Iterator[str]:
    if (match.column or 1) > 1:
        yield _styled(f"{match.first_field} …" if match.first_field else "…", _DIM)
    reached = 0
    for start, end in match.highlights:
        yield printable(match.snippet[reached:start])
        yield _styled(match.snippet[start:end], _MATCH)
        reached = end
    yield printable(match.snippet[reached:])
