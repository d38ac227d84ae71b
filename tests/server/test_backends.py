"""S3 stores and PostgreSQL databases that are not as the usual ones."""

import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from file_search_api.store import blobs
from tests.server.services import CREDENTIALS


class Bucket(BaseHTTPRequestHandler):
    """The little of S3 that these tests need. It has no bulk delete."""

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"0"')
        self.end_headers()
        self.wfile.write(body)

    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.put_seconds)
        if self.server.refusals:
            self.server.refusals -= 1
            return self.answer(503)
        self.server.objects[self.path.removeprefix("/tests/")] = body
        return self.answer(200)

    def do_GET(self):
        facts = "<Size>1</Size><LastModified>2024-01-01T00:00:00Z</LastModified>"
        entries = "".join(f"<Contents><Key>{key}</Key>{facts}</Contents>" for key in self.server.objects)
        self.answer(200, f"<ListBucketResult>{entries}</ListBucketResult>".encode())

    def do_DELETE(self):
        del self.server.objects[self.path.removeprefix("/tests/")]
        self.answer(204)

    def log_message(self, *_):
        pass


@pytest.fixture
def bucket():
    with ThreadingHTTPServer(("127.0.0.1", 0), Bucket) as server:
        server.objects, server.put_seconds, server.refusals = {}, 0, 0
        options = {"endpoint": f"http://127.0.0.1:{server.server_port}", "region": "us-east-1", **CREDENTIALS}
        server.open = lambda: blobs.open_blobs("s3://tests", options)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_bytes_are_removed_from_a_store_without_bulk_delete(bucket):
    store = bucket.open()
    for name in ("original", "text-1"):
        store.put("ab", name, b"bytes")
    assert len(bucket.objects) == 2
    store.remove("ab")
    assert bucket.objects == {}


def test_an_upload_may_outlast_the_wait_for_a_stalled_read(bucket, monkeypatch):
    monkeypatch.setattr(blobs, "_STALL_TIMEOUT", "50ms")
    bucket.put_seconds = 0.3
    bucket.open().put("ab", "original", b"bytes")
    assert bucket.objects == {"ab/ab/original": b"bytes"}


@pytest.mark.slow
def test_a_write_rides_out_a_run_of_refusals(bucket):
    bucket.refusals = 5
    bucket.open().put("ab", "original", b"bytes")
    assert bucket.objects == {"ab/ab/original": b"bytes"}


@pytest.mark.services
@pytest.mark.parametrize(
    ("encoding", "is_owner", "words"),
    [("SQL_ASCII", True, "is SQL_ASCII"), ("LATIN1", True, "is LATIN1"), ("UTF8", False, "CREATE ON SCHEMA")],
)
def test_an_unfit_database_gets_one_sentence_at_start_up(services, command, encoding, is_owner, words):
    name, database = f"unfit_{secrets.token_hex(6)}", services.database
    database.execute(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0")
    database.execute(f"CREATE ROLE {name} LOGIN")
    url = database.url(name) if is_owner else database.url(name).replace("tester", name)
    result = command("keys", "create", "acme", database_url=url)
    assert (result.exit_code, words in result.stderr, result.stderr.count(". ")) == (2, True, 0), (
        result.stderr
    )
