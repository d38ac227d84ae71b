from hashlib import sha256

import pytest

from tests.server.helpers import MARKET, codes, refusal
from tests.server.process import parts

UPLOAD = "/api/v1/files/upload"
BOUNDARY = {"Content-Type": "multipart/form-data; boundary=B"}
LONG = b"".join(b"line %d of a long file\n" % number for number in range(20_000))


def part(disposition, data=b"text"):
    return b"--B\r\nContent-Disposition: form-data; " + disposition + b"\r\n\r\n" + data + b"\r\n"


GOOD, END = part(b'name="file"; filename="good.txt"'), b"--B--\r\n"


def test_an_upload_says_what_was_read_of_each_file(api):
    pdf = (MARKET / "hosting-agreement.pdf").read_bytes()
    files = {"notes/été.txt": b"un\r\ndeux\r\n", "long.txt": LONG, "deal.pdf": pdf}
    files |= {"broken.pdf": pdf[:300], "empty.txt": b""}
    records = api.post("/files/upload", files=parts(files))["files"]

    assert [(r["name"], r["size"], r["sha256"]) for r in records] == [
        (name, len(data), sha256(data).hexdigest()) for name, data in files.items()
    ]
    assert [codes(record) for record in records] == [[], ["truncated"], [], ["unreadable"], ["skipped"]]
    assert (records[0]["lines"], records[0]["pages"]) == (2, None)
    assert (records[2]["format"], records[2]["pages"], records[2]["total_pages"]) == ("pdf", 3, 3)
    for record, data in zip(records, files.values(), strict=True):
        assert api.get(f"/files/{record['id']}") == record
        assert api.client.get(f"/api/v1/files/{record['id']}/content").content == data


def test_a_download_is_an_attachment_whatever_it_holds(api):
    (file_id,) = api.upload({'dir/é"<b>;.html': b"<script>alert(1)</script>"})
    headers = api.client.get(f"/api/v1/files/{file_id}/content").headers
    assert headers["content-type"] == "application/octet-stream"
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["content-disposition"] == (
        "attachment; filename=\"___b__.html\"; filename*=UTF-8''%C3%A9%22%3Cb%3E%3B.html"
    )


def test_names_are_labels_made_safe(api):
    names = {
        b"../../etc/a.txt": "etc/a.txt",
        b"/root\\\\b.txt": "root/b.txt",
        b"nul\x00.txt": "nul\ufffd.txt",
        b"": "unnamed",
        b"caf\xe9.txt": "café.txt",
        b"x" * 1_000 + b".txt": "…" + "x" * 250 + ".txt",
    }
    body = b"".join(part(b'name="file"; filename="%s"' % name) for name in names) + END
    records = api.post("/files/upload", content=body, headers=BOUNDARY)["files"]
    assert [record["name"] for record in records] == list(names.values())


def test_lists_are_paged_newest_first(api):
    file_ids = api.upload({f"{number}.txt": b"same" for number in range(5)})
    tool_ids = [api.tool({}) for _ in range(4)]
    for kind, ids in (("files", file_ids), ("tools", tool_ids)):
        seen, cursor = [], ""
        while cursor is not None:
            page = api.get(f"/{kind}", limit=2, cursor=cursor)
            assert page[kind]
            seen, cursor = seen + [record["id"] for record in page[kind]], page["next_cursor"]
        assert seen == ids[::-1]


