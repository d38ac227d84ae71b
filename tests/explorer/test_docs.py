"""The snippet and the output that the page `explorer` shows."""

import re

import pytest
from typer.testing import CliRunner

from file_search_api.cli import app
from tests.explorer.scripted import ANSWER, POLICIES, QUESTION, policy_script

ROOT = POLICIES.parents[1]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_page(language, model, monkeypatch):
    page = (ROOT / "docs" / language / "explorer.md").read_text("utf-8")
    blocks = dict(re.findall(r"<!-- tested in .*? -->\n```(\w+)\n(.*?)```", page, re.DOTALL))
    monkeypatch.chdir(ROOT)
    model.script[:] = policy_script() * 2

    snippet, replaced = re.subn(r'base_url=".*?"', f'base_url="{model.base_url}"', blocks["python"])
    assert replaced == 1
    names = {}
    exec(snippet, names)
    assert names["answer"].answer == ANSWER

    options = ["--model", "openai:scripted", "--base-url", model.base_url]
    assert CliRunner().invoke(app, ["ask", QUESTION, "examples/policies", *options]).stdout == blocks["text"]
