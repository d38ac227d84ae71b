"""Where Tesseract is, and how to get it."""

import os
import sys
from shutil import which
from typing import TYPE_CHECKING

from file_search.text.wording import say

if TYPE_CHECKING:
    from file_search.extract.model.options import ExtractOptions

_INSTALL = {
    "win32": "winget install UB-Mannheim.TesseractOCR",
    "darwin": "brew install tesseract tesseract-lang",
}
_PACKAGE_MANAGERS = {
    "apt-get": "apt-get install tesseract-ocr tesseract-ocr-fra",
    "dnf": "dnf install tesseract tesseract-langpack-fra",
    "apk": "apk add tesseract-ocr tesseract-ocr-data-eng tesseract-ocr-data-fra",
    "pacman": "pacman -S tesseract tesseract-data-eng tesseract-data-fra",
}


def find_tesseract() -> str | None:
    """Windows's installer does not add it to PATH, and an app started from macOS's Dock lacks Homebrew's."""
    folders: list[str] = []
    if sys.platform == "win32":
        roots = (os.environ.get(name) for name in ("ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"))
        folders = [
            os.path.join(root, sub, "Tesseract-OCR") for root in roots if root for sub in ("", "Programs")
        ]
    elif sys.platform == "darwin":
        folders = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"]
    return which("tesseract") or which("tesseract", path=os.pathsep.join(folders))


def how_to_get_ocr(options: "ExtractOptions") -> str:
    if options.ocr_languages.lower() == "none":
        return say("OCR is turned off by FILE_SEARCH_OCR_LANGUAGES.")
    commands = (command for manager, command in _PACKAGE_MANAGERS.items() if which(manager))
    command = _INSTALL.get(sys.platform) or next(commands, None)
    return say("To read it by OCR, install Tesseract{command}.", command=f" ({command})" if command else "")
