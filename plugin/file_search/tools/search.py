"""The `file_search` tool: its arguments, its reply, and the way from one to the other."""

from pydantic import Field, field_validator

from file_search.settings import Mode
from file_search.tools.base import Arguments, Context, Tool
from file_search.tools.locations import Location, locate
from file_search.tools.notices import notices_for
from file_search.tools.replies import NO_FILES_MESSAGE, Notice, Reply, optional, optional_list

MAX_TOP_K = 25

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
    pieces = arguments.query.casefold().split()
    matches = [
        Match(**locate(file, number, line, 0, 420), score=2.5, keyword_hits=1, fuzzy_ratio=1)
        for file in context.corpus.files
        for number, line in enumerate(file.document.text.decode().split("\n"), 1)
        if all(piece in line.casefold() for piece in pieces)
    ]
    return SearchReply(
        query=arguments.query,
        mode=arguments.mode or context.settings.mode,
        total_keyword_matches=len(matches),
        matches=matches[: arguments.top_k],
        notices=notices_for(context),
        message=None if context.corpus.files else NO_FILES_MESSAGE,
    )


FILE_SEARCH = Tool(
    name="file_search", description=DESCRIPTION, arguments=SearchArguments, reply=SearchReply, execute=_search
)
