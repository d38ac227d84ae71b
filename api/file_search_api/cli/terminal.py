"""What stands between a file's text and a terminal, and between a model's words and a person's."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from file_search import Notice
    from file_search.tools.replies import Reply

# Controls drive a terminal, and bidirectional overrides make it show another text than the file's.
_UNSAFE = (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_REPLACED = dict.fromkeys(_UNSAFE, "\ufffd") | {ord("\f"): " "}
_ESCAPED = {code: f"\\u{code:04x}" for code in _UNSAFE}

# The tools' advice, as it is followed on the command line.
_AS_OPTIONS = {
    "Call again with whole_files true": "Add --whole-files",
    "The builder of this agent can bring them in": "Bring them in with --include",
    "Give alternatives:": "Add --also with",
    "Raise top_k, or go on from next_offset": "Raise --top-k, or use --offset",
    "Go on from next_offset": "Use --offset",
    "(the option encoding)": "with --encoding",
    "Lower top_k": "Lower --top-k",
    'mode "both"': "--mode both",
    "Try ignore_case": "Try --ignore-case",
    "set allow_empty": "add --allow-empty",
    ", or Attachment(name, data)": "",
    "file_search, which": "file-search search, which",
    "See list_files": "See file-search list",
    "view_page shows": "file-search view shows",
}


def printable(text: str) -> str:
    """The same length of text, without the characters by which a file could drive or fool the terminal."""
    return text.translate(_REPLACED)


def for_a_person(message: str) -> str:
    for advice, option in _AS_OPTIONS.items():
        message = message.replace(advice, option)
    return printable(message)


def print_json(reply: Reply) -> None:
    """JSON is UTF-8, whatever the terminal's encoding."""
    text = reply.model_dump_json()
    typer.echo((text.translate(_ESCAPED) if sys.stdout.isatty() else text).encode())


def print_notices(notices: Sequence[Notice]) -> None:
    """On standard error, so that a pipe gets hits alone and a person still sees them."""
    for notice in notices:
        subject = f"{printable(notice.file)}: " if notice.file else ""
        typer.secho(f"{notice.code}: {subject}{for_a_person(notice.message)}", fg="yellow", err=True)
