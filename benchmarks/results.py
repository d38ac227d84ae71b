"""The published figures, in `benchmarks/results/`. Measuring some systems keeps the figures of the rest."""

import json
from pathlib import Path
from typing import Any

from benchmarks.common import write_json

RESULTS = Path(__file__).parent / "results"

Figures = dict[str, Any]


def read_results(name: str) -> Figures:
    figures: Figures = json.loads((RESULTS / f"{name}.json").read_bytes())
    return figures


def update_json(path: Path, figures: Figures) -> None:
    """Write figures by set and system, keeping those of the file that were not measured again."""
    known = json.loads(path.read_bytes()) if path.exists() else {}
    for name, by_system in figures.items():
        known[name] = known.get(name, {}) | by_system
    write_json(path, known)
