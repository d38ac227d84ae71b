"""The generated parts of the benchmarks page. Every figure in them comes from the results."""

from collections.abc import Iterable, Iterator

from benchmarks.asked import tables as asked_tables
from benchmarks.asked.sets import ASKINGS
from benchmarks.asked.tables import asking_label, by_set_table, mean_of, means_table, published_mean
from benchmarks.common import markdown_table
from benchmarks.ranking import PUBLIC_SETS, SYSTEMS
from benchmarks.report.example import example
from benchmarks.results import Figures
from benchmarks.segments import segments_table
from benchmarks.speed.corpora import WHOLE
from benchmarks.speed.tables import figures_table
from benchmarks.systems import LABELS, OURS, label_of
from benchmarks.wording import Wording

_MEASURES = {"hit_at_5": "hit@5", "hit_at_1": "hit@1"}


def blocks(
    asked: Figures, ranking: Figures, speed: Figures, segments: Figures, say: Wording
) -> dict[str, str]:
    """Markdown by marker name."""
    return {
        "headline": headline(asked, speed, say),
        "asked": means_table(asked, say, with_hybrid=True),
        "asked-sets": by_set_table(asked, say),
        "asked-costs": costs_table(asked, say),
        "public-sets": ranking_table(ranking, [name for name in ranking if name in PUBLIC_SETS], say),
        "other-sets": ranking_table(ranking, [name for name in ranking if name not in PUBLIC_SETS], say),
        "speed": figures_table(speed, say),
        "segments": segments_table(segments, say),
        "losses": losses(asked, ranking, say),
        "machine": machine(speed, say),
        "example": example(say),
    }


def headline(asked: Figures, speed: Figures, say: Wording) -> str:
    def found(system: str) -> list[str]:
        return [say.percent(published_mean(asked, system, asking) / 100) for asking in ("three", "question")]

    def times(figure: str) -> list[str]:
        return [say.duration(speed["figures"][WHOLE][system][figure]) for system in (OURS, "fts5", "tantivy")]

    return say(
        "On five sets of questions as people ask them, in English and French, the answer is in the first "
        "five hits {} of the time when an agent sends three wordings in one call, and {} on the person's own "
        "question. BM25 on passages gets {} and {}; fused with embeddings, {} and {}. "
        "On 13 MB of contracts, reading, indexing and a first answer take {} (SQLite FTS5: {}, Tantivy: {}), "
        "and a later query with a typo takes {} (SQLite FTS5: {}, Tantivy: {}).",
        "Sur cinq jeux de questions telles qu’on les pose, en anglais et en français, la réponse figure "
        "parmi les cinq premiers résultats dans {} des cas quand un agent envoie trois formulations en un "
        "appel, et dans {} avec la question d’origine. BM25 par passages obtient {} et {} ; associé à des "
        "plongements, {} et {}. Sur 13 Mo de contrats, lire, indexer et donner une première réponse prend {} "
        "(SQLite FTS5 : {}, Tantivy : {}), puis une requête avec une faute de frappe prend {} "
        "(SQLite FTS5 : {}, Tantivy : {}).",
    ).format(
        *found(OURS), *found("chunks"), *found("hybrid"), *times("first_seconds"), *times("later_seconds")
    )


def costs_table(asked: Figures, say: Wording) -> str:
    rows = [["", say("CPU time", "Temps de calcul"), say("Reply", "Réponse")]]
    for asking in ASKINGS:
        seconds, size = (mean_of(asked, OURS, asking, measure) for measure in ("seconds", "reply_characters"))
        rows.append([asking_label(asking, say), say.duration(seconds), say.number(size)])
    return markdown_table(rows)


def ranking_table(ranking: Figures, names: Iterable[str], say: Wording) -> str:
    rows = [[say("Set", "Jeu"), say("Cases", "Cas"), *(label_of(system, say) for system in SYSTEMS)]]
    for name in names:
        row = ranking[name]
        cells = (_hits(row, system, say) if system in row else "" for system in SYSTEMS)
        rows.append([f"`{name}`", say.number(row[OURS]["cases"]), *cells])
    return markdown_table(rows)


def losses(asked: Figures, ranking: Figures, say: Wording) -> str:
    """Every figure of answers found in which a peer does better, with the best peer's."""
    rows = [
        [
            say("Set", "Jeu"),
            say("Measure", "Mesure"),
            say("Behind", "Derrière"),
            LABELS[OURS],
            say("Theirs", "Son score"),
        ]
    ]
    for name, measure, values in _contests(asked, ranking, say):
        best = max(values, key=lambda system: round(values[system], 1))
        if best != OURS:
            rows.append(
                [
                    f"`{name}`",
                    measure,
                    label_of(best, say),
                    *(say.number(values[one], 1) for one in (OURS, best)),
                ]
            )
    return markdown_table(rows, text_columns=3)


def _contests(asked: Figures, ranking: Figures, say: Wording) -> Iterator[tuple[str, str, dict[str, float]]]:
    """Ours comes first in each, and so wins a tie."""
    for name, row in asked.items():
        for asking in ASKINGS:
            values = {
                system: row[system][asking]["hit_at_5"] for system in asked_tables.SYSTEMS if system in row
            }
            yield name, asking_label(asking, say), values
    for name, row in ranking.items():
        for measure, label in _MEASURES.items():
            yield name, label, {system: row[system][measure] for system in SYSTEMS if system in row}


def machine(speed: Figures, say: Wording) -> str:
    versions = ", ".join(
        f"{LABELS[system]} {version}"
        for system, version in speed["versions"].items()
        if "difflib" not in system
    )
    return say(
        "{processor}, {cores} cores, {memory_gib} GiB, {system}, Python {python}. {versions}. "
        "Rounds: {rounds}, of {queries} later queries. Load average at the start: {load}.",
        "{processor}, {cores} cœurs, {memory_gib} Gio, {system}, Python {python}. {versions}. "
        "Tours : {rounds}, de {queries} requêtes suivantes. Charge moyenne au départ : {load}.",
    ).format(
        **speed["machine"],
        load=say.number(speed["load"], 1),
        versions=versions,
        rounds=speed["rounds"],
        queries=speed["queries"],
    )


def _hits(by_system: Figures, system: str, say: Wording) -> str:
    """hit@5 / hit@1, each in bold if no system did better."""
    parts = []
    for measure in _MEASURES:
        value = round(by_system[system][measure], 1)
        is_best = all(value >= round(score[measure], 1) for score in by_system.values())
        parts.append(f"**{say.number(value, 1)}**" if is_best else say.number(value, 1))
    return " / ".join(parts)
