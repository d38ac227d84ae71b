"""Messages that can be translated: English for the model, with the template and values for a screen.

As in gettext, a sentence is known by its English template, so `say` takes a literal. A Message is a `str`
and goes wherever one does, but `+`, slices and f-strings give plain text: use `joined`, or nest it.
"""

from collections.abc import Sequence
from string import Formatter
from typing import Any, TypeAlias

Wording: TypeAlias = list[dict[str, Any]]
"""JSON: each sentence's `template` and `values`. A value is text, a number, or a Wording."""


class Message(str):
    wording: Wording


class _English(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            singular, plural = format_spec.split("|")
            return singular if value == 1 else plural
        return size_in_words(value) if format_spec == "bytes" else format(value, format_spec)


def say(template: str, /, **values: str | float) -> Message:
    """`template` filled as by `str.format`, with two more formats: `{size:bytes}` and `{count:row|rows}`.

    A value is a number, the user's own text, or another Message. English words belong in a template.
    """
    nested = {name: wording_of(value) or value for name, value in values.items()}
    return worded(_English().vformat(template, (), values), [{"template": template, "values": nested}])


def joined(*messages: str | None) -> Message:
    """The messages that are not empty, with a space between them."""
    parts = [part for part in messages if part]
    sentences = (wording_of(part) or [{"template": part, "values": {}}] for part in parts)
    return worded(" ".join(parts), [sentence for wording in sentences for sentence in wording])


def listed(names: Sequence[str], total: int) -> str:
    """Such as "a.txt, b.txt and 3 others", where `names` are the first of `total`."""
    shown, others = ", ".join(names), total - len(names)
    return say("{names} and {count:,} {count:other|others}", names=shown, count=others) if others else shown


def wording_of(message: object) -> Wording:
    """Empty for plain text."""
    return message.wording if isinstance(message, Message) else []


def worded(text: str, wording: Wording) -> Message:
    """A Message again, after it has travelled as JSON."""
    message = Message(text)
    message.wording = wording
    return message


def size_in_words(size: int) -> str:
    """Such as "900 bytes", "205 KB" or "1.2 MB"."""
    if size < 10 * 1024:
        return f"{size:,} bytes"
    return f"{size / 1024:,.0f} KB" if size < 1024**2 else f"{size / 1024**2:,.1f} MB"
