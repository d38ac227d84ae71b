"""Adding, removing and saving files, and what each leaves on the server."""

import re

import pytest

from tests.server.process import serve
from tests.web.driver import expect

pytestmark = pytest.mark.browser


def stored_names(server):
    return [file["name"] for file in server.get("/files", limit=1000)["files"]]


@pytest.fixture
def folder(tmp_path):
    for name in ("briefs/a.txt", "briefs/q1/été.txt", "briefs/.env", "briefs/.git/config"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"A walrus in {name}.\n")
    return tmp_path / "briefs"


@pytest.mark.parametrize("dropped", [True, False])
def test_folder_keeps_relative_names_and_leaves_hidden_files_out(modal, folder, dropped):
    if dropped:
        modal.drop(folder)
    else:
        modal.pick(folder, "add_folder")
    expect(modal.rows.locator("button.file-name")).to_have_text(["a.txt", "q1/été.txt"])
    expect(modal.page.get_by_text("2 hidden items left out.")).to_be_visible()
    assert {match["file"] for match in modal.search("walrus").json()["matches"]} == {"a.txt", "q1/été.txt"}


def test_large_folder_is_uploaded_whole_and_its_one_problem_is_easy_to_find(modal, tmp_path):
    for number in range(104):
        (tmp_path / f"note-{number}.txt").write_text(f"Walrus number {number}.\n")
    (tmp_path / "z.pdf").write_bytes(b"%PDF-1.4 and no more")
    modal.drop(tmp_path)
    expect(modal.page.locator(".files")).to_contain_text("105 files", timeout=120_000)
    expect(modal.rows).to_have_count(100)
    modal.button("Show more files").click()
    expect(modal.rows).to_have_count(105)
    modal.button("1 file needs attention").click()
    expect(modal.rows).to_contain_text(["z.pdf"])
    expect(modal.rows).to_have_count(1)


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


def test_same_file_twice_is_listed_once_and_a_namesake_is_kept(modal):
    modal.add({"twice.txt": "A walrus.\n"})
    modal.pick({"twice.txt": "A walrus.\n"})
    expect(modal.page.get_by_text("1 file already in the list.")).to_be_visible()
    modal.pick({"twice.txt": "Another walrus.\n"})
    expect(modal.rows.locator("button.file-name")).to_have_count(2)
    modal.rows.last.get_by_role("button").first.click()
    expect(modal.dialog).to_contain_text("Another walrus.")


def test_only_saved_files_stay_on_the_server(modal, server, eventually):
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
    eventually(lambda: ours.intersection(stored_names(server)) == {"kept.txt"})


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


def test_limits_and_an_outage_are_explained_and_lose_nothing(visit, tmp_path):
    with serve(tmp_path, max_file_bytes=2048, quota_bytes=3000) as server:
        modal = visit(server.url)
        modal.add({"large.txt": "x" * 2049, "fine.txt": "A walrus.\n" * 200})
        modal.add({"over-quota.txt": "y" * 2000})
        expect(modal.row("large.txt")).to_contain_text("over the limit of 2 KB")
        expect(modal.row("over-quota.txt").get_by_role("alert")).to_contain_text("quota")

        server.kill()
        modal.add({"late.txt": "A late walrus.\n"})
        expect(modal.row("late.txt")).to_contain_text("The server could not be reached.")
        modal.button("save").click()
        expect(modal.page.locator(".banner")).to_contain_text("The server could not be reached.")
        modal.assert_accessible()
        server.start()
        modal.row("late.txt").get_by_role("button", name="Try again").click()
        expect(modal.row("late.txt")).to_contain_text("1 line")
        tool = server.get(f"/tools/{modal.save()}")
        assert [file["name"] for file in tool["files"]] == ["fine.txt", "late.txt"]


def test_link_to_a_missing_tool_says_so_and_offers_a_new_one(visit, server):
    modal = visit(f"{server.url}/?tool=gone", "fr")
    expect(modal.page.get_by_role("alert")).to_contain_text("Cet outil ou ce fichier n’existe plus.")
    assert modal.save() != "gone"
