"""How much of a reply's budget a value takes.

It is measured as the JSON that the model gets, where one character may take six. A character of three UTF-8
bytes, such as a Chinese one, counts for two, and one of four bytes for three: they take one to three tokens
each, and 30,000 of them would pass the 25,000 tokens at which MCP clients refuse a reply.
"""

from collections.abc import Sequence

from pydantic_core import to_json

from file_search.tools.context import Context
from file_search.tools.replies import Reply

# For what is only known once a reply is full: where to go on, and the notice that says so.
_RESERVED_CHARACTERS = 400
_PLACES_SHARE = 1 / 20
_LEADING_BYTES = bytes(range(0xC0, 0x100))


def json_size(value: object) -> int:
    """The characters of `value` as an item of a JSON list, its comma included."""
    return len(to_json(value).translate(None, _LEADING_BYTES)) + 1


def fits(context: Context, reply: Reply) -> bool:
    return json_size(reply) - 1 <= context.settings.max_reply_characters


def room_in(context: Context, reply: Reply) -> int:
    """The characters that may still be added to `reply`, keeping some for a `reply_shortened` notice."""
    return context.settings.max_reply_characters - _RESERVED_CHARACTERS - json_size(reply)


def count_within(values: Sequence[object], room: int) -> int:
    """How many of the first `values` fit in `room`."""
    for count, value in enumerate(values):
        room -= json_size(value)
        if room < 0:
            return count
    return len(values)


def listed_places(context: Context, places: Sequence[str], total: int) -> str:
    """For a message: as many of `places` as it has room for, and how many of `total` that leaves out."""
    named = [*places[: count_within(places, int(context.settings.max_reply_characters * _PLACES_SHARE))]]
    if len(named) < total:
        named.append(f"{total - len(named):,} places not named")
    return ", ".join(named)


def clipped(text: str, room: int) -> str:
    """The start of `text`, within `room` characters of JSON. A Message that fits stays one."""
    text = text[:room] if len(text) > room else text
    while text and (size := json_size(text) - 3) > room:
        text = text[: len(text) * room // size]
    return text
