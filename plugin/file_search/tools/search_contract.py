"""What a model sees of the `file_search` tool: its description, its arguments and its reply."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, field_validator

from file_search.settings import Mode
from file_search.tools.arguments import (
    MAX_CONTEXT_LINES,
    Arguments,
    Conditions,
    OnlyFiles,
    WholeFiles,
    as_list,
)
from file_search.tools.locations import Location
from file_search.tools.replies import Notice, Reply, optional, optional_dict, optional_list

MAX_TOP_K = 25
MAX_ALTERNATIVES = 4

DESCRIPTION = """\
Search the attached files. Returns the best lines, verbatim, each with its file and line number to cite.
Write query in the words that the answer's line would hold, in the files' language. Typos, accents and \
inflection are forgiven, synonyms are not: so always add two or three alternatives in other likely words.
For an answer from each file, set per_file 1 and top_k 25. To read on from a hit, search for its words in \
its file with top_k 1 and more context_lines.
total_keyword_matches counts every line that holds all the words of query, shown or not. Never count or add \
up from a partial list. Before concluding that something is absent, read notices: they say what was not \
searched and how to reach it."""


class SearchArguments(Arguments):
    query: str = Field(description='Words to find, or a question. "Quoted words" must occur together.')
    alternatives: Annotated[list[str] | None, BeforeValidator(as_list)] = Field(
        default=None,
        description=f"Up to {MAX_ALTERNATIVES} other wordings of the same need, ranked together with query. "
        'For "time off": ["paid leave days", "vacation entitlement"].',
    )
    top_k: int = Field(default=5, description=f"How many lines to return, 1 to {MAX_TOP_K}.")
    mode: Mode | None = Field(
        default=None,
        description="keyword: lines that hold every word, literally. fuzzy: forgives typos, word forms and "
        "missing words. both: either, keyword matches first. Leave it out unless you need one kind.",
    )
    file: OnlyFiles = None
    per_file: int | None = Field(
        default=None,
        ge=1,
        description="At most this many hits from each file. Also names the files with none.",
    )
    context_lines: int = Field(
        default=1,
        ge=0,
        le=MAX_CONTEXT_LINES,
        description="Lines to show before and after each hit. From 6 on, long ones come whole.",
    )
    offset: int = Field(
        default=0, ge=0, description="Hits to skip: a reply's next_offset gives the next ones."
    )
    whole_files: WholeFiles = False
    filters: Conditions = None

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
    similar: int | None = optional(
        "In a log, or for a running header: how many more matching lines differ only in numbers, ids and "
        "times. They follow the distinct ones."
    )


class FileMatches(BaseModel):
    """A file that has a hit."""

    file: str = Field(description="The file's name, as every tool knows it.")
    total_keyword_matches: int = Field(description="Its lines that match query by keyword.")


class SearchReply(Reply):
    """Ranked lines, and whatever qualifies them."""

    query: str = Field(description="The query, as received.")
    mode: Mode = Field(description="The mode that was used.")
    total_keyword_matches: int = Field(description="All lines that match by keyword, returned or not.")
    whole_word_matches: int | None = optional(
        "How many of them hold the query as whole words or numbers, if not all do."
    )
    matches: list[Match] = Field(description="The best lines first.")
    last_match: Location | None = optional(
        "If the best hit is in a log: that log's last keyword match, unless it is among matches."
    )
    by_file: list[FileMatches] = optional_list("With per_file: each file that has a hit, returned or not.")
    files_without_match: list[str] | None = optional(
        "With per_file: the files that were searched whole and have no hit."
    )
    files_cut: list[str] = optional_list(
        "With per_file: those with no hit before the cut. The rest may have one."
    )
    corrections: dict[str, str] = optional_dict(
        "Query words that are not in the files, and the word searched for each."
    )
    unmatched_words: list[str] = optional_list("Query words that match nothing in the searched files.")
    next_offset: int | None = optional("The offset that gives the next hits, if there are more.")
    notices: list[Notice] = optional_list("Whatever was cut, skipped or unreadable.")
    message: str | None = optional("Why there is no match, or what could mislead, and what to try.")
