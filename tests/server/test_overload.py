import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from file_search.extract import Document
from file_search.search import Segment
from file_search.tables.workers import SqlWorker, statements_at_once
from file_search_api.store import cleanup, freeing, runs
from tests.server.helpers import MARKET, eventually, refusal
from tests.server.process import parts

TEXT = b"".join(b"clause %d of the supply agreement\n" % (number % 50) for number in range(3_000))
PEAK = Segment.peak_bytes([Document(text=TEXT)])
ROOM_FOR_ONE_BUILD = PEAK + 2 * len(TEXT)


@pytest.fixture
def pool(parser):
    with ThreadPoolExecutor(16) as threads:
        yield threads
        parser.release.set()


def send(api, name):
    return api.client.post("/api/v1/files/upload", files=parts({name: name.encode()}))


def metric(api, name):
    lines = api.client.get("/metrics").text.splitlines()
    return next(float(line.split()[-1]) for line in lines if line.startswith(f"file_search_{name} "))


def queued(api, count):
    eventually(lambda: metric(api, 'queued{lane="parsing"}') == count)


def test_one_accounts_stuck_parses_stall_nobody(start, parser, pool):
    app = start(parse_workers=2)
    heavy, light = app.account("heavy"), app.account("light")
    own_run = heavy.run({"a.txt": b"needle"})
    uploads = [pool.submit(send, heavy, f"stuck-{number}.txt") for number in range(8)]
    queued(light, 7)

    assert light.found(light.run({"b.txt": b"needle"}), "needle") == ["b.txt"]
    assert heavy.found(own_run, "needle") == ["a.txt"]
    assert app.client.get("/ready").is_success

    assert not any(upload.done() for upload in uploads)
    parser.release.set()
    assert [upload.result().status_code for upload in uploads] == [200] * 8


