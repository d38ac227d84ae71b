"""Sends each file to its extractor, in this process or in a worker, and never raises.

Text is decoded here. Whatever parses a binary format, comes from a third party, or would keep this
process busy for long, runs in a worker.
"""

import hashlib
import os
from dataclasses import replace

from file_search.errors import ExtractionError, Remark
from file_search.extract.members import Spool, labelled, name_inside, with_members
from file_search.extract.model.cuts import is_bulky
from file_search.extract.model.document import LEFTOVER, Document
from file_search.extract.model.options import ExtractOptions
from file_search.extract.registry import CONTAINER, LEFTOVER_NAME, PLAIN, UNLISTED, Extractor, registry
from file_search.extract.sniffing import CONTAINERS, HEAD_BYTES, UNSUPPORTED, binary_kind, text_kind
from file_search.extract.text.decoding import decode
from file_search.extract.worker.extraction import run_in_worker
from file_search.extract.worker.jobs import Job, failure, run
from file_search.process.protocol import resolve
from file_search.text.wording import say

# Markup takes up to about 0.2 s at this size, which is what starting a worker costs.
_IN_PROCESS_BYTES = 256 * 1024
_WITHOUT_SIGNATURE = {"email": "eml", "tar": "tar"}
# Programs routinely export HTML or tab-separated text as `.xls`, so that one is no surprise.
_NEVER_TEXT = {"pdf", "docx", "pptx", "xlsx", "ods", "odt", "odp", "image"}
_UNPARSED = Remark("unreadable", say("Its structure could not be parsed, so it was searched as plain text."))
_LEFTOVER = Remark("skipped", say("It is a build leftover or a lock file."))
_BLANK = Remark("skipped", say("The file is empty, but for blank space."))


def extract(name: str, data: bytes, options: ExtractOptions) -> Document:
    """Read one file. Thread-safe; whatever goes wrong becomes a remark, never an exception."""
    return _read_with_members(name, data, None, options)


def extract_path(name: str, path: str | os.PathLike[str], options: ExtractOptions) -> Document:
    """As `extract`, but a binary file is opened by the worker, and of cut text only the start is read."""
    try:
        with open(path, "rb") as stream:
            head = stream.read(HEAD_BYTES)
        return _read_with_members(name, head, os.path.abspath(path), options)
    except OSError as error:
        message = say("The file could not be opened: {cause}.", cause=str(error.strerror))
        return failure("unreadable", message, transient=True)


def member_bytes(name: str, data: bytes, member: str, options: ExtractOptions) -> bytes | None:
    """The bytes of the Member called `member` in this file, or None if it has no such member."""
    with Spool() as spool:
        _read(name, data, None, options, spool)
        for found in labelled(spool, name):
            if found.name == member:
                return None if found.remark else found.data
            if member.startswith(f"{found.name}/"):
                return member_bytes(found.name, found.data, member[len(found.name) + 1 :], options)
    return None


def needs_worker(name: str, data: bytes) -> bool:
    """Whether `extract` would wait on a worker process, and so gains from a thread of its own."""
    known = registry()
    extension = known.extension_of(name)
    named = known.extractors.get(extension)
    if named and (not named.is_text or (not named.quick_target and _is_slow(named, data))):
        return True
    return binary_kind(data, extension) is not None


def cache_key(name: str, sha256: str, options: ExtractOptions) -> str:
    """Equal for two files only if `extract` gives both the same Document. Safe as a file name."""
    key = f"{sha256}-{registry().tag_of(name)}-{options._fingerprint}"
    if inside := name_inside(name):
        key += f"-{hashlib.sha256(inside.encode(errors='replace')).hexdigest()[:16]}"
    return key


def _read_with_members(name: str, data: bytes, path: str | None, options: ExtractOptions) -> Document:
    def read_member(name: str, data: bytes, spool: Spool) -> Document:
        return _read(name, data, None, options, spool)

    with Spool() as spool:
        document = _read(name, data, path, options, spool)
        return with_members(name, document, spool, read_member, options.limits)


