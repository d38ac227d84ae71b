"""How many labelled cross-references reach their heading, and how many citations of statutes wrongly resolve.

    python benchmarks/references.py --data DIR [--misses]

DIR holds `contracts/files` and `contracts/references.jsonl`. All the contracts are attached to one run, so a
reference may also go wrong by leading into another contract. The exit status is 1 if a target is missed.
"""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from file_search import FileSearch, Reference, Run

MIN_INTERNAL_PERCENT = 95
MAX_STATUTORY_PERCENT = 2


def references_of(run: Run, case: dict[str, Any]) -> list[Reference]:
    """What `read_file` gives for the case's text on its line, through as many replies as the line takes."""
    found: list[Reference] = []
    column = None
    while True:
        reply = run.read_file(case["file"], case["line_number"], case["line_number"], column=column)
        found += [
            one for one in reply.references if one.text.partition("(")[0] == case["text"].partition("(")[0]
        ]
        if not (column := reply.next_column):
            return found


def is_right(case: dict[str, Any], references: list[Reference]) -> bool:
    targets = {(one.file, one.line_number) for one in references if one.file is not None}
    return targets == ({(case["file"], case["target_line"])} if case["target_line"] else set())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, metavar="DIR")
    parser.add_argument("--misses", action="store_true", help="print each case that went wrong")
    arguments = parser.parse_args()
    labels = arguments.data / "contracts" / "references.jsonl"
    if not labels.is_file():
        parser.error(f"{labels} does not exist")
    cases = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]

    wrong = []
    with FileSearch(labels.parent / "files", whole_files=True).run() as run:
        for case in cases:
            if not is_right(case, references := references_of(run, case)):
                wrong.append(case)
                if arguments.misses:
                    print(json.dumps(case), "->", [(one.file, one.line_number) for one in references])

    internal = sum(case["target_line"] is not None for case in cases)
    statutory = len(cases) - internal
    reached = internal - sum(case["target_line"] is not None for case in wrong)
    resolved = sum(case["target_line"] is None for case in wrong)
    print(f"Internal references that reach their heading: {reached}/{internal} ({reached / internal:.1%})")
    print(f"Statutory references that resolve: {resolved}/{statutory} ({resolved / statutory:.1%})")
    met = (
        100 * reached >= MIN_INTERNAL_PERCENT * internal
        and 100 * resolved <= MAX_STATUTORY_PERCENT * statutory
    )
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
