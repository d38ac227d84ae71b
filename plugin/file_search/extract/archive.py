"""ZIP and tar archives, and files compressed with gzip, bzip2 or xz. They have no text, only members.

Nothing is written under an entry's name. An archive that is past a limit is refused before more is unpacked.
"""

import bz2
import gzip
import io
import lzma
import re
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import IO, Any

from file_search.errors import ExtractionError, Remark
from file_search.extract.model.builder import needs_password
from file_search.extract.model.document import Document, Embedded
from file_search.extract.model.options import ExtractOptions
from file_search.extract.text.decoding import detect
from file_search.limits import Limits
from file_search.text.wording import say

_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}
_DAMAGE = (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)
_DAMAGED = Remark("unreadable", say("It is damaged or incomplete. Download or pack it again."))
_PARTLY_DAMAGED = Remark(
    "unreadable", say("It is damaged or incomplete, and was searched only up to the damage.")
)
_LINK = Remark("skipped", say("It is a link or a device, not a file."))
# What macOS and Windows put in an archive without being asked, and hide on unpacking it.
_HIDDEN = re.compile(r"(?:^|[/\\])(?:__MACOSX[/\\]|\._|\.DS_Store$|Thumbs\.db$)")
# Windows writes names in the system's DOS code page, and does not say which.
_DOS_CODE_PAGES = ("cp866", "cp932", "gb18030", "cp949", "big5", "cp1252")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_UNICODE_PATH_FIELD = 0x7075


def read_zip(data: bytes, options: ExtractOptions) -> Document:
    limits = options.limits
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = [entry for entry in archive.infolist() if _is_listed(entry.filename)]
        sizes = (entry.file_size for entry in entries if entry.file_size <= limits.max_file_bytes)
        _check(len(entries), sum(sizes), limits)
        names = _decode_names([_zip_name(entry) for entry in entries], options)
        files = [_unzip(archive, entry, name, limits) for entry, name in zip(entries, names, strict=True)]
    return _archive(files)


def read(data: bytes, options: ExtractOptions) -> Document:
    """A tar archive, compressed or not, or one compressed file."""
    opener = _OPENERS.get(data[:2]) if data[257:262] != b"ustar" else None
    stream = opener(io.BytesIO(data)) if opener else io.BytesIO(data)
    files: list[Embedded] = []
    try:
        is_tar = not opener or stream.read(262)[257:] == b"ustar"
        stream.seek(0)
        for file in _untar(stream, options) if is_tar else _decompress(stream, options.limits):
            files.append(file)
    except _DAMAGE:
        return _archive(files, _PARTLY_DAMAGED if files else _DAMAGED)
    return _archive(files)


def _archive(files: Sequence[Embedded], *remarks: Remark) -> Document:
    if not files and not remarks:
        remarks = (Remark("skipped", say("It is an empty archive.")),)
    return Document(format="archive", embedded=tuple(files), remarks=remarks)


def _is_listed(name: str) -> bool:
    return not name.endswith(("/", "\\")) and not _HIDDEN.search(name)


def _check(count: int, size: int, limits: Limits) -> None:
    if count > limits.max_members:
        message = say("It holds over {limit:,} files (max_members). Split it.", limit=limits.max_members)
        raise ExtractionError("skipped", message)
    if size > limits.max_expanded_bytes:
        message = say(
            "It expands to over {limit:,} bytes (max_expanded_bytes). Split it.",
            limit=limits.max_expanded_bytes,
        )
        raise ExtractionError("skipped", message)


def _too_large(limits: Limits) -> Remark:
    limit = limits.max_file_bytes
    return Remark(
        "skipped", say("Unpacked, it is over the limit of {limit:,} bytes (max_file_bytes).", limit=limit)
    )


def _zip_name(entry: zipfile.ZipInfo) -> str | bytes:
    """The name, as bytes where the archive does not say how to read it."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    extra = entry.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        if field == _UNICODE_PATH_FIELD:  # A version and a checksum come before the name.
            return extra[9 : 4 + size].decode(errors="replace")
        extra = extra[4 + size :]
    raw = entry.orig_filename.encode("cp437")
    try:
        return raw.decode()  # As macOS and Linux write it, without the flag.
    except UnicodeDecodeError:
        return raw


def _decode_names(names: Sequence[str | bytes], options: ExtractOptions) -> list[str]:
    unknown = b"\n".join(name for name in names if isinstance(name, bytes))
    guess = detect(unknown) if unknown else None
    encoding = options.encoding or (guess if guess in _DOS_CODE_PAGES else "cp850")
    return [name.decode(encoding, "replace") if isinstance(name, bytes) else name for name in names]


def _unzip(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, limits: Limits) -> Embedded:
    if entry.flag_bits & _ENCRYPTED:
        return Embedded(name, remark=needs_password().remark)
    if stat.S_ISLNK(entry.external_attr >> 16):
        return Embedded(name, remark=_LINK)
    if entry.file_size > limits.max_file_bytes:
        return Embedded(name, remark=_too_large(limits))
    try:
        # An entry that understates its size is cut there, and then fails its checksum.
        with archive.open(entry) as stream:
            return Embedded(name, stream.read(entry.file_size + 1))
    except NotImplementedError:
        message = say("It is compressed by a method that cannot be read. Unpack it, or zip it with Deflate.")
        return Embedded(name, remark=Remark("skipped", message))
    except _DAMAGE:
        return Embedded(name, remark=_DAMAGED)


def _untar(stream: IO[bytes], options: ExtractOptions) -> Iterator[Embedded]:
    limits, count, size = options.limits, 0, 0
    with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="replace") as archive:
        for entry in archive:
            is_listed = not entry.isdir() and _is_listed(entry.name)
            count, size = count + is_listed, size + entry.size
            # Passing over an entry unpacks it all the same, and a sparse one is larger than its place.
            _check(count, max(size, entry.offset), limits)
            if not is_listed:
                continue
            if entry.size > limits.max_file_bytes:
                yield Embedded(entry.name, remark=_too_large(limits))
            elif entry.isfile() and (content := archive.extractfile(entry)):
                yield Embedded(entry.name, content.read())
            else:
                yield Embedded(entry.name, remark=_LINK)
        # tarfile takes a damaged header for the end. The true end is blank, and a checksum may follow it.
        stream.seek(archive.offset)
        if not (end := stream.read(1 << 20)) or end.strip(b"\0"):
            raise tarfile.ReadError


def _decompress(stream: io.BufferedIOBase, limits: Limits) -> Iterator[Embedded]:
    """The one file, which takes its name from the outer one. If it is damaged, its start, then the error."""
    content = io.BytesIO()
    try:
        while chunk := stream.read1(1 << 16):
            content.write(chunk)
            _check(1, content.tell(), limits)
            if content.tell() > limits.max_file_bytes:
                raise ExtractionError("skipped", _too_large(limits).message)
    except _DAMAGE:
        if content.tell():
            yield Embedded("", content.getvalue())
        raise
    yield Embedded("", content.getvalue())
