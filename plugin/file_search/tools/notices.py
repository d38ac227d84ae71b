"""What a reply says was cut, skipped or ignored, summarised so that it fits any reply."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from file_search.extract import LEFTOVER, Remark
from file_search.runs.corpus import Corpus, File
from file_search.text.wording import joined, listed, say
from file_search.tools.arguments import Arguments
from file_search.tools.context import LATE, Context
from file_search.tools.replies import NO_FILES_MESSAGE, Notice
from file_search.tools.sizes import clipped, count_within, json_size

_NEWER = say(
    "A newer version came after this run's first call. Only the earlier one was searched, until the next run."
)
_MAX_IN_FULL = 5
_MAX_CUTS_BESIDE_HITS = 2
_MAX_CHARACTERS_IN_FULL = 800
_MAX_MESSAGE_CHARACTERS = 450
_MAX_NAMES_CHARACTERS = 300
_FEW_NAMES_CHARACTERS = 90
_MAX_LOGO_BYTES = 32 * 1024
_SHARE_OF_REPLY = 1 / 3
_ROOMY_REPLY_CHARACTERS = 6_000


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
        return say("Only the builder of this agent can lift the cut.")
    # A tool without that argument reads whole by itself.
    is_whole = getattr(arguments, "whole_files", arguments is not None)
    return "" if is_whole else say("Call again with whole_files true to read the rest.")


def notices_for(
    context: Context,
    positions: Collection[int] | None = None,
    arguments: Arguments | None = None,
    *,
    with_hits: Sequence[str] = (),
    left_out: bool = False,
    names: str | Sequence[str] | None = None,
) -> list[Notice]:
    """Notices on the call's `arguments`, on the run, and on the files at `positions` (by default all).

    Where not all files can be named, those `with_hits` come first. `left_out` is for a reply that could be
    taken to cover a whole folder. `names` are those that the call asked for, if not as `file`.
    """
    general = [_notice(code, message) for code, message in context.notices]
    if arguments is not None and (ignored := arguments.ignored(context.settings)):
        general.insert(0, _notice("ignored_argument", ignored))
    names = names or getattr(arguments, "file", None)
    filters = getattr(arguments, "filters", None) or ()
    is_tight = context.settings.max_reply_characters < _ROOMY_REPLY_CHARACTERS
    if left_out and (why := context.corpus.left_out.message(names, filters, brief=is_tight)):
        general.append(_notice("left_out", why))
    if names and (absent := clipped(", ".join(context.corpus.absent(names)), _MAX_NAMES_CHARACTERS)):
        general.append(_notice("ignored_argument", f"No file is called {absent}. See list_files."))

    by_code: dict[str, list[_Entry]] = {}
    for kind, entry in _entries(context, positions, cut_advice(context, arguments), bool(with_hits)):
        by_code.setdefault(kind, []).append(entry)
    # Most repositories have some of these, and every reply would pay for their names.
    if count := len(by_code.pop("leftover", ())):
        message = say("Build leftovers and lock files were skipped: {count:,}.", count=count)
        general.append(_notice("skipped", message))
    if len(blank := by_code.pop("blank", [])) > 1:
        general.append(_notice("skipped", say("{count:,} files hold no text.", count=len(blank))))
    elif blank:
        by_code.setdefault("skipped", []).extend(blank)
    notices = [
        one for code, entries in by_code.items() for one in _detailed(context, code, entries, with_hits)
    ]
    if json_size(general + notices) > context.settings.max_reply_characters * _SHARE_OF_REPLY:
        notices = [_summary(context, code, entries, names_room=40) for code, entries in by_code.items()]
    return general + notices


def why_nothing_was_searched(context: Context, positions: Sequence[int], notices: list[Notice]) -> str | None:
    if any(file.document.text for file in context.corpus.files):
        return None if positions else "No file meets the filters."
    return f"{NO_FILES_MESSAGE}{': see notices for why' if notices else ''}."


def no_match(finding: str, advice: str, notices: list[Notice]) -> str:
    """The message of a reply without hits. Unread text is the likelier cause, so it comes before `advice`."""
    codes = {notice.code for notice in notices}
    if codes - {"encoding_guessed", "ignored_argument"}:
        finding += " Some text was not searched: see notices."
    elif "encoding_guessed" in codes:
        finding += " Words with accents or in other scripts may have been misread: see notices."
    return f"{finding} {advice}"


def _entries(
    context: Context, positions: Collection[int] | None, on_cuts: str, has_hits: bool
) -> Iterator[tuple[str, _Entry]]:
    """What there is to say of each file, after its code, or after "leftover" or "blank"."""
    corpus = context.corpus
    chosen = positions if positions is None or isinstance(positions, range) else set(positions)
    for position, remark in corpus.remarks:
        file, kind, advice = corpus.files[position], str(remark.code), ""
        if chosen is not None and position not in chosen and not _affects(file, remark, corpus, chosen):
            continue
        if file.document.format == LEFTOVER:
            kind = "leftover"
        elif kind == "skipped" and has_hits and _is_blank(file, remark):
            kind = "blank"
        elif kind == "truncated":
            advice = on_cuts
        elif (
            kind == "needs_ocr" and context.settings.page_images and file.document.format in ("pdf", "image")
        ):
            advice = say("view_page shows them.")
        yield kind, _Entry(file.name, clipped(remark.message, _MAX_MESSAGE_CHARACTERS), advice, file)
    names = {file.name for file in corpus.files} if context.late_files else ()
    for name in context.late_files:
        yield "added_after_start", _Entry(name, _NEWER if name in names else LATE)


def _affects(holder: File, remark: Remark, corpus: Corpus, positions: Collection[int]) -> bool:
    """Whether an archive's damage, or what it had to skip, bears on those of its members."""
    if holder.document.format != "archive" or remark.code not in ("unreadable", "skipped"):
        return False
    return any(corpus.files[position].name.startswith(f"{holder.name}/") for position in positions)


