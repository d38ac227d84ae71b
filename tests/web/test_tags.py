"""Metadata: on many files at once, and from two tabs."""

import pytest

from tests.web.driver import expect

pytestmark = pytest.mark.browser


def tags(server, tool_id):
    return {file["name"]: file["metadata"] for file in server.get(f"/tools/{tool_id}")["files"]}


@pytest.fixture
def tabs(visit, server):
    """A tool with one file, and two tabs that have it open."""
    tool_id = server.tool({"lease.txt": b"Rent 10\n"}, metadata_keys=["year"])
    both = [visit(f"{server.url}/?tool={tool_id}") for _ in range(2)]
    for modal in both:
        expect(modal.state).to_have_text("Saved")
    return tool_id, *both


def test_two_tabs_tag_one_file_and_both_keep_their_tags_and_keys(server, tabs):
    tool_id, first, second = tabs
    first.tag("lease.txt", customer="Acme")
    first.save()
    second.tag("lease.txt", region="North")
    expect(second.row("lease.txt")).to_contain_text("customer: Acme · region: North")
    second.button("save").click()
    second.combine()
    second.save()
    assert tags(server, tool_id) == {"lease.txt": {"customer": "Acme", "region": "North"}}
    assert server.get(f"/tools/{tool_id}")["metadata_keys"] == ["year", "customer", "region"]


def test_replacement_takes_the_tag_that_another_tab_set_meanwhile(server, tabs):
    tool_id, first, second = tabs
    second.replace({"lease.txt": "Rent 12\n"})
    second.tag("lease.txt", region="North")
    first.tag("lease.txt", year="2024")
    second.save()
    assert tags(server, tool_id) == {"lease.txt": {"region": "North", "year": 2024}}


def test_tag_on_a_file_replaced_elsewhere_is_a_conflict_then_goes_to_the_new_version(server, tabs):
    tool_id, first, second = tabs
    second.replace({"lease.txt": "Rent 12\n"})
    second.save()
    first.tag("lease.txt", year="2024")
    expect(first.state).to_have_text("Not saved")
    first.combine()
    expect(first.row("lease.txt")).to_contain_text("year: 2024")
    assert tags(server, tool_id) == {"lease.txt": {"year": 2024}}


def test_two_replacements_of_one_file_leave_one_version_and_a_way_to_the_other(server, tabs):
    tool_id, first, second = tabs
    first.replace({"lease.txt": "Rent 11\n"})
    first.tag("lease.txt", year="2024")
    first.save()
    second.replace({"lease.txt": "Rent 12\n"})
    second.button("save").click()
    second.combine()
    expect(second.banner).to_contain_text("Another version of “lease.txt” was saved elsewhere.")
    expect(second.row("lease.txt")).to_contain_text("year: 2024")
    for _ in range(2):
        second.button("Undo the removal of lease.txt").click()
        expect(second.rows).to_have_count(1)
    second.save()
    found = server.post(f"/tools/{tool_id}/calls/file_search", {"query": "rent"})["matches"]
    assert [match["snippet"] for match in found] == ["Rent 12"]


def test_selection_is_tagged_at_once_and_a_long_list_shows_and_filters_tags(visit, server):
    tool_id = server.tool({f"{number:02}.txt": b"A walrus %d.\n" % number for number in range(30)})
    modal = visit(f"{server.url}/?tool={tool_id}")
    page = modal.page
    page.get_by_label("Select 00.txt").click()
    page.get_by_label("Select 09.txt").click(modifiers=["Shift"])
    modal.button("Tag").click()
    expect(modal.dialog).to_contain_text("Metadata of 10 files")
    modal.dialog.get_by_label("Type").select_option("list")
    modal.fill_tags(customer="Acme, Globex")
    expect(modal.row("09.txt")).to_contain_text("customer: Acme, Globex")

    page.get_by_label("10 selected").check()
    modal.button("Tag").click()
    expect(modal.dialog.get_by_placeholder("Several values")).to_be_visible()
    modal.fill_tags(year="2024")
    stored = tags(server, tool_id)
    assert stored["00.txt"] == {"customer": ["Acme", "Globex"], "year": 2024}
    assert stored["29.txt"] == {"year": 2024}

    page.get_by_role("combobox", name="Filter by tag").select_option("customer: Globex")
    expect(modal.rows).to_have_count(10)
    modal.assert_accessible()
    modal.button("Remove").click()
    expect(page.locator(".total")).to_contain_text("20 files")