def test_one_accounts_slow_statements_stall_nobody(start, monkeypatch):
    app = start(tables=True)
    heavy, light = app.account("heavy"), app.account("light")
    runs = {
        api: api.run({"t.csv": b"item,n\nneedle,1\n"}, settings={"tables": True}) for api in (heavy, light)
    }
    release, call = threading.Event(), SqlWorker.call

    def held(worker, method, *arguments, seconds):
        if "slow" in str(arguments):
            release.wait(60)
        return call(worker, method, *arguments, seconds=seconds)

    def query(api, sql):
        return api.post(f"/runs/{runs[api]}/calls/query_tables", {"sql": sql})["rows"]

    monkeypatch.setattr(SqlWorker, "call", held)
    count = statements_at_once() + 4
    with ThreadPoolExecutor(count) as threads:
        try:
            slow = [threads.submit(query, heavy, "SELECT 'slow'") for _ in range(count)]
            eventually(lambda: metric(light, 'queued{lane="querying"}') == count - statements_at_once() // 2)
            assert query(light, "SELECT n FROM t") == [[1]]
            assert heavy.found(runs[heavy], "needle") == ["t.csv"]
            assert not any(one.done() for one in slow)
        finally:
            release.set()
    assert [one.result() for one in slow] == [[["slow"]]] * count


@pytest.mark.parametrize(("limit", "each"), [({"max_queued": 4}, 3), ({"max_uploads": 4}, 2)])
def test_work_waits_within_a_bound_then_is_told_when_to_retry(start, parser, pool, limit, each):
    app = start(parse_workers=2, **limit)
    first, second, third = map(app.account, ("first", "second", "third"))
    uploads = []
    for turn, api in enumerate((first, second), 1):
        for number in range(each):
            uploads.append(pool.submit(send, api, f"stuck-{number}.txt"))
            eventually(lambda turn=turn: len(parser.names) == turn)
            queued(third, len(uploads) - turn)
    refused = [send(first, "more.txt"), send(third, "more.txt")]
    assert list(map(refusal, refused)) == [(429, "too_many_requests"), (503, "busy")]
    assert all(int(response.headers["retry-after"]) > 0 for response in refused)

    parser.release.set()
    assert all(upload.result().is_success for upload in uploads)
    assert app.originals() == len(uploads)
    assert send(third, "more.txt").is_success


def test_a_wait_has_an_end(start, parser, pool):
    api = start(parse_workers=2, queue_timeout_seconds=0.5, parse_timeout_seconds=0.01)
    stuck = pool.submit(send, api, "stuck.txt")
    eventually(lambda: parser.names)
    assert refusal(send(api, "next.txt")) == (503, "busy")
    parser.release.set()
    assert stuck.result().is_success
    assert (parser.names, api.originals()) == (["stuck.txt"], 1)


def test_runs_on_the_same_files_share_one_index(start):
    api = start()
    tool_id = api.tool({"a.txt": TEXT})
    api.post(f"/tools/{tool_id}/calls/file_search", {"query": "clause"})
    used = metric(api, "memory_bytes")
    assert used > len(TEXT)
    for mode in ("keyword", "fuzzy"):
        api.search(api.run(tool_id=tool_id, settings={"mode": mode}), "clause")
    assert metric(api, "memory_bytes") == used


def test_an_index_leaves_every_replicas_memory_with_its_files(start):
    here, there = start(), start(sweep_seconds=0.05)
    tool_id = here.tool({"pinned.txt": b"clause"})
    shared, own = here.run(tool_id=tool_id), here.run({"own.txt": TEXT}, tool_id=tool_id)
    for replica in (here, there):
        replica.search(shared, "clause")
        for_the_tool = metric(replica, "memory_bytes")
        replica.search(own, "clause")
        assert metric(replica, "memory_bytes") > for_the_tool
    for run_id in (shared, own):
        here.delete(f"/runs/{run_id}")
    assert metric(here, "memory_bytes") == for_the_tool
    eventually(lambda: metric(there, "memory_bytes") == for_the_tool)


def test_an_index_leaves_memory_when_a_sweep_frees_the_files_of_a_run_that_is_being_ended(start, monkeypatch):
    api, unlink = start(), freeing.unlink
    run_id = api.run({"own.txt": TEXT})
    api.search(run_id, "clause")
    assert metric(api, "memory_bytes") > len(TEXT)

    def after_a_sweep(store, *arguments):
        monkeypatch.setattr(freeing, "unlink", unlink)
        cleanup.sweep(store)
        return unlink(store, *arguments)

    monkeypatch.setattr(freeing, "unlink", after_a_sweep)
    api.delete(f"/runs/{run_id}")
    assert metric(api, "memory_bytes") < len(TEXT)


def test_indexes_are_dropped_to_fit_the_budget_and_answer_the_same_when_rebuilt(start):
    api = start(memory_budget_bytes=ROOM_FOR_ONE_BUILD)
    run_ids = [api.run({f"{number}.txt": TEXT + b"mark %d" % number}) for number in range(8)]
    answers = []
    for run_id in run_ids * 2:
        answers.append(api.search(run_id, "mark"))
        assert 0 < metric(api, "memory_bytes") <= ROOM_FOR_ONE_BUILD
    assert answers[:8] == answers[8:]
    assert [answer["matches"][0]["snippet"] for answer in answers[:8]] == [f"mark {n}" for n in range(8)]


def served(api, run_id):
    """What a call on that run holds while it works."""
    api.search(run_id, "clause")
    return api.service.corpora.find("local", runs.use_run(api.store, "local", run_id).corpus_key)


def test_a_dropped_index_is_really_freed(start):
    api = start(memory_budget_bytes=ROOM_FOR_ONE_BUILD)
    run_id = api.run({path.name: path.read_bytes() for path in MARKET.iterdir()})

    def watch():
        corpus = served(api, run_id).corpus
        return [weakref.ref(corpus.index), weakref.ref(corpus.files[0].document)]

    gc.disable()  # A full collection may be hours away in a server.
    try:
        watched = watch()
        api.search(run_id, "Section 4.2")
        api.post(f"/runs/{run_id}/calls/list_files")
        for number in range(6):
            api.search(api.run({"a.txt": TEXT + b"%d" % number}), "clause")
        assert [reference() for reference in watched] == [None, None]
    finally:
        gc.enable()


def test_memory_that_calls_hold_makes_new_work_busy(start):
    api = start(memory_budget_bytes=ROOM_FOR_ONE_BUILD, queue_timeout_seconds=0.5)
    held, waiting = api.run({"a.txt": TEXT}), api.run({"b.txt": TEXT.upper()})
    too_large = api.run({"a.txt": TEXT, "b.txt": TEXT + b"."})

    def call(run_id):
        return api.client.post(f"/api/v1/runs/{run_id}/calls/file_search", json={"query": "clause"})

    in_a_call = served(api, held)
    assert refusal(call(waiting)) == (503, "busy")
    assert call(held).is_success
    del in_a_call
    assert call(waiting).is_success
    assert refusal(response := call(too_large)) == (413, "limit_exceeded")
    assert "memory_budget_bytes" in response.json()["message"]


def test_a_tool_that_can_be_saved_can_be_searched(start):
    api = start(memory_budget_bytes=ROOM_FOR_ONE_BUILD)
    first, second = api.upload({"a.txt": TEXT, "b.txt": TEXT * 2})
    tool_id = api.post("/tools", {"file_ids": [first]})["id"]
    assert api.post(f"/tools/{tool_id}/calls/file_search", {"query": "clause"})["matches"]
    response = api.client.post("/api/v1/tools", json={"file_ids": [first, second]})
    assert refusal(response) == (413, "limit_exceeded")
    assert "memory_budget_bytes" in response.json()["message"]
