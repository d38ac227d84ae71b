"""Killed processes, a full disk and outages, made for real."""

import itertools
import multiprocessing
import os
import random
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from hashlib import sha256

import httpx2
import pytest

from file_search_api import ServerSettings
from file_search_api.store import cleanup, open_store
from tests.server.helpers import eventually, holds_nothing, refusal
from tests.server.process import Server, parts, serve, serve_here

KILLS = int(os.environ.get("KILLS", "6"))
UPLOAD = "/api/v1/files/upload"


class ForkedServer(Server):
    """`serve` in a fork of a process that has only imported it, which spares each restart two seconds."""

    def launch(self):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(
            ["file_search_api.serving", "file_search_api.cli", "httpx2", "psycopg"]
        )
        self.log_path.touch()
        self.log_start = self.log_path.stat().st_size
        self.process = process = context.Process(target=serve_here, args=(self.env, self.port, self.log_path))
        process.start()
        process.wait, process.poll = process.join, lambda: process.exitcode


class Ledger:
    """What the server has acknowledged, and a workload that goes on until it dies."""

    def __init__(self, server):
        self.server = server
        self.stored, self.deleted, self.sent, self.verified = {}, set(), {}, set()
        self.uploads = 0

    def work(self, seed):
        chance = random.Random(seed)
        try:
            for turn in itertools.count():
                # Few contents, so that uploads and deletions of the same bytes meet.
                lines = b"needle %d\n" % chance.randrange(6)
                files = {
                    f"{seed}-{turn}-{n}.txt": lines * chance.choice([1, 3_000, 150_000]) for n in range(2)
                }
                self.sent |= {name: sha256(data).hexdigest() for name, data in files.items()}
                ids = self.server.upload(files)
                self.stored |= dict(zip(ids, files, strict=True))
                self.uploads += 1
                for file_id in ids[: chance.choice([1, 2, 2, 2])]:
                    del self.stored[file_id]  # From here on, it may be there or not.
                    self.server.delete(f"/files/{file_id}")
                    self.deleted.add(file_id)
        except httpx2.TransportError:
            return

    def audit(self, everything=False):
        listed, cursor = {}, ""
        while cursor is not None:
            page = self.server.get("/files", limit=1_000, cursor=cursor)
            listed, cursor = (
                listed | {file["id"]: file["name"] for file in page["files"]},
                page["next_cursor"],
            )
        assert self.stored.items() <= listed.items()
        assert not self.deleted & listed.keys()
        for file_id in listed.keys() - (set() if everything else self.verified):
            content = self.server.client.get(f"/api/v1/files/{file_id}/content").content
            assert sha256(content).hexdigest() == self.sent[listed[file_id]]
        self.verified |= listed.keys()
        return listed


@pytest.mark.slow
@pytest.mark.timeout(120 + 30 * KILLS)
def test_kill_9_during_uploads_and_deletions_loses_nothing_and_lists_nothing_partial(tmp_path, backend):
    chance = random.Random(0)
    with ThreadPoolExecutor(3) as pool, ForkedServer(tmp_path, **backend) as server:
        ledger = Ledger(server)
        for kill in range(KILLS):
            before = ledger.uploads
            workers = [pool.submit(ledger.work, 3 * kill + number) for number in range(3)]
            eventually(lambda before=before: ledger.uploads > before)
            time.sleep(chance.uniform(0, 0.5))
            server.kill()
            for worker in workers:
                worker.result()
            server.start()
            ledger.audit()
        checked = server.command("store", "check")
        assert (checked.returncode, len(checked.stdout.splitlines())) == (0, 1), checked.stdout
        for file_id in ledger.audit(everything=True):
            server.delete(f"/files/{file_id}")
    print(f"{KILLS} kills, {2 * ledger.uploads} files acknowledged, {len(ledger.deleted)} deleted")
    store = open_store(ServerSettings(data_dir=server.data_dir, upload_timeout_seconds=0.001, **backend))
    cleanup.sweep(store)
    assert holds_nothing(store)
    assert not list(server.data_dir.glob("blobs/*/*"))


