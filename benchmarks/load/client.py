"""A light HTTP client of the server, and the server's memory as the system sees it."""

import json
import re
from http.client import HTTPConnection
from pathlib import Path

from file_search import Attachment
from tests.server.process import Server

ALLOWED_OVER_MEGABYTES = 200
# Nearly every line of the made-up texts has one of these words.
MANY_MATCHES = {
    "query": "a b",
    "alternatives": ["b a", "Paris Madrid Oslo Lisbon", "shall give notice", "INFO request took"],
}


class RefusedError(Exception):
    """Holds the status and the code."""


class Client:
    """One connection. http.client takes a fraction of httpx's processor time, which the server needs."""

    def __init__(self, port: int, timeout_seconds: float = 120) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=timeout_seconds)

    def send(self, key: str, method: str, path: str, body: object = None) -> bytes:
        if isinstance(body, Attachment):
            head = f'--EDGE\r\nContent-Disposition: form-data; name="file"; filename="{body.name}"\r\n\r\n'
            kind, data = "multipart/form-data; boundary=EDGE", head.encode() + body.data + b"\r\n--EDGE--\r\n"
        else:
            kind, data = "application/json", json.dumps(body or {}).encode()
        headers = {"Authorization": f"Bearer {key}", "Content-Type": kind}
        self._connection.request(method, path if path == "/health" else f"/api/v1{path}", data, headers)
        response = self._connection.getresponse()
        content = response.read()
        if response.status >= 400:
            raise RefusedError(f"{response.status} {json.loads(content)['error']}")
        return content

    def upload(self, key: str, path: str, file: Attachment) -> Attachment:
        return Attachment(
            file.name, file.data, json.loads(self.send(key, "POST", path, file))["files"][0]["id"]
        )

    def tool(self, key: str, files: list[Attachment], **settings: object) -> str:
        """Upload and pin `files`. Returns the path under which that tool is called."""
        ids = [self.upload(key, "/files/upload", file).id for file in files]
        tool = json.loads(self.send(key, "POST", "/tools", {"file_ids": ids, **settings}))
        return f"/tools/{tool['id']}/calls"

    def close(self) -> None:
        self._connection.close()


def resident_megabytes(server: Server, *, peak: bool = False) -> float:
    """Of the server's own process, from /proc. Its workers have limits of their own."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{'VmHWM' if peak else 'VmRSS'}:\s+(\d+)", status)[0]) / 1024
