"""The package as a user gets it: installed by pip, with no extra, outside the checkout.

INSTALL_FROM names another source than the wheel, such as a git URL, and INSTALL_PYTHON another interpreter.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from scripts.manual.pages import DOCS, ROOT
from tests.docs.crawling import crawl
from tests.server import process

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def test_it_searches_serves_and_says_how_to_add_an_extra(wheel, tmp_path, monkeypatch):
    """One test, since each process that ran a part of it would install again."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("PATH", f"{tmp_path}/venv/bin{os.pathsep}{os.environ['PATH']}")
    run(os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", "venv")
    run("pip", "install", "--no-compile", os.environ.get("INSTALL_FROM", wheel))

    assert run("python", "-c", "import file_search; print(file_search.__file__)").startswith(str(tmp_path))
    assert run("file-search", "search", "Acme pricng", "examples").startswith("market/competitors.txt:7:")
    assert "hosting-agreement.pdf:" in run("file-search", "search", "termination for convenience", "examples")

    monkeypatch.setattr(process, "COMMAND", ["file-search"])
    with process.serve(tmp_path / "server") as server:
        assert server.found(server.run({"a.txt": b"A quokka."}), "quokka") == ["a.txt"]
        assert "static/page.js" in server.client.get("/").text
        assert "customElements" in server.client.get("/static/file-search-modal.js").text
        reached = crawl(server.client, "/llms.txt", "/llms-full.txt")
        assert {f"/docs-md/{page.parent.name}/{page.name}" for page in DOCS.glob("*/*.md")} <= {
            *reached,
            "/docs-md/en/index.md",
        }

    for extra, command in {
        "mcp": ["file-search", "mcp", "examples"],
        "agent": ["file-search", "ask", "Why?", "examples", "--model", "openai:any"],
        "tables": ["file-search", "sql", "SELECT 1", "examples"],
        "client": ["python", "-c", "import file_search.client"],
        "langchain": ["python", "-c", "import file_search.hosts.langchain"],
        "langflow": ["python", "-c", "import file_search.hosts.langflow.node"],
        "openai-agents": ["python", "-c", "import file_search.hosts.openai_agents"],
        "pydantic-ai": ["python", "-c", "import file_search.hosts.pydantic_ai"],
    }.items():
        assert f"[{extra}] @ " in advice(*command)

    run(*shlex.split(advice("file-search", "mcp", "examples")), "--no-compile")
    run("file-search", "mcp", "examples")


def attempt(*command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)


def run(*command):
    result = attempt(*command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def advice(*command):
    """The install command that its failure gives."""
    result = attempt(*command)
    assert result.returncode != 0
    commands = re.findall(r'pip install ".+"', result.stderr)
    assert commands, result.stderr
    return commands[-1]
