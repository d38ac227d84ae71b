"""How much of a reply's budget a value takes. It is measured as JSON, where one character may take six."""

from pydantic_core import to_json

from file_search.tools.replies import MAX_REPLY_CHARACTERS, Reply

# For what is only known once a reply is full: where to go on, and the notice that says so.
_RESERVED_CHARACTERS = 600


def json_size(value: object) -> int:
    """The characters of `value` as an item of a JSON list, its comma included."""
    return len(to_json(value).decode()) + 1


def room_in(reply: Reply) -> int:
    """The characters that may still be added to `reply`."""
    return MAX_REPLY_CHARACTERS - _RESERVED_CHARACTERS - len(reply.model_dump_json())
