"""Refreshes the figures of the docs and the README, and the charts, from benchmarks/results/."""

import argparse

from benchmarks.common import ROOT
from benchmarks.report.chart import draw
from benchmarks.report.pages import stale_pages
from benchmarks.results import read_results
from benchmarks.wording import ENGLISH, FRENCH


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    for page, text in stale_pages().items():
        (ROOT / page).write_text(text, encoding="utf-8")
        print(f"Updated {page}")
    asked, speed = read_results("asked"), read_results("speed")
    for say in (ENGLISH, FRENCH):
        draw(asked, speed, say, ROOT / "docs" / "images" / f"benchmarks-{say.language}.png")


if __name__ == "__main__":
    main()
