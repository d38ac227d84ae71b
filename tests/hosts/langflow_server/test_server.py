"""The built wheel in a real Langflow server: `make test-langflow`."""

import json
from importlib.util import find_spec

import pytest

from file_search import Attachment
from tests.hosts.langflow.flows import FILE_SEARCH, SCRIPTED_MODEL, Flow, agent_flow
from tests.hosts.snippets import LANGUAGES, run_snippets
from tests.hosts.table import MARKET, PINNED, ROOT, SETTINGS, TRIGGER, Table, as_form, found_in, from_blocks

pytestmark = [
    pytest.mark.host_env,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not find_spec("langflow"), reason="needs a Langflow server: make test-langflow"),
]

EXAMPLE = ROOT / "examples/hosts/langflow-file-search.json"


@pytest.fixture(scope="module")
def langflow(tmp_path_factory):
    from tests.hosts.langflow_server.server import serving

    with serving(tmp_path_factory.mktemp("langflow")) as langflow:
        yield langflow


def import_example(langflow):
    files = {"file": (EXAMPLE.name, EXAMPLE.read_bytes())}
    return langflow.post("/api/v1/flows/upload/", files=files)[0]["id"]


def test_the_wheel_puts_the_node_in_the_palette(langflow):
    assert "site-packages" in find_spec("file_search").origin
    assert langflow.palette["file_search"][FILE_SEARCH]["display_name"] == "File Search"


def test_on_the_canvas(langflow):
    """Pin files, chat, and turn on Tool Mode, by clicking. The docs' screenshot is build/langflow.png."""
    from tests.hosts.langflow_server.server import USER
    from tests.web.driver import chromium

    flow_id = import_example(langflow)
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 1040})
        page.set_default_timeout(60_000)
        page.route(lambda url: not url.startswith(langflow.url), lambda route: route.abort())
        by_id = page.get_by_test_id
        page.goto(f"{langflow.url}/login")
        page.get_by_placeholder("Username").fill(USER)
        page.get_by_placeholder("Password").fill(langflow.password)
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(lambda url: "login" not in url)
        page.goto(f"{langflow.url}/flow/{flow_id}")
        by_id("sidebar-search-input").fill("file search")
        by_id("file_searchFile Search").wait_for()

        by_id("button_open_file_management").click()
        with page.expect_file_chooser() as chooser:
            by_id("drag-files-component").click()
        chooser.value.set_files([MARKET / "competitors.txt", MARKET / "hosting-agreement.pdf"])
        page.get_by_text("2 selected").wait_for()
        by_id("select-files-modal-button").click()
        page.get_by_text("Files uploaded successfully").wait_for(state="hidden")
        page.screenshot(path=ROOT / "build/langflow.png")

        by_id("playground-btn-flow-io").click()
        call = {"name": "call.txt", "mimeType": "text/plain", "buffer": b"Acme pricing is negotiable."}
        with page.expect_response("**/files/upload/**"):
            by_id("input-wrapper").locator("input[type=file]").set_input_files(call)
        by_id("input-chat-playground").fill("Acme pricing")
        by_id("button-send").click()
        answer = by_id("chat-code-tab").first.inner_text()
        assert "call.txt, line 1" in answer
        assert "> Acme now has per-seat pricing" in answer

        by_id("playground-close-button").click()
        by_id("title-File Search").click()
        by_id("tool-mode-button").click()
        by_id("tool_file_search").wait_for()
        by_id("toggle_bool_navigation").click()
        by_id("tool_read_file").wait_for()


def test_example_searches_a_pinned_file_and_a_trigger_file(langflow):
    flow_id = import_example(langflow)
    pinned = {"File Search": {"files": [langflow.pin(MARKET / "brief.md")]}}
    sent = {"Chat Input": {"files": [langflow.attach(flow_id, TRIGGER[0])]}}
    text = langflow.run(flow_id, "surcharge overrun", pinned | sent)
    assert "brief.md, line 28" in text
    assert "call notes é.txt, line 3" in text
    assert "call notes" not in langflow.run(flow_id, "surcharge overrun", pinned)


def test_message_history_keeps_a_sessions_files_searchable(langflow):
    flow = Flow(langflow.palette)
    chat, history, search, output = map(flow.add, ["ChatInput", "Memory", FILE_SEARCH, "ChatOutput"])
    flow.connect(chat, "message", search, "query")
    flow.connect(chat, "message", search, "attachments")
    flow.connect(history, "dataframe", search, "attachments")
    flow.connect(search, "passages", output, "input_value")
    flow_id = langflow.post("/api/v1/flows/", json={"name": "History", "data": flow.data})["id"]
    sent = {"Chat Input": {"files": [langflow.attach(flow_id, TRIGGER[0])]}}
    assert langflow.run(flow_id, "surcharge", sent, "first").count("call notes") == 1
    assert langflow.run(flow_id, "surcharge", {}, "first").count("call notes") == 1
    assert "No indexable files attached" in langflow.run(flow_id, "surcharge", {}, "second")
    langflow.run(flow_id, "surcharge", sent, flow_id)  # The session of every call that names none.
    assert "call notes" not in langflow.run(flow_id, "surcharge", {}, flow_id)


