import jsonschema

from file_search import FileSearch
from file_search.settings import NodeSettings
from file_search.tools import TOOLS
from tests.server.helpers import codes, refusal

LONG = b"filler line\n" * 20_000 + b"the needle is last\n"


def test_a_tool_reports_its_own_cuts(api):
    (file_id,) = api.upload({"long.txt": LONG})
    tool = api.post("/tools", {"name": "Briefs", "file_ids": [file_id], "mode": "keyword"})
    path, query = f"/tools/{tool['id']}", {"query": "needle"}
    assert codes(tool) == codes(tool["files"][0]) == ["truncated"]
    assert api.post(f"{path}/calls/file_search", query)["matches"] == []

    whole = api.client.patch(f"/api/v1{path}", json={"whole_files": True}).json()

    assert (whole["name"], whole["mode"], whole["file_ids"]) == ("Briefs", "keyword", [file_id])
    assert (whole["notices"], whole["files"][0]["lines"]) == ([], 20_001)
    assert api.get(path) == whole
    assert api.post(f"{path}/calls/file_search", query)["matches"][0]["line_number"] == 20_001
    assert codes(api.get(f"/files/{file_id}")) == ["truncated"]


def test_pinned_files_keep_their_order_and_get_the_names_that_searches_use(api):
    first, second = api.upload({"a.txt": b"one"}) + api.upload({"a.txt": b"two"})
    tool = api.post("/tools", {"file_ids": [second, first, second]})
    assert [(file["id"], file["name"]) for file in tool["files"]] == [(second, "a.txt"), (first, "a (2).txt")]
    assert api.get("/tools")["tools"][0]["file_ids"] == [second, first]
    (match,) = api.post(f"/tools/{tool['id']}/calls/file_search", {"query": "one"})["matches"]
    assert (match["file"], match["file_id"]) == ("a (2).txt", first)
    assert api.client.patch(f"/api/v1/tools/{tool['id']}", json={"file_ids": []}).json()["files"] == []


def test_a_wrong_tool_is_explained_and_not_saved(start, backend):
    api = start(**backend, max_run_files=2, max_run_text_bytes=20)
    ids = api.upload({"a.txt": b"a" * 15, "b.txt": b"b" * 15, "c.txt": b"c"})
    cases = [
        ({"mode": "semantic"}, 422, "mode"),
        ({"fuzzy_threshold": 2}, 422, "fuzzy_threshold"),
        ({"whole_file": True}, 422, "whole_file"),
        ({"name": "a\0b"}, 422, "name"),
        ({"file_ids": ["file_\0"]}, 404, "no file"),
        ({"file_ids": ids}, 413, "max_run_files"),
        ({"file_ids": ids[:2]}, 413, "max_run_text_bytes"),
    ]
    for body, status, words in cases:
        response = api.client.post("/api/v1/tools", json=body)
        assert (refusal(response)[0], words in response.json()["message"]) == (status, True), body
    assert api.get("/tools")["tools"] == []


def test_a_body_that_is_not_json_is_explained(start):
    api = start()
    as_json = {"Content-Type": "application/json"}
    for content, headers, status, words in [
        (b"{", as_json, 422, "not valid JSON"),
        (b"\xff\xfe\xfd", as_json, 422, ""),
        (b"[" * 100_000, as_json, 422, ""),
        (b'{"name": "\\ud800"}', as_json, 422, "name"),
        (b'{"\\ud800": 1}', as_json, 422, ""),
        (b"{}", {"Content-Type": "application/x-www-form-urlencoded"}, 422, "application/json"),
        (b" " * 2_000_000, as_json, 413, "1,048,576 bytes"),
        (b" " * 2_000_000, {"Content-Type": "multipart/form-data; boundary=B"}, 413, "1,048,576 bytes"),
    ]:
        response = api.client.post("/api/v1/tools", content=content, headers=headers)
        assert (refusal(response)[0], words in response.json()["message"]) == (status, True), response.text


def test_deleting_a_tool_leaves_its_files_and_runs(api):
    tool_id = api.tool({"a.txt": b"needle"})
    run_id = api.run(tool_id=tool_id)
    api.delete(f"/tools/{tool_id}")
    assert refusal(api.client.get(f"/api/v1/tools/{tool_id}")) == (404, "not_found")
    assert len(api.get("/files")["files"]) == 1
    assert api.found(run_id, "needle") == ["a.txt"]


def test_a_tools_own_description_has_its_offered_calls_and_they_work(start):
    api = start()
    for navigation in (False, True):
        description = api.get(f"/tools/{api.tool({'a.txt': b'needle'}, navigation=navigation)}/openapi.json")
        operations = [path["post"] for path in description["paths"].values()]
        assert [
            {
                "name": operation["operationId"],
                "description": operation["description"],
                "parameters": operation["requestBody"]["content"]["application/json"]["schema"],
            }
            for operation in operations
        ] == FileSearch(navigation=navigation).tool_schemas()
    reply = api.client.post(description["servers"][0]["url"] + "/calls/file_search", json={"query": "needle"})
    schema = operations[0]["responses"]["200"]["content"]["application/json"]["schema"]
    jsonschema.validate(reply.json(), {**schema, "components": description["components"]})
    assert reply.json()["matches"][0]["file"] == "a.txt"


def test_the_manifest_is_a_form_that_saves_a_tool(start):
    api = start(max_file_bytes=123)
    manifest = api.get("/nodes/file_search")
    defaults = {field["name"]: field["default"] for field in manifest["fields"]}
    assert defaults == {"file_ids": [], **NodeSettings().model_dump(mode="json")}
    assert api.post("/tools", defaults).items() >= defaults.items()
    assert all(field["help"]["en"] != field["help"]["fr"] for field in manifest["fields"])
    assert [(tool["name"], tool["navigation"]) for tool in manifest["tools"]] == [
        (name, name in ("list_files", "read_file", "grep_files")) for name in TOOLS
    ]
    assert manifest["limits"]["max_file_bytes"] == 123
