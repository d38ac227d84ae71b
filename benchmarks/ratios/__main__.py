"""Six waits, each as a ratio to the plainest tool for the job. It needs pdftotext and rg on PATH.

python -m benchmarks.ratios --data DIR
python -m benchmarks.ratios --data DIR --only grep,small-files --rounds 1
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

from benchmarks.common import choose, parser_for, positive, show_progress
from benchmarks.ratios.races import RACES, Files
from benchmarks.ratios.table import ratios_table
from benchmarks.results import Figures, update_json
from benchmarks.systems import OURS
from benchmarks.wording import ENGLISH


def in_fresh_process(side: Callable[[Files], float], files: Files) -> float:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(side, files).result()


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for(__doc__, needs="contracts")
    parser.add_argument("--only", default="all", help=f"all, or some of {','.join(RACES)}")
    parser.add_argument("--rounds", type=positive, default=3, help="for each median (default: 3)")
    options = parser.parse_args(arguments)
    figures: Figures = {}
    for name in choose(parser, options.only, RACES):
        show_progress(name)
        race = RACES[name]
        files = race.files(options.data)
        # The sides take turns, so that a slow moment of the machine falls on both.
        times = [in_fresh_process(side, files) for side in (race.ours, race.theirs) * options.rounds]
        figures[name] = {OURS: median(times[::2]), "theirs": median(times[1::2])}
    show_progress("")
    print(ratios_table(figures, ENGLISH))
    if options.json:
        update_json(options.json, figures)


if __name__ == "__main__":
    main()
