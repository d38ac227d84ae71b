"""The Ask panel, against a scripted model."""

import re

import pytest

from tests.explorer.scripted import (
    ANSWER,
    FAILURES,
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
    with serve(folder, model="openai:scripted", model_base_url=model.base_url, tables=True) as started:
        yield started


@pytest.fixture(autouse=True)
def forget_earlier_hangs(model):
    model.hanging.clear()
    model.abandoned.clear()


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
    expect(modal.panel.locator(".verdict")).to_have_text("No verified citation")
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
    modal.until(model.hanging.is_set)
    modal.button("Stop").click()
    expect(modal.panel).to_contain_text("Stopped before an answer.")
    modal.until(model.abandoned.is_set)


def test_failure_of_the_model_is_shown(visit, asking_server, model):
    model.script[:] = [http_error(401)]
    modal = visit(asking_server.url, "fr")
    modal.add({"a.txt": "A walrus.\n"})
    modal.ask("Quoi ?")
    expect(modal.panel.get_by_role("alert")).to_contain_text("Le serveur du modèle a refusé la clé d’API.")


def test_each_outcome_is_called_what_it_is(visit, asking_server, model):
    modal = visit(asking_server.url)
    modal.ask("walrus")
    expect(modal.panel.get_by_role("alert")).to_contain_text("nothing to search yet")
    modal.add({"a.txt": "A walrus.\n"})
    verdict = modal.panel.locator(".verdict")

    model.script[:] = [call("list_files"), http_error(400, "Out of credit")]
    modal.ask("walrus")
    expect(verdict).to_have_text("Did not finish")
    expect(modal.panel.get_by_role("alert")).to_contain_text("replied 400: Out of credit")
    expect(modal.panel.locator(".hit .badge")).to_have_text(["Not judged"])
    expect(modal.panel).not_to_contain_text(re.compile("Verified|Not found"))
    modal.assert_accessible()

    model.script[:] = [answer("It weighs nine tonnes.")] * 3
    modal.ask("walrus")
    expect(verdict).to_have_text("No verified citation")
    expect(modal.panel.get_by_role("alert")).to_contain_text("Do not rely on it.")

    model.script[:] = [call("file_search", query="narwhal"), answer("Not said.", found=False)]
    modal.ask("narwhal")
    expect(verdict).to_have_text("Not found in the files")
    expect(modal.panel.get_by_role("alert")).to_have_count(0)


def test_total_shows_its_sql_and_the_result_that_code_got(visit, asking_server, model):
    total = {"claim": "They come to 1,000.", "sql": "SELECT sum(amount) AS total FROM orders"}
    model.script[:] = [call("answer", answer="1,000.", computations=[total])]
    modal = visit(asking_server.url)
    modal.add({"orders.csv": "item,amount\npencils,200\ndesks,800\n"})
    modal.tab("sql")
    modal.button("Turn on SQL for this tool").click()
    modal.ask("How much in all?")
    expect(modal.panel.get_by_role("cell")).to_have_text("1000")
    expect(modal.panel).to_contain_text(total["sql"])
    expect(modal.panel.locator(".verdict")).to_have_count(0)
    modal.assert_accessible()


def test_model_that_hangs_did_not_finish_and_french_says_why(visit, model, tmp_path):
    model.script[:] = [Turn(hangs=True)]
    with serve(
        tmp_path, model="openai:scripted", model_base_url=model.base_url, ask_timeout_seconds=1
    ) as server:
        modal = visit(server.url, "fr")
        modal.add({"a.txt": "Un morse.\n"})
        modal.ask("morse")
        expect(modal.panel.locator(".verdict")).to_have_text("Recherche inachevée")
        expect(modal.panel.get_by_role("alert")).to_contain_text("Le modèle n’a pas répondu à temps.")
        assert not re.search(r"\b(the|model|Vérifiée)\b", modal.panel.inner_text())


def test_question_waits_for_uploads_and_its_citation_opens_on_screen(visit, asking_server, model):
    model.script[:] = [answer("A tonne.", cite("long.txt", 1, "the walrus weighs a tonne"))]
    modal = visit(asking_server.url)
    held = modal.hold("files/upload")
    modal.pick(
        {"long.txt": "Filler words. " * 1_500 + "So the walrus weighs a tonne. " + "More words. " * 900}
    )
    modal.ask("How heavy?")
    expect(modal.panel).to_contain_text("Waiting for the uploads to end…")
    modal.until(lambda: held)
    assert model.script
    modal.release(held)
    modal.panel.locator(".hit", has_text="Verified").get_by_role("button").click()
    expect(modal.dialog.locator("mark")).to_have_text("the walrus weighs a tonne")
    expect(modal.dialog.locator("mark")).to_be_in_viewport()


@pytest.mark.parametrize("closed_by", ["its button", "the page"])
def test_double_click_asks_once_and_closing_stops_the_model(visit, asking_server, model, closed_by):
    model.script[:] = [Turn(hangs=True)]
    modal = visit(asking_server.url)
    element = modal.page.locator("file-search-modal")
    element.evaluate("modal => modal.setAttribute('closable', '')")
    modal.add({"a.txt": "A walrus.\n"})
    modal.save()
    modal.tab("ask")
    modal.field("question").fill("What?")
    modal.button("ask").dblclick()
    modal.until(model.hanging.is_set)
    expect(modal.button("Stop")).to_be_visible()
    assert not model.abandoned.is_set()
    if closed_by == "its button":
        modal.button("close").click()
    else:
        element.evaluate("modal => { modal.parentElement.style.display = 'none' }")
    modal.until(model.abandoned.is_set)


def test_without_a_model_the_panel_says_how_to_set_one(modal):
    modal.tab("ask")
    expect(modal.panel).to_contain_text("FILE_SEARCH_MODEL=")
    expect(modal.field("question")).to_be_hidden()
    modal.assert_accessible()


def test_french_names_why_the_model_failed(visit, asking_server, model):
    modal = visit(asking_server.url, "fr")
    modal.add({"a.txt": "A walrus.\n", "empty.pdf": b"%PDF-1.4 and no more"})
    expected = {
        "token cap": "plafond de jetons",
        "filtered reply": "filtre de contenu",
        "region": "depuis cette région",
        "status 200": "plus de crédit",
        "no calls": "n’a appelé aucun outil",
    }
    for failure, words in expected.items():
        model.script[:] = FAILURES[failure][0]
        modal.ask("Quoi ?")
        expect(modal.panel.get_by_role("alert")).to_contain_text(words)


def test_a_hang_after_a_retry_is_named_in_both_languages(visit, model, tmp_path):
    settings = {"model": "openai:scripted", "model_base_url": model.base_url, "ask_timeout_seconds": 4}
    with serve(tmp_path, **settings) as server:
        for language, words in {"en": "had not replied", "fr": "n’a pas répondu à temps"}.items():
            modal = visit(server.url, language)
            modal.add({"a.txt": "A walrus.\n"})
            model.script[:] = [http_error(429), Turn(hangs=True)]
            modal.ask("Walrus?")
            expect(modal.panel).to_contain_text(words, timeout=30_000)
