"""What another tab, a deletion or a lost reply does to a draft."""

import pytest

from tests.web.driver import expect, pinned_names, stored_names

pytestmark = pytest.mark.browser


def tools_named(server, name):
    return [tool for tool in server.get("/tools", limit=1000)["tools"] if tool["name"] == name]


def test_upload_pinned_in_another_tab_outlives_its_own_tab(visit, server):
    first, second = visit(server.url), visit(server.url)
    first.add({"shared.txt": "a\n", "unshared.txt": "b\n"})
    first.add({"shared-trigger.txt": "c\n"}, "add_trigger")
    ours = [file for file in server.get("/files")["files"] if "shared" in file["name"]]
    # A tab that crashes leaves these to expire.
    assert [bool(file["temporary"] and file["expires_at"]) for file in ours] == [True] * 3
    second.button("Earlier uploads").click()
    for name in ("shared.txt", "shared-trigger.txt"):
        second.dialog.locator("label", has=second.page.get_by_text(name, exact=True)).click()
    second.button("close").click()
    tool_id = second.save()
    first.page.on("dialog", lambda dialog: dialog.accept())
    first.page.reload()
    first.until(lambda: "unshared.txt" not in stored_names(server))
    assert pinned_names(server, tool_id) == ["shared.txt", "shared-trigger.txt"]


def test_save_from_an_older_tab_is_refused_then_combined(visit, server):
    tool_id = server.tool({"base.txt": b"a\n", "dropped.txt": b"b\n"}, name="Shared")
    older, newer = (visit(f"{server.url}/?tool={tool_id}") for _ in range(2))
    older.add({"mine.txt": "c\n"})
    older.field("name").fill("Renamed")
    newer.add({"theirs.txt": "d\n"})
    newer.button("Remove dropped.txt").click()
    newer.choose("Keyword")
    newer.save()
    older.button("save").click()
    expect(older.banner).to_contain_text("changed elsewhere")
    older.assert_accessible()
    assert pinned_names(server, tool_id) == ["base.txt", "theirs.txt"]
    older.button("Combine both sets of changes").click()
    expect(older.names).to_have_text(["base.txt", "mine.txt", "theirs.txt"])
    expect(older.page.get_by_role("radio", name="Keyword")).to_be_checked()
    older.save()
    tool = server.get(f"/tools/{tool_id}")
    assert (tool["name"], tool["mode"], len(tool["files"])) == ("Renamed", "keyword", 3)


def test_save_whose_reply_is_lost_can_be_repeated(modal, server):
    def lose_reply(route):
        route.fetch()
        route.abort()

    for name in ("Made once", "Changed once"):
        modal.field("name").fill(name)
        modal.page.route(lambda url: "/api/v1/tools" in url, lose_reply, times=1)
        modal.button("save").click()
        expect(modal.banner).to_contain_text("could not be reached")
        tool_id = modal.save()
        assert [tool["id"] for tool in tools_named(server, name)] == [tool_id]


def test_link_to_a_missing_tool_says_so_and_offers_a_new_one(visit, server):
    modal = visit(f"{server.url}/?tool=gone", "fr")
    expect(modal.banner).to_contain_text("Cet outil n’existe pas")
    expect(modal.banner).not_to_contain_text("gone")
    assert modal.save() != "gone"


def test_deleting_the_open_tool_keeps_its_unsaved_uploads(visit, server):
    tool_id = server.tool({"old.txt": b"a\n"}, name="Doomed")
    modal = visit(f"{server.url}/?tool={tool_id}")
    modal.add({"fresh.txt": "b\n"})
    modal.button("tools").click()
    modal.button("Delete Doomed").click()
    expect(modal.dialog).to_contain_text("your unsaved changes stay in the form")
    modal.button("Delete").click()
    expect(modal.button("Delete Doomed")).to_have_count(0)
    modal.button("close").click()
    new_id = modal.save()
    assert new_id != tool_id
    assert pinned_names(server, new_id) == ["old.txt", "fresh.txt"]


