"""What the benchmark commands share: options, tables and the folder of results."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
CACHE = ROOT / ".cache" / "bench"


def parser_for(description: str | None, needs: str) -> argparse.ArgumentParser:
    """A parser with `--data`, a folder that must hold `needs`, and `--json`."""

    def data_folder(text: str) -> Path:
        if not (Path(text) / needs).is_dir():
            raise argparse.ArgumentTypeError(f"{text} has no {needs}/ folder; see docs/en/benchmarks.md")
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=data_folder, required=True, metavar="DIR", help=f"holds {needs}/")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results there")
    return parser


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"{text}\x1b[K", end="\r", file=sys.stderr)


def choose(parser: argparse.ArgumentParser, patterns: str, names: Iterable[str]) -> list[str]:
    """The names that fit comma-separated globs, or `all`. A glob that fits none is a usage error."""
    names = list(names)
    globs = ["*" if glob == "all" else glob for glob in patterns.split(",")]
    for glob in globs:
        if not any(fnmatchcase(name, glob) for name in names):
            parser.error(f"{glob!r} fits none of: {', '.join(names)}")
    return [name for name in names if any(fnmatchcase(name, glob) for glob in globs)]


def markdown_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """The first row is the header. Padded, so that it also reads well in a terminal."""
    widths = [max(4, *map(len, column)) for column in zip(*rows, strict=True)]
    rule = ["-" * width if at < text_columns else "-" * (width - 1) + ":" for at, width in enumerate(widths)]

    def line(row: Sequence[str]) -> str:
        cells = (
            cell.ljust(widths[at]) if at < text_columns else cell.rjust(widths[at])
            for at, cell in enumerate(row)
        )
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(line, [rows[0], rule, *rows[1:]]))


def write_json(path: Path, value: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
