"""n8n as its users meet it: the example workflows are imported in a browser, published, and asked."""

import re
import secrets
import time

import pytest

from tests.hosts.table import PINNED
from tests.platforms.host import ROOT, answers, page_of, photograph
from tests.platforms.model import reply_in
from tests.platforms.n8n import PROGRAM, n8n

pytestmark = [
    pytest.mark.host_env,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not PROGRAM.exists(), reason="make test-n8n installs n8n"),
]

DEALS = (ROOT / "examples" / "market" / "deals.csv").read_bytes()
PINNED_NAMES = {path.name for path in PINNED}
VISITOR = ("visitor", secrets.token_hex(8))
LIST = ("Files_list_files", {})
FERNHILL = ("Files_file_search", {"query": "Fernhill", "top_k": 1})
PRICE = (
    "Files_file_search",
    {"query": "licence cost", "alternatives": ["Acme per-seat pricing"], "top_k": 1},
)


@pytest.fixture(scope="module")
def editor(tmp_path_factory, server, model):
    with n8n(tmp_path_factory.mktemp("n8n")) as client:
        for name, kind, data in [
            ("File Search key", "httpBearerAuth", {"token": server.key}),
            ("File Search visitors", "httpBasicAuth", {"user": VISITOR[0], "password": VISITOR[1]}),
            ("OpenAI account", "openAiApi", {"apiKey": "unused", "url": model.url}),
        ]:
            client.post("/rest/credentials", json={"name": name, "type": kind, "data": data})
        yield client


@pytest.fixture(scope="module")
def page(editor):
    credentials = {"username": VISITOR[0], "password": VISITOR[1]}
    with page_of(editor.url, 1400, 800, http_credentials=credentials) as page:
        cookies = [
            {"name": name, "value": value, "url": editor.url} for name, value in editor.cookies.items()
        ]
        page.context.add_cookies(cookies)
        yield page


@pytest.fixture(scope="module")
def form(editor, page, server):
    return publish(editor, page, server, "form", "/form/{}")


@pytest.fixture(scope="module")
def chat(editor, page, server):
    return publish(editor, page, server, "chat", "/webhook/{}/chat")


def publish(editor, page, server, trigger, route):
    """Import an example with its two settings filled in. Return the workflow, with its `address`."""
    text = (ROOT / "examples" / "hosts" / f"n8n-{trigger}.json").read_text(encoding="utf-8")
    text = text.replace("http://127.0.0.1:8000", server.url).replace("TOOL_ID", server.tool_id)
    page.goto("/workflow/new")
    page.get_by_text("Add first step").wait_for()
    with page.expect_response(lambda reply: "AI Agent" in (reply.request.post_data or "")) as saving:
        page.locator("[data-test-id=workflow-import-input]").set_input_files(upload("a.json", text.encode()))
    path = f"/rest/workflows/{saving.value.json()['data']['id']}"
    page.goto("about:blank")
    workflow = editor.get(path).json()["data"]
    editor.post(f"{path}/activate", json={"versionId": workflow["versionId"]})
    address = editor.url + route.format(workflow["nodes"][0]["webhookId"])
    while not answers(address, VISITOR):
        time.sleep(0.5)
    return workflow | {"address": address}


def upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def submit(page, form, question, *files):
    """Fill the form in, and return the text of the page that ends it."""
    page.goto(form["address"])
    page.get_by_label("Question").fill(question)
    page.locator("input[type=file]").set_input_files(files)
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("heading", name="Answer").wait_for()
    return page.locator("body").inner_text()


def listed(result):
    return {file["file"] for file in reply_in(result)["files"]}


def test_the_forms_file_and_the_pinned_files_reach_the_agent(editor, page, form, model, server):
    model.will_call(FERNHILL, PRICE)
    question = "Did we win Fernhill, and how does Acme charge?"
    answer = submit(page, form, question, upload("deals.csv", DEALS))
    assert model.requests[0]["messages"][-1]["content"] == question
    assert re.search(r"Fernhill Logistics.*\(deals\.csv, line 2\)", answer)
    assert "$29 per agent per month.” (competitors.txt, line 7)" in answer
    assert len(server.get("/files")["files"]) == len(PINNED), "The end of the run frees the form's file."

    execution = editor.get("/rest/executions").json()["data"]["results"][0]
    page.goto(f"/workflow/{form['id']}/executions/{execution['id']}")
    page.get_by_role("button", name="Open panel").click()
    page.get_by_text("competitors.txt, line 7").first.wait_for()
    page.get_by_role("button", name="Zoom to Fit").click()
    photograph(page, "n8n")


def test_the_triggers_ask_for_a_password(form, chat):
    assert [answers(workflow["address"]) for workflow in (form, chat)] == [False, False]


def test_several_files_keep_their_names_and_bytes_for_one_answer(page, form, model):
    model.will_call(LIST, ("Files_file_search", {"query": "R&D budget", "file": "été*"}))
    note = "R&D <b>budget</b> : 12 000 €"
    files = [upload("deals.csv", DEALS), upload("été 2026, « R&D ».txt", note.encode("cp1252"))]
    answer = submit(page, form, "And the budget?", *files)
    assert listed(model.results[0]) == PINNED_NAMES | {file["name"] for file in files}
    assert note in answer
    assert len(model.requests) == 3


def test_a_form_without_files_has_the_pinned_ones_alone(page, form, model):
    model.will_call(LIST)
    submit(page, form, "What is there?")
    assert listed(model.results[0]) == PINNED_NAMES


def test_the_model_reads_each_reply_once_and_can_correct_itself(page, form, model, server):
    model.will_call(("Files_read_file", {"file": "rivals.txt"}), PRICE)
    submit(page, form, "How does Acme charge?")
    refused, found = model.results
    assert "Nearest names" in refused
    assert reply_in(found) == server.post(f"/tools/{server.tool_id}/calls/file_search", PRICE[1])
    assert found.count("$29") == 1
    tools = ["file_search", "list_files", "read_file", "grep_files", "query_tables"]
    assert list(model.offered) == [f"Files_{tool}" for tool in tools]


def test_a_chat_keeps_its_files_for_later_turns_and_from_other_chats(editor, chat, model):
    def files_seen(session, **files):
        model.will_call(LIST)
        message = {"action": "sendMessage", "sessionId": session, "chatInput": "What is there?"}
        body = {"data": message, "files": files} if files else {"json": message}
        assert editor.post(chat["address"], auth=VISITOR, **body).json() == {"output": "Nothing found."}
        return listed(model.results[0]) - PINNED_NAMES

    assert files_seen("first", files=("deals.csv", DEALS)) == {"deals.csv"}
    assert files_seen("first") == {"deals.csv"}
    assert files_seen("second") == set()
