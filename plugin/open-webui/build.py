"""Prints the Tool to paste into Open WebUI: tool.py, with the schemas of the tools that it offers."""

from pathlib import Path
from pprint import pformat

from file_search import FileSearch

schemas = pformat(FileSearch(navigation=True, tables=True).tool_schemas(), width=110, sort_dicts=False)
source = Path(__file__).with_name("tool.py").read_text("utf-8")
print(source.replace("[]  # Filled in by build.py.", schemas), end="")
