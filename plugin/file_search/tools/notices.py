"""What a reply owns up to: whatever was cut, skipped or ignored, summarised so that it fits any reply."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from file_search.extract import LEFTOVER, Remark
from file_search.runs.corpus import Corpus, File
from file_search.text.wording import say
from file_search.tools.arguments import Arguments
from file_search.tools.context import LATE, Context
from file_search.tools.replies import NO_FILES_MESSAGE, Notice
from file_search.tools.sizes import clipped, count_within, json_size

_NEWER = (
    "A newer version came after this run's first call. Only the earlier one was searched, until the next run."
)
_MISREAD = "Words with accents or in other scripts may have been misread: see notices."

_MAX_IN_FULL = 5
_MAX_CHARACTERS_IN_FULL = 800
_MAX_MESSAGE_CHARACTERS = 450
_MAX_NAMES_CHARACTERS = 300
_MAX_PICTURE_NAMES_CHARACTERS = 90
_MAX_ARGUMENTS_NAMED = 3
_MAX_LOGO_BYTES = 32 * 1024
_SHARE_OF_REPLY = 1 / 3
_ROOMY_REPLY_CHARACTERS = 6_000

_SUMMARIES = {
    "truncated": ("was only partly read", "were only partly read"),
    "skipped": ("was skipped", "were skipped"),
    "unreadable": ("could not be read, in whole or in part",) * 2,
    "needs_password": ("needs a password", "need a password"),
    "needs_ocr": ("has scans or pictures that were not read", "have scans or pictures that were not read"),
    "encoding_guessed": ("was read in a guessed encoding", "were read in a guessed encoding"),
    "added_after_start": ("awaits the next run", "await the next run"),
}
# What models call an argument, where no likeness of spelling leads to its name.
_ALSO_KNOWN_AS = {
    "top_k": ("k", "limit", "max_results", "n", "num_results"),
    "file": ("path", "paths", "glob", "document"),
    "pattern": ("query", "regex", "file", "path", "glob"),
    "limit": ("top_k", "max_count", "max_results", "head_limit"),
    "alternatives": ("queries", "synonyms"),
}


class _Entry(NamedTuple):
    name: str
    message: str
    advice: str = ""
    file: File | None = None


def cut_advice(context: Context, arguments: Arguments | None) -> str:
    """How to get what the node's cuts leave out. Empty for a whole reading, which only a hard limit cuts."""
    if context.settings.whole_files:
        return ""
    if not context.settings.allow_whole_files:
        return "Only the builder of this agent can lift the cut."
    # A tool without that argument reads whole by itself.
    is_whole = getattr(arguments, "whole_files", arguments is not None)
    return "" if is_whole else "Call again with whole_files true to read the rest."


def notices_for(
    context: Context,
    positions: Collection[int] | None = None,
    arguments: Arguments | None = None,
    *,
    foremost: Sequence[str] = (),
    left_out: bool = False,
    names: str | Sequence[str] | None = None,
) -> list[Notice]:
    """Notices on the call's `arguments`, on the run, and on the files at `positions` (by default all).

    Where not all files can be named, those called `foremost` come first: they are the ones with hits.
    `left_out` is for a reply that could be taken to cover a whole folder. `names` are those that the call
    asked for, if not as `file`.
    """
    general = [_notice(code, message) for code, message in context.notices]
    if arguments is not None and arguments.unknown:
        general.insert(0, _ignored(arguments, context))
    names = names or getattr(arguments, "file", None)
    filters = getattr(arguments, "filters", None) or ()
    is_tight = context.settings.max_reply_characters < _ROOMY_REPLY_CHARACTERS
    if left_out and (why := context.corpus.left_out.message(names, filters, brief=is_tight)):
        general.append(_notice("left_out", why))
    if names and (absent := context.corpus.absent(names)):
        listed = clipped(", ".join(absent), _MAX_NAMES_CHARACTERS)
        general.append(_notice("ignored_argument", f"No file is called {listed}. See list_files."))
    if not context.corpus.remarks and not context.late_files:
        return general
    by_code, leftovers = _entries(context, positions, cut_advice(context, arguments))
    blank = [*filter(_is_blank, by_code.get("skipped", ()))]
    if foremost and len(blank) > 1:  # Most repositories have some, and every reply would pay for their names.
        general.append(_notice("skipped", say("{count:,} files hold no text.", count=len(blank))))
        if rest := [entry for entry in by_code.pop("skipped") if not _is_blank(entry)]:
            by_code["skipped"] = rest
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys(foremost))}
    for entries in by_code.values():
        if len(entries) > _MAX_IN_FULL:
            entries.sort(key=lambda entry: ranks.get(entry.name, len(ranks)))
    if leftovers:
        general.append(_notice("skipped", f"Build leftovers and lock files were skipped: {leftovers:,}."))
    notices = [
        notice
        for code, entries in by_code.items()
        for notice in _detailed(context, code, entries, has_hits=bool(foremost))
    ]
    if json_size(general + notices) > context.settings.max_reply_characters * _SHARE_OF_REPLY:
        notices = [_summary(context, code, entries, names_room=40) for code, entries in by_code.items()]
    return general + notices


def why_nothing_was_searched(context: Context, positions: Sequence[int], notices: list[Notice]) -> str | None:
    files = context.corpus.files
    if not any(file.document.text for file in files):
        return f"{NO_FILES_MESSAGE}: see notices for why." if notices else f"{NO_FILES_MESSAGE}."
    return None if positions else "No file meets the filters."


