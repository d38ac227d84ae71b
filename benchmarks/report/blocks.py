"""The generated parts of the benchmarks page. Every figure in them comes from the results."""

from collections.abc import Iterable

from benchmarks.asked.tables import by_set_table, mean_of, means_table, published_mean
from benchmarks.common import markdown_table
from benchmarks.ranking import PUBLIC_SETS, SYSTEMS
from benchmarks.ratios.table import ratios_table
from benchmarks.report.example import example
from benchmarks.results import Figures, read_results
from benchmarks.segments import segments_table
from benchmarks.speed.corpora import WHOLE
from benchmarks.speed.tables import figures_table
from benchmarks.systems import LABELS, OURS, label_of
from benchmarks.wording import Wording

_MEASURES = ("hit_at_5", "hit_at_1")


def blocks(say: Wording) -> dict[str, str]:
    """Markdown by marker name."""
    asked, ranking, speed = map(read_results, ("asked", "ranking", "speed"))
    return {
        "headline": headline(asked, speed, say),
        "asked": means_table(asked, say, with_hybrid=True),
        "asked-sets": by_set_table(asked, say),
        "asked-costs": costs(asked, say),
        "public-sets": ranking_table(ranking, [name for name in ranking if name in PUBLIC_SETS], say),
        "other-sets": best_peer_table(ranking, [name for name in ranking if name not in PUBLIC_SETS], say),
        "speed": figures_table(speed, say),
        "segments": segments_table(read_results("segments"), say),
        "ratios": ratios_table(read_results("ratios"), say),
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


def costs(asked: Figures, say: Wording) -> str:
    size = say.number(mean_of(asked, OURS, "one", "reply_characters"))
    one, three = (say.duration(mean_of(asked, OURS, asking, "seconds")) for asking in ("one", "three"))
    return say(
        f"The median reply has {size} characters. It takes {one} of CPU, and {three} with three queries.",
        f"La réponse médiane compte {size} caractères. Elle demande {one} de calcul, et {three} avec trois "
        "requêtes.",
    )


def ranking_table(ranking: Figures, names: Iterable[str], say: Wording) -> str:
    rows = [[say("Set", "Jeu"), say("Cases", "Cas"), *(label_of(system, say) for system in SYSTEMS)]]
    for name in names:
        row = ranking[name]
        cells = (_hits(row, system, say) if system in row else "" for system in SYSTEMS)
        rows.append([f"`{name}`", say.number(row[OURS]["cases"]), *cells])
    return markdown_table(rows)


def best_peer_table(ranking: Figures, names: Iterable[str], say: Wording) -> str:
    """Ours beside the peer with the best hit@5, then hit@1."""
    rows = [[say("Set", "Jeu"), say("Cases", "Cas"), LABELS[OURS], say("Best peer", "Meilleur concurrent")]]
    for name in names:
        row = ranking[name]
        peers = (system for system in row if system != OURS)
        best = max(peers, key=lambda system: [row[system][measure] for measure in _MEASURES])
        theirs = f"{_hits(row, best, say)} ({LABELS[best]})"
        rows.append([f"`{name}`", say.number(row[OURS]["cases"]), _hits(row, OURS, say), theirs])
    return markdown_table(rows)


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
    return "/".join(parts)
