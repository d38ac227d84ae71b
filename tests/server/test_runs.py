import json
from concurrent.futures import ThreadPoolExecutor

from file_search import Attachment, FileSearch, Limits
from file_search.extract import Document, Remark
from tests.server.helpers import MARKET, codes, refusal
from tests.server.process import parts

HOUR = 3_600
CALLS = [
    ("file_search", '{"query": "Acme pricing"}'),
    (
        "file_search",
        '{"query": "preavis de resiliation", "top_k": "2", "mode": "FUZZY", "file": "None", "x": 1}',
    ),
    ("file_search", json.dumps('{"query": "Section 4.2"}')),
    ("file_search", '{"query": "\\ud800 acme"}'),
    ("file_search", '{"query": "%s"}' % ("a" * 2_001)),
    ("file_search", '{"query": "a", "file": "nope.txt"}'),
    ("file_search", '{"query": "a", "mode": "semantic"}'),
    ("file_search", "{"),
    ("file_search", ""),
    ("list_files", ""),
    ("read_file", '{"file": "hosting-agreement.pdf", "page": 2}'),
    ("read_file", '{"file": "hosting-agreement.pdf", "section": "Section 99"}'),
    ("grep_files", '{"pattern": "\\\\d+ €"}'),
    ("grep_files", '{"pattern": "("}'),
    ("search", "{}"),
]


def call(api, run_id, query="needle"):
    return api.client.post(f"/api/v1/runs/{run_id}/calls/file_search", json={"query": query})


def test_calls_give_byte_for_byte_what_python_gives(api):
    files = {path.name: path.read_bytes() for path in sorted(MARKET.iterdir())}
    ids = api.upload(files)
    tool_id = api.post("/tools", {"file_ids": ids, "max_text_bytes": 2_000})["id"]
    attachments = [Attachment(*file, id) for file, id in zip(files.items(), ids, strict=True)]
    run = FileSearch(attachments, max_text_bytes=2_000).run()
    for subject in (f"tools/{tool_id}", f"runs/{api.run(tool_id=tool_id)}"):
        for name, arguments in CALLS:
            response = api.client.post(f"/api/v1/{subject}/calls/{name}", content=arguments)
            assert response.text == run.call(name, arguments)
            assert response.is_client_error if "error" in response.json() else response.is_success


def test_a_run_sees_its_tools_files_and_its_own_and_no_others(api):
    tool_id = api.tool({"pinned.txt": b"needle"})
    first = api.run({"first.txt": b"needle"}, tool_id=tool_id)
    second = api.run(tool_id=tool_id, file_ids=api.upload({"pinned.txt": b"needle again"}))
    third = api.run()
    api.post(f"/runs/{third}/files", {"file_ids": api.upload({"third.txt": b"needle"})})
    assert api.found(first, "needle") == ["first.txt", "pinned.txt"]
    assert api.found(second, "needle") == ["pinned (2).txt", "pinned.txt"]
    assert api.found(third, "needle") == ["third.txt"]
    assert api.search(api.run(), "needle")["message"].startswith("No indexable files attached")


def test_a_run_keeps_the_settings_that_it_started_with(api):
    tool_id = api.tool({"a.txt": b"first\nneedle\n"}, mode="keyword", max_text_bytes=6)
    plain, overriding = api.run(tool_id=tool_id), api.run(tool_id=tool_id, settings={"whole_files": True})
    api.client.patch(f"/api/v1/tools/{tool_id}", json={"mode": "fuzzy", "file_ids": []})
    replies = [api.search(run_id, "needle") for run_id in (plain, overriding)]
    assert [(reply["mode"], len(reply["matches"]), codes(reply)) for reply in replies] == [
        ("keyword", 0, ["truncated"]),
        ("keyword", 1, []),
    ]


def test_a_file_after_the_first_call_is_named_and_not_searched(api):
    run_id = api.run({"early.txt": b"needle"})
    assert refusal(call(api, run_id, " ")) == (422, "invalid_arguments")
    assert api.get(f"/runs/{run_id}")["started"] is False
    api.upload({"in time.txt": b"needle"}, f"/runs/{run_id}/files")
    before = api.search(run_id, "needle")

    (late,) = api.post(f"/runs/{run_id}/files", files=parts({"late.txt": b"needle"}))["files"]

    after = api.search(run_id, "needle")
    assert codes(late) == codes(after) == ["added_after_start"]
    assert after["notices"][0]["file"] == "late.txt"
    assert after["matches"] == before["matches"]
    assert [codes(file) for file in api.get(f"/runs/{run_id}")["files"]] == [[], [], ["added_after_start"]]
    assert api.found(api.run(file_ids=[late["id"]]), "needle") == ["late.txt"]


