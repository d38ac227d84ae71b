"""What an extraction is asked for."""

from dataclasses import dataclass, field

from file_search.limits import Limits


@dataclass(frozen=True, kw_only=True)
class ExtractOptions:
    """The cuts to apply (None for no cut) and the limits to parse under."""

    max_text_bytes: int | None = None
    max_pdf_pages: int | None = None
    limits: Limits = field(default_factory=Limits)
