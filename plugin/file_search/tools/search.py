"""The `file_search` tool: the way from its arguments to its reply."""

from collections.abc import Sequence
from typing import Any

from file_search.search import Hit, Request, Results
from file_search.settings import Mode
from file_search.text.wording import joined, say
from file_search.tools.arguments import scope
from file_search.tools.base import Tool
from file_search.tools.context import Context
from file_search.tools.context_lines import add_context
from file_search.tools.fitting import fitted
from file_search.tools.locations import Location, locate
from file_search.tools.notices import no_match, notices_for, why_nothing_was_searched
from file_search.tools.replies import MAX_SNIPPET_CHARACTERS, Notice
from file_search.tools.search_contract import (
    DESCRIPTION,
    MAX_ALTERNATIVES,
    MAX_TOP_K,
    FileMatches,
    Match,
    SearchArguments,
    SearchReply,
)
from file_search.tools.sizes import clipped, count_within, fits, json_size, listed_places, room_in

_MAX_WORDS_NAMED = 25
_MAX_WORD_CHARACTERS = 60
# Formats that logs come in. "What happened last?" is a usual question of them, and no ranking answers it.
_IN_TIME_ORDER = ("log", "text", "json")
# Shares of the reply's budget, and of what is left of it.
_WORDS_SHARE = 1 / 20
_FILE_LIST_SHARE = 1 / 6


def _whole_scope(context: Context, arguments: SearchArguments) -> Sequence[int]:
    return scope(context, arguments.file, arguments.filters) if arguments.whole_files else ()


def _search(context: Context, arguments: SearchArguments) -> SearchReply:
    corpus, mode = context.corpus, arguments.mode or context.settings.mode
    context.check_length("query", arguments.query)
    positions = scope(context, arguments.file, arguments.filters)
    alternatives, ignored = _alternatives(context, arguments)
    request = Request(
        text=arguments.query,
        alternatives=alternatives,
        keyword=mode != "fuzzy",
        fuzzy=mode != "keyword",
        threshold=context.settings.fuzzy_threshold,
        width=MAX_SNIPPET_CHARACTERS,
        offset=arguments.offset,
        limit=arguments.top_k,
        per_file=arguments.per_file,
        names=corpus.names,
        superseded=corpus.superseded,
        logs=corpus.structure.logs,
        positions=None if len(positions) == len(corpus.files) else positions,
        highlight=context.highlights,
    )
    results = corpus.index.search(request, corpus.working_memory)
    with_hits = [corpus.files[hit.position].name for hit in results.hits]
    may_miss = bool(arguments.per_file) or not results.total_keyword_matches
    reply = SearchReply(
        query=arguments.query,
        mode=mode,
        total_keyword_matches=results.total_keyword_matches,
        matches=[],
        notices=ignored + notices_for(context, positions, arguments, with_hits=with_hits, left_out=may_miss),
    )
    if results.whole_word_matches != results.total_keyword_matches:
        reply.whole_word_matches = results.whole_word_matches
    if results.line_count > arguments.offset + arguments.top_k:
        reply.next_offset = arguments.offset + len(results.hits)
    if (last := results.last_hit) and corpus.files[last.position].document.format in _IN_TIME_ORDER:
        reply.last_match = Location(**_located(context, last))
    _name_words(context, reply, results)
    if arguments.per_file:
        _name_files(context, reply, results, positions)
    reply.message = _message(context, arguments, reply, results, positions)
    reply.matches = _matches(context, results, mode, arguments.context_lines)
    if not fits(context, reply):
        _shorten(context, reply, arguments.offset)
    return reply


def _alternatives(context: Context, arguments: SearchArguments) -> tuple[list[str], list[Notice]]:
    """The other wordings to search. Too many are no error, since the first ones still serve."""
    given = dict.fromkeys(arguments.alternatives or ())
    wordings = [wording for wording in given if wording.strip() and wording != arguments.query]
    searched = wordings[:MAX_ALTERNATIVES]
    for wording in searched:
        context.check_length("An alternative", wording)
    if searched == wordings:
        return searched, []
    message = say(
        "Only the first {most} of the {count:,} alternatives were searched.",
        most=MAX_ALTERNATIVES,
        count=len(wordings),
    )
    return searched, [Notice(code="ignored_argument", message=message)]


def _located(context: Context, hit: Hit) -> dict[str, Any]:
    spans = [(hit.start + start, hit.start + end) for start, end in hit.spans]
    return locate(
        context, hit.position, hit.line_number, hit.text, (hit.start, hit.end), spans, is_hidden=hit.is_hidden
    )


def _matches(context: Context, results: Results, mode: Mode, context_lines: int) -> list[Match]:
    matches = [
        Match(
            **_located(context, hit),
            score=hit.score,
            keyword_hits=hit.keyword_hits,
            fuzzy_ratio=0.0 if mode == "keyword" else hit.fuzzy_ratio,
            similar=similar or None,
        )
        for hit, similar in zip(results.hits, results.similar, strict=True)
    ]
    sent: dict[str, set[int]] = {match.file: set() for match in matches}
    for match in matches:
        sent[match.file].update(range(match.line_number, (match.end_line_number or match.line_number) + 1))
    for hit, match in zip(results.hits, matches, strict=True):
        add_context(match, context.corpus.files[hit.position].document, context_lines, sent[match.file])
    return matches