def test_retries_are_harmless(api):
    body = {"id": "job:42", "tool_id": api.tool({}), "file_ids": api.upload({"a.txt": b"needle"})}
    seen = []
    for _ in range(2):
        assert api.post("/runs", body) == {"id": "job:42"}
        seen.append((api.upload({"b.txt": b"needle"}, "/runs/job:42/files"), api.search("job:42", "needle")))
    assert seen[0] == seen[1]
    assert len(api.get("/files")["files"]) == 2
    api.delete(f"/files/{body['file_ids'][0]}")
    assert api.post("/runs", body) == {"id": "job:42"}
    for other in ({"tool_id": api.tool({})}, {"settings": {"mode": "fuzzy"}}):
        assert refusal(api.client.post("/api/v1/runs", json=body | other)) == (409, "conflict")
    api.delete("/runs/job:42")
    api.delete("/runs/job:42")
    assert api.holds_nothing()


def test_an_ended_run_reopens_only_with_files_if_it_had_some(api):
    api.run({"a.txt": b"needle"}, id="had-files")
    api.run(id="had-none")
    for run_id in ("had-files", "had-none"):
        api.delete(f"/runs/{run_id}")
        assert refusal(call(api, run_id)) == (410, "run_expired")
    assert refusal(api.client.post("/api/v1/runs", json={"id": "had-files"})) == (410, "run_expired")
    assert api.found(api.run(id="had-none"), "needle") == []
    assert api.found(api.run(id="had-files", file_ids=api.upload({"b.txt": b"needle"})), "needle") == [
        "b.txt"
    ]


def test_idle_runs_expire_with_the_files_that_came_only_with_them(api, clock):
    idle, used = api.run({"idle.txt": b"needle 1"}), api.run({"used.txt": b"needle 2"})
    shared, pinned = api.upload({"shared.txt": b"needle 3", "pinned.txt": b"needle 4"}, f"/runs/{idle}/files")
    api.post(f"/runs/{used}/files", {"file_ids": [shared]})
    api.post("/tools", {"file_ids": [pinned]})
    for _ in range(3):
        clock(HOUR - 60)
        assert api.found(used, "needle") == ["shared.txt", "used.txt"]
    assert refusal(call(api, idle)) == (410, "run_expired")

    api.sweep()
    assert sorted(file["name"] for file in api.get("/files")["files"]) == [
        "pinned.txt",
        "shared.txt",
        "used.txt",
    ]
    clock(2 * HOUR)
    api.sweep()
    assert [(file["id"], file["temporary"]) for file in api.get("/files")["files"]] == [(pinned, False)]
    assert api.originals() == 1
    clock(8 * 24 * HOUR)
    api.sweep()
    assert refusal(call(api, idle)) == (404, "not_found")


def test_a_runs_limits_are_named(start, backend):
    api = start(**backend, max_run_files=2, max_run_text_bytes=20)
    files = {"a.txt": b"needle 12345678", "b.txt": b"needle 87654321"}
    run_id = api.run(files)
    response = api.client.post(f"/api/v1/runs/{run_id}/files", files=parts({"c.txt": b"c"}))
    assert refusal(response) == (413, "limit_exceeded")
    assert api.originals() == 2
    node = FileSearch([Attachment(*file) for file in files.items()], limits=Limits(max_run_text_bytes=20))
    in_python = node.run().file_search("needle").model_dump()
    assert api.search(run_id, "needle")["notices"] == in_python["notices"]


def test_a_restart_changes_no_answer_and_parses_nothing(start, backend, parser):
    api = start(**backend)
    tool_id = api.tool({"pinned.txt": b"one needle"}, whole_files=True)
    run_id = api.run({"own.txt": b"two needles"}, tool_id=tool_id)
    before, parsed = call(api, run_id).text, list(parser.names)
    restarted = start(**backend)
    assert call(restarted, run_id).text == before
    assert restarted.found(restarted.run(tool_id=tool_id), "needle") == ["pinned.txt"]
    assert parser.names == parsed


def test_a_parse_that_timed_out_is_tried_again_but_not_for_a_run_that_has_answered(
    start, backend, parser, clock
):
    api = start(**backend)
    parser.outcomes.append(Document(remarks=(Remark("unreadable", "It took too long."),), transient=True))
    tool_id = api.tool({"slow.txt": b"needle"})
    early = api.run(tool_id=tool_id)
    answer = api.search(early, "needle")
    assert (codes(answer), len(parser.names)) == (["unreadable"], 1)
    clock(700)
    assert api.found(api.run(tool_id=tool_id), "needle") == ["slow.txt"]
    assert start(**backend).search(early, "needle") == answer


def test_replicas_that_race_on_a_first_call_and_an_upload_agree(start, backend):
    replicas = [start(**backend), start(**backend)]
    with ThreadPoolExecutor(5) as pool:
        for number in range(5):
            run_id = replicas[0].run({"a.txt": b"needle %d" % number})
            files = parts({"racing.txt": b"needle"})
            upload = pool.submit(replicas[1].post, f"/runs/{run_id}/files", files=files)
            replies = [pool.submit(replica.found, run_id, "needle") for replica in replicas * 2]
            in_time = not codes(upload.result()["files"][0])
            assert [reply.result() for reply in replies] == [["a.txt", "racing.txt"][: 1 + in_time]] * 4
