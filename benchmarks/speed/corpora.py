"""The texts and the queries of the speed benchmark, all derived from the contracts with fixed seeds."""

import hashlib
import random
import re
import shutil
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import CACHE
from benchmarks.sets import files_in
from benchmarks.systems.lines import Lines
from benchmarks.typos import misspell

WHOLE, SMALL, TENFOLD = CORPORA = ("13mb", "1mb", "130mb")
MANY = "10k-files"

_WORD = re.compile(rb"([A-Za-z]{4,})")
_FUNCTION_WORDS = re.compile(
    "about|after|been|before|being|between|both|does|during|each|from|have|into|more|only|other|over|same|some"
    "|such|than|that|their|them|then|there|these|they|this|those|through|under|until|were|when|where|which"
    "|while|will|with"
)

Writer = Callable[[Sequence[Path]], Iterator[tuple[str, bytes]]]


class Query(NamedTuple):
    typed: str
    meant: list[str]


def files_of(corpus: str, data: Path) -> Sequence[Path]:
    files = files_in(data / "contracts" / "files")
    if corpus == SMALL:
        return _that_fit(files, 1_000_000)
    if corpus == WHOLE:
        return files
    return _derived(corpus, files, ten_copies if corpus == TENFOLD else small_files)


def ten_copies(files: Sequence[Path]) -> Iterator[tuple[str, bytes]]:
    """The files, and nine copies in which every word peculiar to one file is spelt anew.

    So no two files are alike, and the vocabulary grows faster than it would with real text.
    """
    split = {path.name: _WORD.split(path.read_bytes()) for path in files}
    holders = Counter(word for parts in split.values() for word in set(map(bytes.lower, parts[1::2])))
    lower, upper = string.ascii_lowercase.encode(), string.ascii_uppercase.encode()
    for name, parts in split.items():
        yield f"0-{name}", b"".join(parts)
        rare = {at: parts[at] for at in range(1, len(parts), 2) if holders[parts[at].lower()] == 1}
        for copy in range(1, 10):
            shifted = bytes.maketrans(
                lower + upper, lower[copy:] + lower[:copy] + upper[copy:] + upper[:copy]
            )
            for at, word in rare.items():
                parts[at] = word.translate(shifted)
            yield f"{copy}-{name}", b"".join(parts) + f"\nCopy {copy} of {name}\n".encode()


def small_files(files: Sequence[Path], count: int = 10_000) -> Iterator[tuple[str, bytes]]:
    """The same lines, dealt in order into `count` files."""
    texts = Lines(files).texts
    edges = (len(texts) * part // count for part in range(count + 1))
    for part, (start, end) in enumerate(pairwise(edges)):
        yield f"{part:05}.txt", "\n".join([*texts[start:end], f"Part {part}\n"]).encode()


def make_queries(files: Sequence[Path], count: int) -> list[Query]:
    """Three words of one line, in their order, one of them misspelt. No query and no misspelling repeats.

    Words are drawn as often as they occur, so the common ones, which cost most, are well represented.
    """
    rng = random.Random(0)
    texts = Lines(files).texts
    taken = set(" ".join(texts).lower().translate(dict.fromkeys(map(ord, string.punctuation), " ")).split())
    queries: list[Query] = []
    for text in rng.sample(texts, len(texts)):
        distinct = dict.fromkeys(re.findall(r"\b[a-z]{4,}\b", text.lower()))
        words = [word for word in distinct if not _FUNCTION_WORDS.fullmatch(word)]
        if len(words) < 3:
            continue
        meant = [words[at] for at in sorted(rng.sample(range(len(words)), 3))]
        if long_words := [word for word in meant if len(word) >= 6]:
            wrong = rng.choice(long_words)
            slip = misspell(wrong, taken, rng)
            taken.add(slip)
            queries.append(Query(" ".join(slip if word == wrong else word for word in meant), meant))
        if len(queries) == count:
            return queries
    raise ValueError(f"The text gives only {len(queries)} queries, not {count}.")


def _that_fit(files: Sequence[Path], room_bytes: int) -> list[Path]:
    kept = []
    for path in files:
        if (size := path.stat().st_size) <= room_bytes:
            kept.append(path)
            room_bytes -= size
    return kept


def _derived(corpus: str, files: Sequence[Path], write: Writer) -> Sequence[Path]:
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for path in files:
        digest.update(path.read_bytes())
    folder = CACHE / "corpora" / corpus / digest.hexdigest()[:16]
    if not folder.exists():
        shutil.rmtree(folder.parent, ignore_errors=True)
        partial = folder.with_name("partial")
        partial.mkdir(parents=True)
        for name, data in write(files):
            (partial / name).write_bytes(data)
        partial.rename(folder)
    return files_in(folder)
