"""The cache on disk holds no text for longer than it must, and no process waits on it for long."""

import sqlite3
import time
from contextlib import closing

import pytest

from file_search import Attachment, Cache, FileSearch

# Long enough for its index to be kept too.
SECRET = "".join(f"the zanzibar payroll, line {n}\n" for n in range(10_000))


def search(files, cache_dir):
    """As a new process would."""
    node = FileSearch(files, whole_files=True, cache=Cache(), cache_dir=cache_dir)
    return node.run().file_search("payroll", mode="keyword").total_keyword_matches


def holds_the_secret(cache_dir):
    return any(b"zanzibar" in path.read_bytes() for path in cache_dir.iterdir())


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files/hr").mkdir(parents=True)
    (tmp_path / "files/hr/pay.txt").write_text(SECRET)
    (tmp_path / "files/other.txt").write_text("No payroll here.\n")
    assert search(tmp_path / "files", tmp_path / "cache") == 10_001
    assert holds_the_secret(tmp_path / "cache")
    return tmp_path / "files"


@pytest.mark.parametrize("edited_first", [False, True])
def test_the_text_and_the_index_of_a_deleted_file_go(folder, tmp_path, edited_first):
    if edited_first:
        (folder / "hr/pay.txt").write_text("A new payroll.\n")
        assert search(folder, tmp_path / "cache") == 2
    (folder / "hr/pay.txt").unlink()
    assert search(folder, tmp_path / "cache") == 1
    assert not holds_the_secret(tmp_path / "cache")


def test_a_renamed_file_keeps_its_text(folder, tmp_path):
    (folder / "hr/pay.txt").rename(folder / "pay.txt")
    FileSearch(folder, whole_files=True, cache=Cache(), cache_dir=tmp_path / "cache").run().load()
    assert holds_the_secret(tmp_path / "cache")


def test_a_file_deleted_far_from_what_is_searched_goes_within_an_hour(folder, tmp_path, monkeypatch):
    (folder / "hr/pay.txt").unlink()
    later = time.time() + 3_700
    monkeypatch.setattr(time, "time", lambda: later)
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/a.txt").write_text("payroll")
    assert search(tmp_path / "elsewhere", tmp_path / "cache") == 1
    assert not holds_the_secret(tmp_path / "cache")


@pytest.mark.parametrize(("days", "kept"), [(29, True), (31, False)])
def test_unused_text_expires(tmp_path, monkeypatch, days, kept):
    search([Attachment("pay.txt", SECRET)], tmp_path)
    later = time.time() + days * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    search([Attachment("a.txt", "Hello")], tmp_path)
    assert holds_the_secret(tmp_path) == kept


def test_a_reader_does_not_write(folder, tmp_path):
    search(folder / "other.txt", tmp_path / "cache")
    path = tmp_path / "cache/cache-1.sqlite3"
    with closing(sqlite3.connect(path, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        run = FileSearch(folder, whole_files=True, cache=Cache(), cache_dir=path.parent).run()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("file_search.runs.local.loading.extract", None)
            assert run.file_search("zanzibar").total_keyword_matches == 10_000


def test_a_locked_cache_is_waited_for_once(folder, tmp_path, monkeypatch):
    connect, connections = sqlite3.connect, []
    with closing(connect(tmp_path / "cache/cache-1.sqlite3", isolation_level=None)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connections.append(a) or connect(*a, **k))
        assert search(folder, tmp_path / "cache") == 10_001
    assert len(connections) == 1
