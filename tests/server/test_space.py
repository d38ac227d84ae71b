"""The quota bounds the disk, and what is stored can always be read and deleted."""

import io
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import docx
import pytest
from sqlalchemy import event, func, select

from file_search import FileSearchError
from file_search_api.store import freeing, quota, runs, schema
from tests.server.helpers import codes, listed, refusal
from tests.server.process import parts

UPLOAD = "/api/v1/files/upload"
OVER = (413, "quota_exceeded")


def word_file(paragraphs):
    """A few kilobytes, with 25 kB of text for each paragraph, then a needle."""
    plain, packed = io.BytesIO(), io.BytesIO()
    docx.Document().save(plain)
    body = b"".join(
        b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>" % t for t in [b"word " * 5_000] * paragraphs + [b"needle"]
    )
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"<w:body>", b"<w:body>" + body))
    return packed.getvalue()


def blob_bytes(api):
    return sum(entry["size"] for batch in api.store.blobs._objects.list() for entry in batch)


def same_bytes(count):
    return {f"{number}.txt": b"needle" for number in range(count)}


def test_text_counts_toward_the_quota_and_a_whole_reading_past_it_is_served_unstored(start, backend, command):
    api = start(**backend, quota_bytes=100_000)
    data = word_file(60)
    ids = api.upload({"a.docx": data})
    assert refusal(api.client.post("/api/v1/tools", json={"file_ids": ids, "whole_files": True})) == OVER
    run_id = api.run(settings={"whole_files": True})
    assert refusal(api.client.post(f"/api/v1/runs/{run_id}/files", files=parts({"b.docx": data}))) == OVER

    api.post(f"/runs/{run_id}/files", {"file_ids": ids})
    assert api.found(run_id, "needle") == ["a.docx"]
    assert len(api.search(api.run(file_ids=ids), "needle", whole_files=True)["matches"]) == 1
    assert blob_bytes(api) < 300_000
    assert command("store", "check", **backend).exit_code == 0


def test_empty_files_tools_runs_and_conversations_are_not_free(start, backend, monkeypatch):
    monkeypatch.setattr(quota, "_FREE_BYTES", 10_000)
    app = start(**backend, quota_bytes=1_000)
    accepted = {}
    for account, path, request in [
        ("files", "/files/upload", lambda n: {"files": parts({f"{n}.txt": b""})}),
        ("tools", "/tools", lambda _: {}),
        ("runs", "/runs", lambda _: {}),
        ("chats", "/runs", lambda n: {"json": {"conversation": f"chat-{n}"}}),
    ]:
        client = app.account(account).client
        replies = (client.post(f"/api/v1{path}", **request(n)) for n in range(20))
        accepted[account], refused = next((n, reply) for n, reply in enumerate(replies) if reply.is_error)
        assert refusal(refused) == OVER
    assert 0 < accepted["files"] <= accepted["tools"] < accepted["chats"] < accepted["runs"]


@pytest.mark.slow
def test_the_estimates_never_fall_below_the_count(api):
    tool_id = api.tool(same_bytes(40), whole_files=True)
    run_id = api.run(tool_id=tool_id, conversation="chat")
    api.post(f"/runs/{run_id}/files", files=parts({"a.txt": b"a" * 9_000}), data={"metadata": '{"a": "b"}'})
    api.client.patch(
        f"/api/v1/files/{api.get('/files')['files'][-1]['id']}", json={"metadata": {"a": "b" * 500}}
    )
    api.search(run_id, "needle")
    with api.store.read("local") as session:
        for share in (quota.STORED, quota.RUNS):
            assert 0 < share.count(session) <= session.scalar(select(share.estimate))


