"""The worked example of the ranking page: what the signals give two lines."""

from benchmarks.common import ROOT, markdown_table
from benchmarks.sets import files_in
from benchmarks.stages import SIGNALS, Indexed
from benchmarks.wording import Wording

QUERY = "Acme seat prices"
FOLDER = ROOT / "examples" / "market"


def example(say: Wording) -> str:
    asked, places, values, *_, hits = Indexed(files_in(FOLDER)).explain(QUERY)
    columns = [at for at, _ in hits]
    sums = [sum(weight * values[name][at] for name, weight in SIGNALS.items()) for at in columns]

    def row(label: str, weight: str, figures: list[float], decimals: int = 2) -> list[str]:
        return [label, weight, *(say.number(figure, decimals) if figure else "" for figure in figures)]

    rows = [["Signal", say("Weight", "Poids"), *("`{}:{}`".format(*places[at]) for at in columns)]]
    for name, weight in SIGNALS.items():
        if values[name][columns].any():
            rows.append(row(f"`{name}`", say.number(weight, 2), (weight * values[name][columns]).tolist()))
    rows.append(row(say("Sum", "Somme"), "", sums))
    rows.append(row("`score`", "", [score for _, score in hits], 3))
    shares = ", ".join(
        f"`{term.word.text}` {say.percent(asked.shares[at])}"
        for term, at in zip(asked.wording.terms, asked.rows, strict=True)
    )
    quoted = "\n".join(
        f"{name}:{number}: {_line(name, number)}" for name, number in (places[at] for at in columns)
    )
    opening = say(
        f"On `examples/market`, the query `{QUERY}` is shared out as {shares}. Its first two hits are:",
        f"Sur `examples/market`, la requête `{QUERY}` se répartit ainsi : {shares}. "
        "Ses deux premiers résultats sont :",
    )
    return f"{opening}\n\n```text\n{quoted}\n```\n\n{markdown_table(rows)}"


def _line(name: str, number: int) -> str:
    return (FOLDER / name).read_text(encoding="utf-8").split("\n")[number - 1]
