"""Large texts are read in chunks and indexed within the memory that was set aside."""

import random
import tracemalloc

import pytest

from file_search import Cache
from file_search.extract import ExtractOptions, extract
from file_search.process import deadlines
from file_search.search import Segment
from file_search.search.index import batches
from file_search.search.query import keyword, phrases
from tests.core.helpers import all_matches, run_on


@pytest.mark.parametrize("query", ["a-a", '"aa b"', '"b aa b" a-', '"b b b"', "120120120"])
@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.log"])
def test_keyword_matches_do_not_depend_on_where_chunks_end(name, query, monkeypatch):
    words = ["aa", "b", "b", "**b**", "a-a-a", "\n", "\n", "12 01 20 120"]
    run = run_on({name: " ".join(random.Random(0).choices(words, k=500))})

    def found():
        return [match.model_dump() for match in all_matches(run, query, mode="keyword", context_lines=0)]

    whole = found()
    for module in (keyword, phrases):
        monkeypatch.setattr(module, "CHUNK_BYTES", 7)
    assert found() == whole != []


def prose(rng):
    words = ["".join(rng.choices("etaoinshr", k=rng.randint(2, 9))) for _ in range(900)]
    return "\n".join(" ".join(rng.choices(words, k=25)) for _ in range(7_000))


def identifiers(rng):
    return "\n".join(f"{rng.getrandbits(32):x}" for _ in range(120_000))


@pytest.mark.parametrize("make", [prose, identifiers, lambda rng: "a\n" * 300_000])
def test_indexing_takes_about_the_memory_that_it_reserves(make):
    documents = [extract("a.txt", make(random.Random(0)).encode(), ExtractOptions())]
    tracemalloc.start()
    try:
        Segment(documents)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0.8 < Segment.peak_bytes(documents) / peak < 2.2


def test_words_that_differ_only_in_one_late_letter_stay_apart():
    words = [f"{'x' * size}{end}" for size in range(4, 42) for end in ("", "a", "b", "é")]
    run = run_on({"a.log": "\n".join(words * 3)})
    for word in words:
        reply = run.file_search(word, mode="keyword")
        assert (reply.whole_word_matches or reply.total_keyword_matches) == 3


def test_a_match_deep_in_a_line_of_several_batches_has_its_own_column():
    line = "café crème, " * (batches.BATCH_BYTES // 5) + "the kestrel nests here, " + "thé vert, " * 50_000
    (match,) = run_on({"a.txt": line}, whole_files=True).file_search("kestrel").matches
    assert "the kestrel nests here" in match.snippet
    assert line.startswith(match.snippet, match.column - 1)


@pytest.mark.parametrize("name", ["a.log", "a.csv"])
def test_a_search_that_every_line_matches_counts_the_memory_that_it_takes(name, monkeypatch):
    cache, line_count, counted = Cache(), 400_000, []
    run = run_on({name: "x,y\n" + "a,b\n" * line_count}, whole_files=True, cache=cache)
    run.file_search("a")
    held = cache.used_bytes
    monkeypatch.setattr(deadlines, "check", lambda: counted.append(cache.used_bytes - held))
    tracemalloc.start()
    reply = run.file_search("a b", alternatives=["b", "a", "b a"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reply.total_keyword_matches == line_count
    assert 0.8 * peak < max(counted) < 200 * line_count
    assert cache.used_bytes - held < 100_000
