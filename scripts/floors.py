"""Prints constraints that hold the package's dependencies, and those of the extras named, to their floors.

A resolver's own "lowest" mode would raise a floor in silence where two conflict. These make it fail instead.
"""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
optional = (one for extra in sys.argv[1:] for one in project["optional-dependencies"][extra])
for requirement in (*project["dependencies"], *optional):
    name, _, floor = re.sub(r"\[.*\]", "", requirement).partition(">=")
    if floor:
        print(f"{name}=={floor}")
