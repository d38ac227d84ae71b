"""The examples of the manual and the README run."""

import asyncio
import json
import re

import pytest
from pydantic_ai import capture_run_messages

from scripts.manual.examples import run_python, run_shell
from scripts.manual.pages import PAGES, ROOT, ROOT_PAGES, code_blocks
from tests.hosts.frameworks import scripted_function_model

BLOCKS = {page: code_blocks(page.read_text("utf-8")) for page in (*PAGES, *ROOT_PAGES)}
LOCAL_COMMAND = re.compile(r"^file-search (?:search|list|read|grep|sql) .* examples\b.*$", re.MULTILINE)


def pages_with(wanted):
    pages = [page for page, blocks in BLOCKS.items() if any(map(wanted, blocks))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


@pages_with(lambda block: block.kind == "python" and not block.note)
def test_python_runs_and_prints_what_its_comments_say(page):
    for block, printed in run_python(page).items():
        for promised in re.findall(r"^ *print\(.*\)  # (.+)$", block.code, re.MULTILINE):
            assert promised in printed


@pages_with(lambda block: block.kind == "sh" and LOCAL_COMMAND.search(block.code))
def test_commands_on_the_example_files_find_something(page):
    for block in BLOCKS[page]:
        for command in LOCAL_COMMAND.findall(block.code):
            assert run_shell(f"{command}\n")


@pages_with(lambda block: block.note and block.note.startswith("tested in"))
def test_a_block_that_is_tested_elsewhere_names_a_test_that_names_its_page(page):
    for note in {block.note for block in BLOCKS[page] if block.note} - {"not run"}:
        test = (ROOT / note.removeprefix("tested in ")).read_text("utf-8")
        assert re.search(rf"""["/]{page.stem}(\.md)?["']""", test), note


def test_the_readme_s_agent_gets_the_pricing_line(monkeypatch):
    (code,) = (block.code for block in BLOCKS[ROOT / "README.md"] if block.kind == "python")
    code, replaced = re.subn(r'"openai:[\w.-]+"', "model", code)
    assert replaced == 1
    monkeypatch.chdir(ROOT)
    model = scripted_function_model([("file_search", {"query": "Acme pricing"})])
    # `run_sync` leaves its event loop open, so the loop is ours.
    with asyncio.Runner(), capture_run_messages() as messages:
        exec(code, {"model": model})
    assert "per-seat pricing" in json.loads(messages[-2].parts[0].content)["matches"][0]["snippet"]
