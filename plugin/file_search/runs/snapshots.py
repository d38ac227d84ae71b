"""From a run's files, wherever their text came from, to the Corpus that its calls search."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256

from file_search.cache.disk import DiskCache
from file_search.cache.memory import MemoryCache
from file_search.errors import FileSearchError
from file_search.extract import Document, ExtractOptions, Remark, member_bytes
from file_search.inputs.left_out import LeftOutFiles
from file_search.inputs.names import MAX_NAME_CHARACTERS, clean_name, unique_names
from file_search.limits import Limits
from file_search.process import deadlines
from file_search.runs.corpus import Corpus, File
from file_search.runs.rules import shown_names
from file_search.text.wording import Message, joined, say

_MIN_MEMBER_CHARACTERS = 40


def key_of(document: Document) -> str:
    """A key for a Document that stands in for a file's real text, and so must not have that text's key."""
    deadlines.check()
    packed = document.to_bytes()
    deadlines.check()
    return sha256(packed).hexdigest()


def unread(file: File, remark: Remark) -> File:
    """`file` with no text, and the reason."""
    return replace(file, document=Document(remarks=(remark,)), key=f"unread: {remark.code}: {remark.message}")


class RunLimiter:
    """Holds a run's files, taken in order, to the limits on their number and their text."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._count = self._text_bytes = 0

    @property
    def is_full(self) -> bool:
        return self._count >= self._limits.max_run_files

    def admit(self, file: File) -> File:
        """`file`, or a skipped File where it does not fit."""
        limits, size = self._limits, text_bytes(file.document)
        # An archive has no text of its own, so its members count in its place.
        count = len(file.document.members) + bool(file.document.text or not file.document.members)
        if self.is_full:
            message = say("A run holds at most {limit:,} files (max_run_files).", limit=limits.max_run_files)
        elif self._count + count > limits.max_run_files:
            message = say(
                "Its members would take the run past {limit:,} files (max_run_files).",
                limit=limits.max_run_files,
            )
        elif self._text_bytes + size > limits.max_run_text_bytes:
            message = _too_much_text(limits.max_run_text_bytes)
        else:
            self._count += count
            self._text_bytes += size
            return file
        return unread(file, Remark("skipped", message))


def _too_much_text(limit: int) -> Message:
    return say("Its text would take the run past {limit:,} bytes (max_run_text_bytes).", limit=limit)


def text_bytes(document: Document) -> int:
    return len(document.text) + sum(len(member.document.text) for member in document.members)


def assemble(
    attached: Sequence[File],
    cache: MemoryCache,
    options: ExtractOptions,
    disk: DiskCache | None = None,
    left_out: LeftOutFiles | None = None,
) -> Corpus:
    """The corpus of files that a RunLimiter admitted. Each of them and of their members gets its own name."""
    shown = shown_names([(file.name, file.turns) for file in attached])
    files: list[File] = []
    # Superseded files come last, so that they do in every list.
    for place in sorted(range(len(attached)), key=lambda place: shown[place][1] is not None):
        file, (name, superseded_by) = attached[place], shown[place]
        files.append(replace(file, name=name, attached_at=place, superseded_by=superseded_by))
        if file.document.members:
            files += _members(files[-1], file.name, options)
    if len(files) > len(attached):
        names = unique_names(file.name for file in files)
        files = [replace(file, name=name) for name, file in zip(names, files, strict=True)]
    return Corpus(files, cache, attached=attached, disk=disk, left_out=left_out)


def _members(outer: File, attached_name: str, options: ExtractOptions) -> Iterator[File]:
    def original(read: Callable[[], bytes], name: str) -> bytes:
        if (data := member_bytes(attached_name, read(), name, options)) is None:
            raise FileSearchError("unreadable", f"{clean_name(name)} could not be taken out of {outer.name}.")
        return data

    room = max(MAX_NAME_CHARACTERS - len(outer.name) - 1, _MIN_MEMBER_CHARACTERS)
    for number, member in enumerate(outer.document.members):
        yield replace(
            outer,
            name=f"{outer.name}/{clean_name(member.name, room)}",
            document=member.document,
            key=f"{outer.key}/{number}",
            size=member.size,
            original=outer.original and partial(original, outer.original, member.name),
        )


def widened(corpus: Corpus, whole: Mapping[int, File], options: ExtractOptions) -> Corpus:
    """`corpus` with whole readings in place of some attached files, given by their places.

    A reading that failed, or that the run has no room for, leaves the cut one and says why.
    """
    attached, limit = list(corpus.attached), options.limits.max_run_text_bytes
    room = limit - sum(text_bytes(file.document) for file in attached)
    for place, reading in sorted(whole.items()):
        cut = attached[place]
        gain = text_bytes(reading.document) - text_bytes(cut.document)
        if 0 <= gain <= room:
            room -= gain
            attached[place] = replace(cut, document=reading.document, key=reading.key, group="whole")
            continue
        cause = (
            joined(*(one.message for one in reading.document.remarks)) if gain < 0 else _too_much_text(limit)
        )
        remark = Remark("skipped", joined(say("It could not be read past the cut."), cause))
        document = replace(cut.document, remarks=(*cut.document.remarks, remark))
        attached[place] = replace(cut, document=document, key=f"{cut.key}: {cause}", group="whole")
    return assemble(attached, corpus.cache, options, corpus.disk, corpus.left_out)
