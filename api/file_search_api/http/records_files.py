"""The bodies that the API takes and gives about files."""

from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from file_search import FileSearchError, Notice
from file_search.extract import Remark
from file_search.inputs.metadata import Metadata, check_metadata
from file_search.tools.replies import optional
from file_search_api.store.faults import wrong_field
from file_search_api.store.files import StoredFile
from file_search_api.store.texts import StoredText

FileIds = Annotated[list[str], Field(description="Ids of uploaded files, in order. A repeat counts once.")]
NextCursor = Annotated[str | None, Field(description="The `cursor` of the next page; null on the last.")]


class _Reading(BaseModel):
    name: str
    size: int = Field(description="In bytes.")
    format: str = Field(description="The format that it was read as.")
    lines: int = Field(description="Lines that can be searched.")
    pages: int | None = Field(description="Pages that were read; null for a format without pages.")
    total_pages: int | None
    ocr: bool = Field(default=False, description="Whether some of its text was recognised in a picture.")


class MemberRecord(_Reading):
    """A file inside an archive or a message, which searches treat as a file of its own."""


class PinningTool(BaseModel):
    id: str
    name: str


class FileRecord(_Reading):
    """A stored file, and what was read of it."""

    id: str
    uploaded_as: str | None = optional("Its own name, where a namesake has changed `name`.")
    sha256: str
    created_at: datetime
    temporary: bool = Field(
        description="Unless pinned, it goes with its last run or conversation, and not before `expires_at`."
    )
    expires_at: datetime | None = Field(default=None, description="Until when a draft's file is kept.")
    metadata: Metadata = {}
    encoding: str | None = Field(default=None, description="The encoding that its upload named.")
    origin: str | None = optional("The label that its upload gave.")
    members: list[MemberRecord] = []
    tools: list[PinningTool] | None = Field(
        default=None, description="The tools that pin it. Null outside the routes of /files."
    )
    notices: list[Notice] = Field(description="Whatever was cut, skipped or unreadable, in its members too.")

    @classmethod
    def of(
        cls, file: StoredFile, text: StoredText | None = None, name: str | None = None, **more: Any
    ) -> Self:
        """The file as it was read at upload, or as `text` has it."""
        summary: dict[str, Any] = (text.summary if text else file.summary or {}) | {"name": name or file.name}
        members = [one | {"name": f"{summary['name']}/{one['name']}"} for one in summary.get("members", ())]
        facts = summary | {
            "members": members,
            "uploaded_as": None if summary["name"] == file.name else file.name,
            "notices": [
                {"file": one["name"], **vars(Remark(*remark))}
                for one in (summary, *members)
                for remark in one["remarks"]
            ],
        }
        return cls.model_validate(vars(file) | facts | more)


class Files(BaseModel):
    files: list[FileRecord]


class FilePage(Files):
    next_cursor: NextCursor


def _checked(metadata: Any) -> Metadata:
    try:
        return check_metadata(metadata)
    except FileSearchError as error:
        raise ValueError(error.message) from error


class FileChanges(BaseModel):
    model_config = ConfigDict(extra="forbid")

    metadata: Annotated[Metadata, BeforeValidator(_checked)] = Field(
        description="Replaces all of it. Values are strings, numbers, booleans or lists of strings."
    )


class RunFiles(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file_ids: FileIds


class MetadataChanges(RunFiles):
    changes: dict[str, Any] = Field(description="The keys to set. Null removes a key; other keys stay.")

    def applied_to(self, metadata: Metadata) -> Metadata:
        merged = {**metadata, **self.changes}
        try:
            return check_metadata({key: value for key, value in merged.items() if value is not None})
        except FileSearchError as error:
            raise wrong_field("changes", error.message) from error


class FilesToKeep(RunFiles):
    permanently: bool = Field(default=False, description="They are then temporary no more.")


class FilesToDelete(RunFiles):
    only_temporary: bool = Field(
        default=False, description="Spares those that were ever pinned or kept, or that a conversation has."
    )
    only_pinned_by: list[str] | None = Field(
        default=None, max_length=1_000, description="Spares those pinned by a tool that is not in this list."
    )


class MissingFiles(BaseModel):
    missing: list[str] = Field(description="The ids of which this account has no file.")


class DeletedFiles(MissingFiles):
    deleted: list[str]
    kept: list[str] = Field(description="Those that a condition spared.")