def _is_blank(file: File, remark: Remark) -> bool:
    """Whether a skipped file had nothing to search: it is empty, or OCR found no text on its pages."""
    has_blank_pages = file.document.page_starts and not file.document.text
    return bool(has_blank_pages) or remark.message.startswith("The file is empty")


def _detailed(
    context: Context, code: str, entries: list[_Entry], with_hits: Sequence[str]
) -> Iterator[Notice]:
    """A few files have a notice each. Of many, the first has its own and the others share one."""
    is_few = len(entries) <= (_MAX_CUTS_BESIDE_HITS if code == "truncated" and with_hits else _MAX_IN_FULL)
    if not is_few:
        ranks = {name: rank for rank, name in enumerate(dict.fromkeys(with_hits))}
        entries.sort(key=lambda entry: ranks.get(entry.name, len(ranks)))
    # Most reports have a picture somewhere, most folders a logo, and every reply would pay for it.
    if code == "needs_ocr" and all(
        one.file
        and (len(entries) > 1 if one.file.document.text else with_hits and one.file.size <= _MAX_LOGO_BYTES)
        for one in entries
    ):
        yield _summary(context, code, entries, names_room=_FEW_NAMES_CHARACTERS)
        return
    in_full = [
        _notice(code, joined(one.message, one.advice), file=one.name)
        for one in entries[: None if is_few else 1]
    ]
    count = max(count_within(in_full, _MAX_CHARACTERS_IN_FULL), 1)
    yield from in_full[:count]
    if rest := entries[count:]:
        yield _summary(context, code, rest, names_room=_MAX_NAMES_CHARACTERS, more=True)


def _summary(
    context: Context, code: str, entries: list[_Entry], *, names_room: int, more: bool = False
) -> Notice:
    names = list(dict.fromkeys(entry.name for entry in entries))
    named, count = names[: count_within(names, names_room)], len(names)
    files = say("{count:,} {count:file|files}", count=count)
    if more:
        files = say("{count:,} more {count:file|files}", count=count)
    what = _what_happened(code, files=files, count=count)
    documents = [entry.file.document for entry in entries if entry.file and code == "truncated"]
    if (left := sum(max((one.total_pages or 0) - len(one.page_starts), 0) for one in documents)) > 1:
        what = say("{what} ({count:,} pages are left)", what=what, count=left)
    message = (
        say("{what}: {names}.", what=what, names=listed(named, count)) if named else say("{what}.", what=what)
    )
    advice = next((entry.advice for entry in entries if entry.advice), "")
    for_display = {"file_count": count, "files": named} if context.highlights else {}
    return _notice(code, joined(message, advice), **for_display)


def _what_happened(code: str, **values: str | int) -> str:
    return {
        "truncated": say("{files} {count:was|were} only partly read", **values),
        "skipped": say("{files} {count:was|were} skipped", **values),
        "unreadable": say("{files} could not be read, in whole or in part", **values),
        "needs_password": say("{files} {count:needs|need} a password", **values),
        "needs_ocr": say("{files} {count:has|have} scans or pictures that were not read", **values),
        "encoding_guessed": say("{files} {count:was|were} read in a guessed encoding", **values),
        "added_after_start": say("{files} {count:awaits|await} the next run", **values),
    }[code]


def _notice(code: str, message: str, **fields: Any) -> Notice:
    return Notice.model_validate({"code": code, "message": message, **fields})
