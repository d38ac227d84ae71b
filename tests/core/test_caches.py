"""The caches, in memory and on disk, save work and change no answer."""

import gc
import os
import random
import signal
import sqlite3
import stat
import time
import tracemalloc
from contextlib import closing

import pytest
from typer.testing import CliRunner

from file_search import Attachment, Cache, FileSearch, Limits
from file_search.extract import Document, Remark
from file_search.process import deadlines
from file_search.runs.local import loading, texts
from file_search_api.cli import app
from tests.core.helpers import EXAMPLES, codes, places

MARKET = EXAMPLES / "market"
LARGE = Attachment("large.txt", "".join(f"clause {n} of the Acme lease\n" for n in range(12_000)))


def answer(cache_dir, **options):
    """What a new process would reply."""
    node = FileSearch([MARKET, LARGE], whole_files=True, cache=Cache(), cache_dir=cache_dir, **options)
    return node.run().call("file_search", {"query": "Acme late payment"})


@pytest.fixture(scope="module")
def expected():
    return answer(None)


@pytest.fixture
def extracted(monkeypatch):
    names, real = [], loading.extract
    monkeypatch.setattr(loading, "extract", lambda name, *rest: names.append(name) or real(name, *rest))
    return names


def words(seed, count):
    chance = random.Random(seed)
    return "\n".join(" ".join(f"w{chance.randrange(3_000)}" for _ in range(10)) for _ in range(count // 10))


@pytest.mark.slow
def test_the_cache_counts_what_is_really_held_and_stays_within_its_bound():
    cache = Cache(4_000_000)
    FileSearch([Attachment("warm.txt", words(-1, 1_000))], cache=Cache()).run().file_search("w1 w2")
    gc.collect()
    tracemalloc.start()
    try:
        for seed in range(16):
            with FileSearch([Attachment("a.txt", words(seed, 30_000))], cache=cache).run() as run:
                run.file_search("w1 w2")
            assert cache.used_bytes <= cache.max_bytes
        del run  # Its node holds the attachment, which is the caller's and not the cache's.
        gc.collect()
        held = tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 0.7 < held / cache.used_bytes < 1.3


def test_what_a_live_run_holds_counts_until_it_is_closed():
    cache = Cache(0)
    with FileSearch([LARGE], whole_files=True, cache=cache).run() as run:
        assert run.file_search("clause 7").matches
        assert cache.used_bytes > len(LARGE.data)
    assert cache.used_bytes == 0


def test_a_new_process_reads_nothing_again(tmp_path, expected, extracted):
    assert answer(tmp_path / "cache") == expected
    assert len(extracted) == 8
    assert answer(tmp_path / "cache") == expected
    assert len(extracted) == 8
    (database,) = (tmp_path / "cache").iterdir()
    if os.name == "posix":
        assert [stat.S_IMODE(one.stat().st_mode) for one in (database.parent, database)] == [0o700, 0o600]


@pytest.mark.parametrize("damage", ["truncated", "scrambled", "header", "swapped"])
def test_a_damaged_cache_changes_no_answer(tmp_path, expected, damage):
    answer(tmp_path)
    (database,) = tmp_path.iterdir()
    data = bytearray(database.read_bytes())
    if damage == "swapped":
        with closing(sqlite3.connect(database)) as connection, connection:
            connection.execute(
                "UPDATE contents SET value = (SELECT value FROM contents WHERE key LIKE 'text/%')"
            )
    else:
        for at in {"scrambled": range(5_000, len(data), 997), "header": range(16)}.get(damage, ()):
            data[at] ^= 0x55
        database.write_bytes(data[: len(data) // 2] if damage == "truncated" else data)
    assert answer(tmp_path) == answer(tmp_path) == expected


def test_a_cache_that_cannot_be_made_or_written_changes_no_answer(tmp_path, expected, monkeypatch):
    (tmp_path / "file").touch()
    assert answer(tmp_path / "file" / "cache") == expected
    connect = sqlite3.connect
    for pragma in ("max_page_count = 8", "query_only = ON"):  # A full disk, then a read-only one.

        def hindered(*arguments, pragma=pragma, **options):
            connection = connect(*arguments, **options)
            connection.execute(f"PRAGMA {pragma}")
            return connection

        monkeypatch.setattr(sqlite3, "connect", hindered)
        assert answer(tmp_path / "cache") == expected


def test_the_cache_on_disk_stays_within_its_bound(tmp_path, extracted):
    def read(number):
        file = Attachment(f"{number}.txt", words(number, 10_000))
        limits = Limits(max_disk_cache_bytes=300_000)
        FileSearch([file], limits=limits, cache=Cache(), cache_dir=tmp_path).run().load()

    for number in (*range(12), 11, 0):
        read(number)
    assert extracted == [f"{number}.txt" for number in (*range(12), 0)]
    assert sum(one.stat().st_size for one in tmp_path.iterdir()) < 330_000


def test_a_file_that_fails_is_tried_ever_more_rarely_by_every_process(tmp_path, monkeypatch):
    now, tries = [0.0], []

    def time_out(*_):
        tries.append(now[0])
        now[0] += 60
        return Document(remarks=(Remark("unreadable", "It took too long."),), transient=True)

    monkeypatch.setattr(texts, "time", lambda: now[0])
    monkeypatch.setattr(loading, "extract", time_out)
    while len(tries) < 4:
        run = FileSearch([Attachment("a.txt", "acme")], cache=Cache(), cache_dir=tmp_path).run()
        assert codes(run.file_search("acme")) == [("a.txt", "unreadable")]
        now[0] += 600
    assert tries == [0, 660, 2_520, 6_780]


def test_a_file_that_changed_is_not_mixed_into_a_run_by_a_whole_reading(tmp_path):
    (path := tmp_path / "a.txt").write_text("old line\n" * 100)
    run = FileSearch(path, max_text_bytes=90, cache=Cache()).run()
    run.load()
    path.write_text("new line\n" * 100)
    reply = run.file_search("line", whole_files=True)
    assert (reply.total_keyword_matches, reply.matches[0].snippet) == (10, "old line")
    assert "has changed since" in reply.model_dump_json()


def test_a_run_that_may_not_wait_names_what_is_not_read_yet():
    node = FileSearch(MARKET, cache=Cache())

    def hurried():
        run = node.run()
        run.load(cached_only=True)
        return run.file_search('"exit fee"', mode="keyword")

    (notice,) = (reply := hurried()).notices
    assert (reply.matches, notice.code, "hosting-agreement.pdf" in notice.message) == (
        [],
        "still_reading",
        True,
    )
    node.run().load()
    assert (places(hurried())[0][0], hurried().notices) == ("hosting-agreement.pdf", [])


def test_the_command_shows_and_clears_the_cache(tmp_path):
    def command(*arguments):
        result = CliRunner().invoke(app, [*arguments, "--cache-dir", str(tmp_path / "cache")])
        assert result.exit_code == 0, result.output
        return result.output

    (path := tmp_path / "a.txt").write_text(f"acme {tmp_path}")
    (other := tmp_path / "b.txt").write_text(f"acme too {tmp_path}")
    command("search", "acme", str(other), "--no-cache")
    assert "texts: 0" in command("cache")
    command("search", "acme", str(path))
    assert "texts: 1" in command("cache")
    assert "texts: 0" in command("cache", "--clear")


def check_a_reply(cache_dir, number):
    file = Attachment("a.txt", f"mark{number} of the lease\n" * (15_000 + number))
    limits = Limits(max_disk_cache_bytes=8_000_000)
    node = FileSearch([file], whole_files=True, cache=Cache(), cache_dir=cache_dir, limits=limits)
    assert node.run().file_search(f"mark{number}").total_keyword_matches == 15_000 + number


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks the writers")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_killing_a_writer_100_times_never_gives_a_wrong_reply(tmp_path):
    chance, killed_while_writing = random.Random(0), 0
    journal = tmp_path / "cache-1.sqlite3-journal"
    for number in range(1_000):
        if (child := os.fork()) == 0:
            try:
                check_a_reply(tmp_path, number)
            finally:
                os._exit(0)
        # SQLite's journal is there for the length of a write.
        while not (ended := os.waitpid(child, os.WNOHANG)[0]) and not journal.exists():
            time.sleep(0.0001)
        if not ended:
            time.sleep(chance.random() / 2_000)
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            killed_while_writing += journal.exists()
        for earlier in (number, chance.randint(max(number - 8, 0), number)):
            check_a_reply(tmp_path, earlier)
        if killed_while_writing == 100:
            return
    pytest.fail("Too few writers were killed in the middle of a write.")


def test_a_search_counts_the_copies_of_a_very_long_line(monkeypatch):
    cache, line, counted = Cache(), "[" + '{"city":"Paris"},' * 120_000 + '{"city":"Oslo"}]', []
    run = FileSearch([Attachment("a.json", line)], whole_files=True, cache=cache).run()
    run.file_search("Oslo")
    held = cache.used_bytes
    monkeypatch.setattr(deadlines, "check", lambda: counted.append(cache.used_bytes - held))
    assert run.file_search("Oslo").matches
    assert max(counted) > 3 * len(line)