@pytest.mark.slow
def test_replicas_start_together_share_everything_and_outlive_each_other(tmp_path, backend):
    with ExitStack() as stack:
        replicas = [
            Server(tmp_path / name, **(backend or {"data_dir": tmp_path / "shared"}))
            for name in ("a", "b", "c")
        ]
        for replica in replicas:  # They race to create the schema.
            stack.callback(replica.kill)
            replica.launch()
        for replica in replicas:
            replica.wait()
        first, second, third = replicas
        run_id = second.run(tool_id=first.tool({"pinned.txt": b"needle"}))
        third.upload({"own.txt": b"a needle"}, f"/runs/{run_id}/files")
        assert second.found(run_id, "needle") == ["own.txt", "pinned.txt"]
        before = second.search(run_id, "needle")

        second.kill()

        assert first.search(run_id, "needle") == before
        third.delete(f"/runs/{run_id}")
        assert refusal(first.client.post(f"/api/v1/runs/{run_id}/calls/list_files")) == (410, "run_expired")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("Mounting a small file system takes root on Linux.")
    yield disk
    subprocess.run(["umount", disk], check=True)


@pytest.mark.slow
def test_a_full_disk_is_named_wherever_it_strikes_and_service_resumes(tmp_path, small_disk):
    ballast, text = small_disk / "ballast", b"a needle in a line\n" * 5_000
    with serve(tmp_path, data_dir=small_disk / "data") as server:
        run_id = server.run({"kept.txt": b"needle"})
        before, statuses = server.search(run_id, "needle"), []
        # A little more room each time: the scratch file fails, then the database, the blob and the text.
        for room in range(0, 480_000, 12_000):
            ballast.write_bytes(b"")
            disk = os.statvfs(small_disk)
            ballast.write_bytes(bytes(disk.f_bavail * disk.f_frsize - room))
            response = server.client.post(UPLOAD, files=parts({"new.txt": text}))
            assert server.search(run_id, "needle") == before
            statuses.append(response.status_code)
            ballast.unlink()
            if response.is_success:
                break
            assert refusal(response) == (507, "storage_full")
            assert len(server.get("/files")["files"]) == 1
        assert (statuses[0], statuses[-1]) == (507, 200)
        ballast.write_bytes(bytes(os.statvfs(small_disk).f_bavail * disk.f_frsize))
        server.delete(f"/files/{response.json()['files'][0]['id']}")
        assert os.statvfs(small_disk).f_bavail * disk.f_frsize > len(text)
        ballast.unlink()
        assert server.found(server.run({"later.txt": text}), "needle") == ["later.txt"]
        assert server.command("store", "check").returncode == 0


@pytest.mark.slow
def test_a_run_of_many_files_can_be_ended_on_a_full_disk(tmp_path, small_disk):
    """The bytes are elsewhere, so that ending it frees no room to end it with."""
    with serve(tmp_path, data_dir=small_disk / "data", blob_url=tmp_path / "blobs") as server:
        run_id = server.run({f"{number}.txt": b"%d" % number for number in range(300)})
        server.search(run_id, "1")
        disk = os.statvfs(small_disk)
        (small_disk / "ballast").write_bytes(bytes(disk.f_bavail * disk.f_frsize))
        server.delete(f"/runs/{run_id}")
        assert server.get("/files")["files"] == list(tmp_path.glob("blobs/*/*")) == []


@pytest.mark.services
@pytest.mark.parametrize("failing", ["database", "s3"])
def test_an_outage_is_named_and_service_resumes_without_a_restart(start, services, failing, caplog):
    api = start(**services.new_store()).account("acme")
    warm, cold = api.run({"warm.txt": b"needle"}), api.run({"cold.txt": b"a needle"})
    (doomed,) = api.upload({"doomed.txt": b"text"})
    before = api.search(warm, "needle")

    with getattr(services, failing).outage():
        for response in (
            api.client.get("/ready"),
            api.client.post(UPLOAD, files=parts({"refused.txt": b"lost"})),
            api.client.get(f"/api/v1/files/{doomed}/content"),
            api.client.post(f"/api/v1/runs/{cold}/calls/file_search", json={"query": "needle"}),
        ):
            assert (refusal(response), response.headers["retry-after"]) == ((503, "storage_unavailable"), "2")
            assert "127.0.0.1" not in response.text
        assert any("127.0.0.1" in getattr(record, "cause", "") for record in caplog.records)
        assert api.client.get("/health").is_success
        if failing == "s3":
            assert api.search(warm, "needle") == before
            api.delete(f"/files/{doomed}")

    assert api.client.get("/ready").is_success
    assert api.search(warm, "needle") == before
    assert api.found(cold, "needle") == ["cold.txt"]
    api.upload({"later.txt": b"later"})
    api.sweep()
    assert len(api.get("/files")["files"]) == api.originals() == (3 if failing == "s3" else 4)
