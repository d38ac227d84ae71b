"""The examples of the manual and the README run."""

import asyncio
import contextlib
import json
import re

import pytest
from pydantic_ai import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from scripts.manual.examples import run_python, run_shell
from scripts.manual.pages import DOCS, LANGUAGES, PAGES, ROOT, ROOT_PAGES, code_blocks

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
@pytest.mark.slow
def test_commands_on_the_example_files_find_something(page):
    for block in BLOCKS[page]:
        for command in LOCAL_COMMAND.findall(block.code):
            assert run_shell(f"{command}\n")


@pages_with(lambda block: block.note and block.note.startswith("tested in"))
def test_a_block_that_is_tested_elsewhere_names_a_test_that_names_its_page(page):
    for note in {block.note for block in BLOCKS[page] if block.note} - {"not run"}:
        test = (ROOT / note.removeprefix("tested in ")).read_text("utf-8")
        assert re.search(rf"""["/]{page.stem}(\.md)?["']""", test), note


def replies_to(calls, page):
    """Runs the page's agent with a scripted model, and gives what its tools answered."""
    (code,) = (block.code for block in BLOCKS[page] if block.note)
    code, replaced = re.subn(r'"openai:[\w.-]+"', "model", code)
    assert replaced == 1
    replies = []

    def respond(messages, info):
        last = messages[-1].parts[-1]
        if last.part_kind == "tool-return":
            replies.append(json.loads(last.content))
            return ModelResponse([TextPart("Done.")])
        assert "file_search" in info.instructions
        return ModelResponse([ToolCallPart(*calls[len(replies)])])

    # `run_sync` leaves its event loop open, so the loop is ours.
    with contextlib.chdir(ROOT), asyncio.Runner():
        exec(code, {"model": FunctionModel(respond)})
    return replies


def test_the_readme_s_agent_gets_the_pricing_line():
    (reply,) = replies_to([("file_search", {"query": "Acme pricing"})], ROOT / "README.md")
    assert "per-seat pricing" in reply["matches"][0]["snippet"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_chat_agent_sums_in_its_second_turn_the_file_of_its_first(language):
    calls = [("list_files", {}), ("query_tables", {"sql": "SELECT sum(amount) FROM orders"})]
    _, total = replies_to(calls, DOCS / language / "start.md")
    assert total["rows"] == [[2000.5]]
