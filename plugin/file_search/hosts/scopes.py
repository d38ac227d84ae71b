"""What one execution of an agent may search, as a builder's options take it from a framework's context."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Generic, TypeAlias, TypeVar

from file_search.errors import FileSearchError
from file_search.inputs.attachments import FileInput, Files
from file_search.inputs.metadata import Filter, Filters, parse_filters

ContextT = TypeVar("ContextT")

FilesOption: TypeAlias = Callable[[ContextT], Files] | None
ConversationOption: TypeAlias = bool | Callable[[ContextT], object]
FiltersOption: TypeAlias = Callable[[ContextT], Filters] | Filters


@dataclass(frozen=True)
class History:
    """A host's record of a conversation, of which a node misses turns after a restart."""

    turn: int = 0
    """The number of this turn, from 1."""
    recall: Callable[[int], Sequence[Sequence[FileInput] | None]] = lambda count: ()
    """The files of that many turns before it, the oldest first, as far as the host has them."""
    shows_every_turn: bool = True
    """False where a tool sees only the turns in which it is called."""


def count_turns(from_user: Iterable[bool]) -> int:
    """Given who wrote each message. Several in a row from the user are one turn."""
    return sum(is_user for is_user, _ in groupby(from_user))


@dataclass(frozen=True)
class Scope:
    files: tuple[FileInput, ...] = ()
    conversation: str | None = None
    filters: tuple[Filter, ...] = ()
    history: History = field(default_factory=History)

    def continues(self, earlier: "Scope") -> bool:
        """Whether all that `earlier` allowed still is. A conversation keeps files no longer given."""
        if (self.conversation, self.filters) != (earlier.conversation, earlier.filters):
            return False
        return self.conversation is not None or set(earlier.files) <= set(self.files)


class Scopes(Generic[ContextT]):
    """The options that the frameworks' adapters share. Raises FileSearchError for one of the wrong kind.

    `own_id` finds the framework's own id for a conversation, and `own_id_advice` says how to give it one.
    `history` reads the framework's record of the conversation.
    """

    def __init__(
        self,
        files: FilesOption[ContextT],
        conversation: ConversationOption[ContextT],
        filters: FiltersOption[ContextT],
        *,
        own_id: Callable[[ContextT], object],
        own_id_advice: str,
        history: Callable[[ContextT], History],
    ) -> None:
        if not (files is None or callable(files)):
            raise _invalid("files is a function of the context. Pin fixed files in FileSearch(...).")
        if not (isinstance(conversation, bool) or callable(conversation)):
            raise _invalid("conversation is True, or a function from the context to the conversation's id.")
        self._files, self._conversation = files, conversation
        self._filters = filters if callable(filters) else parse_filters(filters)
        self._own_id, self._own_id_advice = own_id, own_id_advice
        self._history = history

    @property
    def in_conversations(self) -> bool:
        """If so, each turn's files must be kept as it starts: the model may answer without any call."""
        return self._conversation is not False

    @property
    def fixed(self) -> Scope | None:
        """The scope of every execution, if no option reads the context."""
        if self._files or self.in_conversations or callable(self._filters):
            return None
        return Scope(filters=self._filters)

    def of(self, context: ContextT) -> Scope:
        return Scope(
            checked_files(self._files(context)) if self._files else (),
            self._conversation_of(context),
            parse_filters(self._filters(context)) if callable(self._filters) else self._filters,
            self._history(context) if self.in_conversations else History(),
        )

    def _conversation_of(self, context: ContextT) -> str | None:
        if self._conversation is False:
            return None
        found = (self._own_id if self._conversation is True else self._conversation)(context)
        if found not in (None, ""):
            return str(found)
        if self._conversation is True:
            raise _invalid(f"conversation=True found no conversation's id. {self._own_id_advice}")
        return None


def _invalid(message: str) -> FileSearchError:
    return FileSearchError("invalid_settings", message)


def checked_files(files: Files) -> tuple[FileInput, ...]:
    if files is None:
        return ()
    given = tuple(files) if isinstance(files, Iterable) and not isinstance(files, str | bytes) else (files,)
    # A context is often filled from a request's JSON, and these frameworks have no access check for paths.
    if any(isinstance(file, str | bytes) or not isinstance(file, Hashable) for file in given):
        raise FileSearchError(
            "invalid_file",
            "A run's file is an Attachment(name, data), a Folder or a pathlib.Path. A plain string is never "
            "opened, since it may have come from a request or a model.",
        )
    return given
