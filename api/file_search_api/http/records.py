"""The bodies that the API takes and gives about tools, runs and conversations.

Node settings come from the node's own model.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from file_search import Filter, Notice
from file_search.settings import NodeSettings
from file_search_api.http.records_files import FileIds, FileRecord, NextCursor
from file_search_api.store.conversations import StoredConversation
from file_search_api.store.ids import ID_PATTERN
from file_search_api.store.tools import Changes, StoredTool


class _ToolFields(NodeSettings):
    name: str = Field(
        default="file_search", pattern=r"^[^\x00-\x1f]+$", max_length=200, description="A label for people."
    )
    file_ids: FileIds = Field(default_factory=list)

    def changes(self) -> Changes:
        given = {"name": None, "file_ids": None} | self.model_dump(
            exclude=set(NodeSettings.model_fields), exclude_unset=True
        )
        return Changes(settings=given_settings(self), **given)


class NewTool(_ToolFields):
    """A new tool. A field that is left out takes its default."""

    idempotency_key: str | None = Field(
        default=None,
        pattern=ID_PATTERN,
        description="A key of your own. A later request with it saves onto the same tool.",
    )


class ToolChanges(_ToolFields):
    """A tool's fields. One that is left out keeps its value."""

    if_version: int | None = Field(
        default=None,
        description="The `version` that you edited. If the tool has another, that is a conflict.",
    )


class ToolSummary(NodeSettings):
    """A tool: node settings, and pinned files."""

    model_config = ConfigDict(extra="ignore", json_schema_serialization_defaults_required=True)

    id: str
    name: str
    file_ids: FileIds
    version: int = Field(description="It grows whenever the tool is saved with a change.")
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, tool: StoredTool, file_ids: Sequence[str], **more: Any) -> Self:
        return cls.model_validate({**vars(tool), **dict(tool.settings), "file_ids": file_ids, **more})


class ToolRecord(ToolSummary):
    """A tool, and what it reads of each pinned file."""

    files: list[FileRecord] = Field(description="Under this tool's cuts, named as its searches name them.")
    notices: list[Notice] = Field(description="The notices of all those files.")


class ToolPage(BaseModel):
    tools: list[ToolSummary]
    next_cursor: NextCursor


class NewRun(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(
        default=None, pattern=ID_PATTERN, description="An id of your own, which makes a retry harmless."
    )
    tool_id: str | None = Field(default=None, description="The tool whose settings and files it starts with.")
    file_ids: FileIds = []
    settings: NodeSettings | None = Field(default=None, description="Those given here override the tool's.")
    conversation: str | None = Field(
        default=None,
        pattern=ID_PATTERN,
        description="An id of your own. The run gets its earlier runs' files.",
    )
    filters: list[Filter] | None = Field(
        default=None,
        description="The run sees only files whose metadata meets them all. No call can widen them.",
    )


class RunId(BaseModel):
    id: str


class RunRecord(RunId):
    tool_id: str | None
    started: bool = Field(description="Whether a first call has fixed its files.")
    settings: NodeSettings
    conversation: str | None
    conversation_expired: bool = Field(
        description="Whether files of earlier turns had expired when it opened."
    )
    filters: list[Filter]
    files: list[FileRecord] = Field(description="Under this run's cuts, named as its searches name them.")


class ConversationSummary(BaseModel):
    id: str
    expired: bool = Field(
        description="Whether files of its earlier turns have expired. Its runs then say so."
    )
    expires_at: datetime | None = Field(description="Null from its expiry to its next run.")

    @classmethod
    def of(cls, conversation: StoredConversation, **more: Any) -> Self:
        return cls.model_validate({**vars(conversation), "expired": conversation.expired, **more})


class ConversationRecord(ConversationSummary):
    files: list[FileRecord] = Field(description="In the order that they came.")


class ConversationPage(BaseModel):
    conversations: list[ConversationSummary]
    next_cursor: NextCursor


def given_settings(settings: NodeSettings | None) -> dict[str, Any]:
    """The node settings that a body spelled out."""
    return settings.model_dump(include=set(NodeSettings.model_fields), exclude_unset=True) if settings else {}
