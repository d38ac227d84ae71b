"""The files of an attached folder, in name order. Each is given to be searched, or as left out with why.

What may hold secrets or noise is left out unless `include` matches it, and `exclude` has the last word.
"""

import os
import re
import sys
from collections.abc import Container, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from file_search.errors import FileSearchError
from file_search.inputs.ignores import IgnoreFile, compiled, inherited_ignores, is_ignored, read_ignores
from file_search.inputs.left_out import Reason
from file_search.inputs.selection import expand_braces

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT

# The modal leaves out the same, so these patterns are also JavaScript's. Each is for one part of a path.
LEFT_OUT_NAMES: dict[Reason, str] = {
    "dependencies": r"^(?:node_modules|bower_components|site-packages)$",
    "hidden": r"^\.",
    "backup": r"(?:~|\.bak|\.BAK|\.orig)$|^#.*#$",
}
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
_LEFT_OUT = {reason: re.compile(pattern) for reason, pattern in LEFT_OUT_NAMES.items()}


class Globs:
    """Patterns as in a `.gitignore`, with `{a,b}`. Brackets also stand for themselves, as in a name.

    Raises `invalid_file`.
    """

    def __init__(self, patterns: Sequence[str]) -> None:
        plain = [re.sub(r"^\./", "/", one) for glob in patterns for one in expand_braces(glob) or [glob]]
        self._parts = [one.rstrip("/").split("/") for one in plain]
        lines = [line for one in plain for line in {one, re.sub(r"(?<!\\)[\[\]#]", r"\\\g<0>", one)}]
        try:
            self._spec = compiled(lines) if lines else None
        except ValueError as error:
            raise FileSearchError("invalid_file", f"include and exclude take globs. {error}") from error

    def match(self, name: str) -> bool:
        return self._spec is not None and self._spec.match_file(name)

    def mention(self, folder: str) -> bool:
        """Whether a pattern spells out a folder of that name."""
        return any(folder in parts for parts in self._parts)

    def may_match_inside(self, folder: str) -> bool:
        return any(len(parts) == 1 or _leads_into(parts, folder) for parts in self._parts)


def _leads_into(parts: Sequence[str], folder: str) -> bool:
    for part, name in zip(filter(None, parts), folder.rstrip("/").split("/"), strict=False):
        if part == "**":
            return True
        if part != name and not fnmatchcase(name, part):
            return False
    return True


class Found(NamedTuple):
    name: str
    """Relative to the attached folder, with `/` between its parts and after a folder's."""
    path: str
    left_out: Reason | None = None


def walk(folder: str, include: Globs, exclude: Globs, skipped: Container[str] = ()) -> Iterator[Found]:
    """A folder that is left out whole comes once. The paths in `skipped` are for the caller to give.

    A folder that cannot be listed is given as if it were a file, so that reading it leaves a notice.
    """
    root = os.path.realpath(folder)
    entered = set()
    # A folder that is yet to be listed comes with the ignore files that apply in it.
    pending: list[tuple[Found, tuple[IgnoreFile, ...] | None]] = [(Found("", root), inherited_ignores(root))]
    while pending:
        parent, ignores = pending.pop()
        if ignores is None:
            yield parent
            continue
        try:
            with os.scandir(parent.path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
        except OSError:
            yield Found(parent.name.rstrip("/") or os.path.basename(root), parent.path, parent.left_out)
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores += read_ignores(parent.path)
        for entry in entries:
            target = os.path.realpath(entry) if _is_link(entry) else None
            is_folder = os.path.isdir(target) if target else entry.is_dir()
            leaves = target is not None and not Path(target).is_relative_to(root)
            # A link to a folder that is walked anyway adds no file, and may form a loop.
            if entry.path in skipped or (target and is_folder and (not leaves or target in entered)):
                continue
            name = f"{parent.name}{entry.name}{'/' if is_folder else ''}"
            own = "link" if leaves else _reason(entry, is_folder, ignores)
            reason = parent.left_out or own
            is_entered = is_folder and reason is None
            if exclude.match(name):
                reason, is_entered = "excluded", False
            elif reason and include.match(name):
                reason, is_entered = None, is_folder
            elif reason and is_folder and include.may_match_inside(name):
                # "*.md" asks for the user's own documents, and not for those of every package.
                is_entered = own not in ("dependencies", "link") or include.mention(entry.name)
            if is_entered and target:
                entered.add(target)
            pending.append((Found(name, entry.path, reason), ignores if is_entered else None))


def _reason(entry: os.DirEntry[str], is_folder: bool, ignores: tuple[IgnoreFile, ...]) -> Reason | None:
    if is_folder and any(os.access(f"{entry.path}/{marker}", os.F_OK) for marker in ENVIRONMENT_MARKERS):
        return "dependencies"
    for reason, pattern in _LEFT_OUT.items():
        if pattern.search(entry.name):
            return reason
    return "ignored" if ignores and is_ignored(entry.path, is_folder, ignores) else None


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or a Windows junction, which Python takes for a plain folder."""
    if entry.is_symlink():
        return True
    return sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION
