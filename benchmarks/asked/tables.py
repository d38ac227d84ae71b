"""The figures of the asked sets as tables, for the terminal and for the docs."""

from statistics import mean

from benchmarks.asked.sets import ASKINGS, Asking
from benchmarks.common import markdown_table
from benchmarks.results import Figures, read_results
from benchmarks.systems import OURS, label_of
from benchmarks.wording import Wording

SYSTEMS = (OURS, "chunks", "hybrid")


def asking_label(asking: Asking, say: Wording) -> str:
    return {
        "question": say("The person's question", "La question d’origine"),
        "one": say("One agent query", "Une requête d’agent"),
        "three": say("Three in one call", "Trois en un appel"),
    }[asking]


def mean_of(figures: Figures, system: str, asking: Asking, measure: str = "hit_at_5") -> float:
    return float(mean(by_system[system][asking][measure] for by_system in figures.values()))


def published_mean(figures: Figures, system: str, asking: Asking) -> float:
    """The hybrid takes long to encode, and only its means are kept."""
    return float(read_results("hybrid")[asking]) if system == "hybrid" else mean_of(figures, system, asking)


def _systems_in(figures: Figures) -> list[str]:
    return [system for system in SYSTEMS if all(system in row for row in figures.values())]


def means_table(figures: Figures, say: Wording, *, with_hybrid: bool = False) -> str:
    """The mean of the sets and, in brackets, that of their held-out questions."""
    rows = [[say("System", "Système"), *(asking_label(asking, say) for asking in ASKINGS)]]
    for system in _systems_in(figures):
        rows.append([label_of(system, say)])
        for asking in ASKINGS:
            if all(asking in row[system] for row in figures.values()):
                whole, held_out = (
                    mean_of(figures, system, asking, measure) for measure in ("hit_at_5", "held_out")
                )
                rows[-1].append(f"{say.number(whole, 1)} ({say.number(held_out, 1)})")
            else:
                rows[-1].append("")
    if with_hybrid:
        kept = (say.number(published_mean(figures, "hybrid", asking), 1) for asking in ASKINGS)
        rows.append([label_of("hybrid", say), *kept])
    return markdown_table(rows)


def by_set_table(figures: Figures, say: Wording) -> str:
    systems = _systems_in(figures)
    rows = [[say("Set", "Jeu"), say("Cases", "Cas"), *(label_of(system, say) for system in systems)]]
    for name, row in figures.items():
        cells = (
            "/".join(say.number(one["hit_at_5"], 1) for one in row[system].values()) for system in systems
        )
        rows.append([f"`{name}`", str(next(iter(row[systems[0]].values()))["cases"]), *cells])
    return markdown_table(rows)
