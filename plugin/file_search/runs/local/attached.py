"""A file in a run's or a conversation's list, with where it came from."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from file_search.inputs.attachments import Input
from file_search.runs.rules import Origin, Turns


@dataclass(frozen=True, slots=True)
class Attached:
    """In a conversation `file` is a copy, and the fields after `origin` say of what."""

    file: Input
    origin: Origin
    identity: str = ""
    turns: Turns | None = None
    path: str | None = None
    """Where it was read."""
    given_as: str | None = None
    """The path that was attached: its own, or its folder's."""


def merged(held: Sequence[Attached], brought: Sequence[Attached], paths: Container[str]) -> list[Attached]:
    """A conversation's files once it has the copies `brought`. What was read at those `paths` is replaced."""
    by_identity = {one.identity: one for one in held}
    by_path = {one.path: one for one in held if one.path}
    new: dict[str, Attached] = {}
    for one in brought:
        turns = one.turns
        if one.path and (former := by_path.get(one.path)):  # The same file, edited or not: it is no newcomer.
            turns = former.turns
        elif turns and (former := by_identity.get(one.identity)):
            turns = turns.after(former.turns)
        new.setdefault(one.identity, replace(one, file=by_identity.get(one.identity, one).file, turns=turns))
    read = {one.path for one in brought if one.path}
    kept = {
        identity: one
        for identity, one in by_identity.items()
        if identity in new or not (one.given_as in paths or one.path in read)
    }
    return list((kept | new).values())