def test_file_deleted_elsewhere_is_marked_and_can_be_sent_again_or_left_out(visit, server):
    tool_id = server.tool({"kept.txt": b"a\n", "lost.txt": b"b\n"})
    modal = visit(f"{server.url}/?tool={tool_id}")
    modal.add({"resent.txt": "c\n"})
    ids = [file["id"] for file in server.get("/files")["files"] if file["name"] in ("lost.txt", "resent.txt")]
    server.post("/files/delete", {"file_ids": ids})
    modal.button("save").click()
    expect(modal.banner).to_contain_text("2 files were deleted elsewhere")
    expect(modal.row("lost.txt")).to_contain_text("The server no longer has this file.")
    assert not any(one in modal.page.locator(".card").text_content() for one in ids)
    modal.button("Upload it again").click()
    expect(modal.row("resent.txt")).to_contain_text("1 line")
    modal.button("save").click()
    modal.button("Save without it").click()
    expect(modal.state).to_have_text("Saved without 1 file")
    assert pinned_names(server, tool_id) == ["kept.txt", "resent.txt"]


def test_tool_deleted_elsewhere_can_be_saved_as_a_new_one(visit, server):
    tool_id = server.tool({"a.txt": b"a\n"}, name="Phoenix")
    modal = visit(f"{server.url}/?tool={tool_id}")
    modal.choose("Keyword")
    server.delete(f"/tools/{tool_id}")
    modal.button("save").click()
    expect(modal.banner).to_contain_text("this tool was deleted elsewhere")
    expect(modal.banner).not_to_contain_text(tool_id)
    modal.button("Save as a new tool").click()
    expect(modal.state).to_have_text("Saved")
    (tool,) = tools_named(server, "Phoenix")
    assert (tool["mode"], len(tool["file_ids"]), tool["id"] in modal.page.url) == ("keyword", 1, True)


@pytest.mark.parametrize("action", ["Delete wanted.txt", "Delete 1 unused file (2 B)"])
def test_earlier_upload_that_another_tab_has_just_pinned_is_not_deleted(visit, server, action):
    (file_id,) = server.upload({"wanted.txt": b"a\n"})
    server.upload({f"filler-{number}.txt": b"a\n" for number in range(8)})
    first, second = visit(server.url), visit(server.url)
    for modal in (first, second):
        modal.button("Earlier uploads").click()
        modal.dialog.get_by_label("Filter by name").fill("wanted.txt")
    first.button(action).click()
    expect(first.dialog).to_contain_text("No tool pins")
    second.dialog.get_by_role("checkbox").check()
    second.button("close").click()
    tool_id = second.save("Latecomer")
    first.button("Delete").click()
    expect(first.dialog.get_by_role("alert")).to_contain_text("Not deleted")
    expect(first.dialog).to_contain_text("Pinned by “Latecomer”")
    assert pinned_names(server, tool_id) == ["wanted.txt"]

    first.button("Delete wanted.txt").click()
    first.button("Delete").click()
    first.until(lambda: server.client.get(f"/api/v1/files/{file_id}").status_code == 404)


def test_bar_never_says_saved_after_a_blocked_or_lost_save(visit, server):
    def lose_reply(route):
        route.fetch()
        route.abort()

    modal = visit(f"{server.url}/?tool={server.tool({'a.txt': b'a'}, name='Before')}")
    modal.page.get_by_text("More settings").click()
    pages = modal.page.get_by_label("Pages per PDF")
    pages.fill("0")
    modal.button("save").click()
    expect(modal.state).to_have_text("Not saved: a setting is not valid")
    pages.fill("20")
    expect(modal.state).to_have_text("Saved")

    modal.field("name").fill("After")
    modal.page.route(lambda url: "/api/v1/tools" in url, lose_reply, times=1)
    modal.button("save").click()
    expect(modal.banner).to_contain_text("could not be reached")
    modal.field("name").fill("Before")
    expect(modal.state).to_have_text("Not saved")
