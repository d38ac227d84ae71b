"""Refreshes the benchmarks page in both languages, its charts, and the README's headline if it marks one.

It takes the `--json` files of `benchmarks.ranking` and `benchmarks.speed`, each run with `--systems all`.
"""

import argparse
import json
from pathlib import Path

from benchmarks.common import ROOT
from benchmarks.report.blocks import blocks
from benchmarks.report.chart import draw
from benchmarks.report.markers import fill
from benchmarks.scoring import Score
from benchmarks.speed.targets import TARGETS
from benchmarks.wording import ENGLISH, FRENCH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ranking", type=Path)
    parser.add_argument("speed", type=Path)
    options = parser.parse_args()
    plain, speed = json.loads(options.ranking.read_bytes()), json.loads(options.speed.read_bytes())
    scores = {name: {system: Score(**one) for system, one in row.items()} for name, row in plain.items()}
    if any(len(row) < 2 for row in scores.values()) or any(target.ratio(speed) is None for target in TARGETS):
        parser.error("the results are partial: run both benchmarks whole, with --systems all")

    for page, say in (
        ("docs/en/benchmarks.md", ENGLISH),
        ("docs/fr/benchmarks.md", FRENCH),
        ("README.md", ENGLISH),
    ):
        old = (ROOT / page).read_text(encoding="utf-8")
        if (new := fill(old, blocks(scores, speed, say))) != old:
            (ROOT / page).write_text(new, encoding="utf-8")
            print(f"Updated {page}")
    for say in (ENGLISH, FRENCH):
        draw(scores, speed, say, ROOT / "docs" / "images" / f"benchmarks-{say.language}.png")


if __name__ == "__main__":
    main()
