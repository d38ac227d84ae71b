"""How often the answer is in the first five hits, on questions as people ask them.

python -m benchmarks.asked --data DIR                              ours, on every set
python -m benchmarks.asked --data DIR --systems all                beside the peers; hybrid needs PyTorch
python -m benchmarks.asked --data DIR --sets 'fr-*' --misses       with what we miss, held-out questions aside
"""

import json

from benchmarks.asked.scoring import Outcome, outcomes, score
from benchmarks.asked.sets import ASKINGS, read_asked
from benchmarks.asked.tables import SYSTEMS, by_set_table, means_table
from benchmarks.common import choose, parser_for, show_progress
from benchmarks.results import Figures, update_json
from benchmarks.systems import OURS
from benchmarks.wording import ENGLISH


def print_miss(miss: Outcome) -> None:
    print(" | ".join(miss.question.wordings(miss.asking)))
    print("  want {}:{}".format(*min(miss.question.answers)))
    for hit in json.loads(miss.reply)["matches"]:
        print(f"       {hit['file']}:{hit.get('page', hit['line_number'])}  {hit['snippet'][:160]!r}")


def main(arguments: list[str] | None = None) -> None:
    parser = parser_for(__doc__, needs="asked")
    parser.add_argument("--sets", default="all", help="names or globs, with commas (default: all)")
    parser.add_argument("--systems", default=OURS, help=f"all, or some of {','.join(SYSTEMS)}")
    parser.add_argument("--askings", default="all", help=f"all, or some of {','.join(ASKINGS)}")
    parser.add_argument("--misses", action="store_true", help="print the questions that we do not answer")
    options = parser.parse_args(arguments)
    sets = {asked.name: asked for asked in read_asked(options.data)}
    askings = [asking for asking in ASKINGS if asking in choose(parser, options.askings, ASKINGS)]

    figures: Figures = {}
    for name in choose(parser, options.sets, sets):
        for system in choose(parser, options.systems, SYSTEMS):
            show_progress(f"{name}: {system}")
            found = list(outcomes(system, sets[name], askings))
            figures.setdefault(name, {})[system] = score(found)
            for one in found if options.misses and system == OURS else ():
                if not one.is_answered and not one.question.is_held_out:
                    print_miss(one)
    show_progress("")
    print(by_set_table(figures, ENGLISH))
    print(f"Each cell is hit@5 in %, for: {' / '.join(askings)}.")
    print(means_table(figures, ENGLISH))
    print("These are the means of the sets. In brackets: the questions that are held out of the fit.")
    if options.json:
        update_json(options.json, figures)


if __name__ == "__main__":
    main()
