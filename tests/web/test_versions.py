"""A file dropped again, and files of one name."""

import pytest

from tests.web.driver import PHONE, expect, pdf, pinned_names

pytestmark = pytest.mark.browser


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def hits(modal, query):
    return {(match["file"], match["snippet"]) for match in modal.search(query).json()["matches"]}


def test_newer_file_replaces_the_old_by_default_and_keeps_its_metadata(visit, server):
    tool_id = server.tool({"prices.txt": b"The price is 10.\n", "other.txt": b"a\n"})
    old_id = server.get(f"/tools/{tool_id}")["file_ids"][0]
    server.client.patch(f"/api/v1/files/{old_id}", json={"metadata": {"year": 2024}})
    modal = visit(f"{server.url}/?tool={tool_id}")
    modal.pick({"prices.txt": "The price is 12.\n"})
    expect(modal.button("Replace")).to_be_focused()
    modal.assert_accessible()
    modal.page.keyboard.press("Enter")
    expect(modal.page.get_by_text("1 file replaced.")).to_be_visible()
    modal.save()
    assert pinned_names(server, tool_id) == ["prices.txt", "other.txt"]
    assert server.get(f"/tools/{tool_id}")["files"][0]["metadata"] == {"year": 2024}
    found = server.post(f"/tools/{tool_id}/calls/file_search", {"query": "price"})["matches"]
    assert [match["snippet"] for match in found] == ["The price is 12."]

    modal.pick({"prices.txt": "The price is 12.\n"})
    modal.button("Replace").click()
    expect(modal.page.get_by_text("1 file already in the list.")).to_be_visible()
    expect(modal.state).to_have_text("Saved")


def test_old_file_stays_if_its_replacement_is_refused(modal):
    modal.add({"prices.txt": "The price is 10.\n"})
    refusal = {"error": "quota_exceeded", "message": "Full."}
    modal.page.route("**/files/upload*", lambda route: route.fulfill(status=413, json=refusal))
    modal.pick({"prices.txt": "The price is 12.\n"})
    modal.button("Replace").click()
    expect(modal.rows.last).to_contain_text("Your storage is full.")
    assert hits(modal, "price") == {("prices.txt", "The price is 10.")}
    expect(modal.panel).to_contain_text("1 listed file is not on the server")


def test_names_in_the_list_are_those_that_the_agent_sees(modal):
    modal.add({"prices.txt": "Price 10\n"})
    modal.pick({"prices.txt": "Price 12\n"})
    modal.button("Keep both").click()
    expect(modal.names).to_have_text(["prices.txt", "prices (2).txt"])
    modal.pick({"prices.txt": "Price 14\n"}, "add_trigger")
    expect(modal.panel.locator(".file-name")).to_have_text("prices (3).txt")
    modal.button("Remove prices.txt").click()
    expect(modal.names).to_have_text(["prices.txt"])
    expect(modal.panel.locator(".file-name")).to_have_text("prices (2).txt")
    assert hits(modal, "price") == {("prices.txt", "Price 12"), ("prices (2).txt", "Price 14")}


def test_folders_keep_their_identity_and_one_dropped_again_asks_once(modal, tmp_path):
    names = ["2023/a.txt", "2023/b.txt", "2024/a.txt", "2024/b.txt"]
    write(tmp_path, dict.fromkeys(names, "Price 10\n"))
    modal.drop(tmp_path / "2023", tmp_path / "2024")
    expect(modal.names).to_have_text(names)
    modal.settle()
    write(tmp_path, dict.fromkeys(["2024/a.txt", "2024/b.txt", "2024/c.txt"], "Price 12\n"))
    modal.drop(tmp_path / "2024")
    expect(modal.dialog).to_contain_text("Replace 2 files?")
    modal.button("Replace").click()
    expect(modal.page.get_by_text("2 files replaced.")).to_be_visible()
    modal.settle()
    assert hits(modal, "price") == {
        (name, "Price 10" if name.startswith("2023") else "Price 12") for name in [*names, "2024/c.txt"]
    }