@pytest.mark.slow
def test_an_account_past_its_quota_keeps_reads_and_deletes_everything(start, backend):
    long = b"a line of filler\n" * 80_000 + b"needle\n"
    tool_id = start(**backend).tool({"long.txt": long, "short.txt": b"needle"})
    api = start(**backend, quota_bytes=1_000)
    ids = api.get(f"/tools/{tool_id}")["file_ids"]
    assert refusal(api.client.post(UPLOAD, files=parts({"a.txt": b""}))) == OVER
    assert refusal(api.client.post("/api/v1/tools")) == OVER

    assert api.client.get(f"/api/v1/files/{ids[0]}/content").content == long
    run_id = api.run(tool_id=tool_id, settings={"whole_files": True}, conversation="chat")
    assert api.found(run_id, "needle") == ["long.txt", "short.txt"]
    assert codes(api.client.patch(f"/api/v1/tools/{tool_id}", json={"file_ids": ids[1:]}).json()) == []
    api.delete(f"/runs/{run_id}")
    api.delete(f"/files/{ids[0]}")
    api.upload({"a.txt": b"room again"})


@pytest.mark.slow
def test_runs_share_their_tools_list_of_files_and_keep_it_as_they_found_it(tmp_path, start):
    api = start()
    tool_id = api.tool(same_bytes(200))
    first = api.run(tool_id=tool_id)
    before = api.search(first, "needle")

    def database_bytes():
        with closing(sqlite3.connect(tmp_path / "data" / "store.sqlite3")) as database:
            return sum(map(len, database.iterdump()))

    size, others = database_bytes(), [api.run(tool_id=tool_id) for _ in range(5)]
    assert [api.search(run_id, "needle") for run_id in others] == [before] * 5
    assert database_bytes() - size < 5 * 1_000

    api.post("/files/delete", {"file_ids": api.get(f"/tools/{tool_id}")["file_ids"]})
    for run_id in others:
        api.delete(f"/runs/{run_id}")
    assert start().search(first, "needle") == before
    api.delete(f"/runs/{first}")
    assert api.holds_nothing()


def limit_transactions(api, rows):
    """As on a full disk whose journal has room for that many changed rows."""
    changed = []

    @event.listens_for(api.store.database._engine, "after_cursor_execute")
    def count(connection, cursor, statement, *_):
        if statement.startswith("BEGIN"):
            changed.clear()
        changed.append(max(cursor.rowcount, 0))
        if sum(changed) > rows:
            full = sqlite3.OperationalError("database or disk is full")
            full.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise full


def test_deleting_takes_as_many_steps_as_a_full_disk_needs(start):
    api = start()
    tool_id = api.tool(same_bytes(60))
    own = {f"own-{name}": data for name, data in same_bytes(60).items()}
    run_id = api.run(own, tool_id=tool_id, conversation="chat")
    limit_transactions(api, 20)
    api.post("/files/delete", {"file_ids": api.get(f"/tools/{tool_id}")["file_ids"]})
    api.delete("/conversations/chat")
    api.delete(f"/runs/{run_id}")
    assert api.holds_nothing()


@pytest.mark.slow
def test_an_ending_that_is_cut_short_answers_nothing_and_is_finished_by_the_sweep(api, monkeypatch):
    run_id = api.run({"a.txt": b"needle"}, tool_id=api.tool(same_bytes(40)))
    looked_up = runs.use_run(api.store, "local", run_id)
    with monkeypatch.context() as patch:
        patch.setattr(freeing, "in_steps", lambda *_: 1 / 0)
        assert api.client.delete(f"/api/v1/runs/{run_id}").status_code == 500
    assert refusal(api.client.get(f"/api/v1/runs/{run_id}")) == (410, "run_expired")
    with pytest.raises(FileSearchError, match="has ended"), api.store.write("local") as session:
        runs.add_files(session, looked_up)
    api.sweep()
    assert "a.txt" not in listed(api)
    with api.store.database.read() as connection:
        assert connection.scalar(select(func.count()).select_from(schema.list_files)) == 0


def test_an_oversized_upload_is_closed_before_it_is_removed(start, monkeypatch):
    api, opened, unlink = start(max_file_bytes=10), [], Path.unlink
    scratch_file = type(api.store).scratch_file

    def watched(store):
        opened.append(scratch_file(store))
        return opened[-1]

    def as_on_windows(path, **options):
        if any(file.name == str(path) and not file.closed for file in opened):
            raise PermissionError(13, "The file is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(type(api.store), "scratch_file", watched)
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    assert refusal(api.client.post(UPLOAD, files=parts({"a.txt": b"a" * 11}))) == (413, "limit_exceeded")
    assert api.holds_nothing()
