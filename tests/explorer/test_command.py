"""`file-search ask`."""

import json
import subprocess
import sys
from inspect import signature

import pytest
from typer.testing import CliRunner

from file_search.explorer import Answer, Explorer
from file_search_api.cli import app
from file_search_api.cli.ask import ask as ask_command
from file_search_api.settings import ServerSettings
from tests.explorer.scripted import (
    ANSWER,
    NEW_CAP,
    POLICIES,
    QUESTION,
    answer,
    call,
    cite,
    http_error,
    policy_script,
)


@pytest.fixture
def ask(model):
    def ask(script, *options, path=POLICIES):
        model.script[:] = script
        environment = {"FILE_SEARCH_MODEL": "openai:scripted", "FILE_SEARCH_MODEL_BASE_URL": model.base_url}
        return CliRunner().invoke(app, ["ask", QUESTION, str(path), *options], env=environment)

    return ask


def test_answer_then_evidence_then_files_with_steps_apart(ask):
    ended = ask(policy_script())
    assert ended.exit_code == 0
    assert ended.stdout.startswith(f"{ANSWER}\n\nEvidence\n")
    assert "- The cap in Paris is €220. [update-2026-03.md:9]\n" in ended.stdout
    assert ended.stdout.endswith("\nFiles consulted: update-2026-03.md, travel.md\n")
    assert "4,200 tokens  backtrack read_file travel.md" in ended.stderr
    assert "Tokens: 6,000 in, 300 out" in ended.stderr


def test_json_is_the_answer_alone(ask):
    ended = ask(policy_script(), "--json", "--quiet", "--max-turns", "6")
    result = Answer.model_validate_json(ended.stdout)
    assert (ended.exit_code, ended.stderr, result.answer, result.stopped) == (0, "", ANSWER, "max_turns")


@pytest.mark.parametrize(
    ("script", "status", "shown"),
    [
        (
            [call("file_search", query="pets"), answer("Not said.", found=False)],
            1,
            "Not in the files.\nNot said.",
        ),
        ([answer("Not said.", found=False)] * 3, 1, "Did not finish: the files may still hold the answer."),
        ([answer("€9.", cite("travel.md", 3, "€9"))] * 3, 1, "[UNVERIFIED travel.md:3]"),
        ([call("list_files"), http_error(400, "Broken")], 2, "Did not finish"),
        ([http_error(401)], 2, "file-search: The model's server refused the API key."),
    ],
)
def test_exit_status(ask, script, status, shown):
    ended = ask(script)
    assert ended.exit_code == status
    assert shown in ended.output


def test_a_total_is_shown_with_its_sql_and_its_result(ask, tmp_path):
    (tmp_path / "orders.csv").write_text("item,amount\npencils,200\ndesks,800\n")
    total = {"claim": "They come to 1,000.", "sql": "SELECT sum(amount) AS total FROM orders"}
    ended = ask([call("answer", answer="1,000.", computations=[total])], "--tables", path=tmp_path)
    assert ended.exit_code == 0
    assert f'- They come to 1,000. [SQL]\n  {total["sql"]}\n  ["total"]\n  [1000]\n' in ended.stdout


def test_errors_are_json_under_json(ask, model):
    for ended, code in [
        (ask([], "--json", path="nowhere"), "unknown_file"),
        (ask([], "--json", "--model", "gpt"), "invalid_model"),
        (ask([], "--json", "--max-turns", "0"), "invalid_settings"),
        (CliRunner().invoke(app, ["ask", QUESTION, str(POLICIES), "--json"]), "no_model"),
    ]:
        assert (ended.exit_code, json.loads(ended.stdout)["error"]) == (2, code)
    assert model.requests == []


def test_model_cannot_drive_the_terminal(ask):
    title = "\x1b]0;title\x07"
    evidence = [NEW_CAP | {"claim": title}, cite(title, 1, title)]
    ended = ask([call(title), *[answer(title, *evidence)] * 3])
    assert ended.exit_code == 0
    assert "title" in ended.stdout
    assert not {"\x1b", "\x07"} & set(ended.output)


def test_defaults_are_those_of_python_and_the_server():
    for limit in ("max_turns", "max_tokens", "timeout_seconds"):
        defaults = [signature(function).parameters[limit].default for function in (ask_command, Explorer)]
        assert defaults == [ServerSettings.model_fields[f"ask_{limit}"].default] * 2


@pytest.mark.parametrize(
    ("command", "module", "extra"), [("ask", "pydantic_ai", "agent"), ("mcp", "mcp", "mcp")]
)
def test_missing_extra_gives_the_install_command(model, command, module, extra):
    program = f"import sys; sys.modules[{module!r}] = None; from file_search_api.cli import main; main()"
    options = [QUESTION, "-m", "openai:scripted", "--base-url", model.base_url] if command == "ask" else []
    ended = subprocess.run(
        [sys.executable, "-c", program, command, *options, POLICIES], input="", capture_output=True, text=True
    )
    assert (ended.returncode, ended.stdout) == (2, "")
    assert "pip install" in ended.stderr
    assert f"[{extra}]" in ended.stderr
