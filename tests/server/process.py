"""A real `file-search serve` process on a free port of the loopback address."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx2

COMMAND = [sys.executable, "-c", "from file_search_api.cli import main; main()"]


class Api:
    """Shortcuts over `self.client`. They fail the test on an error reply."""

    client = None

    def post(self, path, body=None, **options):
        response = self.client.post(f"/api/v1{path}", json=body, **options)
        assert response.status_code == 200, response.text
        return response.json()

    def get(self, path, **params):
        response = self.client.get(f"/api/v1{path}", params=params)
        assert response.status_code == 200, response.text
        return response.json()

    def delete(self, path):
        response = self.client.delete(f"/api/v1{path}")
        assert response.status_code == 204, response.text

    def upload(self, files, path="/files/upload"):
        """Upload `{name: bytes}`, and return the ids."""
        return [file["id"] for file in self.post(path, files=parts(files))["files"]]

    def tool(self, files, **fields):
        """Upload `{name: bytes}`, pin it all to a new tool, and return the tool's id."""
        return self.post("/tools", {"file_ids": self.upload(files) if files else [], **fields})["id"]

    def run(self, files=None, **fields):
        """Start a run, upload `{name: bytes}` into it, and return its id."""
        run_id = self.post("/runs", fields)["id"]
        if files:
            self.upload(files, f"/runs/{run_id}/files")
        return run_id

    def search(self, run_id, query, **arguments):
        return self.post(f"/runs/{run_id}/calls/file_search", {"query": query, **arguments})

    def found(self, run_id, query):
        """The names of the files that hold `query`."""
        return sorted({match["file"] for match in self.search(run_id, query, mode="keyword")["matches"]})


def parts(files):
    return [("file", (name, data)) for name, data in files.items()]


class Server(Api):
    def __init__(self, folder, env=None, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = Path(settings.setdefault("data_dir", self.folder / "data"))
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("FILE_SEARCH_")}
        for name, value in settings.items():
            self.env[f"FILE_SEARCH_{name.upper()}"] = (
                json.dumps(value) if isinstance(value, dict) else str(value)
            )
        self.env |= env or {}
        self.port, self.key, self.process = 0, None, None
        self.log_path = self.folder / f"server-{time.time_ns()}.log"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return self.log_path.read_text()

    def command(self, *arguments):
        """Run another `file-search` command under this server's settings."""
        return subprocess.run(
            [*COMMAND, *arguments], env=self.env, capture_output=True, text=True, timeout=120
        )

    def create_key(self, account):
        created = self.command("keys", "create", account)
        assert created.returncode == 0, created.stderr
        return created.stdout.strip()

    def launch(self):
        """Start the process, on the port that it had before, without waiting for it."""
        with self.log_path.open("ab") as log:
            self.log_start = log.tell()
            self.process = subprocess.Popen(
                [*COMMAND, "serve", "--port", str(self.port)], env=self.env, stdout=log, stderr=log
            )

    def wait(self):
        deadline = time.monotonic() + 120
        while not (
            found := re.search(rb"http://127\.0\.0\.1:(\d+)", self.log_path.read_bytes()[self.log_start :])
        ):
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(0.02)
        self.port = int(found[1])
        if self.client:
            self.client.close()
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        self.client = httpx2.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        self.client.get("/health").raise_for_status()

    def start(self):
        self.launch()
        self.wait()

    def kill(self):
        """kill -9."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *exception):
        self.kill()
        self.client.close()


def serve(folder, account=None, env=None, **settings):
    """A Server that runs within a `with`. `account` makes a key; `settings` become FILE_SEARCH_ variables."""
    server = Server(folder, env, **settings)
    if account:
        server.key = server.create_key(account)
    return server


def serve_here(env, port, log_path):
    """Make this process the server."""
    from file_search_api.cli import app

    os.environ.clear()
    os.environ.update(env)
    os.dup2(os.open(log_path, os.O_WRONLY | os.O_APPEND), 2)
    app(["serve", "--port", str(port)])
