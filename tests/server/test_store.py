import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from file_search import FileSearchError
from file_search_api.store import files
from file_search_api.store.blobs import text_object
from tests.server.helpers import App, refusal


def objects(api, name):
    return [where for where in api.store.blobs.listing() if where[1].startswith(name)]


def test_a_lost_text_is_made_again_from_its_file(start, backend, command):
    api = start(**backend)
    run_id = api.run({"a.txt": b"needle"})
    before = api.search(run_id, "needle")
    api.store.blobs.put(*objects(api, text_object(""))[0], b"rot")
    assert command("store", "check", **backend).exit_code == 1
    assert start(**backend).search(run_id, "needle") == before
    assert command("store", "check", **backend).exit_code == 0


def test_a_lost_file_costs_only_itself_and_uploading_it_again_mends_it(start, backend, command):
    api = start(**backend)
    (missing,) = api.upload({"missing.txt": b"needle 1"})
    ((lost_blob, _),) = objects(api, "original")
    api.store.blobs.remove(lost_blob)
    (damaged,) = api.upload({"damaged.txt": b"needle 2"})
    api.store.blobs.put(*objects(api, "original")[0], b"needle ?")
    api.store.blobs.put("ff-stray", "original", b"nobody's")
    run_id = api.run({"sound.txt": b"needle 3"}, file_ids=[missing, damaged])

    checked = command("store", "check", **backend)
    found = sorted((line.split("\t")[0], *line.split("\t")[2:]) for line in checked.stdout.splitlines()[:-1])
    assert found == [
        ("damaged", f"{damaged} (local)"),
        *[("missing", f"{missing} (local)")] * 2,
        ("orphaned",),
    ]
    assert checked.exit_code == 1
    for file_id in (missing, damaged):
        assert refusal(api.client.get(f"/api/v1/files/{file_id}/content")) == (500, "file_damaged")
    assert api.found(run_id, "needle") == ["damaged.txt", "sound.txt"]
    assert [(n["file"], n["code"]) for n in api.search(run_id, "needle")["notices"]] == [
        ("missing.txt", "unreadable")
    ]

    api.upload({"missing.txt": b"needle 1", "damaged.txt": b"needle 2"})
    assert api.found(run_id, "needle") == ["damaged.txt", "missing.txt", "sound.txt"]
    assert command("store", "check", **backend).exit_code == 0


def test_what_a_killed_upload_left_is_unlisted_and_swept_once_it_is_old(api, clock):
    with api.store.write("local") as session:
        upload = files.Upload(name="a", size=1, sha256="ab")
        (left,) = files.reserve(session, [upload], temporary=False, draft=False)
    api.store.blobs.put(left.blob, "original", b"a")
    api.store.scratch_file().close()
    api.sweep()
    assert (api.get("/files")["files"], api.originals(), len(os.listdir(api.store.scratch))) == ([], 1, 1)
    clock(3_700)
    api.sweep()
    assert api.holds_nothing()
    with pytest.raises(FileSearchError, match="upload_timeout_seconds"), api.store.write("local") as session:
        files.publish(session, [left])


@pytest.mark.slow
def test_replicas_that_race_on_uploads_deletions_and_sweeps_lose_nothing(start, backend):
    replicas = [start(**backend), start(**backend)]
    deadline = time.monotonic() + 120

    def churn(api):
        for _ in range(6):
            (file_id,) = api.upload({"same.txt": b"the same bytes"})
            assert api.client.get(f"/api/v1/files/{file_id}/content").content == b"the same bytes"
            api.delete(f"/files/{file_id}")

    def sweep(api):
        while not all(work.done() for work in churning) and time.monotonic() < deadline:
            api.sweep()
            time.sleep(0.005)

    with ThreadPoolExecutor(5) as pool:
        churning = [pool.submit(churn, api) for api in (*replicas, replicas[0])]
        for work in churning + [pool.submit(sweep, api) for api in replicas]:
            work.result()
    assert replicas[0].holds_nothing()


def test_the_quota_holds_when_replicas_race(start, backend):
    replicas = [start(**backend, quota_bytes=30) for _ in range(2)]

    def send(number):
        files = {"file": ("a.txt", b"%10d" % number)}
        return replicas[number % 2].client.post("/api/v1/files/upload", files=files).status_code

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(send, range(8))) == [200] * 3 + [413] * 5


def test_a_move_carries_keys_tools_and_live_runs(tmp_path, start, backend, command):
    app = start()
    api = app.account("acme")
    tool_id = api.tool({"pinned.txt": b"needle", "deleted.txt": b"needles"})
    started, fresh = (api.run({"own.txt": b"a needle"}, tool_id=tool_id) for _ in range(2))
    api.delete(f"/files/{api.get(f'/tools/{tool_id}')['file_ids'][1]}")
    before = api.search(started, "needle"), api.get("/files"), api.get("/tools")
    target = backend or {
        "database_url": f"sqlite:///{tmp_path}/new.db",
        "blob_url": (tmp_path / "new").as_uri(),
    }

    moved = command("store", "move", **target)

    assert (moved.exit_code, moved.stdout) == (0, "Copied 6 objects: 0 missing or damaged.\n")
    assert "already holds a store" in command("store", "move", **target).stderr
    assert api.search(started, "needle") == before[0]
    shutil.rmtree(tmp_path / "data")
    there = App(start(**target).app, Authorization=api.client.headers["authorization"])
    assert (there.search(started, "needle"), there.get("/files"), there.get("/tools")) == before
    assert there.found(fresh, "needle") == ["deleted.txt", "own.txt", "pinned.txt"]


def test_keys_are_printed_once_and_stored_as_hashes(tmp_path, command):
    assert "no store" in command("keys", "list").stderr
    key = command("keys", "create", "acme").stdout.removesuffix("\n")
    key_id, _, secret = key.rpartition("_")
    with closing(sqlite3.connect(tmp_path / "data" / "store.sqlite3")) as database:
        assert secret not in "".join(database.iterdump())
    assert command("keys", "revoke", key_id).exit_code == 0
    listed_id, account, _, state = command("keys", "list").stdout.strip().split("\t")
    assert (listed_id, account, state) == (key_id, "acme", "revoked")
    assert command("keys", "revoke", "fs_nothing").exit_code == command("keys", "create", " ").exit_code == 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"quota_bytes": "lots"}, "quota_bytes"),
        ({"blob_options": "hunter2"}, "blob_options"),
        ({"database_url": "mysql://user:hunter2@127.0.0.1/db"}, "postgresql://"),
        ({"database_url": "sqlite://"}, "sqlite:///PATH"),
        ({"blob_url": "ftp://127.0.0.1/x"}, "s3://"),
    ],
)
def test_a_wrong_setting_is_named_without_its_secret(command, settings, words):
    result = command("keys", "create", "acme", **settings)
    assert (result.exit_code, words in result.stderr, "hunter2" in result.stderr) == (2, True, False)