def _name_words(context: Context, reply: SearchReply, results: Results) -> None:
    room = int(context.settings.max_reply_characters * _WORDS_SHARE)
    corrections = list(results.corrections.items())[:_MAX_WORDS_NAMED]
    reply.corrections = dict(corrections[: count_within(corrections, room)])
    unmatched = [word[:_MAX_WORD_CHARACTERS] for word in results.unmatched_words[:_MAX_WORDS_NAMED]]
    reply.unmatched_words = unmatched[: count_within(unmatched, room)]


def _name_files(context: Context, reply: SearchReply, results: Results, positions: Sequence[int]) -> None:
    """A file with no text was not searched, so it is in no list: its notice says why."""
    files, room = context.corpus.files, int(room_in(context, reply) * _FILE_LIST_SHARE)
    found = [
        FileMatches(file=files[position].name, total_keyword_matches=count)
        for position, count in results.by_file.items()
    ]
    rest = [files[one] for one in positions if one not in results.by_file and files[one].document.text]
    without = [file.name for file in rest if not file.is_cut]
    cut = [file.name for file in rest if file.is_cut]
    reply.by_file = found[: count_within(found, room)]
    reply.files_without_match = without[: count_within(without, room)]
    reply.files_cut = cut[: count_within(cut, room)]
    if len(reply.by_file) + len(reply.files_without_match) + len(reply.files_cut) < len(found) + len(rest):
        message = joined(
            say(
                "{found:,} files have a hit and {without:,} have none.",
                found=len(found),
                without=len(without),
            ),
            say("{count:,} more {count:has|have} none before the cut.", count=len(cut)) if cut else "",
            say("Not all could be named: take them in groups with file."),
        )
        reply.notices.append(Notice(code="reply_shortened", message=message))


def _message(
    context: Context,
    arguments: SearchArguments,
    reply: SearchReply,
    results: Results,
    positions: Sequence[int],
) -> str | None:
    languages = " and ".join(results.files_languages)
    language = languages and f"The files are in {languages}, and the query seems not to be: translate it."
    if not results.hits:
        if nothing := why_nothing_was_searched(context, positions, reply.notices):
            return nothing
        if results.line_count:
            return f"There are only {results.line_count} matches: offset {arguments.offset} is past the last."
        if results.near_misses:
            return no_match(
                "No line holds the phrase as typed.", _near_misses(context, results), reply.notices
            )
        if reply.mode == "keyword":
            problem, advice = "No line holds every word of the query.", 'Try fewer words, or mode "both".'
        else:
            problem = "No line matches."
            advice = "Give alternatives: other words for the same thing, in the files' language."
        return no_match(problem, language or advice, reply.notices)
    sentences = [language] if language and not arguments.alternatives else []
    shown = len({hit.position for hit in results.hits})
    if arguments.per_file and not arguments.offset and shown < len(results.by_file):
        remedy = "Raise top_k, or go" if arguments.top_k < MAX_TOP_K else "Go"
        sentences.append(
            f"{len(results.by_file):,} files have a hit. {remedy} on from next_offset for the rest."
        )
    if reply.mode == "both" and not all(results.by_file.values()):
        sentences.append(
            "A file with 0 keyword matches has only a hit that is approximate or from an alternative: "
            "read it before counting that file."
        )
    if results.near_misses and not arguments.offset:
        sentences.append(_near_misses(context, results))
    if unseen := [one for one in results.named_files if all(hit.position != one for hit in results.hits)]:
        names = [context.corpus.files[position].name for position in unseen]
        sentences.append(f"The query is also a file's name: {listed_places(context, names, len(names))}.")
    if reply.whole_word_matches == 0:
        sentences.append("Every keyword match has a part of the query only inside a longer word or number.")
    return " ".join(sentences) or None


def _near_misses(context: Context, results: Results) -> str:
    places = [f"{context.corpus.files[position].name}:{line}" for position, line in results.near_misses]
    listed = listed_places(context, places, results.near_miss_count)
    return f"Not counted, since the phrase has other accents, punctuation or markup there: {listed}."


def _shorten(context: Context, reply: SearchReply, offset: int) -> None:
    budget = context.settings.max_reply_characters
    matches, reply.matches = reply.matches, []
    losses = []
    if json_size(reply.query) > budget * _WORDS_SHARE:
        reply.query = clipped(reply.query, _MAX_WORD_CHARACTERS)
        losses.append(say("The query is not repeated in full."))
    if json_size(reply.last_match) > room_in(context, reply):
        reply.last_match = None
    reply.matches = fitted(matches, room_in(context, reply))
    if len(reply.matches) < len(matches):
        reply.next_offset = offset + len(reply.matches)
        losses.append(say("Some context and the last hits were left out. Go on from next_offset."))
    elif reply.matches != matches:
        losses.append(say("Some context was left out. Lower top_k to see more around each hit."))
    message = joined(say("A reply holds {budget:,} characters.", budget=budget), *losses)
    reply.notices.append(Notice(code="reply_shortened", message=message))


FILE_SEARCH = Tool(
    name="file_search",
    description=DESCRIPTION,
    arguments=SearchArguments,
    reply=SearchReply,
    execute=_search,
    whole_scope=_whole_scope,
)
