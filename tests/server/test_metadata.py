import json

import pytest

from file_search_api.store import schema
from tests.server.helpers import codes, details, refusal
from tests.server.process import parts

ACME = [{"key": "customer", "op": "eq", "value": "acme"}]
OTHER = [{"key": "customer", "op": "eq", "value": "other"}]


def upload(api, files, metadata, path="/files/upload"):
    return api.post(path, files=parts(files), data={"metadata": json.dumps(metadata)})["files"]


def two_customers(api, padding=0):
    """A tool with a file of each. With enough others, its runs share their list."""
    files = {"acme.txt": b"needle 1", "other.txt": b"needle 2"}
    ids = [file["id"] for file in upload(api, files, [{"customer": "acme"}, {"customer": "other"}])]
    more = api.upload({f"{number}.txt": b"hay" for number in range(padding)}) if padding else []
    return api.post("/tools", {"file_ids": ids + more})["id"], ids


@pytest.mark.slow
def test_metadata_keeps_its_types_and_is_replaced_whole(api):
    given = {"année": 2024, "ratio": 1.0, "signed": True, "code": "007"}
    records = upload(api, {"a.txt": b"a", "b.txt": b"b"}, given)
    stored = [api.get(f"/files/{record['id']}")["metadata"] for record in records]
    assert [json.dumps(one) for one in stored] == [json.dumps(given)] * 2
    changed = api.client.patch(f"/api/v1/files/{records[0]['id']}", json={"metadata": {"x": 1}}).json()
    assert changed == api.get(f"/files/{records[0]['id']}") == records[0] | {"metadata": {"x": 1}}


def test_wrong_metadata_or_encoding_is_explained_and_stores_nothing(start):
    api = start()
    for field, value, words in [
        ("metadata", "year=2024", "must be JSON"),
        ("metadata", "[" * 100_000, "must be JSON"),
        ("metadata", '{"tags": [1]}', "flat"),
        ("metadata", '{"x": NaN}', "finite"),
        ("metadata", "[{}, {}]", "2 items, for 1 files"),
        ("metadata", ["{}", "{}"], "twice"),
        ("encoding", "klingon", "no text encoding"),
    ]:
        response = api.client.post("/api/v1/files/upload", files=parts({"a.txt": b"a"}), data={field: value})
        assert (refusal(response), words in response.text) == ((422, "invalid_request"), True), response.text
    assert api.holds_nothing()
    (file_id,) = api.upload({"a.txt": b"a"})
    wrong = details(api, "PATCH", f"/files/{file_id}", json={"metadata": {"a": None}})
    assert wrong == ("invalid_request", {"fields": ["metadata"]})


def test_an_upload_may_name_its_encoding(start):
    api, files = start(), parts({"a.txt": "Договор\n".encode("koi8-r")})
    (record,) = api.post("/files/upload", files=files, data={"encoding": "KOI8-R"})["files"]
    assert (record["encoding"], codes(record)) == ("koi8-r", [])
    (other,) = api.post("/files/upload", files=files, data={"encoding": "cp1252"})["files"]
    run_id = api.run(file_ids=[other["id"], record["id"]], settings={"whole_files": True})
    assert [match["file_id"] for match in api.search(run_id, "Договор")["matches"]] == [record["id"]]


@pytest.mark.parametrize("padding", [0, pytest.param(40, marks=pytest.mark.slow)])
def test_a_change_reaches_tools_and_new_runs_but_no_run_that_has_started(start, backend, padding):
    api = start(**backend)
    tool_id, (_, other) = two_customers(api, padding)
    started, waiting = (api.run(tool_id=tool_id, filters=ACME) for _ in range(2))
    assert api.found(started, "needle") == ["acme.txt"]
    on_tool = f"/tools/{tool_id}/calls/file_search", {"query": "needle", "filters": ACME}
    assert len(api.post(*on_tool)["matches"]) == 1

    api.client.patch(f"/api/v1/files/{other}", json={"metadata": {"customer": "acme"}})

    assert len(api.post(*on_tool)["matches"]) == 2
    assert api.found(waiting, "needle") == ["acme.txt", "other.txt"]
    assert start(**backend).found(started, "needle") == ["acme.txt"]
    assert api.get(f"/runs/{started}")["files"][1]["metadata"] == {"customer": "other"}


@pytest.mark.slow
def test_what_runs_shared_under_a_filter_goes_with_the_last_of_them(start, backend):
    api = start(**backend)
    tool_id, _ = two_customers(api, padding=40)
    staying, leaving = (api.run(tool_id=tool_id, filters=filters) for filters in (ACME, OTHER))
    assert (api.found(staying, "needle"), api.found(leaving, "needle")) == (["acme.txt"], ["other.txt"])

    def shared_values():
        api.sweep()
        with api.store.database.read() as connection:
            return len(connection.execute(schema.list_values.select()).all())

    assert shared_values() == 2  # Each has other texts in view.
    api.delete(f"/runs/{leaving}")
    assert shared_values() == 1
    assert start(**backend).found(staying, "needle") == ["acme.txt"]


def test_reopening_a_run_never_widens_its_filter(api):
    body = {"id": "job", "tool_id": two_customers(api)[0]}
    api.run(**body, filters=ACME)
    for repeat in ({}, {"filters": []}, {"filters": ACME}):
        assert api.found(api.run(**body, **repeat), "needle") == ["acme.txt"]
    assert api.get("/runs/job")["filters"] == ACME
    assert refusal(api.client.post("/api/v1/runs", json=body | {"filters": OTHER})) == (409, "conflict")
    upload(api, {"late.txt": b"needle"}, {"customer": "other"}, "/runs/job/files")
    assert codes(api.search("job", "needle")) == []
    api.delete("/runs/job")
    assert refusal(api.client.post("/api/v1/runs", json=body)) == (410, "run_expired")


@pytest.mark.slow
def test_a_filter_that_no_file_could_meet_names_the_valid_keys(start):
    api = start()
    body = {"id": "job", "tool_id": two_customers(api)[0], "filters": [{"key": "client", "value": "acme"}]}
    response = api.client.post("/api/v1/runs", json=body)
    assert (refusal(response), "customer (string)" in response.text) == ((422, "invalid_arguments"), True)
    assert refusal(api.client.get("/api/v1/runs/job")) == (404, "not_found")


def test_the_same_file_counts_once_whatever_its_id_unless_its_metadata_differs(api):
    first, second, third = (upload(api, {"a.txt": b"needle"}, its)[0]["id"] for its in ({}, {}, {"v": 2}))
    tool = api.post("/tools", {"file_ids": [first, second]})
    assert [(file["id"], file["name"]) for file in tool["files"]] == [(first, "a.txt"), (second, "a.txt")]
    assert len(api.post(f"/tools/{tool['id']}/calls/file_search", {"query": "needle"})["matches"]) == 1
    run_id = api.run(tool_id=tool["id"], file_ids=[second, third])
    assert api.found(run_id, "needle") == ["a (2).txt", "a.txt"]
    (again,) = api.post(f"/runs/{run_id}/files", {"file_ids": [second]})["files"]
    assert (again["id"], codes(again), codes(api.search(run_id, "needle"))) == (first, [], [])
