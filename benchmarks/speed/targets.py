"""The speed targets: each is a ratio of two figures from the same run."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from benchmarks.speed.corpora import MANY, PDF, SMALL, TENFOLD, WHOLE
from benchmarks.systems import LABELS, OURS

Results = dict[str, Any]
"""`figures` by corpus, system and name; `corpora`, with each one's `files` and `bytes`; and the set-up."""


@dataclass(frozen=True)
class Target:
    """Our `figure` on `corpus`, over the least of `against`, must be at most `limit`."""

    row: str
    corpus: str
    figure: str
    against: tuple[tuple[str, str, str], ...]
    """Each a corpus, a system and a figure. With none, it is the size of the text."""
    limit: float
    wording: tuple[str, str]

    def ratio(self, results: Results) -> float | None:
        """None unless the run measured every figure that it needs."""
        figures = results["figures"]
        try:
            others = [figures[corpus][system][figure] for corpus, system, figure in self.against]
            base = min(others, default=results["corpora"][self.corpus]["bytes"])
            return float(figures[self.corpus][OURS][self.figure] / base)
        except (KeyError, ZeroDivisionError):
            return None


def _targets() -> Iterator[Target]:
    first, later, held, peak = "first_seconds", "later_seconds", "held_bytes", "peak_bytes"

    def beside(corpus: str, figure: str, *systems: str) -> tuple[tuple[str, str, str], ...]:
        return tuple((corpus, system, figure) for system in systems)

    for corpus in (WHOLE, SMALL):
        words = (
            "First answer ÷ the faster of FTS5 and Tantivy",
            "Première réponse ÷ le plus rapide de FTS5 et Tantivy",
        )
        yield Target("first", corpus, first, beside(corpus, first, "fts5", "tantivy"), 1, words)
        words = "Later query ÷ FTS5", "Requête suivante ÷ FTS5"
        yield Target("later", corpus, later, beside(corpus, later, "fts5"), 1, words)
        words = "Later query ÷ Tantivy", "Requête suivante ÷ Tantivy"
        yield Target("later", corpus, later, beside(corpus, later, "tantivy"), 2, words)
        words = (
            "Next run's first answer ÷ the cold one",
            "Première réponse de l'exécution suivante ÷ celle à froid",
        )
        yield Target("next", corpus, "next_run_seconds", beside(corpus, first, OURS), 0.05, words)
        yield Target(
            "memory", corpus, held, (), 4, ("Memory held ÷ the text", "Mémoire conservée ÷ le texte")
        )
        yield Target("memory", corpus, peak, (), 8, ("Peak memory ÷ the text", "Pic de mémoire ÷ le texte"))
    for scan in ("difflib", "difflib_pruned"):
        words = f"Later query ÷ {LABELS[scan]}", f"Requête suivante ÷ {LABELS[scan]}"
        yield Target("difflib", SMALL, later, beside(SMALL, later, scan), 0.001, words)
    words = "First answer ÷ pypdf's extraction", "Première réponse ÷ l'extraction de pypdf"
    yield Target("pdf", PDF, first, beside(PDF, first, "pypdf"), 0.25, words)
    for corpus in (TENFOLD, MANY):
        for figure, limit, english, french in (
            (first, 12, "First answer", "Première réponse"),
            (later, 10, "Later query", "Requête suivante"),
            (held, 12, "Memory held", "Mémoire conservée"),
            (peak, 12, "Peak memory", "Pic de mémoire"),
        ):
            words = f"{english} ÷ that on 13 MB", f"{french} ÷ sa valeur sur 13 Mo"
            yield Target(corpus, corpus, figure, beside(WHOLE, figure, OURS), limit, words)


TARGETS = tuple(_targets())
ROWS = tuple(dict.fromkeys(target.row for target in TARGETS))
