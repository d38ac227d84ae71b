"""Tool calls on the server: what they share, and how they end."""

import asyncio
import io
import itertools
import json
import socket
import threading
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
import uvicorn

from file_search.process import deadlines
from file_search.tools import grep
from file_search_api import ServerSettings, create_app
from file_search_api.runtime import pacing
from file_search_api.runtime.admission import Lane
from tests.server.helpers import App, codes, eventually, refusal


def test_one_accounts_lost_file_is_no_false_no_match_for_anyone(start, tmp_path):
    app = start()
    first, second = app.account("first"), app.account("second")

    def grep_in(api, tool_id):
        reply = api.post(f"/tools/{tool_id}/calls/grep_files", {"pattern": "INV-"})
        return reply["total_matches"], codes(reply)

    files = {"x.txt": b"Invoice INV-1234 is overdue\n"}
    damaged = first.tool(files)
    stored = {path: path.read_bytes() for path in Path(tmp_path).rglob("original")}
    stored |= {path: path.read_bytes() for path in Path(tmp_path).rglob("text-*")}
    for path in stored:
        path.unlink()
    assert grep_in(first, damaged) == (0, ["unreadable"])
    assert grep_in(second, second.tool(files)) == (1, [])
    for path, data in stored.items():
        path.write_bytes(data)
    assert grep_in(first, damaged) == (1, [])


def test_a_member_of_an_archive_is_a_file_with_its_own_cut(start):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as members:
        members.writestr("short.txt", "needle\n")
        members.writestr("logs/long.log", "filler\n" * 100 + "needle\n")
    api = start()
    run_id = api.run({"outer.zip": archive.getvalue()}, settings={"max_text_bytes": 100})
    reply = api.search(run_id, "needle", file="outer.zip")
    assert [match["file"] for match in reply["matches"]] == ["outer.zip/short.txt"]
    assert [(one["file"], one["code"]) for one in reply["notices"]] == [
        ("outer.zip/logs/long.log", "truncated")
    ]
    reply = api.search(run_id, "needle", file="long.log", whole_files=True)
    assert [(one["file"], one["line_number"]) for one in reply["matches"]] == [
        ("outer.zip/logs/long.log", 101)
    ]


def test_sql_stops_when_the_operator_turns_it_off(start):
    tool_id = start(tables=True).tool({"a.csv": b"n\n1\n"}, tables=True)
    api = start()
    assert refusal(api.client.post(f"/api/v1/tools/{tool_id}/calls/query_tables")) == (403, "tables_disabled")
    assert list(api.get(f"/tools/{tool_id}/openapi.json")["paths"]) == ["/calls/file_search"]


@contextmanager
def listening(app):
    """The app on a real socket, in this process."""
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield listener.getsockname()
        finally:
            server.should_exit = True
            thread.join()


CALL = {"pattern": "a"}
OVER_MCP = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "tools/call",
    "params": {"name": "grep_files", "arguments": CALL},
}


@pytest.mark.parametrize(
    ("path", "body"), [("/api/v1/tools/{}/calls/grep_files", CALL), ("/mcp?tool={}", OVER_MCP)]
)
def test_work_stops_when_its_client_has_gone(tmp_path, monkeypatch, path, body):
    if "mcp" in path:
        pytest.importorskip("mcp.server.lowlevel")
    started, endings = threading.Event(), []

    def never_ending(*_):
        started.set()
        try:
            while not threading.Event().wait(0.01):
                deadlines.check()
        except Exception as error:
            endings.append(error.code)
            raise

    monkeypatch.setitem(vars(grep.GREP_FILES), "execute", never_ending)
    api = App(create_app(ServerSettings(data_dir=tmp_path, call_timeout_seconds=100)))
    path, data = path.format(api.tool({"a.txt": b"a"})), json.dumps(body)
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(data)}\r\n"
    head += "Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\r\n"
    with listening(api.app) as address:
        with socket.create_connection(address) as client:
            client.sendall((head + data).encode())
            assert started.wait(60)
        assert eventually(lambda: endings) == ["cancelled"]


