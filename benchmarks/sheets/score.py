"""Scores query_tables on the labelled sheets that no weight is fitted on, and fails under a floor.

python -m benchmarks.sheets.score --data DIR

A sheet is framed when its tables and their totals hold every record and total, and no other line.
"""

import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from benchmarks.common import markdown_table, parser_for, write_json
from benchmarks.sheets.sets import Sheet, read_sheets
from file_search import Attachment, FileSearch, Run

FLOORS = {
    "saus": {"Framed": 88, "Records kept": 99, "Totals, F1": 72},
    "troy": {"Framed": 94, "Records kept": 99, "Totals, F1": 85},
}
"""In percent. The published figures are a sheet or two above them."""


def read(path: Path) -> tuple[set[int], set[int]]:
    """The lines that SQL takes for records, and those that it takes for totals."""
    with FileSearch([Attachment("sheet.csv", path.read_bytes())], tables=True).run() as run:
        names = [name for (name,) in run.query_tables("SHOW TABLES").rows or () if name.startswith("sheet")]
        return _lines(run, names), _lines(run, (f"totals.{name}" for name in names))


def _lines(run: Run, tables: Iterable[str]) -> set[int]:
    replies = (run.query_tables(f"SELECT _line FROM {table}") for table in tables)
    return {line for reply in replies for (line,) in reply.rows or ()}


def score(sheets: Iterable[Sheet]) -> dict[str, float]:
    count = Counter[str]()
    for sheet in sheets:
        (records, totals), true_records, true_totals = (
            read(sheet.path),
            sheet.lines("record"),
            sheet.lines("total"),
        )
        count.update(
            sheets=1,
            framed=records | totals == true_records | true_totals,
            records=len(true_records),
            kept=len(records & true_records),
            totals=len(totals) + len(true_totals),
            agreed=len(totals & true_totals),
        )
    return {
        "Sheets": count["sheets"],
        "Framed": round(100 * count["framed"] / count["sheets"], 1),
        "Records kept": round(100 * count["kept"] / count["records"], 1),
        "Totals, F1": round(200 * count["agreed"] / count["totals"], 1),
    }


def main() -> None:
    options = parser_for(__doc__, needs="sheets").parse_args()
    held_out = [sheet for sheet in read_sheets(options.data) if sheet.is_held_out]
    scores = {name: score(sheet for sheet in held_out if sheet.set == name) for name in FLOORS}
    rows = [[name, *map(str, figures.values())] for name, figures in scores.items()]
    print(markdown_table([["Set", *scores["saus"]], *rows]))
    if options.json:
        write_json(options.json, scores)
    fallen = [
        f"{name}: {figure} is under {floor}"
        for name, floors in FLOORS.items()
        for figure, floor in floors.items()
        if scores[name][figure] < floor
    ]
    if fallen:
        sys.exit("\n".join(fallen))


if __name__ == "__main__":
    main()