def test_a_broken_upload_is_explained_and_leaves_nothing(api):
    cases = [
        (GOOD + part(b'name="file"; filename="cut.txt"'), BOUNDARY, "cut short"),
        (GOOD + b"--B\r\nno colon\r\n\r\n" + END, BOUNDARY, "malformed"),
        (GOOD + part(b'name="file"') + END, BOUNDARY, "have a filename"),
        (GOOD + part(b'name="files"; filename="a.txt"') + END, BOUNDARY, "field `file`"),
        (part(b'name="purpose"') + END, BOUNDARY, "holds no file"),
        (GOOD + END, {"Content-Type": "multipart/form-data"}, "no boundary"),
        (b"{}", {"Content-Type": "application/json"}, "not multipart"),
        (b"", {}, "not multipart"),
    ]
    for body, headers, words in cases:
        response = api.client.post(UPLOAD, content=body, headers=headers)
        assert refusal(response) == (422, "invalid_request")
        assert words in response.json()["message"]
    assert api.holds_nothing()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"fits.txt": b"a" * 1_000, "big.txt": b"a" * 1_001}, "big.txt is over the limit of 1,000 bytes"),
        ({f"{number}.txt": b"a" * 1_000 for number in range(200)}, "max_upload_bytes"),
        ({f"{number}": b"" for number in range(1_001)}, "1,000 files"),
    ],
)
def test_an_oversized_upload_names_its_limit_and_leaves_nothing(start, files, words):
    api = start(max_file_bytes=1_000, max_upload_bytes=150_000)
    body = b"".join(part(b'name="file"; filename="%s"' % name.encode(), data) for name, data in files.items())
    for content in (body + END, iter([body, END])):  # With a declared length, then without.
        response = api.client.post(UPLOAD, content=content, headers=BOUNDARY)
        assert refusal(response) == (413, "limit_exceeded")
        assert words in response.json()["message"]
    assert api.holds_nothing()


def test_the_quota_is_each_accounts_own_and_comes_back_on_deletion(start, backend):
    app = start(**backend, quota_bytes=100)
    first, second = app.account("first"), app.account("second")
    (file_id,) = first.upload({"a.txt": b"a" * 100})
    assert refusal(first.client.post(UPLOAD, files=parts({"b.txt": b"b"}))) == (413, "quota_exceeded")
    assert app.originals() == 1
    second.upload({"b.txt": b"b"})
    first.delete(f"/files/{file_id}")
    first.upload({"b.txt": b"b"})


def test_ever_new_cuts_cannot_get_round_the_quota(start, backend):
    api = start(**backend, quota_bytes=2 * len(LONG))
    tool_id = api.tool({"long.txt": LONG})
    cuts = range(100_000, 400_000, 20_000)
    replies = [api.client.patch(f"/api/v1/tools/{tool_id}", json={"max_text_bytes": cut}) for cut in cuts]
    assert [reply.status_code for reply in replies[:4]] == [200] * 4
    assert refusal(replies[-1]) == (413, "quota_exceeded")


def test_equal_bytes_are_stored_and_parsed_once_and_go_with_their_last_file(api, parser):
    first, second = api.upload({"a.txt": b"same"}) + api.upload({"b.txt": b"same"})
    assert (api.originals(), parser.names) == (1, ["a.txt"])
    api.delete(f"/files/{first}")
    assert api.client.get(f"/api/v1/files/{second}/content").content == b"same"
    api.delete(f"/files/{second}")
    assert api.holds_nothing()
    assert refusal(api.client.get(f"/api/v1/files/{second}")) == (404, "not_found")


def test_deleting_a_file_unpins_it_while_live_runs_keep_it(api):
    tool_id = api.tool({"gone.txt": b"needle", "kept.txt": b"needle too"})
    gone, kept = api.get(f"/tools/{tool_id}")["file_ids"]
    call = f"/tools/{tool_id}/calls/file_search"
    assert len(api.post(call, {"query": "needle"})["matches"]) == 2
    before = api.run(tool_id=tool_id)

    api.delete(f"/files/{gone}")

    assert api.get(f"/tools/{tool_id}")["file_ids"] == [kept]
    assert [file["id"] for file in api.get("/files")["files"]] == [kept]
    assert [match["file"] for match in api.post(call, {"query": "needle"})["matches"]] == ["kept.txt"]
    assert api.found(api.run(tool_id=tool_id), "needle") == ["kept.txt"]
    assert api.found(before, "needle") == ["gone.txt", "kept.txt"]
    assert api.originals() == 2
    api.delete(f"/runs/{before}")
    assert api.originals() == 1


def test_files_are_listed_by_their_uploader_s_label(api):
    api.upload({"mine.txt": b"a"}, "/files/upload?origin=sync:7")
    api.upload({"other.txt": b"b"})
    (file,) = api.get("/files", origin="sync:7")["files"]
    assert (file["name"], file["origin"]) == ("mine.txt", "sync:7")
