"""A run sees one fixed set of files, its own."""

import itertools
import json
import multiprocessing
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from file_search import Attachment, Cache, FileSearch, FileSearchError, Limits, clear_caches
from file_search.process import deadlines
from file_search.runs import segments
from file_search.runs.local import loading, paths
from tests.core.helpers import codes, places


@pytest.fixture
def builds(monkeypatch):
    """One entry for each index that is built."""
    clear_caches()
    built, real = [], segments.Segment.__init__
    monkeypatch.setattr(segments.Segment, "__init__", lambda *given: built.append(1) or real(*given))
    return built


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    for module in ("file_search.runs.local.record", "file_search.node"):
        monkeypatch.setattr(f"{module}.monotonic", lambda: now[0])
    return now


def test_pinned_and_run_files_are_searched_together(tmp_path):
    (tmp_path / "notes.txt").write_text("acme pinned")
    picked = [Attachment("notes.txt", b"acme picked", id="f1"), Attachment("notes (2).txt", b"acme third")]
    reply = FileSearch([tmp_path]).run(files=picked).file_search("acme")
    assert [(match.file, match.file_id, match.snippet) for match in reply.matches] == [
        ("notes.txt", None, "acme pinned"),
        ("notes (3).txt", "f1", "acme picked"),
        ("notes (2).txt", None, "acme third"),
    ]


@pytest.mark.parametrize("one_run", [True, False])
def test_eight_threads_making_the_first_call_build_one_index(builds, one_run):
    node = FileSearch([Attachment("big.txt", "acme pricing line\n" * 50_000)], whole_files=True)
    barrier = threading.Barrier(8)

    def first_call(number):
        barrier.wait()
        return node.run("shared" if one_run else f"run-{number}").call("file_search", {"query": "acme"})

    with ThreadPoolExecutor(8) as pool:
        (reply,) = set(pool.map(first_call, range(8)))
    assert (len(builds), json.loads(reply)["total_keyword_matches"]) == (1, 50_000)


def test_the_next_run_on_unchanged_files_builds_nothing(builds):
    for name in ("first.txt", "renamed.txt"):
        assert places(FileSearch([Attachment(name, "acme")]).run().file_search("acme")) == [(name, 1)]
    assert len(builds) == 1


def test_the_same_texts_under_other_names_get_their_own_references():
    def target(*names):
        files = [
            Attachment(name, text)
            for name, text in zip(names, ["See terms.txt now.", "One.", "Two."], strict=True)
        ]
        run = FileSearch(files).run()
        return run.read_file(run.file_search("see").matches[0].references[0].file).text

    assert target("a.txt", "terms.txt", "b.txt").endswith("One.")
    assert target("a.txt", "b.txt", "terms.txt").endswith("Two.")


@pytest.mark.parametrize("as_folder", [False, True])
def test_a_path_added_again_is_late_only_where_it_has_changed(tmp_path, as_folder):
    files = [tmp_path / name for name in ("edited.txt", "same.txt", "new.txt")]
    for path in files[:2]:
        path.write_text(f"acme {path.stem}")
    run = FileSearch().run(files=tmp_path if as_folder else files[:2])
    before = places(run.file_search("acme"))
    run.add_files(tmp_path if as_folder else files[:2])
    assert codes(run.file_search("acme")) == []
    for path in files[::2]:
        path.write_text(f"acme {path.stem} again")
    run.add_files(tmp_path if as_folder else files)
    reply = run.file_search("acme")
    assert places(reply) == before
    assert codes(reply) == [("edited.txt", "added_after_start"), ("new.txt", "added_after_start")]


@pytest.mark.parametrize("conversation", [None, "chat"])
def test_a_host_may_repeat_a_temporary_folder_that_is_gone(tmp_path, conversation):
    (folder := tmp_path / "upload").mkdir()
    (folder / "a.txt").write_text("acme")
    run = FileSearch().run(files=folder, conversation=conversation)
    run.load()
    shutil.rmtree(folder)
    run.add_files(folder)
    reply = run.file_search("acme")
    assert (places(reply), codes(reply)) == ([("a.txt", 1)], [])


def test_a_file_added_later_shows_only_in_the_next_run(tmp_path):
    (tmp_path / "a.txt").write_text("acme one")
    node, late = FileSearch(tmp_path), Attachment("late.txt", "acme three")
    run = node.run("first")
    run.add_files([Attachment("early.txt", "acme early")])
    before = places(run.file_search("acme"))
    (tmp_path / "b.txt").write_text("acme two")
    node.run("first", files=[late])
    after = run.file_search("acme")
    assert places(after) == before == [("a.txt", 1), ("early.txt", 1)]
    assert codes(after) == [("late.txt", "added_after_start")]
    assert places(node.run("second", [late]).file_search("acme")) == [
        ("a.txt", 1),
        ("b.txt", 1),
        ("late.txt", 1),
    ]


def test_a_host_may_repeat_its_files_on_every_call():
    node = FileSearch()
    for _ in range(2):
        reply = node.run("turn", files=[Attachment("a.txt", "acme")]).file_search("acme")
        assert (places(reply), reply.notices) == ([("a.txt", 1)], [])


