"""What a form needs: drafts, safe saves, and errors that it can word itself."""

import io
import zipfile

import pytest

from tests.server.helpers import details, listed, refusal
from tests.server.process import parts

DRAFT = "/files/upload?temporary=true"
HOUR = 3_600


def test_a_draft_expires_unless_it_is_pinned_or_kept(api, clock):
    names = ("abandoned", "open", "pinned", "saved")
    abandoned, still_open, pinned, saved = api.upload({name: name.encode() for name in names}, DRAFT)
    api.delete(f"/runs/{api.run(file_ids=[abandoned])}")
    api.delete(f"/tools/{api.post('/tools', {'file_ids': [pinned]})['id']}")
    api.post("/files/keep", {"file_ids": [saved], "permanently": True})
    assert (listed(api, temporary=True), listed(api, temporary=False)) == (list(names[:2]), list(names[2:]))
    clock(23 * HOUR)
    assert api.post("/files/keep", {"file_ids": [still_open, pinned]}) == {"missing": []}
    clock(23 * HOUR)
    api.sweep()
    assert listed(api) == ["open", "pinned", "saved"]
    clock(2 * HOUR)
    run_id = api.run(file_ids=[still_open])
    api.sweep()
    assert api.found(run_id, "open") == ["open"]
    api.delete(f"/runs/{run_id}")
    assert (listed(api), api.originals()) == (["pinned", "saved"], 2)
    assert api.post("/files/keep", {"file_ids": [abandoned, "\0", saved]}) == {"missing": [abandoned, "\0"]}


def test_deleting_can_spare_what_other_tools_pin(api):
    ids = free, ours, shared = api.upload({"a.txt": b"a", "b.txt": b"b", "c.txt": b"c"})
    tool_id = api.post("/tools", {"file_ids": [ours, shared]})["id"]
    api.post("/tools", {"file_ids": [shared]})
    assert api.post("/files/delete", {"file_ids": ids, "only_pinned_by": []})["deleted"] == [free]
    outcome = api.post("/files/delete", {"file_ids": ids, "only_pinned_by": [tool_id]})
    assert outcome == {"deleted": [ours], "kept": [shared], "missing": [free]}


def test_metadata_is_merged_by_key_for_all_the_files_or_none(api):
    ids = api.upload({"a.txt": b"a", "b.txt": b"b"})
    api.post("/files/metadata", {"file_ids": ids[:1], "changes": {"year": 2024, "draft": True}})
    merged = api.post("/files/metadata", {"file_ids": ids, "changes": {"customer": "Acme", "draft": None}})
    expected = [{"year": 2024, "customer": "Acme"}, {"customer": "Acme"}]
    assert [file["metadata"] for file in merged["files"]] == expected
    one_too_many = {"file_ids": ids[::-1], "changes": {f"key{number}": 1 for number in range(31)}}
    assert refusal(api.client.post("/api/v1/files/metadata", json=one_too_many)) == (422, "invalid_request")
    assert [api.get(f"/files/{one}")["metadata"] for one in ids] == expected


def test_a_drafts_clean_up_spares_what_another_tab_has_pinned(api):
    ids = unused, pinned, in_a_chat = api.upload({"a.txt": b"a", "b.txt": b"b", "c.txt": b"c"}, DRAFT)
    tool = api.post("/tools", {"name": "Prices", "file_ids": [pinned]})
    api.delete(f"/runs/{api.run(conversation='chat', file_ids=[in_a_chat])}")
    outcome = api.post("/files/delete", {"file_ids": ids, "only_temporary": True})
    assert outcome == {"deleted": [unused], "kept": [pinned, in_a_chat], "missing": []}
    assert [file["tools"] for file in api.get("/files")["files"]] == [
        [],
        [{"id": tool["id"], "name": "Prices"}],
    ]

    assert api.post("/files/delete", {"file_ids": ids}) == {
        "deleted": ids[1:],
        "kept": [],
        "missing": [unused],
    }
    assert (api.get(f"/tools/{tool['id']}")["file_ids"], api.originals()) == ([], 0)


