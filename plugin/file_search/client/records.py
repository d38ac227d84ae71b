"""What a server says of the things that it stores. Fields that are not declared here are attributes too."""

from datetime import datetime

from pydantic import BaseModel, ConfigDict

from file_search.inputs.metadata import Metadata
from file_search.settings import NodeSettings
from file_search.tools.replies import Notice


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str


class StoredFile(_Record):
    name: str
    uploaded_as: str | None = None
    """Its own name, where a namesake among a tool's files has changed `name`."""
    size: int
    sha256: str
    lines: int
    pages: int | None
    created_at: datetime
    temporary: bool
    metadata: Metadata
    encoding: str | None
    origin: str | None = None
    notices: list[Notice]


class StoredTool(_Record):
    name: str
    version: int
    file_ids: list[str]
    files: list[StoredFile] = []
    """Empty in a list of tools."""
    updated_at: datetime

    @property
    def settings(self) -> NodeSettings:
        return NodeSettings(**self.model_dump(include=set(NodeSettings.model_fields)))


class Conversation(_Record):
    expired: bool
    expires_at: datetime | None
