"""Refreshes the benchmarks pages, their charts and the README's headline, from benchmarks/results/."""

import argparse

from benchmarks.common import ROOT
from benchmarks.report.blocks import blocks
from benchmarks.report.chart import draw
from benchmarks.report.markers import fill
from benchmarks.results import read_results
from benchmarks.wording import ENGLISH, FRENCH

PAGES = {"docs/en/benchmarks.md": ENGLISH, "docs/fr/benchmarks.md": FRENCH, "README.md": ENGLISH}


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    asked, ranking, speed, segments = map(read_results, ("asked", "ranking", "speed", "segments"))
    for page, say in PAGES.items():
        old = (ROOT / page).read_text(encoding="utf-8")
        if (new := fill(old, blocks(asked, ranking, speed, segments, say))) != old:
            (ROOT / page).write_text(new, encoding="utf-8")
            print(f"Updated {page}")
    for say in (ENGLISH, FRENCH):
        draw(asked, speed, say, ROOT / "docs" / "images" / f"benchmarks-{say.language}.png")


if __name__ == "__main__":
    main()
