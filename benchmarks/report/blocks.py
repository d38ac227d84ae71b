"""The generated parts of the benchmarks page. Every figure in them comes from the results."""

from collections.abc import Iterable, Iterator

from benchmarks.common import markdown_table
from benchmarks.ranking import SYSTEMS, TARGETS, Scores
from benchmarks.scoring import Score
from benchmarks.speed import targets as speed_targets
from benchmarks.speed.corpora import WHOLE
from benchmarks.speed.tables import (
    columns,
    corpus_label,
    figures_table,
    limit_label,
    ratio_label,
    targets_table,
)
from benchmarks.speed.targets import Results
from benchmarks.systems import LABELS, OURS
from benchmarks.wording import Wording

_MEASURES = {"hit_at_5": "hit@5", "hit_at_1": "hit@1"}
_COMPARED = ("first_seconds", "later_seconds", "held_bytes", "peak_bytes")


def blocks(scores: Scores, speed: Results, say: Wording) -> dict[str, str]:
    """Markdown by marker name."""
    public = [name for name in scores if name in TARGETS]
    return {
        "headline": headline(scores, speed, say),
        "public-sets": ranking_table(scores, public, say),
        "other-sets": ranking_table(scores, [name for name in scores if name not in public], say),
        "speed": figures_table(speed, say),
        "speed-targets": targets_table(speed, say),
        "losses": losses(scores, speed, say),
        "machine": machine(speed, say),
    }


def best_peer(by_system: dict[str, Score], measure: str) -> tuple[str, float]:
    peers = ((system, getattr(score, measure)) for system, score in by_system.items() if system != OURS)
    return max(peers, key=lambda peer: peer[1])


def headline(scores: Scores, speed: Results, say: Wording) -> str:
    def pair(name: str) -> list[str]:
        return [
            say.number(one, 1)
            for one in (scores[name][OURS].hit_at_5, best_peer(scores[name], "hit_at_5")[1])
        ]

    def times(figure: str) -> list[str]:
        return [say.duration(speed["figures"][WHOLE][system][figure]) for system in (OURS, "fts5", "tantivy")]

    return say(
        "On Wikipedia articles with a sentence a line, "
        "the answer's line is among the first five hits for {}% of English questions (best peer: {}%) "
        "and {}% of French ones (best peer: {}%). "
        "On 13 MB of contracts, reading, indexing and a first answer take {} (SQLite FTS5: {}, Tantivy: {}), "
        "and a later query with a typo takes {} (SQLite FTS5: {}, Tantivy: {}).",
        "Sur des articles de Wikipédia à une phrase par ligne, "
        "la ligne de la réponse figure parmi les cinq premiers résultats pour {} % des questions en anglais "
        "(meilleur concurrent : {} %) et {} % des questions en français (meilleur concurrent : {} %). "
        "Sur 13 Mo de contrats, lire, indexer et donner une première réponse prend {} "
        "(SQLite FTS5 : {}, Tantivy : {}), et une requête suivante avec une faute de frappe prend {} "
        "(SQLite FTS5 : {}, Tantivy : {}).",
    ).format(*pair("en-sentence"), *pair("fr-sentence"), *times("first_seconds"), *times("later_seconds"))


def ranking_table(scores: Scores, names: Iterable[str], say: Wording) -> str:
    rows = [
        [say("Set", "Jeu"), say("Cases", "Cas"), *map(LABELS.__getitem__, SYSTEMS), say("Reply", "Réponse")]
    ]
    for name in names:
        by_system, ours = scores[name], scores[name][OURS]
        cells = (_hits(by_system, system, say) if system in by_system else "" for system in SYSTEMS)
        rows.append([f"`{name}`", say.number(ours.cases), *cells, say.number(ours.median_reply_characters)])
    return markdown_table(rows)


def losses(scores: Scores, speed: Results, say: Wording) -> str:
    rows = [*_ranking_losses(scores, say), *_speed_losses(speed, say)]
    if not rows:
        return say("None in this run.", "Aucune dans cette mesure.")
    header = [say("Where", "Où"), say("Measure", "Mesure"), say("Behind", "Derrière"), LABELS[OURS]]
    return markdown_table([[*header, say("To beat", "À battre")], *rows], text_columns=3)


def machine(speed: Results, say: Wording) -> str:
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


def _hits(by_system: dict[str, Score], system: str, say: Wording) -> str:
    """hit@5 / hit@1, each in bold if no system did better."""
    parts = []
    for measure in _MEASURES:
        value = getattr(by_system[system], measure)
        is_best = all(value >= getattr(score, measure) for score in by_system.values())
        parts.append(f"**{say.number(value, 1)}**" if is_best else say.number(value, 1))
    return " / ".join(parts)


def _ranking_losses(scores: Scores, say: Wording) -> Iterator[list[str]]:
    for name, by_system in scores.items():
        for measure, label in _MEASURES.items():
            ours = getattr(by_system[OURS], measure)
            peer, theirs = best_peer(by_system, measure)
            rivals = {LABELS[peer]: theirs}
            if measure == "hit_at_5" and name in TARGETS:
                rivals[say("our target", "notre objectif")] = TARGETS[name]
            for rival, value in rivals.items():
                if value > ours:
                    yield [f"`{name}`", label, rival, say.number(ours, 1), say.number(value, 1)]


def _speed_losses(speed: Results, say: Wording) -> Iterator[list[str]]:
    for corpus, by_system in speed["figures"].items():
        for figure in _COMPARED:
            heading, show = columns(say)[figure]
            # pypdf only extracts: it holds no index to compare.
            values = {
                system: figures[figure]
                for system, figures in by_system.items()
                if figure in figures and (system != "pypdf" or figure == "first_seconds")
            }
            if ahead := [
                system for system in sorted(values, key=values.__getitem__) if values[system] < values[OURS]
            ]:
                names = ", ".join(LABELS[system] for system in ahead)
                yield [corpus_label(corpus, say), heading, names, show(values[OURS]), show(values[ahead[0]])]
    for target in speed_targets.TARGETS:
        if (ratio := target.ratio(speed)) is not None and ratio > target.limit:
            where = [
                corpus_label(target.corpus, say),
                say(*target.wording),
                say("our target", "notre objectif"),
            ]
            yield [*where, ratio_label(ratio, say), limit_label(target.limit, say)]