def test_two_runs_never_see_each_other_s_files():
    node = FileSearch()
    runs = {word: node.run(word, [Attachment("same.txt", f"secret {word}")]) for word in ("alpha", "omega")}
    for word, run in runs.items():
        assert [match.snippet for match in run.file_search("secret alpha omega").matches] == [
            f"secret {word}"
        ]
    assert node.run().file_search("secret").matches == []
    assert FileSearch().run("alpha").file_search("secret").matches == []


def test_eviction_and_edits_change_nothing_mid_run(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("acme old")
    run = FileSearch(path).run()
    run.load()
    path.unlink()
    clear_caches()
    assert run.file_search("acme").matches[0].snippet == "acme old"


def test_a_change_that_keeps_size_and_date_is_not_stale(tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_text("acme old")
    node, status = FileSearch(path), path.stat()
    monkeypatch.setattr(paths, "_SETTLED_NANOSECONDS", -1)
    assert node.run().file_search("acme").matches[0].snippet == "acme old"
    while path.stat().st_ctime_ns == status.st_ctime_ns:
        path.write_text("acme new")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert node.run().file_search("acme").matches[0].snippet == "acme new"


def test_a_closed_run_has_expired_until_it_gets_its_files_again():
    node, files = FileSearch(), [Attachment("a.txt", "acme")]
    with node.run("r", files) as run:
        assert node.run("r") is run
    assert json.loads(run.call("file_search", {"query": "acme"}))["error"] == "run_expired"
    for attempt in (lambda: run.file_search("acme"), lambda: run.add_files(files), lambda: node.run("r")):
        with pytest.raises(FileSearchError, match="has ended"):
            attempt()
    assert node.run("r", files).file_search("acme").matches


def test_a_run_ends_after_an_idle_hour(clock):
    node = FileSearch()
    run = node.run("r", [Attachment("a.txt", "acme")])
    for _ in range(3):
        clock[0] += 3_599
        assert run.file_search("acme").matches
    clock[0] += 3_601
    with pytest.raises(FileSearchError, match="has ended"):
        node.run("r")
    assert json.loads(run.call("file_search", {"query": "acme"}))["error"] == "run_expired"


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda: FileSearch(mode="vector"), "invalid_settings"),
        (lambda: FileSearch(fuzzy_threshold=55), "invalid_settings"),
        (lambda: Limits(max_run_files=0), "invalid_settings"),
        (lambda: FileSearch(name="human resources"), "invalid_settings"),
        (lambda: FileSearch(cache="/tmp"), "invalid_settings"),
        (lambda: Attachment("a.txt", b"", encoding="base64"), "invalid_file"),
        (lambda: FileSearch([b"bytes"]), "invalid_file"),
        (lambda: FileSearch([""]), "invalid_file"),
        (lambda: Attachment("a.txt", None), "invalid_file"),
    ],
)
def test_a_programmer_s_mistake_is_refused_at_once(make, code):
    with pytest.raises(FileSearchError) as raised:
        make()
    assert raised.value.code == code


def test_a_path_that_a_pinned_folder_holds_is_neither_searched_twice_nor_late(tmp_path):
    (path := tmp_path / "sub" / "a.txt").parent.mkdir()
    path.write_text("acme")
    run = FileSearch(tmp_path).run(files=[path])
    run.load()
    run.add_files([path.parent, Attachment("sub/a.txt", "acme")])
    assert (places(reply := run.file_search("acme")), reply.notices) == ([("sub/a.txt", 1)], [])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_child_forked_during_a_first_call_can_use_that_run(monkeypatch):
    reading, release, parent, real = threading.Event(), threading.Event(), os.getpid(), loading.extract

    def held(*arguments):
        if os.getpid() == parent:
            reading.set()
            release.wait()
        return real(*arguments)

    monkeypatch.setattr(loading, "extract", held)
    node = FileSearch([Attachment("a.txt", "acme")], cache=Cache())
    first_call = threading.Thread(target=lambda: node.run("job").file_search("acme"))
    first_call.start()
    reading.wait()
    child = multiprocessing.get_context("fork").Process(
        target=lambda: node.run("job").file_search("acme").matches[0], daemon=True
    )
    child.start()
    child.join(60)
    release.set()
    first_call.join()
    assert child.exitcode == 0


def test_a_call_past_its_deadline_names_the_limit_and_costs_only_itself(monkeypatch):
    run = FileSearch([Attachment("a.txt", "acme")]).run()
    with monkeypatch.context() as patch:
        patch.setattr(deadlines, "monotonic", itertools.count(step=31).__next__)
        for name in ("file_search", "grep_files", "list_files", "read_file"):
            reply = json.loads(run.call(name, {"query": "acme", "pattern": "a*", "file": "a.txt"}))
            assert (reply["error"], "call_timeout_seconds" in reply["message"]) == ("limit_exceeded", True)
    assert run.file_search("acme").matches


def test_two_named_nodes_offer_tools_that_do_not_clash():
    hr = FileSearch([Attachment("a.txt", "leave")], name="hr", description="Staff policies.", navigation=True)
    search, *others = hr.tool_schemas()
    assert [tool["name"] for tool in (search, *others)] == [
        f"hr_{tool['name']}" for tool in FileSearch(navigation=True).tool_schemas()
    ]
    assert search["description"].startswith("The files: Staff policies.")
    assert "hr_read_file" in hr.instructions
    assert " read_file" not in hr.instructions
    assert json.loads(hr.run().call("hr_file_search", {"query": "leave"}))["matches"]