def test_long_work_waits_while_a_newer_request_is_served(monkeypatch):
    cpu_seconds, steps = [0.0], []
    monkeypatch.setattr(pacing, "thread_time", lambda: cpu_seconds[0])
    monkeypatch.setattr(pacing, "_YOUNG_SECONDS", 100)
    monkeypatch.setattr(pacing, "_MAX_WAIT_SECONDS", 100)
    pacer, began, arrived = pacing.Pacer(), threading.Event(), threading.Event()

    def work(supervisor):
        began.set()
        arrived.wait()
        steps.append(("still short", supervisor()))
        cpu_seconds[0] = 10
        supervisor()
        steps.append("long work goes on")

    lane = Lane("test", threads=1, share=1, max_queued=2, wait_seconds=60)
    thread = threading.Thread(target=asyncio.run, args=(pacer.run(lane, "heavy", work),))
    thread.start()
    began.wait()
    with pacer.request(lambda: None):
        arrived.set()
        eventually(lambda: cpu_seconds[0])
        thread.join(0.1)
        steps.append("request served")
    thread.join()
    assert steps == [("still short", 0), "request served", "long work goes on"]


@pytest.mark.parametrize(("asker", "waits"), [("other", True), ("heavy", False), (None, False)])
def test_even_short_work_of_a_heavy_account_waits_for_other_accounts(asker, waits, monkeypatch):
    cpu_seconds = [0.0]
    monkeypatch.setattr(pacing, "thread_time", lambda: cpu_seconds[0])
    for name in ("_YOUNG_SECONDS", "_MAX_WAIT_SECONDS", "_HEAVY_SECONDS"):
        monkeypatch.setattr(pacing, name, 100)
    pacer, lane = pacing.Pacer(), Lane("test", threads=1, share=1, max_queued=2, wait_seconds=60)

    def work_for(seconds):
        def work(supervisor):
            cpu_seconds[0] += seconds
            supervisor()

        thread = threading.Thread(target=asyncio.run, args=(pacer.run(lane, "heavy", work),))
        thread.start()
        return thread

    work_for(10).join()
    with pacer.request(lambda: asker):
        short = work_for(0.001)
        short.join(0.1 if waits else 50)
        assert short.is_alive() == waits
    short.join()


def test_long_work_goes_on_under_a_request_that_stays_young(monkeypatch):
    monkeypatch.setattr(pacing, "_LONG_FROM_CPU_SECONDS", -1)
    monkeypatch.setattr(pacing, "_YOUNG_SECONDS", 1e6)
    monkeypatch.setattr(pacing, "_MAX_WAIT_SECONDS", 0.05)
    pacer, lane = pacing.Pacer(), Lane("test", threads=1, share=1, max_queued=2, wait_seconds=60)

    def work(supervisor):
        with pacer.request(lambda: "other"):
            return supervisor(), supervisor()

    waited, in_its_turn = asyncio.run(pacer.run(lane, "heavy", work))
    assert waited > 0 == in_its_turn


def test_work_that_nobody_made_wait_gains_no_time(monkeypatch):
    monkeypatch.setattr(pacing, "thread_time", itertools.count().__next__)
    pacer, lane = pacing.Pacer(), Lane("test", threads=1, share=1, max_queued=2, wait_seconds=60)
    assert asyncio.run(pacer.run(lane, "heavy", lambda supervisor: [supervisor(), supervisor()])) == [0, 0]


def test_long_calls_run_one_at_a_time(monkeypatch):
    slept = []
    monkeypatch.setattr(pacing, "thread_time", itertools.count().__next__)
    monkeypatch.setattr(pacing, "monotonic", lambda: 100.0)
    monkeypatch.setattr(pacing, "sleep", slept.append)
    pacer, lane = pacing.Pacer(), Lane("test", threads=1, share=1, max_queued=2, wait_seconds=60)

    def work(supervisor):
        return supervisor() + supervisor()

    waits = [asyncio.run(pacer.run(lane, account, work)) for account in ("one", "two", "three")]
    assert waits == [0, *slept] == pytest.approx([0, 0.05, 0.1])
