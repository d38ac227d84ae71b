"""A node's conversations are bounded, and never search less in silence."""

import pytest

from file_search import Attachment, FileSearch, FileSearchError, Limits
from tests.core.helpers import codes, places

LEASE = Attachment("lease.txt", "acme lease")


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("file_search.runs.local.conversations.monotonic", lambda: now[0])
    return now


def turn(node, conversation, files=None):
    return node.run(files=files, conversation=conversation).file_search("acme")


def test_an_uploads_temporary_file_may_be_gone_by_the_next_turn(tmp_path):
    (path := tmp_path / "upload.txt").write_text("acme upload")
    node = FileSearch()
    turn(node, "chat", [path])
    path.unlink()
    assert places(turn(node, "chat")) == [("upload.txt", 1)]


@pytest.mark.parametrize("is_started", [False, True])
def test_a_path_added_again_brings_what_has_changed_there(tmp_path, is_started):
    (tmp_path / "a.txt").write_text("acme first")
    (tmp_path / "b.txt").write_text("acme same")
    node = FileSearch()
    run = node.run(files=tmp_path, conversation="chat")
    if is_started:
        run.load()
    (tmp_path / "a.txt").write_text("acme second")
    (tmp_path / "c.txt").write_text("acme new")
    for _ in range(2):
        run.add_files(tmp_path)
    late = [("a.txt", "added_after_start"), ("c.txt", "added_after_start")]
    reply = run.file_search("acme")
    assert (len(reply.matches), codes(reply)) == ((2, late) if is_started else (3, []))
    snippets = sorted(match.snippet for match in turn(node, "chat").matches)
    assert snippets == ["acme new", "acme same", "acme second"]


def test_a_repeated_path_does_not_bring_back_what_was_forgotten(tmp_path):
    (tmp_path / "a.txt").write_text("acme")
    node = FileSearch()
    run = node.run(files=tmp_path, conversation="chat")
    node.forget("chat")
    run.add_files(tmp_path)
    assert places(run.file_search("acme")) == [("a.txt", 1)]
    assert places(turn(node, "chat")) == []


def test_an_idle_conversation_says_that_it_expired_until_its_files_are_back(clock):
    node = FileSearch()
    turn(node, "chat", [LEASE])
    for _ in range(2):
        clock[0] += 6 * 86_400
        assert places(turn(node, "chat")) == [("lease.txt", 1)]
    clock[0] += 8 * 86_400
    for files in (None, [Attachment("new.txt", "acme")], None):
        assert codes(turn(node, "chat", files)) == [(None, "conversation_expired")]
    assert codes(turn(node, "chat", [LEASE])) == []


def test_past_the_bound_the_longest_idle_expires_and_says_so():
    node = FileSearch(limits=Limits(max_conversation_bytes=25_000))
    for name in ("first", "second"):
        turn(node, name, [Attachment("a.txt", f"acme {name}".ljust(10_000))])
    turn(node, "first")
    turn(node, "third", [Attachment("a.txt", "acme third".ljust(10_000))])
    assert places(turn(node, "first")) == [("a.txt", 1)]
    assert codes(turn(node, "second")) == [(None, "conversation_expired")]
    node.forget("second")
    assert codes(turn(node, "second")) == []


def test_a_conversation_too_large_by_itself_is_refused_and_costs_no_other():
    node = FileSearch(limits=Limits(max_conversation_bytes=25_000))
    turn(node, "small", [LEASE])
    with pytest.raises(FileSearchError, match="max_conversation_bytes"):
        node.run(files=[Attachment("big.txt", "x" * 30_000)], conversation="large")
    assert places(turn(node, "small")) == [("lease.txt", 1)]


def test_an_ended_run_of_a_conversation_reopens_with_it_only():
    node = FileSearch()
    node.run("r", [LEASE], conversation="chat").close()
    with pytest.raises(FileSearchError, match="has ended"):
        node.run("r")
    assert places(node.run("r", conversation="chat").file_search("acme")) == [("lease.txt", 1)]


def test_a_folder_given_again_is_read_as_it_is_now_and_supersedes_no_other(tmp_path):
    folders = [tmp_path / name for name in ("north", "south")]
    for folder in folders:
        folder.mkdir()
        (folder / "terms.txt").write_text(f"acme {folder.name} 45")
    (gone := folders[0] / "gone.txt").write_text("acme gone")
    node = FileSearch()
    turn(node, "chat", folders)
    (folders[0] / "terms.txt").write_text("acme north 10")
    gone.unlink()
    for reply in (turn(node, "chat", folders), turn(node, "chat")):
        found = sorted((match.snippet, match.superseded_by) for match in reply.matches)
        assert (found, codes(reply)) == ([("acme north 10", None), ("acme south 45", None)], [])


def test_a_deleted_path_that_a_later_turn_gives_again_goes_with_a_notice(tmp_path):
    (path := tmp_path / "terms.txt").write_text("acme")
    node = FileSearch()
    run = node.run(files=path, conversation="chat")
    path.unlink()
    run.add_files(path)
    assert places(run.file_search("acme")) == places(turn(node, "chat")) == [("terms.txt", 1)]
    reply = turn(node, "chat", path)
    assert (places(reply), codes(reply)) == ([], [("terms.txt", "unreadable")])


def test_a_folder_revives_its_conversation_even_if_it_has_lost_a_file(tmp_path, clock):
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text("acme")
    node = FileSearch()
    turn(node, "chat", tmp_path)
    clock[0] += 8 * 86_400
    (tmp_path / "b.txt").unlink()
    assert codes(turn(node, "chat")) == [(None, "conversation_expired")]
    assert codes(turn(node, "chat", tmp_path)) == []
