"""A real PostgreSQL and S3 server (SeaweedFS) on free loopback ports, which tests may stop and start."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx2
import pytest

ROOT = Path(__file__).parents[2]
CREDENTIALS = {"access_key_id": "test-access", "secret_access_key": "test-secret"}


def free_ports(count):
    """Below the range that the kernel hands out, so that none is taken while its server is stopped."""
    ports = set()
    while len(ports) < count:
        port = 20_000 + secrets.randbelow(12_000)
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        ports.add(port)
    return list(ports)


def program(name, *folders):
    if found := shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]])):
        return found
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"{name} is not installed: `make test-services` installs it")


class Daemon:
    """A child process that is ready once `probe` raises nothing."""

    process = None
    stop_signal = signal.SIGTERM
    user = None

    def start(self):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, user=self.user, cwd=self.folder
            )
        deadline = time.monotonic() + 120
        while True:
            try:
                return self.probe()
            except Exception as error:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    raise AssertionError((self.folder / "log").read_text()[-3_000:]) from error
                time.sleep(0.1)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    @contextmanager
    def outage(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class PostgreSQL(Daemon):
    stop_signal = signal.SIGQUIT  # At once, as in a crash.

    def __init__(self, folder):
        self.folder, (self.port,) = folder, free_ports(1)
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        initdb, postgres = program("initdb", *debian), program("postgres", *debian)
        if os.geteuid() == 0:  # It refuses to run as root.
            self.user = "postgres"
            shutil.chown(folder, self.user)
        options = ["-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, *options], check=True, capture_output=True, user=self.user, cwd=folder)
        self.command = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]

    def url(self, database):
        return f"postgresql://tester@127.0.0.1:{self.port}/{database}"

    def execute(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def probe(self):
        self.execute("SELECT 1")


class SeaweedFS(Daemon):
    stop_signal = signal.SIGKILL

    def __init__(self, folder):
        self.folder = folder
        names = [
            f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        self.ports = dict(zip(names, free_ports(len(names)), strict=True))
        keys = {"accessKey": CREDENTIALS["access_key_id"], "secretKey": CREDENTIALS["secret_access_key"]}
        identity = {"name": "tester", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        flags = {
            **self.ports,
            "dir": folder,
            "ip": "127.0.0.1",
            "master.telemetry": "false",
            "master.electionTimeout": "500ms",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 32,
            "volume.minFreeSpace": "100MiB",
            "filer.localSocket": folder / "filer.sock",
            "s3": "true",
            "s3.config": folder / "s3.json",
            "s3.localSocket": folder / "s3.sock",
            "s3.port.iceberg": 0,
        }
        weed = program("weed", ROOT / ".cache" / "seaweedfs" / "bin")
        self.command = [weed, "server", *(f"-{name}={value}" for name, value in flags.items())]

    @property
    def options(self):
        """Always with an endpoint and keys, so that the client looks for neither anywhere else."""
        return {"endpoint": f"http://127.0.0.1:{self.ports['s3.port']}", "region": "us-east-1", **CREDENTIALS}

    def probe(self):
        from obstore.store import S3Store

        filer = f"http://127.0.0.1:{self.ports['filer.port']}"
        httpx2.post(f"{filer}/buckets/tests/", trust_env=False, timeout=30)
        client = {"allow_http": True, "timeout": "2s"}
        bucket = S3Store("tests", config=self.options, client_options=client, retry_config={"max_retries": 0})
        # A new server takes the write that creates its volumes, then holds all others for about 15 seconds.
        for _ in range(3):
            bucket.put("probe", b"ready")
            time.sleep(0.2)


class Services:
    def __init__(self, database, s3):
        self.database, self.s3 = database, s3

    def new_store(self):
        """The settings of an empty store."""
        name = f"store_{secrets.token_hex(6)}"
        self.database.execute(f"CREATE DATABASE {name}")
        return {
            "database_url": self.database.url(name),
            "blob_url": f"s3://tests/{name}",
            "blob_options": self.s3.options,
        }


@contextmanager
def running_services():
    with ExitStack() as stack:
        daemons = []
        for kind in (PostgreSQL, SeaweedFS):
            # Not under pytest's folder, which the user postgres cannot enter.
            daemon = kind(Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="file-search-"))))
            stack.callback(daemon.stop)
            daemon.start()
            daemons.append(daemon)
        yield Services(*daemons)
