"""References that name a file outright: Markdown links, and file names in the text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from file_search.extract import Document
from file_search.process.lazy import lazy_regex
from file_search.structure.catalogue import Catalogue, loose

_LINK = lazy_regex(
    r"""\[(?<!!\[)(?P<text>[^\[\]]{1,150}+)\]
    (?:\(\s?(?:<(?P<spaced>[^<>\n]{1,300}+)>|(?P<path>(?>(?:[^\s()]|\([^\s()]{0,40}\)){1,300})))
      (?:\s["'][^"'\n]{0,100}["'])?\s?\)
      |\[(?P<id>[^\[\]\n]{0,60}+)\])""",
    re.VERBOSE,
)
_DEFINITION = lazy_regex(rb"^ {0,3}\[([^\[\]\n]{1,150}+)\]:[ \t]*+<?([^\s<>]{1,300})", re.MULTILINE)
_SCHEME = lazy_regex(r"[a-zA-Z][a-zA-Z0-9+.-]{1,20}:|//|www\.")
_EXTENSION = lazy_regex(r"\.(?<=[\w)]\.)[A-Za-z][A-Za-z0-9]{0,7}+(?![\w(/]|\.\w)")
_NAME_START = lazy_regex(r"""(?<![^\s"'`“«‘’(\[<*=:,;|])[^\s"'`“«‘\[<*]""")
_DOCUMENT_EXTENSIONS = frozenset({".csv", ".doc", ".docx", ".md", ".pdf", ".pptx", ".txt", ".xls", ".xlsx"})
_MAX_NAME_WORDS = 24


class NamedFile(NamedTuple):
    start: int
    end: int
    position: int | None
    anchor: str = ""
    text: str | None = None
    """What to show, if not the text from `start` to `end`. Empty for a link that leaves the files."""


def link_definitions(document: Document) -> dict[str, str]:
    """The targets of `[text][id]` links, by id."""
    return {
        match[1].decode(errors="ignore").casefold(): match[2].decode(errors="ignore")
        for match in _DEFINITION.finditer(document.text)
    }


def markdown_links(
    text: str, source: int, catalogue: Catalogue, definitions: Callable[[], dict[str, str]]
) -> Iterator[NamedFile]:
    for match in _LINK.finditer(text):
        target = (
            match["spaced"] or match["path"] or definitions().get((match["id"] or match["text"]).casefold())
        )
        if not target:
            continue
        if _SCHEME.match(target):
            yield NamedFile(*match.span(), None, text="")
            continue
        path, _, anchor = map(unquote, target.partition("#"))
        position: int | None = source
        if path := path.partition("?")[0]:
            found = (catalogue.at_path(source, path + end) for end in ("", ".md", "/README.md", "/index.md"))
            position = next((one for one in found if one is not None), None)
            if position is None:
                position = _attached_without_folder(path, catalogue)
        yield NamedFile(*match.span(), position, anchor, match["text"])


def file_names(text: str, source: int, catalogue: Catalogue) -> Iterator[NamedFile]:
    """Names of attached files, spaces and all, and names that can only be a document's."""
    for match in _EXTENSION.finditer(text):
        end = match.end()
        is_document = match[0].lower() in _DOCUMENT_EXTENSIONS
        if not is_document and loose(match[0]) not in catalogue.extensions:
            continue
        starts = [found.start() for found in _NAME_START.finditer(text, max(end - 260, 0), match.start())]
        if not starts or _SCHEME.search(text[max(end - 260, 0) : end].split()[-1].replace(":", " ")):
            continue
        for start in starts[-_MAX_NAME_WORDS:]:
            name = text[start:end].replace("\n", " ")
            if files := catalogue.with_base_name(name.rpartition("/")[2]):
                if " " in name.rpartition("/")[0] and catalogue.at_path(source, name) is None:
                    continue
                yield NamedFile(start, end, _one(name, source, files, catalogue))
                break
        else:
            # /robots.txt is a place on a server or a disk, and no document that was meant to come along.
            if is_document and text[starts[-1]] != "/":
                yield NamedFile(starts[-1], end, None)


def _one(name: str, source: int, files: list[int], catalogue: Catalogue) -> int | None:
    if (position := catalogue.at_path(source, name)) is not None:
        return position
    if len(files) == 1 and f"/{loose(catalogue.names[files[0]])}".endswith(f"/{loose(name)}"):
        return files[0]
    return _attached_without_folder(name, catalogue)


def _attached_without_folder(path: str, catalogue: Catalogue) -> int | None:
    """Uploads lose their folders, so `../hr/leave.md` may be the only `leave.md`."""
    files = catalogue.with_base_name(path.rpartition("/")[2])
    return files[0] if len(files) == 1 and not catalogue.has_folders else None
