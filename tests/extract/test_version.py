"""Stored text is kept under `registry.VERSION`, so an extractor may not change its output without it.

After raising VERSION, `python -m tests.extract.test_version` records the new outputs.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path

from file_search.extract import Document, ExtractOptions, Heading, Remark, Table, extract
from file_search.extract.registry import VERSION, registry
from tests.extract.samples import PICTURES, SAMPLES

RECORD = Path(__file__).with_name("outputs.json")


def outputs():
    """A digest for each sample, read whole and cut. Without OCR, whose text depends on the host."""
    digests = {}
    for name, data in sorted((SAMPLES | PICTURES).items()):
        readings = (
            ExtractOptions(max_text_bytes=cut, ocr_languages="none", tesseract=None) for cut in (None, 16)
        )
        described = [describe(extract(name, data, options)) for options in readings]
        digests[name] = sha256(repr(described).encode()).hexdigest()[:16]
    return digests


def describe(document):
    # A packed member's size depends on the host's zlib.
    members = [(member.name, describe(member.document)) for member in document.members]
    return [
        (field, value) for field, value in vars(document).items() if value and field != "members"
    ], members


def test_no_extractor_changes_its_output_under_the_same_version():
    recorded = json.loads(RECORD.read_text())
    assert recorded["version"] == VERSION, f"Record the outputs: python -m {__name__}"
    assert outputs() == recorded["outputs"], "Raise VERSION in extract/registry.py, then record the outputs."


def test_every_extractor_has_a_sample():
    known = registry()
    sampled = {known.extractors[known.extension_of(name)].target for name in SAMPLES | PICTURES}
    assert {entry.target for entry in known.extractors.values() if not entry.is_installed} <= sampled


def test_a_document_stored_by_the_first_release_still_opens():
    stored = (
        b"FSDOC1Bq\xc9N[\x01\x00\x00\x00\x00\x00\x00\x04\x00\x00\x00\x00\x00\x00\x00"
        b'{"format":"text","wraps":false,"total_pages":null,"title":null,"transient":false,"records"'
        b':[],"hyphenated_lines":[],"page_starts":[1],"ocr_pages":[],"readable":true,"tables":[{"fir'
        b'st_line":1,"last_line":2,"header":"h","sheet":"s","rows":[4,9]}],"headings":[{"line_number'
        b'":1,"level":1,"text":"a"}],"remarks":[{"code":"truncated","message":"Cut."}]}a\nb\nA\nb\n'
    )
    assert Document.from_bytes(stored) == Document(
        text=b"a\nb\n",
        readable=b"A\nb\n",
        page_starts=(1,),
        tables=(Table(1, 2, "h", "s", (4, 9)),),
        headings=(Heading(1, 1, "a"),),
        remarks=(Remark("truncated", "Cut."),),
    )


if __name__ == "__main__":
    current = outputs()
    if RECORD.exists() and (before := json.loads(RECORD.read_text()))["version"] == VERSION:
        changed = [name for name, digest in before["outputs"].items() if current.get(name, digest) != digest]
        if changed and "--unreleased" not in sys.argv:
            sys.exit(
                f"{', '.join(changed)} changed. Raise VERSION, or if it never shipped pass --unreleased."
            )
    RECORD.write_text(json.dumps({"version": VERSION, "outputs": current}, indent=2) + "\n")
