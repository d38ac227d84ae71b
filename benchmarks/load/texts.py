"""Made-up text of the kinds that cost an index the most or the least."""

import json
import random
from collections.abc import Callable

CITIES = ("Paris", "Madrid", "Oslo", "Lisbon")


def _prose(chance: random.Random, number: int) -> str:
    words = (
        "".join(random.Random(int(chance.paretovariate(0.5))).choices("etaoinshrdlu", k=5)) for _ in range(3)
    )
    return f"The {next(words)} shall give the {next(words)} notice of any {next(words)} within ten days.\n"


def _csv(chance: random.Random, number: int) -> str:
    return (
        f"{number},cust{chance.randrange(50_000)},{chance.choice(CITIES)},{chance.randrange(10**5) / 100}\n"
    )


def _json(chance: random.Random, number: int) -> str:
    record = {"id": number, "name": f"cust{chance.randrange(50_000)}", "city": chance.choice(CITIES)}
    return json.dumps(record, separators=(",", ":")) + ","


def _log(chance: random.Random, number: int) -> str:
    return (
        f"2026-03-09T06:{number % 60:02}:08Z INFO request {chance.getrandbits(64):x} took {number % 997} ms\n"
    )


KINDS: dict[str, Callable[[random.Random, int], str]] = {
    "txt": _prose,
    "csv": _csv,
    "json": _json,
    "log": _log,
}


def text_of(extension: str, megabytes: float, seed: int = 0) -> str:
    """The JSON is minified: one line."""
    chance, parts, size = random.Random(seed), [], 0
    while size < megabytes * 2**20:
        parts.append(KINDS[extension](chance, len(parts)))
        size += len(parts[-1])
    return f"[{''.join(parts)}{{}}]" if extension == "json" else "".join(parts)
