"""The `file_search` tool: its arguments, its reply, and the way from one to the other."""

from typing import Any

from pydantic import Field, field_validator

from file_search.corpus import Corpus
from file_search.search import Hit, Results
from file_search.settings import Mode
from file_search.tools.base import Arguments, Context, Tool
from file_search.tools.context_lines import lines_after, lines_before
from file_search.tools.locations import Location, locate
from file_search.tools.notices import notices_for
from file_search.tools.references import add_structure
from file_search.tools.replies import (
    MAX_REPLY_CHARACTERS,
    MAX_SNIPPET_CHARACTERS,
    NO_FILES_MESSAGE,
    Notice,
    Reply,
    optional,
    optional_list,
)

MAX_TOP_K = 25
_MAX_WORDS_NAMED = 25
_MAX_WORD_CHARACTERS = 60

DESCRIPTION = """\
Search the attached files. Returns the best lines, verbatim, each with its file and line number to cite.
Use the words that the answer's line would hold, in the files' language; a plain question works too. \
Typos, accents and inflection are forgiven, synonyms are not: if the hits are thin, \
search again with other words.
Put "quotes" around an exact phrase. total_keyword_matches counts every line that holds all the words, \
shown or not. Before concluding that something is absent, read notices: \
they name whatever was not searched."""


class SearchArguments(Arguments):
    query: str = Field(description='Words to find, or a question. "Quoted words" must occur together.')
    top_k: int = Field(default=5, description=f"How many lines to return, 1 to {MAX_TOP_K}.")
    mode: Mode | None = Field(
        default=None,
        description="keyword: lines that hold every word, literally. fuzzy: forgives typos, word forms and "
        "missing words. both: either, keyword matches first. Leave it out unless you need one kind.",
    )
    file: str | None = Field(
        default=None, description="Search only this file: its name, or a glob like *.pdf."
    )
    context_lines: int = Field(default=1, ge=0, le=5, description="Lines to show before and after each hit.")
    offset: int = Field(
        default=0, ge=0, description="Hits to skip: a reply's next_offset gives the next ones."
    )

    @field_validator("query")
    @classmethod
    def _not_blank(cls, query: str) -> str:
        if not query.strip():
            raise ValueError("give at least one word to search for")
        return query

    @field_validator("top_k")
    @classmethod
    def _clamp(cls, top_k: int) -> int:
        return min(max(top_k, 1), MAX_TOP_K)


class Match(Location):
    """One ranked line."""

    score: float = Field(description="2 for a keyword match, plus a relevance from 0 to 1.")
    keyword_hits: int = Field(description="How often the line holds the complete query; 0 in fuzzy mode.")
    fuzzy_ratio: float = Field(description="How much of the query the line holds, 0 to 1; 0 in keyword mode.")
    before: list[str] = optional_list(
        "Non-blank lines above, each cut to the 200 characters nearest the hit."
    )
    after: list[str] = optional_list("Non-blank lines below, cut likewise.")


class SearchReply(Reply):
    """Ranked lines, and whatever qualifies them."""

    query: str = Field(description="The query, as received.")
    mode: Mode = Field(description="The mode that was used.")
    total_keyword_matches: int = Field(description="All lines that match by keyword, returned or not.")
    matches: list[Match] = Field(description="The best lines first.")
    corrections: dict[str, str] = Field(
        default_factory=dict,
        description="Query words that are not in the files, and the word searched for each.",
        exclude_if=lambda value: not value,
    )
    unmatched_words: list[str] = optional_list("Query words that match nothing in the searched files.")
    next_offset: int | None = optional("The offset that gives the next hits, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no match, and what to try.")


def _search(context: Context, arguments: SearchArguments) -> SearchReply:
    context.check_length("query", arguments.query)
    corpus, mode = context.corpus, arguments.mode or context.settings.mode
    positions = corpus.select(arguments.file) if arguments.file and corpus.files else None
    results = corpus.index.search(
        arguments.query,
        keyword=mode != "fuzzy",
        fuzzy=mode != "keyword",
        threshold=context.settings.fuzzy_threshold,
        width=MAX_SNIPPET_CHARACTERS,
        offset=arguments.offset,
        limit=arguments.top_k,
        names=corpus.names,
        positions=positions,
    )
    notices = notices_for(context, positions)
    reply = SearchReply.model_validate(
        {
            "query": arguments.query,
            "mode": mode,
            "total_keyword_matches": results.total_keyword_matches,
            "matches": [_match(corpus, hit, mode, arguments.context_lines) for hit in results.hits],
            "corrections": dict(list(results.corrections.items())[:_MAX_WORDS_NAMED]),
            "unmatched_words": [
                word[:_MAX_WORD_CHARACTERS] for word in results.unmatched_words[:_MAX_WORDS_NAMED]
            ],
            "next_offset": arguments.offset + len(results.hits)
            if results.line_count > arguments.offset + arguments.top_k
            else None,
            "notices": notices,
            "message": None if results.hits else _why_nothing(corpus, arguments, mode, results, notices),
        }
    )
    if not _fits(reply):
        _shorten(reply, arguments.offset)
    return reply


def _match(corpus: Corpus, hit: Hit, mode: Mode, context_lines: int) -> dict[str, Any]:
    file = corpus.files[hit.position]
    fields = locate(file, hit.line_number, hit.text, hit.start, hit.end)
    add_structure(corpus, hit.position, fields)
    fields["score"], fields["keyword_hits"] = hit.score, hit.keyword_hits
    fields["fuzzy_ratio"] = 0.0 if mode == "keyword" else hit.fuzzy_ratio
    if context_lines:
        first = fields["line_number"]
        fields["before"] = lines_before(file.document, first, context_lines)
        fields["after"] = lines_after(file.document, fields.get("end_line_number", first), context_lines)
    return fields


def _why_nothing(
    corpus: Corpus, arguments: SearchArguments, mode: Mode, results: Results, notices: list[Notice]
) -> str:
    if not any(file.document.text for file in corpus.files):
        return f"{NO_FILES_MESSAGE}: see notices for why." if notices else f"{NO_FILES_MESSAGE}."
    if results.line_count:
        return f"There are only {results.line_count} matches: offset {arguments.offset} is past the last."
    if mode == "keyword":
        message = 'No line holds every word of the query. Try fewer words, or mode "both".'
    else:
        message = "No line matches. Try other words for the same thing, in the files' language."
    if any(notice.code != "encoding_guessed" for notice in notices):
        message += " Some text was not searched: see notices."
    return message


def _fits(reply: SearchReply) -> bool:
    return len(reply.model_dump_json()) <= MAX_REPLY_CHARACTERS


def _shorten(reply: SearchReply, offset: int) -> None:
    """Drop context, from the last hit up, then the last hits. One always stays, so that paging moves on."""
    limit = f"To stay within {MAX_REPLY_CHARACTERS:,} characters"
    notice = Notice(code="reply_shortened", message=f"{limit}, some context lines were left out.")
    reply.notices.append(notice)
    for match in reversed(reply.matches):
        if _fits(reply):
            return
        match.before, match.after = [], []
    while len(reply.matches) > 1 and not _fits(reply):
        reply.matches.pop()
        reply.next_offset = offset + len(reply.matches)
        notice.message = f"{limit}, context lines and the last hits were left out. Go on from next_offset."
    if not _fits(reply):
        reply.query = reply.query[:_MAX_WORD_CHARACTERS]
        notice.message += " The query is not repeated in full."


FILE_SEARCH = Tool(
    name="file_search", description=DESCRIPTION, arguments=SearchArguments, reply=SearchReply, execute=_search
)