def test_folder_replaces_its_files_that_were_pinned_without_its_name(visit, server, tmp_path):
    modal = visit(f"{server.url}/?tool={server.tool({'a.txt': b'old', 'q1/b.txt': b'old'})}")
    write(tmp_path, {"briefs/a.txt": "new", "briefs/q1/b.txt": "new"})
    expect(modal.rows).to_have_count(2)
    modal.drop(tmp_path / "briefs")
    modal.button("Replace").click()
    expect(modal.names).to_have_text(["briefs/a.txt", "briefs/q1/b.txt"])


@pytest.mark.parametrize("price", ["12", "14"])
def test_replace_after_keep_both_leaves_one_version(visit, server, price):
    both = [*server.upload({"prices.txt": b"Price 10\n"}), *server.upload({"prices.txt": b"Price 12\n"})]
    unrelated = server.upload({"prices (7).txt": b"Other\n"})
    modal = visit(f"{server.url}/?tool={server.post('/tools', {'file_ids': both + unrelated})['id']}")
    modal.replace({"prices.txt": f"Price {price}\n"})
    expect(modal.names).to_have_text(["prices.txt", "prices (7).txt"])
    assert hits(modal, '"Price 1"') == {("prices.txt", f"Price {price}")}


def test_loose_file_may_replace_one_in_a_folder_and_the_user_says_which(visit, server):
    names = ["2023/a.txt", "2024/a.txt", "2024/invoice.txt"]
    modal = visit(f"{server.url}/?tool={server.tool(dict.fromkeys(names, b'Price 10'))}")
    expect(modal.rows).to_have_count(3)
    modal.pick({"invoice.txt": "Price 12", "a.txt": "Price 14"})
    expect(modal.dialog.get_by_label("2024/invoice.txt, by invoice.txt")).to_be_checked()
    expect(modal.dialog.get_by_role("checkbox", checked=False)).to_have_count(2)
    modal.dialog.get_by_label("2024/a.txt, by a.txt").check()
    modal.assert_accessible()
    modal.button("Replace").click()
    expect(modal.page.get_by_text("2 files replaced.")).to_be_visible()
    assert hits(modal, "price") == set(zip(names, ["Price 10", "Price 14", "Price 12"], strict=True))


def test_replace_names_other_tools_spares_a_readable_file_and_can_be_undone(visit, server):
    tool_id = server.tool({"terms.pdf": pdf([["Price 10"]])})
    server.post("/tools", {"name": "Sales", "file_ids": server.get(f"/tools/{tool_id}")["file_ids"]})
    modal = visit(f"{server.url}/?tool={tool_id}")
    expect(modal.rows).to_have_count(1)
    modal.pick({"terms.pdf": b"%PDF-1.4 and no more"})
    expect(modal.dialog).to_contain_text("“Sales” will keep the old version")
    modal.button("Replace").click()
    expect(modal.page.get_by_text("“terms.pdf” was not replaced")).to_be_visible()
    expect(modal.state).to_have_text("Saved")

    modal.replace({"terms.pdf": pdf([["Price 12"]])})
    assert hits(modal, "price") == {("terms.pdf", "Price 12")}
    modal.button("Undo the removal of terms.pdf").click()
    expect(modal.state).to_have_text("Saved")
    assert hits(modal, "price") == {("terms.pdf", "Price 10")}


def test_file_is_read_again_in_the_encoding_that_the_user_names(visit, server):
    modal = visit(f"{server.url}/?tool={server.tool({'a.txt': 'Prix: été'.encode('cp850')})}")
    modal.button("Name the encoding").click()
    modal.dialog.get_by_label("Encoding", exact=True).fill("cp850")
    modal.assert_accessible()
    modal.button("Read again").click()
    expect(modal.rows).to_contain_text(["Read as cp850."])
    assert hits(modal, "prix") == {("a.txt", "Prix: été")}


def test_replaced_row_of_a_long_list_keeps_its_name_on_a_phone(visit, server):
    tool_id = server.tool({f"{number}.txt": b"old" for number in range(10)})
    modal = visit(f"{server.url}/?tool={tool_id}", viewport=PHONE)
    modal.replace({"1.txt": "new"})
    row = modal.page.locator(".removed")
    name, hint, undo = (row.locator(part).bounding_box() for part in (".file-name", ".hint", ".undo"))
    assert name["width"] > 20
    assert hint["x"] + hint["width"] <= undo["x"]
