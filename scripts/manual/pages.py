"""The manual's pages, and the code blocks in them."""

import re
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
LANGUAGES = ("en", "fr")
PAGES = [page for language in LANGUAGES for page in sorted((DOCS / language).glob("*.md"))]
ROOT_PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md"]

FENCE = re.compile(
    r"(?:^ *<!-- (?P<note>tested in \S+|not run) -->\n+)?"
    r"^(?P<fence> *`{3,})(?P<kind>\w*)[^\n]*\n(?P<code>.*?)^(?P=fence)$",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    kind: str
    code: str
    note: str | None
    """Why it is not run with its page: `tested in PATH`, or `not run`."""
    line_number: int
    end: int


def code_blocks(text: str) -> list[Block]:
    return [
        Block(
            kind=found["kind"],
            code=dedent(found["code"]),
            note=found["note"],
            line_number=text.count("\n", 0, found.start("code")) + 1,
            end=found.end(),
        )
        for found in FENCE.finditer(text)
    ]


def language_of(page: Path) -> str:
    return page.parent.name if page.parent.parent == DOCS else "en"