def _read(name: str, data: bytes, path: str | None, options: ExtractOptions, spool: Spool) -> Document:
    """`data` is the whole file, or its head if there is a `path`. The files inside it go to `spool`."""
    known = registry()
    extension = known.extension_of(name)
    if extension == LEFTOVER_NAME and _is_leftover(data[:HEAD_BYTES]):
        return Document(format=LEFTOVER, remarks=(_LEFTOVER,))
    if not data:
        return failure("skipped", say("The file is empty."))
    extractor = known.extractors.get(extension) or (UNLISTED if extension else PLAIN)
    if not extractor.is_installed:
        kind = binary_kind(data, extension)
        if kind in UNSUPPORTED:
            return failure("skipped", UNSUPPORTED[kind])
        if kind:
            extractor = CONTAINER if kind in CONTAINERS else known.extractors[kind]
        elif extractor.format in _WITHOUT_SIGNATURE:
            extractor = known.extractors[_WITHOUT_SIGNATURE[extractor.format]]
        else:
            return _read_text(extractor, data, path, options)
    job = Job(extractor.target, extractor.format, options, path=path)
    return run_in_worker(job, b"" if path else data, spool)


def _is_leftover(head: bytes) -> bool:
    """The name is not enough: a 3D model's .obj is text, and a real document may be called `~$a.docx`."""
    return not head or (0 in head and binary_kind(head, "") in (None, "program", "ole"))


def _read_text(named: Extractor, data: bytes, path: str | None, options: ExtractOptions) -> Document:
    limit = options.max_text_bytes
    size = len(data)
    if path:
        with open(path, "rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            data = stream.read(_window(named, b"", limit) or size)
            data += stream.read(max(min(_window(named, data, limit) or size, size) + 1 - len(data), 0))
    window = _window(named, data, limit)
    partial = window is not None and len(data) > window
    try:
        text, remarks = decode(data[:window] if partial else data, options.encoding, partial=partial)
    except ExtractionError as error:
        if named.is_text:
            return Document(remarks=(error.remark,))
        message = say(
            "It is damaged, or not {format} as its name says. Download or save it again.",
            format=named.format.upper(),
        )
        return failure("unreadable", message)
    if not partial and (not text or text.isspace()):
        return Document(text=text, remarks=(_BLANK,))
    extractor = named
    if named.format in ("text", "log", "json", "xml") or not named.is_text:
        extractor = _by_content(named, text)
        if named.format in _NEVER_TEXT:
            message = say(
                "It is text, not {format} as its name says, and was searched as text.",
                format=named.format.upper(),
            )
            remarks += (Remark("unreadable", message),)
    if limit and len(text) > limit + HEAD_BYTES and not is_bulky(extractor.format, text):
        text, partial = text[: limit + HEAD_BYTES].decode(errors="ignore").encode() + b"\n", True
    target, in_worker = extractor.target, _is_slow(extractor, text)
    if in_worker and extractor.quick_target and _is_quick(extractor, text):
        target, in_worker = extractor.quick_target, False
    job = Job(target, extractor.format, options, partial=partial, whole_bytes=size)
    document = _parse(job, text, in_worker=in_worker)
    if not document.text and document.remarks[0].code != "truncated":
        # Its structure was too much for the parser, but it is still text.
        document = run(job._replace(target=UNLISTED.target), text)
        document = replace(document, remarks=(*document.remarks, _UNPARSED), transient=True)
    return replace(
        document, format=extractor.format, wraps=extractor.wraps, remarks=document.remarks + remarks
    )


def _window(extractor: Extractor, data: bytes, limit: int | None) -> int | None:
    """How many bytes hold `limit` of text. UTF-32 takes four a character, and markup more, within reason."""
    if not limit:
        return None
    is_long = len(data) >= 4 * limit
    return limit * (32 if is_long and is_bulky(extractor.format, data[: 4 * limit]) else 4) + HEAD_BYTES


def _is_slow(extractor: Extractor, text: bytes) -> bool:
    return len(text) > _IN_PROCESS_BYTES or (extractor.format == "html" and b"data:image/" in text)


def _is_quick(extractor: Extractor, text: bytes) -> bool:
    module = (extractor.quick_target or "").partition(":")[0]
    return bool(module and resolve(f"{module}:is_quick")(text))


def _parse(job: Job, text: bytes, *, in_worker: bool) -> Document:
    read = run_in_worker if in_worker else run
    if not job.partial:
        return read(job, text)
    # The text of pictures follows the file's last line, so it lies past the cut, which has its own remark.
    document = read(job._replace(options=replace(job.options, tesseract=None)), text)
    return replace(
        document, remarks=tuple(remark for remark in document.remarks if remark.code != "needs_ocr")
    )


def _by_content(named: Extractor, text: bytes) -> Extractor:
    kind = text_kind(text)
    if named.format == "log" and kind != "json":
        return named
    if named.format in ("json", "xml") and kind not in ("ipynb", "html"):
        return named
    found = registry().extractors.get(kind) if kind else None
    if found and found.is_text:
        return found
    return named if named.is_text else PLAIN
