"""What a desktop user installs, outside the checkout: the bundle, and the manual's line for uvx."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from scripts.manual.pages import DOCS, ROOT, code_blocks
from tests.mcp.clients import results

UV = ROOT / ".venv-uv" / "bin"
MCPB = ROOT / ".cache" / "mcpb"
# How an assistant turns a manifest and the user's choices into a command.
CONFIGURE = """
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
console.log(JSON.stringify(await getMcpConfigForManifest(JSON.parse(process.argv[1]))));
"""

pytestmark = [
    pytest.mark.host_env,
    pytest.mark.skipif(not MCPB.exists(), reason="make test-desktop installs uv and the bundle's validator"),
]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def folders(tmp_path):
    names = {"market": "Mes documents", "policies": "Règles & co"}
    return [str(shutil.copytree(ROOT / "examples" / old, tmp_path / new)) for old, new in names.items()]


def replies(configuration, folder, *calls):
    environment = os.environ | {"UV_PYTHON": sys.executable, "PATH": f"{UV}{os.pathsep}{os.defpath}"}
    server = StdioServerParameters(**configuration, env=environment, cwd=folder)
    return [json.loads(result.content[0].text) for result in results(Client(server), calls)]


def test_the_bundle_is_valid_and_serves_the_folders_that_were_picked(wheel, folders, tmp_path):
    bundle = run(sys.executable, ROOT / "plugin/mcpb/build.py", wheel, tmp_path).strip()
    mcpb, unpacked = MCPB / "node_modules/.bin/mcpb", tmp_path / "Application Support"
    run(mcpb, "unpack", bundle, unpacked)
    assert "validation passes" in run(mcpb, "validate", unpacked / "manifest.json")

    choices = {
        "manifest": json.loads((unpacked / "manifest.json").read_text()),
        "extensionPath": str(unpacked),
        "userConfig": {"folders": folders},
    }
    configuration = run("node", "--input-type=module", "--eval", CONFIGURE, json.dumps(choices), cwd=MCPB)
    contract, policy, count, page = replies(
        json.loads(configuration),
        tmp_path,
        ("file_search", {"query": "termination for convenience"}),
        ("file_search", {"query": "nightly cap"}),
        ("query_tables", {"sql": "SELECT count(*) FROM deals"}),
        ("view_page", {"file": "hosting-agreement.pdf", "page": 2}),
    )
    assert (contract["matches"][0]["line_number"], contract["matches"][0]["page"]) == (48, 2)
    assert policy["matches"][0]["file"].endswith("update-2026-03.md")
    assert count["rows"] == [[12]]
    assert page["total_pages"] == 3


def test_the_manual_s_line_for_uvx_serves_a_folder_from_a_git_url(folders, tmp_path):
    (line,) = (one.code for one in code_blocks((DOCS / "en/desktop.md").read_text()) if "uvx" in one.code)
    line = line.replace("git+URL", f"git+{ROOT.as_uri()}").replace("/path/to/folder", folders[0])
    configuration = json.loads(line)["mcpServers"]["file-search"]
    (reply,) = replies(configuration, tmp_path, ("file_search", {"query": "termination for convenience"}))
    assert reply["matches"][0]["page"] == 2


@pytest.mark.parametrize("python", ["3.11", "3.14"])
@pytest.mark.parametrize(
    "platform", ["aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc"]
)
def test_installing_compiles_nothing_on_macos_13_or_windows(platform, python):
    """The newest releases that are allowed are those that an installer picks, with or without a wheel."""
    command = [UV / "uv", "pip", "compile", ROOT / "pyproject.toml", "--no-header", "--no-annotate"]
    command += ["--extra=agent", "--extra=mcp", "--extra=tables", "--python", sys.executable]
    command += ["--python-platform", platform, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    assert run(*command, env=environment) == run(*command, "--no-build", env=environment)
