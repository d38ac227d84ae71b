"""Which files git ignores.

A `.gitignore` applies from its own folder down and the deepest one decides. Those above an attached folder
count when it lies inside a repository, unless they ignore that folder itself, which was asked for by name.
"""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


@dataclass(frozen=True)
class IgnoreFile:
    folder: str
    patterns: "GitIgnoreSpec"


def compiled(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and many folders have no pattern.

    return GitIgnoreSpec.from_lines(lines)


def inherited_ignores(root: str) -> tuple[IgnoreFile, ...]:
    if os.path.exists(os.path.join(root, ".git")):
        return ()
    above: list[str] = []
    for parent in map(str, Path(root).parents):
        above.insert(0, parent)
        if os.path.exists(os.path.join(parent, ".git")):
            ignores = tuple(ignore for folder in above for ignore in read_ignores(folder))
            return () if is_ignored(root, True, ignores) else ignores
    return ()


def read_ignores(folder: str) -> tuple[IgnoreFile, ...]:
    path = Path(folder, ".gitignore")
    try:
        lines = path.read_text("utf-8-sig", errors="replace").splitlines() if path.is_file() else []
    except OSError:
        return ()
    return (IgnoreFile(folder, compiled(filter(_is_pattern, lines))),) if lines else ()


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot parse, where pathspec refuses the whole file."""
    try:
        compiled([line])
    except ValueError:
        return False
    return True


def is_ignored(path: str, is_folder: bool, ignores: tuple[IgnoreFile, ...]) -> bool:
    for ignore in reversed(ignores):
        relative = path[len(ignore.folder) :].lstrip(os.sep) + ("/" if is_folder else "")
        verdict = ignore.patterns.check_file(relative).include
        if verdict is not None:
            return verdict
    return False
