"""The ratios as a table, for the terminal and for the docs."""

from benchmarks.common import markdown_table
from benchmarks.ratios.races import RACES
from benchmarks.results import Figures
from benchmarks.systems import OURS
from benchmarks.wording import Wording


def ratios_table(figures: Figures, say: Wording) -> str:
    headings = say("Work|Beside|Ours|Theirs|Ratio|Target", "Tâche|Comparé à|Nous|Eux|Rapport|Objectif")
    rows = [headings.split("|")]
    for name, seconds in figures.items():
        race, ours, theirs = RACES[name], seconds[OURS], seconds["theirs"]
        ratios = (say.number(ratio, 1) for ratio in (ours / theirs, race.target))
        rows.append(
            [say(race.english, race.french), race.beside, *map(say.duration, (ours, theirs)), *ratios]
        )
    return markdown_table(rows, text_columns=2)
