"""From what a programmer attaches (paths, folders, bytes) to a flat list of named sources."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache
from hashlib import sha256
from typing import TypeAlias

from file_search.errors import FileSearchError, RemarkCode
from file_search.inputs.folders import Globs, walk
from file_search.inputs.left_out import LeftOut
from file_search.inputs.metadata import Metadata, check_metadata
from file_search.inputs.names import MAX_NAME_CHARACTERS

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]+:[/\\]")  # One slash is enough: `Path` merges the two.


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
        _check_labels(self)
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
class Folder:
    """A path on disk, with what to take from it and what to say of its files. It may be one file's.

    Hidden, git-ignored and linked-out files, dependencies and backups are left out, and replies say so.
    `include` brings in those that it matches, and `exclude` leaves out more: both take globs, written as in
    a `.gitignore`. Every file gets the `metadata` and the `encoding`.
    """

    path: str | os.PathLike[str]
    _: KW_ONLY
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    metadata: Metadata | None = field(default=None, hash=False)
    encoding: str | None = None

    def __post_init__(self) -> None:
        given: object = self.path
        if not isinstance(given, str | os.PathLike) or not (path := os.fsdecode(given)):
            found = "an empty path" if given == "" else type(given).__name__
            raise FileSearchError(
                "invalid_file", f"A file is a path, a Folder or an Attachment(name, data), not {found}."
            )
        if _URL.match(path) and not os.path.lexists(path):
            raise FileSearchError(
                "invalid_file",
                "A URL is not fetched. Download the file, then give its path, or Attachment(name, data).",
            )
        # Absolute, so that a later `chdir` changes nothing.
        object.__setattr__(self, "path", os.path.abspath(os.path.expanduser(path)))
        for name in ("include", "exclude"):
            if (globs := getattr(self, name)) != ():
                object.__setattr__(self, name, _checked_globs(globs))
        _check_labels(self)


def _check_labels(file: Attachment | Folder) -> None:
    if file.metadata is not None:
        object.__setattr__(file, "metadata", check_metadata(file.metadata))
    if file.encoding is not None:
        object.__setattr__(file, "encoding", check_encoding(file.encoding))


def _checked_globs(given: object) -> tuple[str, ...]:
    globs = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    if given is not None and not all(isinstance(glob, str) for glob in globs):
        raise FileSearchError(
            "invalid_file", 'include and exclude are lists of globs, such as ["drafts/**"].'
        )
    Globs(checked := tuple(glob for glob in globs if isinstance(glob, str)))
    return checked


@dataclass(frozen=True)
class DiskFile:
    """A path to read when the run starts. It may turn out to be missing."""

    name: str
    path: str
    metadata: Metadata | None = field(default=None, kw_only=True, hash=False)
    encoding: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class UnreadFile:
    """A file that its host could not hand over. Replies name it, with this reason."""

    name: str
    code: RemarkCode
    message: str
    metadata: Metadata | None = field(default=None, kw_only=True, hash=False)


Source: TypeAlias = Attachment | DiskFile | UnreadFile
Input: TypeAlias = Source | Folder | LeftOut
FileInput: TypeAlias = Input | str | os.PathLike[str]
Files: TypeAlias = FileInput | Iterable[FileInput] | None


def as_inputs(files: Files) -> list[Input]:
    """`files` as a list, each plain path being a Folder. Raises `invalid_file`."""
    if files is None:
        return []
    if isinstance(files, str | bytes | os.PathLike) or not isinstance(files, Iterable):
        files = [files]
    return [file if isinstance(file, Input) else Folder(file) for file in files]


def path_of(file: Input) -> str | None:
    return None if isinstance(file, Attachment | UnreadFile) else os.fspath(file.path)


def sources(inputs: Sequence[Input]) -> Iterator[tuple[int, Source | LeftOut]]:
    """Each input's position and its files in order, a folder giving them as they are now.

    A Folder with metadata keeps its files from any folder around it, whose metadata might show them to all.
    """
    real_folder = cache(_real_folder)  # Many paths share a folder, and resolving one is slow.
    labelled = {
        _real_folder(os.fspath(one.path)) for one in inputs if isinstance(one, Folder) and one.metadata
    }
    for position, one in enumerate(inputs):
        if not isinstance(one, Folder):
            yield position, one
        elif os.path.isdir(one.path):
            for name, path, reason in walk(
                os.fspath(one.path), Globs(one.include), Globs(one.exclude), labelled
            ):
                if reason:
                    yield position, LeftOut(name, path, reason, metadata=one.metadata)
                else:
                    yield position, DiskFile(name, path, metadata=one.metadata, encoding=one.encoding)
        else:
            folder, name = os.path.split(one.path)
            path = os.path.join(real_folder(folder), name)
            yield position, DiskFile(name, path, metadata=one.metadata, encoding=one.encoding)


def _real_folder(folder: str) -> str:
    """As a folder's files are known, so that one file has one path."""
    return folder if "\0" in folder else os.path.realpath(folder)
