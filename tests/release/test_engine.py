"""The server's way into the node stays as small as its needs."""

import ast

from file_search import engine
from scripts.manual.pages import ROOT


def imported_from_the_engine(folder):
    return {
        alias.name
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module == "file_search.engine"
        for alias in node.names
    }


def test_the_engine_offers_exactly_the_names_that_its_hosts_use():
    assert set(engine.__all__) == imported_from_the_engine("api") | imported_from_the_engine("plugin")
    assert [name for name in engine.__all__ if not hasattr(engine, name)] == []
