"""The bodies that the API takes and gives. Node settings come from the node's own model."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from file_search.attachments import unique_names
from file_search.settings import NodeSettings
from file_search.tools.replies import Notice
from file_search_api.store.files import StoredFile
from file_search_api.store.ids import ID_PATTERN
from file_search_api.store.texts import StoredText
from file_search_api.store.tools import StoredTool

FileIds = Annotated[list[str], Field(description="Ids of uploaded files, in order. A repeat counts once.")]
NextCursor = Annotated[str | None, Field(description="The `cursor` of the next page; null on the last.")]


class FileRecord(BaseModel):
    """A stored file, and what was read of it."""

    id: str
    name: str
    size: int = Field(description="In bytes.")
    sha256: str
    created_at: datetime
    format: str = Field(description="The format that it was read as.")
    lines: int = Field(description="Lines that can be searched.")
    pages: int | None = Field(description="Pages that were read; null for a format without pages.")
    total_pages: int | None
    temporary: bool = Field(description="It came with a run and goes with its last run, unless it is pinned.")
    notices: list[Notice] = Field(description="Whatever was cut, skipped or unreadable.")

    @classmethod
    def of(cls, file: StoredFile, text: StoredText | None = None, name: str | None = None) -> Self:
        """The file as it was read at upload, or as `text` has it."""
        summary, name = (text.summary if text else file.summary or {}), name or file.name
        return cls(
            id=file.id,
            name=name,
            size=file.size,
            sha256=file.sha256,
            created_at=datetime.fromtimestamp(file.created_at, UTC),
            temporary=file.temporary,
            notices=[Notice(file=name, code=code, message=message) for code, message in summary["remarks"]],
            **{fact: summary[fact] for fact in ("format", "lines", "pages", "total_pages")},
        )


def records_together(files: Sequence[StoredFile], texts: Sequence[StoredText]) -> list[FileRecord]:
    """Records of files that are searched together, under the names that searches give them."""
    names = unique_names(file.name for file in files)
    return [FileRecord.of(*parts) for parts in zip(files, texts, names, strict=True)]


class Files(BaseModel):
    files: list[FileRecord]


class FilePage(Files):
    next_cursor: NextCursor


class ToolChanges(NodeSettings):
    """A tool's fields. One that is left out keeps its value, or in a new tool takes its default."""

    name: str = Field(
        default="file_search", pattern=r"^[^\x00-\x1f]+$", max_length=200, description="A label for people."
    )
    file_ids: FileIds = Field(default_factory=list)


class ToolSummary(NodeSettings):
    """A tool: node settings, and pinned files."""

    model_config = ConfigDict(extra="ignore", json_schema_serialization_defaults_required=True)

    id: str
    name: str
    file_ids: FileIds
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, tool: StoredTool, file_ids: Sequence[str], **more: Any) -> Self:
        return cls(
            id=tool.id,
            name=tool.name,
            file_ids=list(file_ids),
            created_at=datetime.fromtimestamp(tool.created_at, UTC),
            updated_at=datetime.fromtimestamp(tool.updated_at, UTC),
            **tool.settings.model_dump(),
            **more,
        )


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


class RunId(BaseModel):
    id: str


class RunRecord(RunId):
    tool_id: str | None
    started: bool = Field(description="Whether a first call has fixed its files.")
    settings: NodeSettings
    files: list[FileRecord] = Field(description="Under this run's cuts, named as its searches name them.")


class RunFiles(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file_ids: FileIds


def given_settings(settings: NodeSettings | None) -> dict[str, Any]:
    """The node settings that a body spelled out."""
    return settings.model_dump(include=set(NodeSettings.model_fields), exclude_unset=True) if settings else {}
