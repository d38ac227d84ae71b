"""Whatever is just past a limit is refused by the limit's name, in a process whose memory is capped."""

import gzip
import io
import json
import re
import subprocess
import sys
import zipfile

import pytest

from file_search import Limits

LIMITS = Limits()
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from file_search import FileSearch
print(FileSearch(sys.argv[1]).run().call("file_search", {"query": sys.argv[2]}))
"""


def zipped(members):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as writer:
        for name, data in members:
            writer.writestr(name, data)
    return archive.getvalue()


def large_file(folder):
    with open(folder / "a.txt", "wb") as stream:
        stream.truncate(LIMITS.max_file_bytes + 1)


def expanding(folder):
    (folder / "a.log.gz").write_bytes(gzip.compress(b"a" * 2**20) * (LIMITS.max_expanded_bytes // 2**20 + 1))


def many_members(folder):
    (folder / "a.zip").write_bytes(zipped((f"{n}.txt", "a") for n in range(LIMITS.max_members + 1)))


def nested(folder):
    data = zipped([("a.txt", "a")])
    for _ in range(LIMITS.max_nesting):
        data = zipped([("a.zip", data)])
    (folder / "a.zip").write_bytes(data)


def many_files(folder):
    for number in range(LIMITS.max_run_files + 1):
        (folder / f"{number}.txt").write_text("a")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It sets a memory cap")
@pytest.mark.parametrize(
    ("limit", "fill", "query"),
    [
        ("max_file_bytes", large_file, "a"),
        ("max_(expanded|file)_bytes", expanding, "a"),
        ("max_members", many_members, "a"),
        ("max_nesting", nested, "a"),
        ("max_run_files", many_files, "a"),
        ("max_query_characters", lambda _: None, "a" * (LIMITS.max_query_characters + 1)),
    ],
    ids=["file", "expanded", "members", "nesting", "files", "query"],
)
def test_just_past_a_default_limit(tmp_path, limit, fill, query):
    fill(tmp_path)
    reply = json.loads(subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path, query]))
    (message,) = [one["message"] for one in reply.get("notices", [reply])]
    assert re.search(limit, message), message
