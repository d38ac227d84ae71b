"""`file-search eval`: how often a builder's own questions find their answer, and why the others do not."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from file_search import FileSearchError
from file_search_api.cli.common import AsJson, Paths, Reading, progress_bar
from file_search_api.cli.navigate import pages, parts
from file_search_api.cli.terminal import printable

if TYPE_CHECKING:
    from file_search import Run

_DEEPEST_RANK, _PAGE = 100, 25
_UNREAD = ("skipped", "unreadable", "needs_password", "needs_ocr")
_ADDED_BY_READING = re.compile(r"^\d+\t|⟦hidden: |⟧", re.MULTILINE)


def evaluate(
    reading: Reading,
    questions: Annotated[Path, typer.Argument(metavar="QUESTIONS", exists=True, dir_okay=False)],
    paths: Paths,
    as_json: AsJson = False,
) -> None:
    """Score QUESTIONS against the files, and say why each miss missed."""
    asked = _questions(questions)
    # Among the files, the questions would be their own best hits.
    reading = replace(reading, exclude=[*(reading.exclude or ()), questions.name])
    paths = [path for path in paths if path.resolve() != questions.resolve()] or paths
    run = reading.run(paths)
    whole = replace(reading, whole_files=True)
    readings = {  # Each reads more than the one before. The first that has the text gives the cause.
        f"ranked past {_DEEPEST_RANK}": reading,
        "cut": whole,
        "unread": replace(whole, include=["*"], exclude=[".git", questions.name]),
    }
    texts = cache(lambda cause: dict(_texts(readings[cause].run(paths, allow_whole_files=False))))

    def cause_of(expect: str) -> tuple[str, str | None]:
        """With the file that holds the text, or those that may."""
        wanted = _plain(expect)
        for cause in readings:
            if file := next((name for name, text in texts(cause).items() if wanted in text), None):
                return cause, file
        unread = [one.file or one.message for one in run.list_files().notices if one.code in _UNREAD]
        return ("unread", ", ".join(unread)) if unread else ("absent", None)

    first_hits, misses = 0, []
    with progress_bar("Asking") as progress:
        for done, (query, alternatives, expect) in enumerate(asked):
            progress(done, len(asked))
            rank = _rank(run, query, alternatives, expect)
            first_hits += rank == 1
            if rank is None or rank > 5:
                cause, file = (f"ranked at {rank}", None) if rank else cause_of(expect)
                misses.append({"query": query, "expect": expect, "cause": cause, "file": file})
    at_1, at_5 = (round(100 * hits / len(asked), 1) for hits in (first_hits, len(asked) - len(misses)))
    if as_json:
        typer.echo(
            json.dumps({"questions": len(asked), "hit_at_1": at_1, "hit_at_5": at_5, "misses": misses})
        )
        return
    for miss in misses:
        where = f" ({miss['file']})" if miss["file"] else ""
        typer.echo(printable(f"{miss['cause']}: {miss['query']}{where}"))
    typer.echo(f"questions {len(asked):,}  hit_at_1 {at_1}%  hit_at_5 {at_5}%")


def _rank(run: "Run", query: str, alternatives: list[str] | None, expect: str) -> int | None:
    """A reply sends a line once, so its hits' context depends on `top_k`: each score has its own call."""
    for offset, top_k in [(0, 1), (0, 5), *((start, _PAGE) for start in range(5, _DEEPEST_RANK, _PAGE))]:
        matches = run.file_search(query, top_k, offset=offset, alternatives=alternatives).matches
        for rank, match in enumerate(matches, offset + 1):
            shown = " ".join([*match.before, match.snippet, *match.after])
            if _plain(expect) in _plain(shown) and rank <= _DEEPEST_RANK:
                return rank
    return None


def _texts(run: "Run") -> Iterator[tuple[str, str]]:
    for listing in pages(run.list_files(), run.list_files):
        for entry in listing.files:
            reader = partial(run.read_file, entry.file)
            text = "".join(
                _ADDED_BY_READING.sub("", reply.text) + ("" if reply.next_column else "\n")
                for reply in parts(reader(), reader)
            )
            yield entry.file, _plain(text)


def _plain(text: str) -> str:
    """Without case, accents or wrapping."""
    from file_search.text.folding import search_text, unaccent

    return " ".join(unaccent(search_text(text)).split())


def _questions(path: Path) -> list[tuple[str, Any, str]]:
    """Each one's query, alternatives and expected text."""
    from file_search.errors import ExtractionError
    from file_search.extract.text.decoding import decode

    questions = []
    try:
        for row in _rows(decode(path.read_bytes())[0].decode().strip()):
            query, expect = (_text(row, name) for name in ("query", "expect"))
            alternatives = row.get("alternatives") or None
            if isinstance(alternatives, str) and not alternatives.startswith("["):
                alternatives = alternatives.split("|")
            questions.append((query, alternatives, expect))
        if not questions:
            raise ValueError("Give JSON Lines, or CSV with the columns query and expect")
    except (ValueError, ExtractionError, csv.Error) as error:
        message = f"{path}, question {len(questions) + 1}: {getattr(error, 'msg', error)}."
        raise FileSearchError("invalid_arguments", message) from error
    return questions


def _text(row: object, name: str) -> str:
    value = row.get(name) if isinstance(row, dict) else None
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise ValueError("It needs a query, and in expect one text that its answer holds")
    return str(value)


def _rows(text: str) -> Iterator[dict[str, Any]]:
    if text.startswith(("{", "[")):
        yield from (
            json.loads(text) if text[0] == "[" else map(json.loads, filter(str.strip, text.split("\n")))
        )
        return
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    header, *rows = [*csv.reader(io.StringIO(text), delimiter=delimiter)] or [[]]
    for cells in (cells for cells in rows if any(cells)):
        if any(cells[len(header) :]):
            raise ValueError(f"It has too many cells: put quotes around a text that has a {delimiter!r}")
        yield dict(zip((name.strip().lower() for name in header), cells, strict=False))
