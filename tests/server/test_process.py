"""What only a real server process can show."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.server.helpers import MARKET, eventually, refusal
from tests.server.process import Server, parts, serve

MEGABYTE = 1024 * 1024
HEAD = b'--B\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
TAIL = b"\r\n--B--\r\n"


def begin_upload(server, size):
    """A connection that has sent half of a file, once the server has begun to store it."""
    connection = socket.create_connection(("127.0.0.1", server.port), timeout=60)
    connection.sendall(
        b"POST /api/v1/files/upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n"
        b"Content-Type: multipart/form-data; boundary=B\r\n\r\n"
        % (len(HEAD + TAIL) + size)
        + HEAD
        + b"a" * (size // 2)
    )
    eventually(lambda: list(server.data_dir.glob("scratch/*")))
    return connection


@pytest.mark.slow
def test_a_run_gives_the_same_reply_after_kill_9_and_the_log_keeps_no_secret(tmp_path, backend):
    with serve(tmp_path, "acme", **backend) as server:
        tool_id = server.tool(
            {name: (MARKET / name).read_bytes() for name in ("competitors.txt", "hosting-agreement.pdf")}
        )
        run_id = server.run({"picked.csv": b"vendor,note\nAcme,pricing is confidential\n"}, tool_id=tool_id)
        path, query = f"/api/v1/runs/{run_id}/calls/file_search", {"query": "Acme pricing"}
        before = server.client.post(path, json=query)
        assert {"competitors.txt", "picked.csv"} <= {match["file"] for match in before.json()["matches"]}

        server.kill()
        server.start()

        after = server.client.post(path, json=query)
        assert after.content == before.content
        assert refusal(server.client.get("/confidential?pricing")) == (404, "not_found")
        counted = 'file_search_requests_total{error="not_found",method="GET",route="other",status="404"} 1.0'
        assert counted in server.client.get("/metrics").text
    events = [json.loads(line) for line in server.log.splitlines()]
    (event,) = [event for event in events if event.get("request_id") == after.headers["x-request-id"]]
    assert (event["account"], event["status"]) == ("acme", 200)
    assert not re.search(f"pricing|confidential|picked|{server.key[-20:]}", server.log)


@pytest.mark.slow
def test_a_dropped_upload_leaves_nothing_and_a_shutdown_lets_one_finish(tmp_path):
    with serve(tmp_path) as server:
        begin_upload(server, 4 * MEGABYTE).close()
        eventually(lambda: not list(server.data_dir.glob("scratch/*")))
        assert server.get("/files")["files"] == []

        with begin_upload(server, 4 * MEGABYTE) as connection:
            server.process.send_signal(signal.SIGTERM)
            with pytest.raises(subprocess.TimeoutExpired):
                server.process.wait(0.5)
            connection.sendall(b"a" * 2 * MEGABYTE + TAIL)
            assert connection.recv(100).startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0
    assert [json.loads(line).get("status") for line in server.log.splitlines()[-2:]] == [200, None]


@pytest.mark.slow
def test_it_says_why_it_cannot_listen(tmp_path):
    server = Server(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        # On a port that is taken, so that it could not listen even if it failed to refuse.
        port = ["--port", str(taken.getsockname()[1])]
        exposed, second = server.command("serve", "--host", "0.0.0.0", *port), server.command("serve", *port)
    assert (exposed.returncode, "keys create" in exposed.stderr) == (2, True)
    assert (second.returncode, "Choose another" in second.stderr) == (2, True)


def test_the_public_names_load_on_first_use():
    code = "import sys, file_search_api.cli; print(file_search_api.__all__, 'fastapi' in sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert printed == "['ServerSettings', 'create_app'] False\n"


def peak_memory(server):
    return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) * 1024


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_100_megabytes_are_streamed_in_and_out_and_one_byte_more_is_refused(tmp_path, backend):
    large = tmp_path / "large"
    with serve(tmp_path, **backend) as server:
        server.upload({"warm.txt": b"text", "warm.docx": b"PK\x03\x04"})
        before = peak_memory(server)
        for name, start, filler in (("a.txt", b"", b"a line of text.\n"), ("a.docx", b"PK\x03\x04", b"\0")):
            large.write_bytes((start + filler * (100 * MEGABYTE // len(filler)))[: 100 * MEGABYTE])
            with large.open("rb") as stream:
                (file_id,) = server.upload({name: stream})
        assert server.client.get(f"/api/v1/files/{file_id}/content").content == large.read_bytes()
        assert peak_memory(server) - before < 60 * MEGABYTE
        os.truncate(large, 100 * MEGABYTE + 1)
        with large.open("rb") as stream:
            response = server.client.post("/api/v1/files/upload", files=parts({"a.txt": stream}))
        assert refusal(response) == (413, "limit_exceeded")
        assert (len(server.get("/files")["files"]), list(server.data_dir.glob("scratch/*"))) == (4, [])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_health_answers_while_a_file_is_parsed(tmp_path):
    pdf = (MARKET / "hosting-agreement.pdf").read_bytes()
    with serve(tmp_path) as server, ThreadPoolExecutor(1) as pool:
        server.upload({"first.pdf": pdf})
        (worker,) = map(
            int,
            " ".join(
                p.read_text() for p in Path(f"/proc/{server.process.pid}/task").glob("*/children")
            ).split(),
        )
        os.kill(worker, signal.SIGSTOP)  # The next parse lasts as long as this test wants.
        try:
            upload = pool.submit(server.upload, {"second.pdf": pdf + b"\n"})
            eventually(lambda: len(list(server.data_dir.glob("blobs/*/*/original"))) == 2)
            assert all(server.client.get("/health").is_success for _ in range(20))
            assert not upload.done()
        finally:
            os.kill(worker, signal.SIGCONT)
        assert server.get(f"/files/{upload.result()[0]}")["pages"] == 3
