"""Runs again the SQL that an answer rests on, so that a reader sees its result and not the model's word."""

import re

from file_search.errors import FileSearchError
from file_search.explorer.answers import Computation
from file_search.explorer.callers import Caller, fetch, is_mistake
from file_search.explorer.drafts import Query

_MAX_ROWS = 20
_FROM = re.compile(r"\bfrom\b", re.IGNORECASE)


async def compute(run: Caller, query: Query) -> Computation:
    """Raises FileSearchError only if the run fails."""
    if not _FROM.search(query.sql):
        return failed(query, "This statement reads no table.")
    try:
        reply = await fetch(run, "query_tables", sql=query.sql)
    except FileSearchError as error:
        if not is_mistake(error.code):
            raise
        return failed(query, error.message)
    return Computation.model_validate(reply | query.model_dump() | {"rows": reply["rows"][:_MAX_ROWS]})


def failed(query: Query, problem: str) -> Computation:
    return Computation(**query.model_dump(), problem=problem)
