"""A real Langflow server on loopback, with its telemetry and its downloads off."""

import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

USER = "builder"
_START_SECONDS = 600


class Langflow:
    def __init__(self, client, password):
        self.client, self.password, self.url = client, password, str(client.base_url)
        token = self.post("/api/v1/login", data={"username": USER, "password": password})["access_token"]
        client.headers["Authorization"] = f"Bearer {token}"
        self.key = self.post("/api/v1/api_key/", json={"name": "tests"})["api_key"]
        self.palette = client.get("/api/v1/all").json()
        self.palette.pop("component_display_names", None)

    def post(self, path, **options):
        response = self.client.post(path, **options)
        assert response.is_success, response.text
        return response.json()

    def pin(self, path):
        """Upload a file as the node's dialog does. Langflow would rename a second copy."""
        for file in self.client.get("/api/v2/files").json():
            if file["path"].endswith(f"/{path.name}"):
                return file["path"]
        return self.post("/api/v2/files", files={"file": (path.name, path.read_bytes())})["path"]

    def attach(self, flow_id, file):
        """Upload a file as the Playground does."""
        return self.post(f"/api/v1/files/upload/{flow_id}", files={"file": (file.name, file.data)})[
            "file_path"
        ]

    def run(self, flow_id, text, tweaks, session=None):
        body = {"input_value": text, "session_id": session or secrets.token_hex(), "tweaks": tweaks}
        reply = self.post(f"/api/v1/run/{flow_id}", json=body, headers={"x-api-key": self.key})
        return reply["outputs"][0]["outputs"][0]["results"]["message"]["text"]


@contextmanager
def serving(folder, **settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = secrets.token_hex()
    settings = {
        "DO_NOT_TRACK": "true",
        "DEACTIVATE_TRACING": "true",
        "MODELS_DEV_REFRESH": "false",
        "MCP_COMPOSER_ENABLED": "false",
        "STORE": "false",
        "CREATE_STARTER_PROJECTS": "false",
        "UPDATE_STARTER_PROJECTS": "false",
        "AUTO_LOGIN": "false",
        "SUPERUSER": USER,
        "SUPERUSER_PASSWORD": password,
        "CONFIG_DIR": str(folder),
        "DATABASE_URL": f"sqlite:///{folder}/langflow.db",
        **settings,
    }
    environment = os.environ | {"DO_NOT_TRACK": "true"} | {f"LANGFLOW_{k}": v for k, v in settings.items()}
    command = [sys.executable, "-m", "uvicorn", "--factory", "langflow.main:setup_app", "--loop", "asyncio"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--log-level", "warning"]
    with (
        subprocess.Popen(command, cwd=folder, env=environment) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120) as client,
    ):
        try:
            _wait_for(process, client)
            yield Langflow(client, password)
        finally:
            process.kill()


def _wait_for(process, client):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if client.get("/health_check").is_success:
                return
        time.sleep(0.5)
    raise RuntimeError("Langflow did not start.")


@contextmanager
def s3_bucket():
    """The URL of as much of S3 as Langflow's storage uses, and its objects by path."""
    objects = {}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_PUT(self):
            objects[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
            self.answer(b"")

        def do_HEAD(self):
            self.answer(objects.get(self.path))

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(objects.get(self.path, b""))

        def answer(self, body):
            self.send_response(404 if body is None else 200)
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", objects
        finally:
            server.shutdown()
