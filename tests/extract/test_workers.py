import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from pathlib import Path

import pytest

import file_search
from file_search import Attachment, FileSearch, Limits
from file_search.extract import ExtractOptions, extract
from file_search.process.worker import Worker, WorkerError
from tests.extract import makers
from tests.extract.helpers import hit, notices
from tests.extract.packers import zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")

PRELUDE = """
import os, sys, uuid
from file_search.extract import ExtractOptions, extract
def worker():
    return int(extract("a.fault", b"fine", ExtractOptions()).text.split()[1])
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    shutil.copy(Path(__file__).with_name("faulty.py"), folder)
    (info := folder / "faulty-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[file_search.extractors]\nfault = faulty:read\ngone = absent:read\n"
    )
    return folder


@pytest.fixture(autouse=True)
def installed(site, monkeypatch):
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)


def fresh():
    return f"fine {uuid.uuid4()}"


def worker_id():
    return int(hit("a.fault", fresh(), "worker")["snippet"].split()[1])


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


def script(code):
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_an_installed_extractor_runs_in_a_worker_that_is_reused():
    assert worker_id() == worker_id() != os.getpid()
    assert "faulty" not in sys.modules
    assert "truncated" in notices("a.fault", fresh(), max_text_bytes=20)


@pytest.mark.parametrize(
    ("name", "data", "code", "cause"),
    [
        ("a.fault", "die", "unreadable", "crashed"),
        ("a.fault", "exit", "unreadable", "crashed"),
        ("a.fault", "grow", "unreadable", "parse_memory_bytes"),
        ("a.fault", "map", "unreadable", "parse_memory_bytes"),
        ("a.fault", "raise", "unreadable", "KeyError"),
        ("a.fault", "refuse", "needs_password", "Ask the sender"),
        ("a.fault", "nonsense", "unreadable", "headings must name lines"),
        ("a.fault", "nothing", "unreadable", "could not be read"),
        ("a.gone", "text", "unreadable", "could not be loaded (ModuleNotFoundError: absent)"),
    ],
)
def test_a_parser_that_fails_costs_only_its_file(name, data, code, cause):
    files = [Attachment(name, data), Attachment("b.fault", fresh()), Attachment("c.txt", "worker")]
    with FileSearch(files).run() as run:
        reply = run.file_search("worker")
    assert {match.file for match in reply.matches} == {"b.fault", "c.txt"}
    (notice,) = reply.notices
    assert (notice.file, notice.code) == (name, code)
    assert cause in notice.message
    assert "private" not in notice.message


def test_a_parser_that_hangs_is_killed_with_its_children(tmp_path):
    marker = tmp_path / "processes"
    files = [Attachment("a.fault", f"hang {marker}"), Attachment("b.txt", "The fee is due.")]
    with FileSearch(files, limits=Limits(parse_timeout_seconds=1)).run() as run:
        reply = run.file_search("fee")
    assert [match.file for match in reply.matches] == ["b.txt"]
    assert "over 1 s (parse_timeout_seconds)" in reply.notices[0].message
    eventually(lambda: all(map(is_gone, marker.read_text().split())))


def test_a_crash_is_not_the_last_word_on_a_file_or_on_its_archive():
    assert extract("a.fault", b"die", ExtractOptions()).transient
    assert extract("a.zip", zipped({"a.fault": "die"}), ExtractOptions()).transient


@pytest.mark.slow
def test_members_that_are_all_slow_share_one_allowance_of_time(tmp_path):
    data = zipped({f"{number}.fault": f"hang {tmp_path / 'marker'}" for number in range(200)})
    document = extract("a.zip", data, ExtractOptions(limits=Limits(parse_timeout_seconds=0.3)))
    assert len(document.members) <= 10
    assert "time ran out" in document.remarks[0].message


def test_a_worker_that_died_while_idle_is_replaced():
    os.kill(first := worker_id(), signal.SIGKILL)
    eventually(lambda: is_gone(first))
    assert worker_id() != first


def test_a_member_that_kills_its_parser_costs_only_itself():
    data = zipped({"a.fault": "die", "b.fault": fresh()})
    assert hit("a.zip", data, "worker")["file"] == "a.zip/b.fault"
    assert "crashed" in notices("a.zip", data)["unreadable"]


def test_a_worker_that_has_grown_is_retired():
    grown = int(hit("a.fault", f"keep {uuid.uuid4()}", "worker")["snippet"].split()[1])
    assert is_gone(grown)


def test_a_worker_is_started_without_a_console_where_the_system_has_one(monkeypatch):
    def refuse(*arguments, creationflags, **options):
        raise OSError(0, f"flags {creationflags}")

    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x08000000, raising=False)
    monkeypatch.setattr(subprocess, "Popen", refuse)
    with pytest.raises(WorkerError, match=f"not_started: flags {0x08000000}"):
        Worker()


def test_a_start_that_forks_does_not_wait_for_itself():
    """Under gevent, Popen forks in Python, as it does here."""
    assert script(
        "import functools, subprocess\n"
        f"subprocess.Popen = functools.partial(subprocess.Popen, preexec_fn=int){PRELUDE}print(worker())"
    )


def test_a_host_may_reserve_more_workers_than_it_has_cores(tmp_path):
    marker = tmp_path / "processes"
    (process_id,) = script(
        f"import os, threading, time; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]){PRELUDE}"
        "from file_search import Limits\n"
        "from file_search.process.pool import reserve_workers, stop_workers\n"
        "reserve_workers(2)\n"
        "patient = ExtractOptions(limits=Limits(parse_timeout_seconds=1000))\n"
        f"threading.Thread(target=extract, args=('a.fault', b'hang {marker}', patient)).start()\n"
        f"while not os.path.exists({str(marker)!r}): time.sleep(0.02)\n"
        "print(worker()); stop_workers()"
    )
    assert process_id not in marker.read_text().split()


def test_there_is_at_most_a_worker_a_core():
    workers, cores = script(
        f"{PRELUDE}from concurrent.futures import ThreadPoolExecutor\n"
        "from file_search.process.cores import usable_cores\n"
        "with ThreadPoolExecutor(25) as threads: used = set(threads.map(lambda _: worker(), range(25)))\n"
        "print(len(used), usable_cores())"
    )
    assert int(workers) <= int(cores)


def test_a_stuck_worker_dies_with_a_host_that_is_killed(tmp_path):
    marker = tmp_path / "processes"
    code = f"{PRELUDE}extract('a.fault', b'hang {marker}', ExtractOptions())"
    with subprocess.Popen([sys.executable, "-c", code]) as host:
        try:
            eventually(marker.exists)
        finally:
            host.kill()
    eventually(lambda: all(map(is_gone, marker.read_text().split())))


def test_a_host_that_exits_leaves_no_worker_and_no_warning():
    (process_id,) = script(f"{PRELUDE}print(worker())")
    assert not Path(f"/proc/{process_id}").exists()


def test_a_forked_child_has_workers_of_its_own():
    before, in_child, after = script(
        f"{PRELUDE}import warnings; warnings.simplefilter('ignore', DeprecationWarning)\n"
        "print(worker(), flush=True)\n"
        "if os.fork() == 0: print(worker()); sys.exit()\n"
        "os.wait(); print(worker())"
    )
    assert before == after != in_child


def test_a_bundled_copy_needs_only_the_import_path(tmp_path):
    shutil.copytree(Path(file_search.__file__).parent, tmp_path / "file_search")
    reader = tmp_path / "file_search/extract/mail/writer.py"
    reader.write_text(reader.read_text().replace('finish("email"', 'finish("bundled"'))
    code = f"import sys; sys.path.insert(0, {str(tmp_path)!r}){PRELUDE}"
    assert script(code + r"print(extract('a.eml', b'To: a', ExtractOptions()).format)") == ["bundled"]


def test_reading_a_pdf_loads_no_heavy_library(tmp_path):
    (tmp_path / "a.pdf").write_bytes(makers.pdf(["The fee is due."]))
    loaded = script(
        "import sys, pathlib; from file_search.extract import ExtractOptions\n"
        "from file_search.extract import pdf\n"
        f"assert pdf.read(pathlib.Path({str(tmp_path / 'a.pdf')!r}).read_bytes(), ExtractOptions()).text\n"
        "print(*sys.modules)"
    )
    assert not {"numpy", "pydantic", "pypdf", "lxml", "PIL"} & set(loaded)


def test_a_long_pdf_stops_at_the_page_where_time_runs_out(monkeypatch):
    from file_search.extract import pdf
    from file_search.process.child import clock

    monkeypatch.setattr(clock, "seconds", 0)
    document = pdf.read(makers.pdf(["First page"], ["Second page"]), ExtractOptions())
    assert (document.text, document.transient) == (b"First page\n", True)
    assert "time ran out" in document.remarks[0].message
