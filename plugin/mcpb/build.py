"""Builds the bundle for desktop assistants: `python plugin/mcpb/build.py WHEEL FOLDER`.

An .mcpb is a zip. This one holds our wheel and a project that depends on it, whose other dependencies the
assistant installs with uv, so one bundle serves every platform.
"""

import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).parent
PROJECT = """\
[project]
name = "file-search-bundle"
version = "{version}"
requires-python = ">=3.11"
dependencies = ["file-search-tool[mcp,tables]"]

[tool.uv.sources]
file-search-tool = {{ path = "{wheel}" }}
"""

wheel, folder = map(Path, sys.argv[1:])
folder.mkdir(exist_ok=True)
version = wheel.name.split("-")[1]
manifest = json.loads((HERE / "manifest.json").read_text("utf-8")) | {"version": version}
with ZipFile(folder / f"file-search-{version}.mcpb", "w", ZIP_DEFLATED) as bundle:
    bundle.writestr("manifest.json", json.dumps(manifest, indent=2))
    bundle.writestr("pyproject.toml", PROJECT.format(version=version, wheel=wheel.name))
    bundle.write(HERE / "server.py", "server.py")
    bundle.write(wheel, wheel.name)
print(bundle.filename)
