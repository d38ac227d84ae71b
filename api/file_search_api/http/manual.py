"""Serves the manual as Markdown, for models: `/llms.txt`, `/llms-full.txt` and `/docs-md/`.

Every link is relative, so they work under any prefix and behind any proxy. Nothing here needs a key.
The page `index` is the one list of pages: llms.txt, the site's menu and the README's table follow it.
"""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urljoin

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse, PlainTextResponse

from file_search import FileSearchError

_HERE = Path(__file__).parents[1]
# A wheel holds the manual inside this package; a checkout has it at its root.
DOCS = _HERE / "docs" if (_HERE / "docs").is_dir() else _HERE.parent.parent / "docs"

_SERVED_AT = "docs-md/"
_MEDIA_TYPES = {".md": "text/markdown; charset=utf-8", ".png": "image/png"}
_ROW = re.compile(r"^\| \[(.+?)\]\(([\w-]+\.md)\) \| (.+) \|$", re.MULTILINE)
_CODE_OR_LINK = re.compile(r"(`+)(?!`).*?(?<!`)\1(?!`)|(?<=\]\()([^)\s]+)(?=\))", re.DOTALL)
_COMMENT_LINE = re.compile(r"^<!-- .* -->\n+", re.MULTILINE)


class Entry(NamedTuple):
    title: str
    file: str
    summary: str


def contents(language: str) -> dict[str, list[Entry]]:
    """The pages that the index lists, under its headings."""
    sections = (section.partition("\n") for section in _page(language, "index.md").split("\n## ")[1:])
    listed = {heading: [Entry(*row) for row in _ROW.findall(body)] for heading, _, body in sections}
    return {heading: entries for heading, entries in listed.items() if entries}


def relink(markdown: str, change: Callable[[str], str]) -> str:
    """`markdown` with `change` applied to the target of each link and image. Code is left alone."""
    return _CODE_OR_LINK.sub(lambda found: change(found[2]) if found[2] else found[0], markdown)


def llms_txt(docs: str) -> str:
    """The index in the form of llmstxt.org, for a place from which the pages are under `docs`."""
    opening = _page("en", "index.md").partition("\n## ")[0]
    title, _twin, summary, *details = opening.strip().split("\n\n")
    parts = [title, f"> {summary}", *(_moved(detail, f"{docs}en/index.md") for detail in details)]
    french = [entry for entries in contents("fr").values() for entry in entries]
    sections = [(heading, "en", entries) for heading, entries in contents("en").items()]
    # By the convention, a reader that is short of room skips the section named Optional.
    for heading, language, entries in [*sections, ("Optional", "fr", french)]:
        links = (f"- [{entry.title}]({docs}{language}/{entry.file}): {entry.summary}" for entry in entries)
        parts += [f"## {heading}", "\n".join(links)]
    return "\n\n".join(parts) + "\n"


def _page(language: str, file: str) -> str:
    return (DOCS / language / file).read_text(encoding="utf-8")


def _moved(markdown: str, origin: str) -> str:
    return relink(markdown, lambda target: urljoin(origin, target))


router = APIRouter(include_in_schema=False)


@router.get("/llms.txt")
def index_for_models() -> Response:
    return PlainTextResponse(llms_txt(_SERVED_AT))


@router.get("/llms-full.txt")
def manual_for_models() -> Response:
    files = ["index.md", *(entry.file for entries in contents("en").values() for entry in entries)]
    pages = (_moved(_page("en", file), f"{_SERVED_AT}en/{file}") for file in files)
    return PlainTextResponse(_COMMENT_LINE.sub("", "\n".join(pages)))


@router.get("/docs-md/{folder}/{name}")
def manual_file(folder: str, name: str) -> Response:
    # Looked up among the files that exist, so that nothing from a request becomes a path.
    files = {(path.parent.name, path.name): path for path in DOCS.glob("*/*") if path.suffix in _MEDIA_TYPES}
    if (path := files.get((folder, name))) is None:
        raise FileSearchError("not_found", "The manual has no such page. /llms.txt lists them.")
    return FileResponse(path, media_type=_MEDIA_TYPES[path.suffix])
