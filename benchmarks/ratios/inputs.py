"""The files of each race. Those that are generated have fixed seeds, and are kept between runs."""

import random
from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

from benchmarks.common import CACHE
from benchmarks.sets import files_in
from benchmarks.speed.corpora import MANY, files_of

_COLUMNS = ("id", "day", "region", "product", "quantity", "price", "note")


def filings(data: Path) -> Sequence[Path]:
    """Every fourth, which is about 900 pages."""
    return files_in(data / "asked" / "en-finance" / "files")[::4]


def long_pdf(data: Path) -> Sequence[Path]:
    """The filing that is nearest to 200 pages."""
    from pypdfium2 import PdfDocument

    paths = files_in(data / "asked" / "en-finance" / "files")
    return [min(paths, key=lambda path: abs(len(PdfDocument(path)) - 200))]


def workbook(data: Path) -> Sequence[Path]:
    def write(path: Path) -> None:
        from xlsxwriter import Workbook

        with Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            sheet = book.add_worksheet("Orders")
            for number, row in enumerate([_COLUMNS, *_orders(100_000)]):
                sheet.write_row(number, 0, row)

    return [_kept("orders.xlsx", write)]


def log(data: Path) -> Sequence[Path]:
    """500,000 requests, of which four in five succeed."""

    def lines() -> Iterator[str]:
        chance, start = random.Random(0), datetime(2026, 3, 1)
        for number in range(500_000):
            yield (
                f"{start + timedelta(seconds=number)} INFO GET /v1/orders/{chance.randrange(10**6)} "
                f"status={200 if number % 5 else 404} in {chance.randrange(900)} ms\n"
            )

    return [_kept("requests.log", lambda path: path.write_text("".join(lines()), encoding="utf-8"))]


def small_tables(data: Path) -> Sequence[Path]:
    """They all differ, so that no run finds its table loaded."""

    def table(count: int) -> Path:
        text = "".join(",".join(map(str, row)) + "\n" for row in [_COLUMNS, *_orders(count)])
        return _kept(f"{count}/orders.csv", lambda path: path.write_text(text, encoding="utf-8"))

    return [table(count) for count in range(20, 41)]


def small_files(data: Path) -> Sequence[Path]:
    return files_of(MANY, data)


def _orders(count: int) -> Iterator[tuple[object, ...]]:
    chance = random.Random(0)
    for number in range(1, count + 1):
        yield (
            number,
            date(2025, 1, 1) + timedelta(days=chance.randrange(365)),
            f"Region {chance.randrange(20)}",
            f"Product {chance.randrange(500)}",
            chance.randint(1, 40),
            chance.randrange(100, 100_000) / 100,
            "resent" if chance.random() < 0.05 else "delivered",
        )


def _kept(name: str, write: Callable[[Path], object]) -> Path:
    path = CACHE / "ratios" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        write(partial := path.with_name("partial"))
        partial.rename(path)
    return path