def no_match(finding: str, advice: str, notices: list[Notice]) -> str:
    """The message of a reply without hits. Unread text is the likelier cause, so it comes before `advice`."""
    if any(notice.code not in ("encoding_guessed", "ignored_argument") for notice in notices):
        return f"{finding} Some text was not searched: see notices. {advice}"
    if any(notice.code == "encoding_guessed" for notice in notices):
        return f"{finding} {_MISREAD} {advice}"
    return f"{finding} {advice}"


def _entries(
    context: Context, positions: Collection[int] | None, on_cuts: str
) -> tuple[dict[str, list[_Entry]], int]:
    """What there is to say of files, by code, and how many are build leftovers."""
    corpus = context.corpus
    chosen = positions if positions is None or isinstance(positions, range) else set(positions)
    by_code: dict[str, list[_Entry]] = {}
    leftovers = 0
    for position, remark in corpus.remarks:
        file = corpus.files[position]
        if chosen is not None and position not in chosen and not _affects(file, remark, corpus, chosen):
            continue
        if file.document.format == LEFTOVER:
            leftovers += 1
        else:
            advice = on_cuts if remark.code == "truncated" else _picture_advice(context, remark.code, file)
            by_code.setdefault(remark.code, []).append(_Entry(file.name, remark.message, advice, file))
    if context.late_files:
        names = {file.name for file in corpus.files}
        by_code["added_after_start"] = [
            _Entry(name, _NEWER if name in names else LATE) for name in context.late_files
        ]
    return by_code, leftovers


def _affects(holder: File, remark: Remark, corpus: Corpus, positions: Collection[int]) -> bool:
    """Whether an archive's damage, or what it had to skip, bears on those of its members."""
    if holder.document.format != "archive" or remark.code not in ("unreadable", "skipped"):
        return False
    return any(corpus.files[position].name.startswith(f"{holder.name}/") for position in positions)


def _is_blank(entry: _Entry) -> bool:
    """Whether a skipped file had nothing to search: it is empty, or OCR found no text on its pages."""
    has_blank_pages = entry.file and entry.file.document.page_starts and not entry.file.document.text
    return bool(has_blank_pages) or entry.message.startswith("The file is empty")


def _picture_advice(context: Context, code: str, file: File) -> str:
    if code == "needs_ocr" and context.settings.page_images and file.document.format in ("pdf", "image"):
        return "view_page shows them."
    return ""


def _detailed(context: Context, code: str, entries: list[_Entry], *, has_hits: bool) -> Iterator[Notice]:
    """A few files have a notice each. Of many, the first has its own and the others share one."""
    if code == "needs_ocr" and all(
        one.file
        and (len(entries) > 1 if one.file.document.text else has_hits and one.file.size <= _MAX_LOGO_BYTES)
        for one in entries
    ):
        # Most reports have a picture somewhere, most folders a logo, and every reply would pay for it.
        yield _summary(context, code, entries, names_room=_MAX_PICTURE_NAMES_CHARACTERS)
        return
    in_full = [
        _notice(code, f"{one.message[:_MAX_MESSAGE_CHARACTERS]} {one.advice}".rstrip(), file=one.name)
        for one in entries[: _MAX_IN_FULL if len(entries) <= _MAX_IN_FULL else 1]
    ]
    count = max(count_within(in_full, _MAX_CHARACTERS_IN_FULL), 1)
    yield from in_full[:count]
    if rest := entries[count:]:
        yield _summary(context, code, rest, names_room=_MAX_NAMES_CHARACTERS, more="more ")


def _summary(
    context: Context, code: str, entries: list[_Entry], *, names_room: int, more: str = ""
) -> Notice:
    names = list(dict.fromkeys(entry.name for entry in entries))
    named = names[: count_within(names, names_room)]
    count = f"{len(names):,} {more}{'file' if len(names) == 1 else 'files'}"
    message = f"{count} {_SUMMARIES[code][len(names) > 1]}"
    if code == "truncated":
        message += _pages_left([entry.file for entry in entries if entry.file])
    if named:
        others = f" and {len(names) - len(named):,} others" if len(named) < len(names) else ""
        message += f": {', '.join(named)}{others}"
    advice = next((entry.advice for entry in entries if entry.advice), "")
    for_display = {"file_count": len(names), "files": named} if context.highlights else {}
    return _notice(code, f"{message}. {advice}".rstrip(), **for_display)


def _pages_left(files: Sequence[File]) -> str:
    left = sum(max((file.document.total_pages or 0) - len(file.document.page_starts), 0) for file in files)
    return f" ({left:,} pages are left)" if left > 1 else ""


def _ignored(arguments: Arguments, context: Context) -> Notice:
    valid = arguments.offered(context.settings)
    sentences = []
    for name in arguments.unknown[:_MAX_ARGUMENTS_NAMED]:
        nearest = next((one for one in reversed(valid) if name in _ALSO_KNOWN_AS.get(one, ())), None)
        if nearest is None:
            found = process.extractOne(name[:60].lower(), valid, scorer=fuzz.ratio, score_cutoff=60)
            nearest = found[0] if found else None
        guess = f": did you mean {nearest}?" if nearest else "."
        sentences.append(f"{clipped(name, 40)} is not an argument and was ignored{guess}")
    if len(arguments.unknown) > _MAX_ARGUMENTS_NAMED or not all(one.endswith("?") for one in sentences):
        sentences.append(f"Valid: {', '.join(valid)}.")
    return _notice("ignored_argument", " ".join(sentences))


def _notice(code: str, message: str, **fields: Any) -> Notice:
    return Notice.model_validate({"code": code, "message": message, **fields})
