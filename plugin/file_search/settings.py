"""A node's settings: what a builder chooses in the tool modal."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from file_search.extract import ExtractOptions
from file_search.limits import Limits

Mode = Annotated[
    Literal["keyword", "fuzzy", "both"],
    BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value),
]
MetadataKey = Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x1f]+$")]


class NodeSettings(BaseModel):
    """How a node reads and matches its files."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    mode: Mode = Field(default="both", description="How lines are matched. A call may override it.")
    max_text_bytes: int = Field(
        default=204_800, ge=1, description="Extracted UTF-8 text kept from each file, cut at a line end."
    )
    max_pdf_pages: int = Field(default=20, ge=1, description="First pages read from each PDF.")
    whole_files: bool = Field(default=False, description="Lifts both cuts.")
    fuzzy_threshold: float = Field(
        default=0.55, ge=0, le=1, description="Lowest similarity at which one word may match another."
    )
    navigation: bool = Field(
        default=False, description="Also offers the model list_files, read_file and grep_files."
    )
    allow_whole_files: bool = Field(default=True, description="Lets a call read past the cuts.")
    metadata_keys: tuple[MetadataKey, ...] = Field(
        default=(), max_length=32, description="The metadata keys that the model may filter by."
    )
    tables: bool = Field(default=False, description="Also offers query_tables: SQL over tables and lines.")
    page_images: bool = Field(default=False, description="Also offers view_page: a picture of a page.")
    max_reply_characters: int = Field(
        default=30_000, ge=2_000, le=30_000, description="The longest reply that the model gets."
    )

    def extract_options(self, limits: Limits, *, whole: bool = False) -> ExtractOptions:
        """The cuts that these settings ask for, or none for a `whole` reading, under the host's limits."""
        if self.whole_files or whole:
            return ExtractOptions(limits=limits)
        return ExtractOptions(
            max_text_bytes=self.max_text_bytes, max_pdf_pages=self.max_pdf_pages, limits=limits
        )


def explain(error: ValidationError) -> str:
    """Each wrong field and what it should be, without echoing input of unknown size."""
    return " ".join(
        f"{'.'.join(map(str, problem['loc']))[:60] or 'arguments'}: "
        f"{problem['msg'].removeprefix('Value error, ').rstrip('.')}."
        for problem in error.errors()[:10]
    )
