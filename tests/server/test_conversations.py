import pytest

from tests.server.helpers import codes, listed, refusal
from tests.server.process import serve

DAY = 86_400


def turn(api, files=None, **fields):
    """One run of the conversation `chat`, from start to end. Returns the files found, and the notices."""
    run_id = api.run(files, **{"conversation": "chat", **fields})
    found, notices = api.found(run_id, "needle"), codes(api.search(run_id, "needle"))
    api.delete(f"/runs/{run_id}")
    return found, notices


def test_a_turn_sees_the_files_of_earlier_turns_once_each(api):
    tool_id = api.tool({"pinned.txt": b"needle 0"})
    first = {"one.txt": b"needle 1"}
    assert turn(api, first, tool_id=tool_id) == (["one.txt", "pinned.txt"], [])
    assert turn(api) == (["one.txt"], [])
    assert turn(api, first | {"three.txt": b"needle 3"}) == (["one.txt", "three.txt"], [])
    assert turn(api, conversation="other") == turn(api, conversation=None) == ([], [])
    assert [file["name"] for file in api.get("/conversations/chat")["files"]] == ["one.txt", "three.txt"]
    page = api.get("/conversations", limit=1)
    rest = api.get("/conversations", cursor=page["next_cursor"])
    assert [one["id"] for one in page["conversations"] + rest["conversations"]] == ["chat", "other"]


@pytest.mark.slow
def test_a_late_file_is_in_the_next_turn(api):
    run_id = api.run(conversation="chat")
    api.search(run_id, "needle")
    api.upload({"late.txt": b"needle"}, f"/runs/{run_id}/files")
    assert api.found(run_id, "needle") == []
    assert turn(api) == (["late.txt"], [])


@pytest.mark.slow
def test_a_file_that_was_pinned_too_stays_when_the_tool_changes(api):
    files = {"both.txt": b"needle"}
    assert turn(api, files, tool_id=api.tool(files)) == turn(api) == (["both.txt"], [])


@pytest.mark.slow
def test_a_deleted_file_leaves_the_conversation_until_it_is_sent_again(api):
    run_id, files = api.run(conversation="chat"), {"a.txt": b"needle"}
    api.delete(f"/files/{api.upload(files, f'/runs/{run_id}/files')[0]}")
    assert turn(api) == ([], [])
    for _ in range(2):
        api.upload(files, f"/runs/{run_id}/files")
    assert (turn(api), listed(api)) == ((["a.txt"], []), ["a.txt"])


@pytest.mark.slow
def test_a_conversation_is_its_accounts_own(api):
    first, second = api.account("first"), api.account("second")
    turn(first, {"a.txt": b"needle"})
    for method in ("GET", "DELETE"):
        assert refusal(second.client.request(method, "/api/v1/conversations/chat")) == (404, "not_found")
    assert turn(second) == ([], [])
    assert turn(first) == (["a.txt"], [])


@pytest.mark.parametrize("swept", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_an_idle_conversation_expires_and_its_runs_say_so_until_its_files_are_back(api, clock, swept):
    turn(api, {"old.txt": b"needle"})
    turn(api, conversation="no-files")
    for _ in range(2):
        clock(6 * DAY)
        api.sweep()
        assert turn(api) == (["old.txt"], [])
    clock(400 * DAY)
    if swept:
        api.sweep()
        assert api.holds_nothing()
    assert api.get("/conversations/chat") == {"id": "chat", "expired": True, "expires_at": None, "files": []}
    assert turn(api) == ([], ["conversation_expired"])
    assert turn(api, {"new.txt": b"needle"}) == turn(api) == (["new.txt"], ["conversation_expired"])
    assert turn(api, conversation="no-files") == ([], [])
    assert turn(api, {"old.txt": b"needle, revised"}) == turn(api) == (["new.txt", "old.txt"], [])
    assert api.get("/conversations/chat")["expired"] is False
    api.delete("/conversations/chat")
    assert turn(api) == ([], [])
    api.sweep()
    assert api.holds_nothing()


def test_deleting_a_conversation_deletes_the_files_that_came_only_with_it(api):
    run_id = api.run(conversation="chat", file_ids=api.upload({"stored.txt": b"needle 0"}))
    files = {"own.txt": b"needle 1", "pinned.txt": b"needle 2", "shared.txt": b"needle 3"}
    _, pinned, shared = api.upload(files, f"/runs/{run_id}/files")
    api.post("/tools", {"file_ids": [pinned]})
    turn(api, conversation="other", file_ids=[shared])

    api.delete("/conversations/chat")

    assert listed(api) == ["pinned.txt", "shared.txt", "stored.txt"]
    assert "own.txt" in api.found(run_id, "needle")
    api.upload({"after.txt": b"needle 4"}, f"/runs/{run_id}/files")
    api.delete(f"/runs/{run_id}")
    assert api.originals() == 3
    assert refusal(api.client.get("/api/v1/conversations/chat")) == (404, "not_found")


@pytest.mark.slow
def test_a_runs_id_keeps_its_conversation(api):
    api.run({"a.txt": b"needle"}, id="job", conversation="chat")
    other = api.client.post("/api/v1/runs", json={"id": "job", "conversation": "other"})
    assert refusal(other) == (409, "conflict")
    api.delete("/runs/job")
    assert refusal(api.client.post("/api/v1/runs", json={"id": "job"})) == (410, "run_expired")
    assert turn(api, id="job") == (["a.txt"], [])


@pytest.mark.slow
def test_a_three_turn_chat_finds_every_file_after_kill_9(tmp_path, backend):
    with serve(tmp_path, **backend) as server:
        server.run({"one.txt": b"needle 1"}, conversation="chat")
        server.kill()
        server.start()
        assert turn(server) == (["one.txt"], [])
        assert turn(server, {"three.txt": b"needle 3"}) == (["one.txt", "three.txt"], [])
