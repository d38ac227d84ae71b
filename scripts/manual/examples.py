"""Runs the manual's examples as a reader would, in a scratch folder that holds a copy of examples/."""

import io
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout, suppress
from functools import cache
from pathlib import Path

from scripts.manual.pages import ROOT, Block, code_blocks

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def run_python(page: Path) -> dict[Block, str]:
    """What each Python block of `page` prints. They share one namespace."""
    printed = {}
    names = {"__name__": "__main__"}
    with _scratch() as folder, chdir(folder):
        for block in code_blocks(page.read_text(encoding="utf-8")):
            if block.kind == "python" and not block.note:
                # Padded, so that a traceback shows the page's own lines.
                code = compile("\n" * (block.line_number - 1) + block.code, page, "exec")
                with redirect_stdout(io.StringIO()) as output:
                    exec(code, names)
                printed[block] = output.getvalue()
    return printed


@cache
def run_shell(script: str, *, terminal: bool = False) -> str:
    """Its standard output, then its standard error. Raises RuntimeError if it fails."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "COLUMNS": "100", "TERM": "xterm", "PYTHONUTF8": "1"}
    ours, theirs = pty.openpty() if terminal else os.pipe()
    with _scratch() as folder, tempfile.TemporaryFile() as errors:
        with subprocess.Popen(
            ["sh", "-ec", script], cwd=folder, env=environment, stdout=theirs, stderr=errors
        ) as process:
            os.close(theirs)
            output = b""
            with suppress(OSError):  # How Linux reports that a terminal's other end has closed.
                while chunk := os.read(ours, 65_536):
                    output += chunk
            os.close(ours)
        errors.seek(0)
        text = _COLOUR.sub("", (output + errors.read()).decode())
    if process.returncode:
        raise RuntimeError(f"{script.strip()} ended with status {process.returncode}:\n{text}")
    return "\n".join(line.rstrip() for line in text.splitlines())


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        yield Path(folder)
