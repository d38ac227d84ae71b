"""One picture of the results: answers found on the asked sets, and time on 13 MB."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.asked.sets import ASKINGS
from benchmarks.asked.tables import SYSTEMS, asking_label, published_mean
from benchmarks.results import Figures
from benchmarks.speed.corpora import WHOLE
from benchmarks.systems import LABELS, OURS, label_of
from benchmarks.wording import Wording

OUR_COLOUR, PEER_COLOUR = "#1f5fbf", "#b4bac4"
_COLOURS = (OUR_COLOUR, PEER_COLOUR, "#6b7280")


def draw(asked: Figures, speed: Figures, say: Wording, path: Path) -> None:
    figure = Figure(figsize=(11, 5.6), layout="constrained")
    axes = figure.subplot_mosaic([["found", "first"], ["found", "later"]], width_ratios=(1.3, 1))
    _answers_found(axes["found"], asked, say)
    title = say("Read, index and answer once, 13 MB", "Lire, indexer et répondre, 13 Mo")
    _times(axes["first"], speed, "first_seconds", title, say)
    title = say("A later query with a typo, 13 MB", "Requête suivante avec faute, 13 Mo")
    _times(axes["later"], speed, "later_seconds", title, say)
    for one in axes.values():
        one.invert_yaxis()
        one.set_xticks([])
        one.tick_params(length=0)
        one.spines[["top", "right", "bottom"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=120, metadata={"Software": None})


def _answers_found(axes: Axes, asked: Figures, say: Wording) -> None:
    rows = range(len(ASKINGS))
    for step, (system, colour) in enumerate(zip(SYSTEMS, _COLOURS, strict=True), -1):
        values = [published_mean(asked, system, asking) for asking in ASKINGS]
        bars = axes.barh(
            [row + 0.27 * step for row in rows], values, 0.25, color=colour, label=label_of(system, say)
        )
        axes.bar_label(bars, [say.number(value, 1) for value in values], padding=3, fontsize=9)
    axes.set_yticks(rows, [asking_label(asking, say) for asking in ASKINGS])
    axes.set_xlim(0, 100)
    axes.legend(loc="upper left", bbox_to_anchor=(0, 0), ncols=3, frameon=False, fontsize=9)
    title = say("Answer in the first five hits, %", "Réponse dans les cinq premiers résultats, %")
    axes.set_title(title, loc="left", weight="bold", fontsize=11)


def _times(axes: Axes, speed: Figures, figure: str, title: str, say: Wording) -> None:
    seconds = {system: figures[figure] for system, figures in speed["figures"][WHOLE].items()}
    systems = sorted(seconds, key=seconds.__getitem__)
    notes = {
        "ripgrep": say("\n(no ranking)", "\n(sans classement)"),
        **dict.fromkeys(("fts5", "bm25s"), say("\n(ignores the typo)", "\n(ignore le mot fautif)")),
    }
    bars = axes.barh(
        [LABELS[system] + notes.get(system, "") for system in systems],
        [seconds[system] for system in systems],
        0.6,
        color=[OUR_COLOUR if system == OURS else PEER_COLOUR for system in systems],
    )
    axes.bar_label(bars, [say.duration(seconds[system]) for system in systems], padding=3, fontsize=9)
    axes.tick_params(labelsize=9)
    axes.margins(x=0.2)
    axes.set_title(title, loc="left", weight="bold", fontsize=11)
