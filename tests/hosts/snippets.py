"""The docs' code blocks that need a host, for the tests that run them."""

import re

from tests.hosts.table import ROOT

LANGUAGES = ("en", "fr")


def snippets(language, page, kind="python"):
    """The blocks of that page and kind that are marked as tested here."""
    text = (ROOT / "docs" / language / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(rf"<!-- tested in tests/hosts/\S+ -->\n+```{kind}\n(.*?)\n```", text, re.DOTALL)
    assert blocks
    return blocks


def run_snippets(language, page, monkeypatch, **names):
    """Run them in one namespace, from the project's root, and return it."""
    monkeypatch.chdir(ROOT)
    for block in snippets(language, page):
        exec(block, names)
    return names
