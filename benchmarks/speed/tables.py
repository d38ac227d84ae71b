"""Speed results as tables, for the terminal and for the docs."""

from collections.abc import Callable

from benchmarks.common import markdown_table
from benchmarks.results import Figures
from benchmarks.speed.corpora import SMALL, TENFOLD, WHOLE
from benchmarks.systems import LABELS
from benchmarks.wording import Wording


def corpus_label(corpus: str, say: Wording) -> str:
    return {
        WHOLE: say("13 MB", "13 Mo"),
        SMALL: say("1 MB", "1 Mo"),
        TENFOLD: say("130 MB", "130 Mo"),
    }[corpus]


def columns(say: Wording) -> dict[str, tuple[str, Callable[[float], str]]]:
    """Each figure's heading and format."""
    return {
        "first_seconds": (say("First answer", "Première réponse"), say.duration),
        "next_run_seconds": (say("Next run", "Exécution suivante"), say.duration),
        "later_seconds": (say("Later query", "Requête suivante"), say.duration),
        "complete_share": (say("All 3 words", "Les 3 mots"), say.percent),
        "held_bytes": (say("Memory held", "Mémoire conservée"), say.size),
        "peak_bytes": (say("Peak memory", "Pic de mémoire"), say.size),
    }


def figures_table(results: Figures, say: Wording) -> str:
    shown = columns(say)
    rows = [[say("Text", "Texte"), say("System", "Système"), *(heading for heading, _ in shown.values())]]
    for corpus, by_system in results["figures"].items():
        for system, figures in by_system.items():
            cells = (show(figures[name]) if name in figures else "" for name, (_, show) in shown.items())
            rows.append([corpus_label(corpus, say), LABELS[system], *cells])
    return markdown_table(rows, text_columns=2)
