import multiprocessing
import os
import random
import signal
import subprocess
from functools import partial
from hashlib import sha256

import httpx2
import pytest
from typer.testing import CliRunner

from file_search import Attachment, FileSearchError
from file_search.client import Client, uploads
from file_search_api.cli import app
from tests.server.helpers import eventually
from tests.server.process import COMMAND


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "kb/sub").mkdir(parents=True)
    for name in ("a.txt", "b.txt", "sub/c.txt"):
        (tmp_path / "kb" / name).write_text(f"Text of {name}")
    return tmp_path / "kb"


@pytest.fixture
def tool(client):
    return client.create_tool()


@pytest.fixture
def sync(server, tool, folder):
    def sync(*options, path=folder):
        command = ["sync", str(path), "--url", server.url, "--tool", tool.id, *options]
        return CliRunner().invoke(app, command, env={"FILE_SEARCH_API_KEY": server.key})

    return sync


def digests(files):
    return sorted((file.name, file.sha256) for file in files)


def on_disk(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return sorted(
        (path.relative_to(folder).as_posix(), sha256(path.read_bytes()).hexdigest()) for path in files
    )


def pinned(client, tool):
    return client.tool(tool.id).record.files


def test_it_follows_an_edit_a_rename_and_a_deletion_in_one_save(client, tool, folder, sync):
    assert sync().stdout == "added\ta.txt\nadded\tb.txt\nadded\tsub/c.txt\n"
    for file in client.files():
        client.set_metadata([file.id], {"was": file.name})
    (folder / "a.txt").write_text("Edited")
    (folder / "b.txt").rename(folder / "sub/renamed.txt")
    (folder / "sub/c.txt").unlink()
    before, changes = (
        client.files(),
        "added\tsub/renamed.txt\nupdated\ta.txt\nremoved\tb.txt\nremoved\tsub/c.txt\n",
    )
    assert (sync("--dry-run").stdout, client.files()) == (changes, before)
    assert sync().stdout == changes
    assert digests(pinned(client, tool)) == digests(client.files()) == on_disk(folder)
    assert [file.metadata["was"] for file in pinned(client, tool)] == ["a.txt", "b.txt"]
    assert client.tool(tool.id).record.version == tool.record.version + 2


def test_what_has_not_changed_is_not_sent_whatever_its_name(client, tool, folder, sync):
    for name in (
        'say "é".txt',
        "back\\slash.txt",
        "50%22.txt",
        " tab\t.txt",
        os.fsdecode(b"\xff.txt"),
        "empty",
    ):
        (folder / name).write_text("" if name == "empty" else "odd")
    assert sync().exit_code == 0
    before = client.tool(tool.id).record
    again = sync()
    assert (again.stdout, again.stderr, client.tool(tool.id).record) == ("", "9 unchanged.\n", before)


def test_it_deletes_only_its_own_uploads_that_nothing_else_pins(client, tool, folder, sync):
    by_hand = client.upload([Attachment("by-hand.txt", "x"), Attachment("a.txt", "Text of a.txt")])
    tool.update(file_ids=[file.id for file in by_hand])
    assert sync().stdout == "added\tb.txt\nadded\tsub/c.txt\nremoved\tby-hand.txt\n"
    other = client.create_tool(file_ids=[file.id for file in client.files() if file.name == "b.txt"])
    for name in ("a.txt", "b.txt"):
        (folder / name).unlink()
    sync()
    assert sorted(file.name for file in client.files()) == ["a.txt", "b.txt", "by-hand.txt", "sub/c.txt"]
    other.delete()
    sync()
    assert sorted(file.name for file in client.files()) == ["a.txt", "by-hand.txt", "sub/c.txt"]


def test_a_missing_or_empty_folder_never_empties_a_tool_unasked(client, tool, folder, sync, tmp_path):
    sync()
    (empty := tmp_path / "empty").mkdir()
    (empty / ".DS_Store").write_text("x")
    refused = [sync(path=empty), sync("--allow-empty", path=tmp_path / "gone"), sync("--exclude", "*")]
    assert [result.exit_code for result in refused] == [2, 2, 2]
    assert "add --allow-empty" in refused[0].stderr
    assert digests(pinned(client, tool)) == on_disk(folder)
    assert (sync("--allow-empty", path=empty).exit_code, client.files()) == (0, [])


def test_a_file_that_cannot_be_sent_keeps_its_old_copy_and_costs_no_other(client, tool, folder, sync):
    sync()
    old = dict(on_disk(folder))
    (folder / "a.txt").write_text("Too long. " * 40_000)
    (folder / "b.txt").write_text("Edited")
    (folder / ".env").write_text("secret")
    (folder / "locked.pdf").write_bytes(b"%PDF-1.7 broken")
    result = sync()
    assert (result.exit_code, result.stdout) == (1, "added\tlocked.pdf\nupdated\tb.txt\n")
    assert all(
        words in result.stderr for words in ("skipped: a.txt", "unreadable: locked.pdf", "Hidden: .env")
    )
    assert dict(digests(pinned(client, tool)))["a.txt"] == old["a.txt"]


def test_it_does_not_overwrite_a_save_made_meanwhile(client, tool, folder):
    with pytest.raises(FileSearchError) as raised:
        tool.sync(folder, progress=lambda done, total: client.tool(tool.id).update(name="Renamed"))
    assert raised.value.code == "conflict"
    uploaded = {file.id for file in client.files()}
    tool.sync(folder)
    assert set(tool.record.file_ids) == uploaded


def sync_until_killed(url, key, tool_id, folder, steps):
    """A step is a request that is about to leave, or a response that has just come."""
    remaining = iter(range(steps))

    def step(_):
        if next(remaining, None) is None:
            os.kill(os.getpid(), signal.SIGKILL)

    uploads._BATCH_FILES = 2
    transport = httpx2.HTTPTransport(verify=False)  # Loading certificates would be most of the test's time.
    hooks = {"request": [step], "response": [step]}
    Client(url, key, event_hooks=hooks, transport=transport).tool(tool_id).sync(folder)


@pytest.mark.slow
def test_it_is_right_after_twenty_kills_at_random(server, client, tool, folder):
    chance, processes, outcomes = random.Random(30), multiprocessing.get_context("forkserver"), []
    processes.set_forkserver_preload(["file_search.client", __name__])
    tool.sync(folder)
    while len(outcomes) < 20:
        old = digests(pinned(client, tool))
        gone, renamed, edited = chance.sample(sorted(folder.rglob("*.txt")), 3)
        gone.unlink()
        renamed.rename(folder / f"{chance.random()}.txt")
        for path in (edited, folder / f"{chance.random()}.txt"):
            path.write_text(str(chance.random()))
        arguments = server.url, server.key, tool.id, folder, chance.randrange(7, 16)
        (process := processes.Process(target=sync_until_killed, args=arguments)).start()
        process.join()
        now = digests(pinned(client, tool))
        assert now in (old, on_disk(folder))
        assert process.exitcode in (0, -signal.SIGKILL)
        outcomes += [now == old] if process.exitcode else []
    assert set(outcomes) == {True, False}
    tool.sync(folder)
    assert digests(pinned(client, tool)) == digests(client.files()) == on_disk(folder)


@pytest.mark.slow
def test_watch_follows_changes_until_it_is_interrupted(server, client, tool, folder):
    command = [*COMMAND, "sync", folder, "--url", server.url, "--tool", tool.id, "--api-key", server.key]
    # A shell starts a background job with Ctrl-C ignored, and its children inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [*command, "--watch"], stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as watcher:
        try:
            eventually(lambda: digests(pinned(client, tool)) == on_disk(folder))
            (folder / "a.txt").write_text("Edited")
            eventually(lambda: digests(client.files()) == on_disk(folder))
            watcher.send_signal(signal.SIGINT)
            watcher.wait(30)
        finally:
            watcher.kill()
        assert "Traceback" not in watcher.stderr.read()
