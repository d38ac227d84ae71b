"""Open WebUI as its users meet it: the example connection is imported, and a chat is held, in a browser."""

import json

import pytest

from tests.platforms.host import ROOT, page_of, photograph
from tests.platforms.open_webui import PROGRAM, open_webui

pytestmark = [
    pytest.mark.host_env,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not PROGRAM.exists(), reason="make test-open-webui installs Open WebUI"),
]

EXAMPLE = ROOT / "examples" / "hosts" / "open-webui-file-search.json"
# The query alone finds another line, so this one shows that the list arrived.
SEARCH = {"query": "licence cost", "alternatives": ["Acme pricing", "per-seat price"], "top_k": 1}
QUOTE = "“Acme now has per-seat pricing, at $29 per agent per month.” (competitors.txt, line 7)"


@pytest.fixture(scope="module")
def webui(tmp_path_factory, model):
    with open_webui(tmp_path_factory.mktemp("open-webui"), model.url) as client:
        client.post("/api/v1/users/user/settings/update", json={"ui": {"showChangelog": False}})
        yield client


@pytest.fixture(scope="module")
def page(webui, server):
    """A signed-in page, once two connections are made: File Search by OpenAPI, and Pages by MCP."""
    with page_of(webui.url, 1000, 960) as page:
        page.add_init_script(f"localStorage.token = {webui.token!r}")
        connect(page, f"{server.url}/api/v1/tools/{server.tool_id}", server.key)
        connect(page, f"{server.url}/mcp?tool={server.tool_id}", server.key, mcp_name="Pages")
        yield page


def connect(page, url, key, mcp_name=None):
    page.goto("/admin/settings/integrations")
    page.get_by_role("button", name="Add Connection").first.click()
    dialog = page.get_by_role("dialog").filter(has=page.get_by_placeholder("API Base URL"))
    with page.expect_file_chooser() as chooser:
        dialog.get_by_role("button", name="Import").click()
    chooser.value.set_files(EXAMPLE)
    page.get_by_text("Import successful").wait_for()
    if mcp_name:
        dialog.get_by_role("button", name="OpenAPI").click()
        dialog.get_by_role("textbox", name="Name", exact=True).fill(mcp_name)
        dialog.get_by_role("textbox", name="Connection ID").fill(mcp_name.lower())
    dialog.get_by_placeholder("API Base URL").fill(url)
    dialog.get_by_placeholder("API Key").fill(key)
    dialog.get_by_role("button", name="Verify Connection").click()
    page.get_by_text("Connection successful").wait_for()
    with page.expect_response("**/configs/tool_servers"):
        dialog.get_by_role("button", name="Save").click()


def ask(page, question, connection="File Search", attach=None):
    """Ask in a new chat, and return the text of that chat once it is answered."""
    page.goto("/")
    page.get_by_role("button", name="Integrations").click()
    page.get_by_role("menuitem", name="Tools").click()
    page.get_by_role("menuitemcheckbox", name=connection).click()
    page.keyboard.press("Escape")
    if attach:
        with page.expect_response("**/process/status*") as processing:
            page.locator("input[type=file][multiple]").first.set_input_files(attach)
        processing.value.finished()
    page.locator("#chat-input").fill(question)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Regenerate").wait_for()
    return page.get_by_role("log").inner_text()


@pytest.mark.parametrize(
    ("connection", "tool"), [("File Search", "file_search"), ("Pages", "pages_file_search")]
)
def test_a_list_argument_arrives_and_the_reply_is_whole(page, server, model, connection, tool):
    model.will_call((tool, SEARCH))
    assert QUOTE in ask(page, "How does Acme charge?", connection)
    route = f"/tools/{server.tool_id}/calls/file_search"
    assert json.loads(model.results[0]) == server.post(route, SEARCH)
    assert "per-seat" not in str(server.post(route, SEARCH | {"alternatives": []})["matches"])


def test_the_model_is_offered_each_call_as_described(page, server, model):
    model.will_call(("file_search", SEARCH))
    ask(page, "How does Acme charge?")
    paths = server.get(f"/tools/{server.tool_id}/openapi.json")["paths"]
    assert len(paths) == 5
    for operation in (path["post"] for path in paths.values()):
        offered = model.offered[operation["operationId"]]
        assert offered["description"] == operation["description"]
        assert offered["parameters"] == operation["requestBody"]["content"]["application/json"]["schema"]
    page.get_by_text("View Result from").click()
    page.get_by_text("total_keyword_matches").wait_for()
    photograph(page, "open-webui")


def test_the_other_calls_answer_and_an_error_says_what_is_valid(page, model):
    model.will_call(
        ("list_files", {}),
        ("grep_files", {"pattern": r"\$29\b"}),
        ("query_tables", {"sql": "SELECT count(DISTINCT file) FROM lines"}),
        ("read_file", {"file": "rivals.txt"}),
    )
    ask(page, "What is there?")
    listed, grepped, counted, refused = map(json.loads, model.results)
    assert listed["total_files"] == 3
    assert grepped["matches"][0]["line_number"] == 7
    assert counted["rows"] == [[3]]
    assert "competitors.txt" in refused["error"]


def test_a_page_reaches_the_model_as_a_picture_over_mcp(page, model):
    model.will_call(("pages_view_page", {"file": "hosting-agreement.pdf", "page": 1}))
    ask(page, "What does the first page look like?", "Pages")
    assert '"type": "image_url"' in json.dumps(model.requests[-1]["messages"])


def test_a_file_attached_to_the_chat_is_not_searched(page, model):
    model.will_call(("list_files", {}))
    assert "deals.csv" in ask(page, "Which files?", attach=ROOT / "examples" / "market" / "deals.csv")
    assert json.loads(model.results[0])["total_files"] == 3
