"""What the figures were measured on."""

import os
import platform
import re
import sqlite3
import subprocess
from importlib.metadata import version
from pathlib import Path

from benchmarks.systems import OURS

_DISTRIBUTIONS = {OURS: "file-search-tool", "minilm": "onnxruntime"}


def version_of(system: str) -> str:
    if system == "fts5":
        return sqlite3.sqlite_version
    if system.startswith("difflib"):
        return platform.python_version()
    if system == "ripgrep":
        return subprocess.run(["rg", "--version"], capture_output=True, text=True, check=True).stdout.split()[
            1
        ]
    return version(_DISTRIBUTIONS.get(system, system))


def describe_machine() -> dict[str, str]:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return {
        "processor": model[1] if model else platform.processor(),
        "cores": str(os.cpu_count()),
        "memory_gib": f"{os.sysconf('SC_PAGE_SIZE') * os.sysconf('SC_PHYS_PAGES') / 2**30:.0f}",
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    }
