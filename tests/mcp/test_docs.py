"""The snippet on the page `mcp`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mcp.clients import COMMAND

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_snippet_prints_what_its_comment_says():
    pages = [(ROOT / "docs" / language / "mcp.md").read_text("utf-8") for language in ("en", "fr")]
    (snippet,) = {block for page in pages for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL)}
    path = os.pathsep.join((os.path.dirname(COMMAND), os.environ["PATH"]))
    printed = subprocess.check_output(
        [sys.executable, "-c", snippet], cwd=ROOT, env=os.environ | {"PATH": path}, text=True
    )
    assert printed == snippet.rpartition("# ")[2]
