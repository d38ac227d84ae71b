"""From what a programmer attaches (paths, folders, bytes) to a flat list of named sources."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import Literal, TypeAlias

from file_search.errors import FileSearchError
from file_search.inputs.folders import walk
from file_search.inputs.metadata import Metadata, check_metadata

MAX_NAME_CHARACTERS = 255
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


@dataclass(frozen=True)
class Attachment:
    """A file held in memory. `name` is only a label, never opened; `id` comes back as `file_id`.

    `metadata` is flat, and is what `filters` choose by. `encoding` is for text that is not UTF-8.
    """

    name: str
    data: bytes = field(repr=False)
    id: str | None = None
    metadata: Metadata | None = field(default=None, kw_only=True, hash=False)
    encoding: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        data: object = self.data
        if isinstance(data, str):
            object.__setattr__(self, "data", data.encode(errors="replace"))
        elif isinstance(data, bytearray | memoryview):
            object.__setattr__(self, "data", bytes(data))
        elif not isinstance(data, bytes):
            raise FileSearchError(
                "invalid_file", f"An Attachment's data must be bytes or text, not {type(data).__name__}."
            )
        if not isinstance(self.name, str) or not isinstance(self.id, str | None):
            raise FileSearchError("invalid_file", "An Attachment's name and id must be strings.")
        if self.id is not None and len(self.id) > MAX_NAME_CHARACTERS:
            raise FileSearchError(
                "invalid_file", f"An Attachment's id has at most {MAX_NAME_CHARACTERS} characters."
            )
        if self.metadata is not None:
            object.__setattr__(self, "metadata", check_metadata(self.metadata))
        if self.encoding is not None:
            object.__setattr__(self, "encoding", check_encoding(self.encoding))
            if isinstance(data, str):  # It was text already, and is UTF-8 now.
                object.__setattr__(self, "encoding", None)


def digest_of(attachment: Attachment) -> str:
    """The SHA-256 of its bytes. It is kept, since each run asks again for that of a pinned file."""
    known: dict[str, str] = vars(attachment)
    if "_digest" not in known:
        known["_digest"] = sha256(attachment.data).hexdigest()
    return known["_digest"]


def check_encoding(name: str) -> str:
    """Python's name for a text encoding. Raises `invalid_file`."""
    try:
        b"\xff".decode(name, "replace")
        if "escape" in (known := codecs.lookup(name).name):
            raise LookupError(known)
        return known
    except (LookupError, TypeError, ValueError) as error:
        raise FileSearchError(
            "invalid_file", f"{str(name)[:60]!r} is no text encoding. Name one such as cp1252 or shift_jis."
        ) from error


@dataclass(frozen=True)
class DiskFile:
    """A path to read when the run starts. It may turn out to be missing."""

    name: str
    path: str


@dataclass(frozen=True)
class UnreadFile:
    """A file that its host could not hand over. Replies name it, with this reason."""

    name: str
    code: Literal["skipped", "unreadable"]
    message: str
    metadata: Metadata | None = field(default=None, kw_only=True, hash=False)


Source: TypeAlias = Attachment | DiskFile | UnreadFile
FileInput: TypeAlias = Source | str | os.PathLike[str]
Files: TypeAlias = FileInput | Iterable[FileInput] | None


def as_inputs(files: Files) -> list[Source | str]:
    """Check `files` and make its paths absolute, so that a later `chdir` changes nothing."""
    if files is None:
        return []
    if isinstance(files, str | bytes | os.PathLike) or not isinstance(files, Iterable):
        files = [files]
    inputs: list[Source | str] = []
    for file in files:
        if isinstance(file, Source):
            inputs.append(file)
        elif isinstance(file, (str, os.PathLike)) and (path := os.fspath(file)):
            inputs.append(os.path.abspath(os.path.expanduser(path) if path.startswith("~") else path))
        else:
            found = "an empty path" if file == "" else type(file).__name__
            raise FileSearchError(
                "invalid_file", f"A file is a path, a folder or an Attachment(name, data), not {found}."
            )
    return inputs


def sources(inputs: Iterable[Source | str]) -> Iterator[Source]:
    """Each input in order, a folder giving its files as they are now."""
    real_folder = cache(_real_folder)  # Many paths share a folder, and resolving one is slow.
    for file in inputs:
        if isinstance(file, Source):
            yield file
        elif os.path.isdir(file):
            yield from (DiskFile(name, path) for name, path in walk(file))
        else:
            folder, name = os.path.split(file)
            yield DiskFile(name, os.path.join(real_folder(folder), name))


def _real_folder(folder: str) -> str:
    """As a folder's files are known, so that one file has one path."""
    return folder if "\0" in folder else os.path.realpath(folder)


def clean_name(name: str, limit: int = MAX_NAME_CHARACTERS) -> str:
    """A name that is safe to show and short enough for a reply. Its end, with the extension, is kept."""
    name = _UNPRINTABLE.sub("\ufffd", name).strip() or "unnamed"
    return name if len(name) <= limit else "…" + name[1 - limit :]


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
