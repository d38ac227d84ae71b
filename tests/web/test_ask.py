"""The Ask panel, against a scripted model."""

import pytest

from tests.explorer.scripted import (
    ANSWER,
    QUESTION,
    ScriptedModel,
    Turn,
    answer,
    call,
    cite,
    http_error,
    policy_script,
)
from tests.server.process import serve
from tests.web.driver import examples, expect

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def model():
    with ScriptedModel([]) as started:
        yield started


@pytest.fixture(scope="module")
def asking_server(tmp_path_factory, model):
    folder = tmp_path_factory.mktemp("ask")
    with serve(folder, model="openai:scripted", model_base_url=model.base_url) as started:
        yield started


@pytest.mark.parametrize(
    ("language", "verified", "backtrack"),
    [("en", "Verified", "Followed a reference"), ("fr", "Vérifiée", "Renvoi suivi")],
)
def test_answer_has_checked_evidence_that_opens_its_file(
    visit, asking_server, model, language, verified, backtrack
):
    model.script[:] = policy_script()
    modal = visit(asking_server.url, language)
    modal.add(examples("policies"))
    modal.ask(QUESTION)
    expect(modal.panel.locator(".answer")).to_have_text(ANSWER)
    expect(modal.panel.get_by_text(verified, exact=True)).to_have_count(3)
    modal.panel.locator("summary").click()
    expect(modal.panel.get_by_text(backtrack)).to_be_visible()
    modal.assert_accessible()
    modal.panel.locator(".hit").last.get_by_role("button").click()
    expect(modal.dialog.locator("mark")).to_have_text("the nightly cap is €175, or €220 in London, Paris")


def test_false_citation_is_flagged_and_the_models_markup_stays_text(visit, asking_server, model):
    markup = "<img src=x onerror=alert(1)>"
    model.script[:] = [answer(markup, cite("a.txt", 99, markup, claim=markup))] * 5
    modal = visit(asking_server.url)
    modal.add({"a.txt": "A walrus.\n"})
    modal.ask("What?")
    expect(modal.panel.locator(".answer")).to_have_text(markup)
    expect(modal.panel.locator(".hit")).to_contain_text("Unverified")
    expect(modal.panel).to_contain_text("Has unverified evidence")
    modal.assert_accessible()
    expect(modal.panel.locator("img")).to_have_count(0)
    modal.choose("Keyword")
    expect(modal.panel).to_contain_text("have changed since this answer")


def test_steps_show_as_they_happen_and_stop_releases_the_model(visit, asking_server, model):
    model.script[:] = [call("read_file", file="a.txt"), Turn(hangs=True)]
    modal = visit(asking_server.url)
    modal.add({"a.txt": "A walrus.\n"})
    modal.ask("What?")
    expect(modal.panel.locator(".steps")).to_contain_text("a.txt")
    expect(modal.panel).to_contain_text("1,050 tokens")
    while model.script:
        modal.page.wait_for_timeout(20)
    modal.button("Stop").click()
    expect(modal.panel).to_contain_text("Stopped before an answer.")
    assert model.abandoned.wait(20)


def test_failure_of_the_model_is_shown(visit, asking_server, model):
    model.script[:] = [http_error(401)]
    modal = visit(asking_server.url, "fr")
    modal.add({"a.txt": "A walrus.\n"})
    modal.ask("Quoi ?")
    expect(modal.panel.get_by_role("alert")).to_contain_text("Le modèle n’a pas répondu.")


def test_without_a_model_the_panel_says_how_to_set_one(modal):
    modal.tab("ask")
    expect(modal.panel).to_contain_text("FILE_SEARCH_MODEL=")
    expect(modal.field("question")).to_be_hidden()
    modal.assert_accessible()
