"""Adding, removing and saving files, and what each leaves on the server."""

import re

import pytest

from tests.web.driver import expect, stored_names

pytestmark = pytest.mark.browser


@pytest.fixture
def folder(tmp_path):
    left_out = [
        ".env",
        ".git/config",
        "node_modules/b/c.md",
        "py/pyvenv.cfg",
        "py/lib/d.py",
        "q1/a.txt~",
        "A.BAK",
    ]
    for name in ("a.txt", "q1/été.txt", *left_out):
        (tmp_path / "briefs" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "briefs" / name).write_text(f"A walrus in {name}.\n")
    return tmp_path / "briefs"


@pytest.mark.parametrize("dropped", [True, False])
def test_folder_names_its_files_and_what_it_leaves_out(modal, folder, dropped):
    names = ["briefs/a.txt", "briefs/q1/été.txt"]
    if dropped:
        modal.drop(folder)
    else:
        modal.pick(folder, "add_folder")
    expect(modal.rows.locator("button.file-name")).to_have_text(names)
    notes = modal.page.locator(".files .notes")
    expect(notes).to_contain_text("hidden: briefs/.env, briefs/.git.")
    expect(notes).to_contain_text("dependencies: briefs/node_modules, briefs/py.")
    expect(notes).to_contain_text("backups: briefs/A.BAK, briefs/q1/a.txt~.")
    assert {match["file"] for match in modal.search("walrus").json()["matches"]} == set(names)


def test_file_dropped_on_the_trigger_is_not_pinned(modal, folder):
    modal.drop(folder / "a.txt", on=".trigger")
    expect(modal.panel.locator(".file")).to_contain_text("1 line")
    expect(modal.rows).to_have_count(0)


def test_upload_shows_progress_holds_back_saving_and_can_be_cancelled(modal, server):
    modal.add({f"{number}.txt": "a\n" for number in range(9)})
    network = modal.page.context.new_cdp_session(modal.page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 50_000}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    modal.pick({"slow.txt": b"walrus\n" * 600_000})
    expect(modal.row("slow.txt").get_by_role("progressbar")).to_have_attribute(
        "value", re.compile(r"^0\.\d+")
    )
    expect(modal.row("slow.txt")).to_be_in_viewport()
    expect(modal.page.locator(".save-state")).to_contain_text("9 / 10")
    expect(modal.button("save")).to_be_disabled()
    modal.button("Remove slow.txt").click()
    expect(modal.button("save")).to_be_enabled()
    assert "slow.txt" not in stored_names(server)


def test_only_saved_files_stay_on_the_server(modal, server):
    modal.add({"kept.txt": "a\n", "removed.txt": "b\n"})
    modal.button("Remove removed.txt").click()
    modal.add({"trigger.txt": "c\n"}, "add_trigger")
    modal.save()
    modal.add({"abandoned.txt": "d\n"})
    warnings = []
    modal.page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    modal.page.reload()
    assert warnings == ["beforeunload"]
    expect(modal.rows).to_have_count(1)
    ours = {"kept.txt", "removed.txt", "trigger.txt", "abandoned.txt"}
    modal.until(lambda: ours.intersection(stored_names(server)) == {"kept.txt"})


def test_saved_tool_is_untouched_until_saved_again(visit, server):
    tool_id = server.tool({"live.txt": b"A walrus.\n" * 50}, name="Live")
    before = server.get(f"/tools/{tool_id}")
    modal = visit(f"{server.url}/?tool={tool_id}")
    modal.page.get_by_text("More settings").click()
    modal.page.locator("#max_text_bytes").fill("100")
    modal.page.locator("#max_text_bytes").blur()
    expect(modal.row("live.txt")).to_contain_text("Only the first 10 lines can be searched.")
    assert modal.search("walrus").json()["total_keyword_matches"] == 10
    modal.button("Remove live.txt").click()
    expect(modal.panel).to_contain_text("Nothing to search yet")
    modal.button("tools").click()
    modal.button("new").click()
    modal.button("Cancel").click()
    modal.button("close").click()
    assert server.get(f"/tools/{tool_id}") == before

    modal.page.locator("#fuzzy_threshold").fill("7")
    modal.button("save").click()
    expect(modal.page.locator("#fuzzy_threshold")).to_be_focused()
    modal.page.locator("#fuzzy_threshold").fill("0.7")
    assert modal.save() == tool_id
    after = server.get(f"/tools/{tool_id}")
    assert (after["file_ids"], after["max_text_bytes"], after["fuzzy_threshold"]) == ([], 100, 0.7)


