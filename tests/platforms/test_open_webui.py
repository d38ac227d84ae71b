"""Open WebUI as its users meet it: chats in a browser, with the native Tool and with the connection."""

import json
import secrets

import pytest

from file_search import FileSearch
from tests.platforms.host import ROOT, keep_to, page_of, photograph
from tests.platforms.model import NAME
from tests.platforms.open_webui import PROGRAM, open_webui, tool_source

pytestmark = [
    pytest.mark.host_env,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not PROGRAM.exists(), reason="make test-open-webui installs Open WebUI"),
]

EXAMPLE = ROOT / "examples" / "hosts" / "open-webui-file-search.json"
# The query alone finds another line, so this one shows that the list arrived.
SEARCH = {"query": "licence cost", "alternatives": ["Acme pricing", "per-seat price"], "top_k": 1}
EVERYONE = [{"principal_type": "user", "principal_id": "*", "permission": "read"}]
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
    return go_on(page, question, attach)


def go_on(page, question, attach=None):
    if attach:
        with page.expect_response("**/process/status*") as processing:
            page.locator("input[type=file][multiple]").first.set_input_files(attach)
        processing.value.finished()
    page.locator("#chat-input").fill(question)
    answers = page.get_by_role("button", name="Regenerate", include_hidden=True)
    answered = answers.count()
    page.keyboard.press("Enter")
    answers.nth(answered).wait_for(state="attached")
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


@pytest.fixture(scope="module")
def uploads(webui, server):
    """The native Tool, which every user may call. Its name in the chat's menu."""
    tool = {"id": "uploads", "name": "Search Uploads", "content": tool_source(), "meta": {}}
    webui.post("/api/v1/tools/create", json=tool | {"access_grants": EVERYONE})
    valves = {"url": server.url, "api_key": server.key, "tool_id": server.tool({}, tables=True)}
    webui.post("/api/v1/tools/id/uploads/valves/update", json=valves)
    return tool["name"]


def test_the_native_tool_searches_a_chat_s_uploads_in_later_turns_and_in_no_other_chat(page, model, uploads):
    market = ROOT / "examples" / "market"
    model.will_call(("file_search", {"query": "early exit fee", "top_k": 1, "context_lines": 0}))
    chat = ask(page, "Can we leave early?", uploads, attach=market / "hosting-agreement.pdf")
    assert "(hosting-agreement.pdf, line " in chat
    assert json.loads(model.results[0])["matches"][0]["page"] == 3
    for schema in FileSearch(navigation=True, tables=True).tool_schemas():
        offered = model.offered[schema["name"]]
        assert offered["description"].strip() == schema["description"]
        assert offered["parameters"]["properties"].keys() == schema["parameters"]["properties"].keys()
    page.get_by_text("View Result from").click()
    page.get_by_text("total_keyword_matches").wait_for()
    photograph(page, "open-webui")

    model.will_call(("list_files", {}), ("query_tables", {"sql": "SELECT count(*) FROM deals"}))
    go_on(page, "And how many deals?", attach=market / "deals.csv")
    listed, counted = map(json.loads, model.results)
    assert {file["file"] for file in listed["files"]} == {"hosting-agreement.pdf", "deals.csv"}
    assert counted["rows"] == [[12]]

    model.will_call(("list_files", {}))
    ask(page, "Which files?", uploads)
    assert json.loads(model.results[0])["total_files"] == 0


def test_a_user_who_names_another_s_upload_does_not_get_it(page, webui, model, uploads):
    stored = webui.post(
        "/api/v1/files/?process=false", files={"file": ("pay.txt", b"The bonus is 9%.")}
    ).json()
    account = {"name": "Guest", "email": "guest@example.com", "password": secrets.token_hex(), "role": "user"}
    token = webui.post("/api/v1/auths/add", json=account).json()["token"]
    shared = {"id": NAME, "name": NAME, "meta": {}, "params": {}, "access_grants": EVERYONE}
    webui.post("/api/v1/models/create", json=shared)

    def search_as(token):
        with page.context.browser.new_page(base_url=webui.url) as tab:
            keep_to(tab, webui.url)
            tab.add_init_script(f"localStorage.token = {token!r}")
            item = {"type": "file", "id": stored["id"], "name": "pay.txt", "file": stored}
            tab.route(
                "**/api/chat/completions",
                lambda route: route.continue_(post_data=route.request.post_data_json | {"files": [item]}),
            )
            model.will_call(("file_search", {"query": "bonus"}))
            ask(tab, "What is the bonus?", uploads)
        return json.loads(model.results[0])

    assert search_as(webui.token)["matches"][0]["snippet"] == "The bonus is 9%."
    refused = search_as(token)
    assert refused["matches"] == []
    assert "may not read it" in refused["notices"][0]["message"]
