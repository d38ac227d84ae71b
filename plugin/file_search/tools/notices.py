"""A run's notices, summarised so that they fit any reply."""

from collections.abc import Collection

from file_search.tools.base import Context
from file_search.tools.replies import Notice
from file_search.tools.sizes import json_size

# With seven codes, these keep all the notices of a reply under 10,000 characters.
_MAX_CHARACTERS_IN_FULL = 800
_MAX_IN_FULL = 5
_MAX_NAMES_CHARACTERS = 400
_MAX_MESSAGE_CHARACTERS = 450

_LATE = (
    "It came after this run's first call, so it was not searched. It awaits the next run: attach it there."
)
_SUMMARIES = {
    "truncated": "were only partly read (whole_files lifts the cuts)",
    "skipped": "were skipped",
    "unreadable": "could not be read, in whole or in part",
    "needs_password": "need a password",
    "needs_ocr": "have scanned pages that were not read",
    "encoding_guessed": "were read in a guessed encoding",
    "added_after_start": "await the next run",
}


def notices_for(context: Context, positions: Collection[int] | None = None) -> list[Notice]:
    """Notices on the files at `positions` (by default all), then on files that came late."""
    corpus = context.corpus
    if not corpus.remarks and not context.late_files:
        return []
    chosen = None if positions is None else set(positions)
    by_code: dict[str, list[tuple[str, str]]] = {}
    for position, remark in corpus.remarks:
        if chosen is None or position in chosen:
            by_code.setdefault(remark.code, []).append((corpus.files[position].name, remark.message))
    if context.late_files:
        by_code["added_after_start"] = [(name, _LATE) for name in context.late_files]
    return [notice for code, entries in by_code.items() for notice in _summarise(code, entries)]


def _summarise(code: str, entries: list[tuple[str, str]]) -> list[Notice]:
    in_full = [(name, message[:_MAX_MESSAGE_CHARACTERS]) for name, message in entries[:_MAX_IN_FULL]]
    if len(entries) > _MAX_IN_FULL:
        del in_full[1:]
    while len(in_full) > 1 and json_size(in_full) > _MAX_CHARACTERS_IN_FULL:
        in_full.pop()
    notices = [Notice.model_validate({"file": name, "code": code, "message": text}) for name, text in in_full]
    if rest := [name for name, _ in entries[len(in_full) :]]:
        named, room = [], _MAX_NAMES_CHARACTERS
        for name in rest:
            room -= json_size(name)
            if room < 0:
                break
            named.append(name)
        others = f" and {len(rest) - len(named):,} others" if len(named) < len(rest) else ""
        message = f"{len(rest):,} more files {_SUMMARIES[code]}: {', '.join(named)}{others}."
        notices.append(Notice.model_validate({"code": code, "message": message}))
    return notices
