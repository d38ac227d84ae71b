"""What an extraction is asked for."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from file_search.limits import Limits


def _ocr_languages() -> str:
    return os.environ.get("FILE_SEARCH_OCR_LANGUAGES", "").strip() or "eng+fra"


def _find_tesseract() -> str | None:
    from file_search.extract.ocr.install import find_tesseract

    return None if _ocr_languages().lower() == "none" else find_tesseract()


@dataclass(frozen=True, kw_only=True)
class ExtractOptions:
    """The cuts to apply (None for no cut) and the limits to parse under.

    OCR is looked for when the options are made, so that one run sees one answer.
    """

    max_text_bytes: int | None = None
    max_pdf_pages: int | None = None
    limits: Limits = field(default_factory=Limits)
    tesseract: str | None = field(default_factory=_find_tesseract)
    """The path of the OCR program, or None to read without OCR."""
    ocr_languages: str = field(default_factory=_ocr_languages)
    encoding: str | None = None
    """The encoding of text that has no byte order mark, or None to detect it."""

    @staticmethod
    def from_dict(fields: dict[str, Any]) -> "ExtractOptions":
        """The reverse of `asdict`, in which they travel to a worker."""
        return ExtractOptions(**{**fields, "limits": Limits(**fields["limits"])})

    @cached_property
    def _fingerprint(self) -> str:
        """Covers every option that shapes a lasting result. Time and memory only cause transient ones."""
        from hashlib import sha256

        ocr = (self.tesseract is not None, self.ocr_languages)
        limits = self.limits
        unpacking = (limits.max_expanded_bytes, limits.max_members, limits.max_nesting, limits.max_file_bytes)
        shape = (self.max_text_bytes, self.max_pdf_pages, self.encoding, unpacking, ocr)
        return sha256(repr(shape).encode()).hexdigest()[:16]
