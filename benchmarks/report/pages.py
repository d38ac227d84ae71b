"""The pages that have generated figures."""

from benchmarks.common import ROOT
from benchmarks.report.blocks import blocks
from benchmarks.report.markers import fill
from benchmarks.wording import ENGLISH, FRENCH

PAGES = {
    ENGLISH: ("README.md", "docs/en/benchmarks.md", "docs/en/ranking.md"),
    FRENCH: ("docs/fr/benchmarks.md", "docs/fr/ranking.md"),
}


def stale_pages() -> dict[str, str]:
    """What each page should hold, if it does not."""
    stale = {}
    for say, pages in PAGES.items():
        figures = blocks(say)
        for page in pages:
            old = (ROOT / page).read_text(encoding="utf-8")
            if (new := fill(old, figures)) != old:
                stale[page] = new
    return stale
