"""Which extractor reads which format. Built-in and installed extractors are entries of one table.

An extractor is a function `(data, options) -> Document`, named as `module:function` and imported only where
it runs. An installed one always runs in the worker, so the host never loads its code.
"""

import re
import sys
from hashlib import sha256
from typing import NamedTuple

ENTRY_POINT_GROUP = "file_search.extractors"
VERSION = 3
"""Raise it whenever a built-in extractor's output changes: it retires stored text."""


class Extractor(NamedTuple):
    format: str
    target: str
    is_text: bool = False
    """Whether it is given decoded lines, may be given only the first ones, and runs in linear time."""
    wraps: bool = False
    is_installed: bool = False
    quick_target: str | None = None
    """It serves, without a worker and at any size, the text for which its module's `is_quick` holds."""


def _text(format: str, target: str, *, wraps: bool = False, quick: str | None = None) -> Extractor:
    module, _, _ = (target := f"file_search.extract.{target}").partition(":")
    return Extractor(format, target, True, wraps, quick_target=quick and f"{module}:{quick}")


def _binary(format: str, target: str) -> Extractor:
    return Extractor(format, f"file_search.extract.{target}")


PLAIN = _text("text", "text.plain:read_prose", wraps=True, quick="read_prose")
UNLISTED = _text("text", "text.plain:read", quick="read")
CONTAINER = _binary("container", "container:read")

LEFTOVER_NAME = "~"
"""Stands for the extension of what compilers, editors and file managers leave beside people's files."""

_LEFTOVER = re.compile(
    r"~\$.*|\._.*|\.ds_store|thumbs\.db"
    r"|.*\.(?:py[cod]|o|obj|a|lib|so|dylib|dll|class|rlib|rmeta|pdb|gch|pch|beam|elc|mo|sw[op])"
)

_EXTENSIONS = {
    PLAIN: "txt text rst adoc asciidoc org tex readme license licence changelog",
    _text("markdown", "markdown:read", wraps=True, quick="read"): "md markdown mdx mdown rmd qmd",
    UNLISTED._replace(format="log"): "log out err",
    UNLISTED._replace(format="code"): (
        "py pyi js mjs cjs ts tsx jsx vue svelte css scss less c h cc cpp hpp cs java kt scala go rs swift "
        "rb php pl lua r sql sh bash zsh ps1 bat ini cfg conf env tf proto graphql diff patch mk cmake "
        "gradle makefile dockerfile"
    ),
    _text("subtitles", "text.subtitles:read", wraps=True): "srt vtt",
    _text("folded", "text.folded:read"): "ics ical ifb vcs vcf vcard ldif mf",
    _text("csv", "sheets.delimited:read", quick="read_quick"): "csv tsv tab psv",
    _text("json", "text.escapes:read_json"): "json jsonl ndjson geojson jsonc har",
    _text("notebook", "text.notebook:read"): "ipynb",
    _text("yaml", "text.escapes:read_yaml"): "yaml yml",
    _text("code", "text.escapes:read_settings"): "toml properties",
    _text("html", "html.pages:read", wraps=True): "html htm xhtml",
    _text("xml", "text.escapes:read_xml"): "xml svg xsd xsl xslt rss atom xlf xliff plist kml gpx",
    _binary("pdf", "pdf:read"): "pdf",
    _binary("docx", "office.word:read"): "docx docm dotx",
    _binary("pptx", "office.slides:read"): "pptx pptm ppsx potx",
    _binary("xlsx", "sheets.book:read"): "xlsx xlsm xltx xlsb",
    _binary("xls", "sheets.book:read"): "xls",
    _binary("ods", "sheets.book:read"): "ods",
    _binary("odt", "office.opendocument:read"): "odt",
    _binary("odp", "office.opendocument:read"): "odp",
    _binary("doc", "office.legacy.reader:read_doc"): "doc",
    _binary("ppt", "office.legacy.reader:read_ppt"): "ppt pps",
    _binary("epub", "office.epub:read"): "epub",
    _binary("rtf", "office.rtf:read"): "rtf",
    _binary("email", "mail:read"): "eml emlx mbox mbx mht mhtml",
    _binary("email", "mail.outlook:read"): "msg",
    _binary("zip", "archive:read_zip"): "zip",
    _binary("tar", "archive:read"): "tar",
    _binary("compressed", "archive:read"): "gz tgz bz2 tbz2 xz txz",
    _binary("image", "ocr.image:read"): "png jpg jpeg tif tiff webp gif bmp",
}
BUILT_IN = {extension: entry for entry, names in _EXTENSIONS.items() for extension in names.split()}


class Registry:
    """The extractors on one import path, by extension."""

    def __init__(self) -> None:
        from importlib.metadata import entry_points  # It is slow to import, and a worker never needs it.

        self.path = list(sys.path)
        self.extractors = dict(BUILT_IN)
        versions: list[object] = [VERSION]
        for point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.value):
            extension = point.name.lower().lstrip(".")
            target = point.value.partition("[")[0].replace(" ", "")
            self.extractors[extension] = Extractor(extension, target, is_installed=True)
            versions.append((extension, target, point.dist and point.dist.version))
        self._tags = {
            extension: sha256(repr((extension, versions)).encode()).hexdigest()[:12]
            for extension in (*self.extractors, "", "?", LEFTOVER_NAME)
        }

    def extension_of(self, name: str) -> str:
        """A listed extension, or a listed name such as `makefile`; else "?", or "" if there is none."""
        base = name.rpartition("/")[2].lower()
        stem, dot, extension = base.rpartition(".")
        if _LEFTOVER.fullmatch(base) and (extension not in self.extractors or base.startswith(("~$", "._"))):
            return LEFTOVER_NAME
        if extension in self.extractors and (dot or self.extractors[extension].is_text):
            return extension
        if extension.isdigit() and stem.endswith(".log"):
            return "log"
        return "?" if dot else ""

    def tag_of(self, name: str) -> str:
        """Differs wherever the name, or what is installed, could change how a file is read."""
        return self._tags[self.extension_of(name)]


_registry: Registry | None = None


def registry() -> Registry:
    """Entry points are scanned once, and again only if the import path changes."""
    global _registry
    if not _registry or _registry.path != sys.path:
        _registry = Registry()
    return _registry