@pytest.mark.slow
def test_another_accounts_files_cannot_be_kept_changed_or_deleted(api):
    owner, other = api.account("owner"), api.account("other")
    ids = owner.upload({"a.txt": b"a"}, DRAFT)
    before = owner.get("/files")
    assert other.post("/files/keep", {"file_ids": ids, "permanently": True})["missing"] == ids
    assert other.post("/files/delete", {"file_ids": ids})["missing"] == ids
    assert refusal(other.client.patch(f"/api/v1/files/{ids[0]}", json={"metadata": {}})) == (404, "not_found")
    assert owner.get("/files") == before


def test_a_save_from_an_older_tab_is_a_conflict_and_its_own_retry_is_not(api):
    first, second, third = api.upload({"a.txt": b"a", "b.txt": b"b", "c.txt": b"c"})
    tool = api.post("/tools", {"file_ids": [first, third]})
    path = f"/tools/{tool['id']}"
    api.client.patch(f"/api/v1/files/{first}", json={"metadata": {"year": 2024}})
    api.delete(f"/files/{third}")
    for _ in range(2):
        saved = api.client.patch(f"/api/v1{path}", json={"file_ids": [first, second], "if_version": 1})
        assert (tool["version"], saved.json()["version"]) == (1, 2)

    stale = details(api, "PATCH", path, json={"name": "Old tab", "file_ids": [first], "if_version": 1})

    assert stale == ("conflict", {"reason": "tool_changed", "version": 2})
    assert api.get(path) == saved.json()


@pytest.mark.slow
def test_a_retried_creation_makes_one_tool(api):
    first, second = api.account("first"), api.account("second")
    made = [first.post("/tools", {"idempotency_key": "k", "name": name}) for name in ("A", "A", "B")]
    assert made[0] == made[1]
    assert second.post("/tools", {"idempotency_key": "k"})["id"] != made[0]["id"]
    assert [(tool["id"], tool["name"]) for tool in first.get("/tools")["tools"]] == [(made[0]["id"], "B")]


def test_errors_give_their_facts_in_fields_on_request(start):
    api = start(max_file_bytes=10, quota_bytes=15)
    (known,) = api.upload({"a.txt": b"a" * 10})
    for path in ("/tools", "/runs"):
        missing = details(api, "POST", path, json={"file_ids": ["file_1", known, "file_2"]})
        assert missing == ("not_found", {"kind": "file", "ids": ["file_1", "file_2"]})
    assert details(api, "PATCH", "/tools/tool_1", json={}) == (
        "not_found",
        {"kind": "tool", "ids": ["tool_1"]},
    )
    assert details(api, "POST", "/tools", json={"mode": "x"}) == ("invalid_request", {"fields": ["mode"]})
    assert details(api, "POST", "/files/upload", files=parts({"big.txt": b"a" * 11})) == (
        "limit_exceeded",
        {"limit": "max_file_bytes", "maximum": 10, "file": "big.txt"},
    )
    assert details(api, "POST", "/files/upload", files=parts({"b.txt": b"b" * 10})) == (
        "quota_exceeded",
        {"limit": "quota_bytes", "maximum": 15, "used": 10},
    )


@pytest.mark.slow
def test_sql_cannot_be_turned_on_without_the_operator(start):
    tool_id, api = start(tables=True).tool({}, tables=True), start()
    for path, body in (("/tools", {"tables": True}), ("/runs", {"settings": {"tables": True}})):
        assert details(api, "POST", path, json=body) == ("invalid_request", {"fields": ["tables"]})
    assert api.client.patch(f"/api/v1/tools/{tool_id}", json={"name": "Renamed", "tables": True}).is_success


def test_an_archives_record_tells_of_its_members(start):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("notes/a.txt", "one\ntwo\n")
        writer.writestr("broken.pdf", "%PDF-1.7 and no more")
    (record,) = start().post("/files/upload", files=parts({"deal.zip": archive.getvalue()}))["files"]
    members = {member["name"]: (member["size"], member["lines"]) for member in record["members"]}
    assert members == {"deal.zip/notes/a.txt": (8, 2), "deal.zip/broken.pdf": (20, 0)}
    assert [(one["file"], one["code"]) for one in record["notices"]] == [
        ("deal.zip/broken.pdf", "unreadable")
    ]