def agent_templates(langflow, **settings):
    """The node after the canvas's Tool Mode switch, and the scripted model."""
    template = langflow.palette["file_search"][FILE_SEARCH]["template"]
    template = template | {name: template[name] | {"value": value} for name, value in settings.items()}
    switch = {"field": "tool_mode", "field_value": True, "tool_mode": True}
    update = {"code": template["code"]["value"], "template": template, **switch}
    tool = langflow.post("/api/v1/custom_component/update", json=update)
    return tool, langflow.post("/api/v1/custom_component", json={"code": SCRIPTED_MODEL})["data"]


def test_an_agent_finds_the_uploads_of_turns_one_and_three(langflow):
    templates = agent_templates(langflow, conversation=True)
    data = agent_flow(langflow.palette, *templates, [], [], [("file_search", {"query": "secret"})])
    flows = [langflow.post("/api/v1/flows/", json={"name": "Chat", "data": data})["id"] for _ in range(2)]

    def turn(names, session="chat", flow_id=flows[0]):
        sent = {"Chat Input": {"files": [langflow.attach(flow_id, Attachment(n, "secret")) for n in names]}}
        return found_in(*json.loads(langflow.run(flow_id, "Go.", sent, session)))

    assert [turn(["one.txt"]), turn([]), turn(["two.txt"])] == [
        ["one.txt"],
        ["one.txt"],
        ["one.txt", "two.txt"],
    ]
    assert turn([], session="another chat") == turn([], flow_id=flows[1]) == []
    # Langflow gives the flow's id as a session to every call that names none.
    assert [turn(["one.txt"], session=flows[0]), turn([], session=flows[0])] == [["one.txt"], []]


def test_a_log_is_not_offered_by_chat_input_but_can_be_pinned_or_sent_by_a_program(langflow):
    flow_id = import_example(langflow)
    assert not {"xlsx", "pptx", "log"} & set(
        langflow.palette["input_output"]["ChatInput"]["template"]["files"]["fileTypes"]
    )
    sent = [langflow.attach(flow_id, Attachment("app.log", "FATAL disk is full"))]
    for node in ("Chat Input", "File Search"):
        assert "app.log, line 1" in langflow.run(flow_id, "FATAL", {node: {"files": sent}})


def test_on_s3_storage_with_custom_components_forbidden(tmp_path, monkeypatch):
    from tests.hosts.langflow_server.server import s3_bucket, serving

    settings = {
        "STORAGE_TYPE": "s3",
        "OBJECT_STORAGE_BUCKET_NAME": "files",
        "ALLOW_CUSTOM_COMPONENTS": "false",
    }
    with s3_bucket() as (url, objects):
        for name in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY", "DEFAULT_REGION"):
            monkeypatch.setenv(f"AWS_{name}", "test")
        monkeypatch.setenv("AWS_ENDPOINT_URL", url)
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        with serving(tmp_path, **settings) as langflow:
            test_example_searches_a_pinned_file_and_a_trigger_file(langflow)
            pinned = {"File Search": {"files": [langflow.pin(PINNED[0])]}}
            objects.clear()
            text = langflow.run(import_example(langflow), "Acme", pinned)
    assert "competitors.txt: It is not in Langflow's storage" in text


@pytest.mark.parametrize("language", LANGUAGES)
def test_docs(langflow, language, monkeypatch):
    given = {"url": langflow.url, "api_key": langflow.key, "flow_id": import_example(langflow)}
    assert "competitors.txt, line 7" in run_snippets(language, "langflow", monkeypatch, **given)["text"]


class TestTableThroughTheAgent(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, langflow):
        tool, model = agent_templates(langflow, **SETTINGS)
        pinned = list(map(langflow.pin, PINNED))

        def converse(files, calls):
            data = agent_flow(langflow.palette, tool, model, pinned, [], calls, **as_form(files))
            flow_id = langflow.post("/api/v1/flows/", json={"name": "Agent", "data": data})["id"]
            sent = {"Chat Input": {"files": [langflow.attach(flow_id, file) for file in files]}}
            return list(map(from_blocks, json.loads(langflow.run(flow_id, "Go.", sent))))

        return converse