def test_earlier_upload_can_be_pinned_and_it_and_the_tool_deleted(modal, server):
    (file_id,) = server.upload({"earlier.txt": b"A walrus.\n"})
    modal.button("Earlier uploads").click()
    modal.dialog.get_by_role("checkbox", name="earlier.txt").check()
    modal.assert_accessible()
    modal.button("close").click()
    tool_id = modal.save("Short-lived")
    assert server.get(f"/tools/{tool_id}")["file_ids"] == [file_id]

    modal.button("tools").click()
    modal.button("Delete Short-lived").click()
    modal.button("Delete").click()
    expect(modal.field("name")).to_have_value("")
    assert server.client.get(f"/api/v1/tools/{tool_id}").status_code == 404
    modal.button("Earlier uploads").click()
    modal.button("Delete earlier.txt").click()
    modal.button("Delete").click()
    expect(modal.button("Delete earlier.txt")).to_have_count(0)
    assert "earlier.txt" not in stored_names(server)


def test_earlier_uploads_name_their_tools_and_the_unused_go_together(visit, server):
    server.tool({"bulk-pinned.txt": b"a\n"}, name="Holder")
    server.upload({f"bulk-{number}.txt": b"b\n" for number in range(8)} | {"spared.txt": b"c\n"})
    modal = visit(server.url)
    modal.button("Earlier uploads").click()
    modal.dialog.get_by_label("Filter by name").fill("bulk-")
    expect(modal.dialog.locator(".choice", has_text="bulk-pinned")).to_contain_text("Pinned by “Holder”")
    modal.button("Delete bulk-pinned.txt").click()
    expect(modal.dialog).to_contain_text("It will be removed from “Holder”.")
    modal.button("Cancel").click()
    modal.button("Delete 8 unused files (16 B)").click()
    modal.assert_accessible()
    modal.button("Delete").click()
    expect(modal.dialog.locator(".choice")).to_have_count(1)
    left = stored_names(server)
    assert [name for name in left if name.startswith("bulk-")] == ["bulk-pinned.txt"]
    assert "spared.txt" in left


def test_double_click_removes_one_file_and_undo_brings_it_back(modal):
    modal.add({name: f"{name}\n" for name in ("a.txt", "b.txt", "c.txt")})
    modal.button("Remove a.txt").dblclick()
    expect(modal.names).to_have_text(["b.txt", "c.txt"])
    modal.assert_accessible()
    modal.button("Undo the removal of a.txt").click()
    expect(modal.names).to_have_text(["a.txt", "b.txt", "c.txt"])
    assert modal.search("a.txt").json()["matches"][0]["file"] == "a.txt"


def test_enter_twice_on_read_whole_files_removes_nothing(modal):
    modal.add({"long.txt": "A walrus.\n" * 21_000, "short.txt": "a\n"})
    modal.button("lift").focus()
    modal.page.keyboard.press("Enter")
    modal.page.keyboard.press("Enter")
    expect(modal.row("long.txt")).to_contain_text("21,000 lines")
    modal.page.keyboard.press("Enter")
    expect(modal.names).to_have_text(["long.txt", "short.txt"])


def test_long_list_is_dense_worst_first_filtered_and_one_row_for_tab(visit, server):
    files = {f"note-{number:03}.txt": b"A walrus.\n" for number in range(198)}
    files |= {"x-cut.txt": b"A walrus.\n" * 21_000, "z-broken.pdf": b"%PDF-1.4 and no more"}
    modal = visit(f"{server.url}/?tool={server.tool(files)}", viewport={"width": 1280, "height": 900})
    page, keys = modal.page, modal.page.keyboard
    expect(modal.names).to_contain_text(["z-broken.pdf", "x-cut.txt", "note-000.txt"])
    expect(modal.rows.nth(8)).to_be_in_viewport(ratio=0.9)
    expect(page.locator(".files .notes")).to_contain_text("1 file is searched only in part.")

    modal.button("2 files need attention").focus()
    for _ in range(5):
        keys.press("Tab")
    expect(page.get_by_role("radio", name="Both")).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("ArrowDown")
    expect(modal.button("x-cut.txt")).to_be_focused()
    modal.button("Show more files").click()
    expect(modal.rows).to_have_count(200)

    modal.button("2 files need attention").click()
    expect(modal.names).to_have_text(["z-broken.pdf", "x-cut.txt"])
    modal.button("Remove 1 file that cannot be searched").click()
    expect(modal.names).to_have_text(["x-cut.txt"])
    modal.button("Bring back 1 file").click()
    modal.button("Show all files").click()
    page.get_by_role("searchbox", name="Filter by name").fill("NOTE-19")
    expect(modal.rows).to_have_count(8)
    modal.assert_accessible()
    modal.button("Remove 8 files shown").click()
    expect(page.locator(".total")).to_contain_text("192 files")
    modal.button("Bring back 8 files").click()
    expect(modal.state).to_have_text("Saved")
