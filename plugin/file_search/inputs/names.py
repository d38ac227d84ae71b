"""The names that replies give to files: printable, short and unique."""

import os
import re
from collections.abc import Iterable

MAX_NAME_CHARACTERS = 255
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def clean_name(name: str, limit: int = MAX_NAME_CHARACTERS) -> str:
    """A name that is safe to show and short enough for a reply. Its end, with the extension, is kept."""
    name = _UNPRINTABLE.sub("\ufffd", name).strip() or "unnamed"
    return name if len(name) <= limit else "…" + name[1 - limit :]


def uploaded_name(name: str) -> str:
    """The name that a server keeps. Its folders stay, less whatever would climb out of them on a disk."""
    parts = name.replace("%22", '"').replace("\\", "/").split("/")  # Browsers escape the quote so.
    return clean_name("/".join(part for part in parts if part.strip() not in ("", ".", "..")))


def unique_names(names: Iterable[str]) -> list[str]:
    """Clean names, a repeated one becoming `name (2).ext`. No file loses its name to a renamed one."""
    wanted = [clean_name(name) for name in names]
    taken = set(wanted)
    copies: dict[str, int] = {}
    unique = []
    for name in wanted:
        candidate = name
        if name in copies:
            stem, extension = os.path.splitext(name)
            while candidate in taken:
                copies[name] += 1
                candidate = f"{stem} ({copies[name]}){extension}"
            taken.add(candidate)
        else:
            copies[name] = 1
        unique.append(candidate)
    return unique
