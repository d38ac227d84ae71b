"""The agent skill follows the Agent Skills specification, and what it tells an agent to type works."""

import re
import shlex
import shutil

import pytest
import yaml
from typer.testing import CliRunner

from file_search_api.cli import app
from scripts.manual.pages import ROOT, code_blocks

SKILL = ROOT / "plugin/skills/file-search/SKILL.md"
_, FRONT_MATTER, BODY = SKILL.read_text("utf-8").split("---\n", 2)
COMMANDS = [line for block in code_blocks(BODY) for line in block.code.splitlines()]


def test_its_front_matter_keeps_to_the_specification():
    fields = yaml.safe_load(FRONT_MATTER)
    assert fields.keys() == {"name", "description", "license", "compatibility"}
    assert fields["name"] == SKILL.parent.name
    assert len(fields["description"]) <= 1024
    assert len(fields["compatibility"]) <= 500


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_finds_something(command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(app, [*shlex.split(command)[1:], "--no-cache"])
    assert result.exit_code == (1 if " diff " in command else 0), result.output
    assert result.stdout


def test_each_option_that_it_mentions_exists():
    names = {command.split()[1] for command in COMMANDS}
    offered = "".join(CliRunner().invoke(app, [name, "--help"]).output for name in names)
    assert [option for option in re.findall(r"`(--?[a-z-]+)", BODY) if f" {option} " not in offered] == []
