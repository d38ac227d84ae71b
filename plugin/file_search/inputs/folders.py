"""The files of an attached folder, in name order.

Hidden files, git-ignored files and links that leave the folder are passed over. As in git, a `.gitignore`
applies from its own folder down and the deepest one decides; those above the attached folder count when it
lies inside a repository, unless they ignore the attached folder itself, which was asked for by name.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

_JUNCTION = 0xA0000003  # IO_REPARSE_TAG_MOUNT_POINT


@dataclass(frozen=True)
class _IgnoreFile:
    folder: str
    patterns: GitIgnoreSpec


def walk(folder: str) -> Iterator[tuple[str, str]]:
    """Each file's name relative to `folder`, with `/` between parts, and its path.

    A folder that cannot be listed is given as if it were a file, so that reading it leaves a notice.
    """
    root = os.path.realpath(folder)
    pending = [(root, "", _inherited(root), True)]
    while pending:
        path, name, ignores, is_folder = pending.pop()
        if not is_folder:
            yield name, path
            continue
        try:
            with os.scandir(path) as listing:
                entries = sorted(listing, key=lambda entry: entry.name, reverse=True)
        except OSError:
            yield name or os.path.basename(root), path
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores = ignores + _read_ignores(path)
        for entry in entries:
            if entry.name.startswith(".") or (_is_link(entry) and not _is_followed(entry.path, root)):
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            if not (ignores and _is_ignored(entry.path, is_folder, ignores)):
                pending.append((entry.path, f"{name}/{entry.name}".lstrip("/"), ignores, is_folder))


def _is_link(entry: os.DirEntry[str]) -> bool:
    """A symbolic link, or a Windows junction, which Python takes for a plain folder."""
    if entry.is_symlink():
        return True
    return sys.platform == "win32" and entry.stat(follow_symlinks=False).st_reparse_tag == _JUNCTION


def _is_followed(link: str, root: str) -> bool:
    # A link to a folder inside `root` adds no file, and may form a loop.
    return Path(os.path.realpath(link)).is_relative_to(root) and not os.path.isdir(link)


def _inherited(root: str) -> tuple[_IgnoreFile, ...]:
    if os.path.exists(os.path.join(root, ".git")):
        return ()
    above: list[str] = []
    for parent in map(str, Path(root).parents):
        above.insert(0, parent)
        if os.path.exists(os.path.join(parent, ".git")):
            ignores = tuple(ignore for folder in above for ignore in _read_ignores(folder))
            return () if _is_ignored(root, True, ignores) else ignores
    return ()


def _read_ignores(folder: str) -> tuple[_IgnoreFile, ...]:
    path = Path(folder, ".gitignore")
    try:
        lines = path.read_text("utf-8-sig", errors="replace").splitlines() if path.is_file() else []
    except OSError:
        return ()
    return (_IgnoreFile(folder, GitIgnoreSpec.from_lines(filter(_is_pattern, lines))),) if lines else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot parse, where pathspec refuses the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: str, is_folder: bool, ignores: tuple[_IgnoreFile, ...]) -> bool:
    for ignore in reversed(ignores):
        relative = path[len(ignore.folder) :].lstrip(os.sep) + ("/" if is_folder else "")
        verdict = ignore.patterns.check_file(relative).include
        if verdict is not None:
            return verdict
    return False
