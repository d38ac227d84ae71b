"""The path to a place in JSON, YAML or XML, such as `paths./labels.delete` or `users[12] ("name": "Ana")`.

Nothing is parsed: a file that is cut, commented or slightly wrong has paths too. One pass notes where each
node starts and how deep it is, and a node's name is read from the text when a path goes through it.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from file_search.extract import Document
from file_search.process import deadlines
from file_search.process.lazy import lazy_regex
from file_search.structure.records.base import MAX_LABEL_CHARACTERS, Place, Records

_Ints = NDArray[np.int64]
_OFFSET_BITS = 40
_MAX_DEPTH = 60
_MAX_NAME_BYTES = 400
_BLOCK_BYTES = 1 << 22


class Node(NamedTuple):
    start: int
    place: int
    """Among its parent's children, from 0."""


class Tree(Records):
    separator = "."

    def __init__(self, document: Document) -> None:
        offsets, depths, starts_node = self._scan(document.text)
        self._offsets, self._depths = offsets, depths.clip(0, _MAX_DEPTH).astype(np.int8)
        # By depth, then offset: the last node of a depth before an offset is one bisection away.
        self._nodes = np.sort(depths[starts_node].clip(0) << _OFFSET_BITS | offsets[starts_node])
        self.nbytes = 500 + 9 * len(offsets) + self._nodes.nbytes

    def _scan(self, text: bytes) -> tuple[_Ints, _Ints, NDArray[np.bool_]]:
        """The offsets where a node starts or ends, the depth from each one on, and which are starts."""
        raise NotImplementedError

    def _name(self, text: bytes, node: Node) -> tuple[str | None, int]:
        """The node's key or tag, or None for an item of a list, and where it is written."""
        raise NotImplementedError

    def _first_field(self, text: bytes, start: int) -> re.Match[bytes] | None:
        """Of the list's item or the element at `start`. It says more than a number or a tag does."""
        return None

    def ancestors(self, offset: int) -> list[Node]:
        """The nodes that hold `offset`, the outermost first."""
        count = int(self._offsets.searchsorted(offset, "right"))
        nodes, parent = [], 0
        for depth in range(1, int(self._depths[count - 1]) + 1 if count else 0):
            level = depth << _OFFSET_BITS
            first, after = self._nodes.searchsorted((level | parent, level | offset + 1)).tolist()
            if first == after:
                break
            parent = int(self._nodes[after - 1]) - level
            nodes.append(Node(parent, after - 1 - first))
        return nodes

    def label(self, document: Document, place: Place) -> str | None:
        start, focus = offsets_of(document, place)
        path, firsts = (
            "",
            [self._first_field(document.text, document.line_offsets.item(place.line_number - 1))],
        )
        for node in self.ancestors(focus):
            name, written_at = self._name(document.text, node)
            if written_at >= start:
                break
            path += f"[{node.place}]" if name is None else f"{self.separator if path else ''}{name}"
            firsts.append(self._first_field(document.text, written_at))
        if fields := [b": ".join(first.groups()) for first in firsts if first and first.end() <= start]:
            path += f" ({fields[-1].decode(errors='ignore').strip()[:50]})"
        label = " ".join(path.split())
        return (
            label if len(label) <= MAX_LABEL_CHARACTERS else "…" + label[1 - MAX_LABEL_CHARACTERS :]
        ) or None


def offsets_of(document: Document, place: Place) -> tuple[int, int]:
    """In bytes: where the quotation starts, and where its match is."""
    line, line_start = document.lines(place.line_number), int(document.line_offsets[place.line_number - 1])
    focus = max(place.column + place.focus, len(line) - len(line.lstrip()))
    return line_start + len(line[: place.column].encode()), line_start + len(line[:focus].encode())


_JSON_KEY = lazy_regex(rb'(?>(?:\s|//[^\n]*+)*)()(?:("(?>(?:[^"\\\n]|\\.)*)")\s*+:)?')
_JSON_FIELD = lazy_regex(rb'\{\s*+("[^"\n]*+"\s*+:\s*+(?:"(?>(?:[^"\\\n]|\\.)*)"|[\w.+-]++))')
_JSON_STEPS = np.zeros(256, np.int8)
_JSON_STEPS[[*b"{["]], _JSON_STEPS[[*b"}]"]] = 1, -1
_IS_JSON_SIGN = np.isin(np.arange(256), [*b'{}[],"\n'])


class JsonTree(Tree):
    """A node is a member or an item, and starts after a bracket or a comma."""

    def _scan(self, text: bytes) -> tuple[_Ints, _Ints, NDArray[np.bool_]]:
        offsets = np.concatenate([np.zeros(0, np.int64), *_json_signs(text)])
        steps = _JSON_STEPS[np.frombuffer(text, np.uint8)[offsets]]
        return offsets + 1, steps.cumsum(dtype=np.int64), steps >= 0

    def _name(self, text: bytes, node: Node) -> tuple[str | None, int]:
        key = _JSON_KEY.match(text, node.start, node.start + 10 * _MAX_NAME_BYTES)
        assert key
        if key[2]:
            with suppress(ValueError):
                return json.loads(key[2]).encode(errors="replace").decode(), key.start(1)
        return None, key.start(1)

    def _first_field(self, text: bytes, start: int) -> re.Match[bytes] | None:
        return _JSON_FIELD.match(text, start, start + _MAX_NAME_BYTES)


def _json_signs(text: bytes) -> Iterator[_Ints]:
    """The offsets of the brackets and commas outside strings. No string runs past the end of a line."""
    data = np.frombuffer(text.replace(b"\\\\", b"__").replace(b'\\"', b"__"), np.uint8)
    open_quotes = 0
    for first in range(0, len(data), _BLOCK_BYTES):
        deadlines.check()
        offsets = np.flatnonzero(_IS_JSON_SIGN[data[first : first + _BLOCK_BYTES]]) + first
        is_quote, is_line_end = data[offsets] == ord('"'), data[offsets] == ord("\n")
        quotes = is_quote.cumsum() + open_quotes
        in_string = (quotes - np.maximum.accumulate(quotes * is_line_end)) % 2 == 1
        open_quotes = int(in_string[-1]) if len(offsets) else open_quotes
        yield offsets[~(in_string | is_quote | is_line_end)]


_YAML_KEY = rb"""(?P<key>"[^"\n]*+"|'[^'\n]*+'|[^\s#'"\[{][^\n]{0,200}?)[ ]*+:(?=\s)"""
_YAML_LINE = lazy_regex(
    rb"^(?P<indent>[ ]*+)(?P<dashes>(?>(?:-(?:[ ]++|$))*))(?=[^#\n]|(?<=-)$)(?:%s(?P<block>[ ]++[|>])?)?"
    % _YAML_KEY,
    re.MULTILINE,
)
_YAML_NAME = lazy_regex(rb"-\s|%s" % _YAML_KEY)
_YAML_FIELD = lazy_regex(rb"-\s++([^\n:]++: [^\n]++)")


class YamlTree(Tree):
    """A node is a key or a list's dash, and holds what is indented further."""

    def _scan(self, text: bytes) -> tuple[_Ints, _Ints, NDArray[np.bool_]]:
        events: list[tuple[int, int, bool]] = []
        columns: list[float] = []  # Of the open nodes. A dash may stand in the column of its key.
        block_column: float | None = None
        for line in _YAML_LINE.finditer(text):
            indent = len(line["indent"])
            if block_column is not None and indent > block_column:
                continue
            deadlines.check()
            starts = [indent + at + 0.5 for at, sign in enumerate(line["dashes"]) if sign == ord("-")]
            starts += [line.start("key") - line.start()] if line["key"] else []
            while columns and columns[-1] >= (starts[0] if starts else indent + 0.5 * (not indent)):
                columns.pop()
            if text.startswith(b"---", line.start()):
                columns, starts = [], []
            events.append((line.start(), len(columns), False))
            for column in starts:
                columns.append(column)
                events.append((line.start() + int(column), len(columns), True))
            block_column = columns[-1] if line["block"] and columns else None
        offsets, depths, starts_node = np.array(events, np.int64).reshape(-1, 3).T
        return offsets, depths, starts_node.astype(bool)

    def _name(self, text: bytes, node: Node) -> tuple[str | None, int]:
        name = _YAML_NAME.match(text, node.start)
        return name["key"].decode(errors="ignore").strip("'\"") if name and name["key"] else None, node.start

    def _first_field(self, text: bytes, start: int) -> re.Match[bytes] | None:
        return _YAML_FIELD.match(text, start, start + _MAX_NAME_BYTES)


_XML_ASIDE = lazy_regex(rb"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)|<[?!]", re.DOTALL)
_XML_TAG = lazy_regex(rb"<([^\s/>]*+)([^>]*+)")
_XML_FIELD = lazy_regex(rb"<[^\s<>]++>\s*+<([^\s<>]++)>([^<\n]++)(?=</)")
_XML_IDENTITY = lazy_regex(
    rb"""\s((?:[\w:]*[:_])?(?:id|name|key|ref|code))=(?:"([^"]{1,60})"|'([^']{1,60})')""", re.I
)


class XmlTree(Tree):
    """A node is an element."""

    separator = "/"

    def _scan(self, text: bytes) -> tuple[_Ints, _Ints, NDArray[np.bool_]]:
        data = np.frombuffer(_XML_ASIDE.sub(lambda aside: b" " * len(aside[0]), text) + b"/>", np.uint8)
        tags, ends = np.flatnonzero(data == ord("<")), np.flatnonzero(data == ord(">"))
        ends = ends[ends.searchsorted(tags)]
        opens = data[tags + 1] != ord("/")
        closings = ends[~opens | (data[ends - 1] == ord("/"))]
        offsets = np.concatenate((tags[opens], closings))
        order = offsets.argsort(kind="stable")
        starts_node = order < opens.sum()
        return offsets[order], np.where(starts_node, 1, -1).cumsum(), starts_node

    def _name(self, text: bytes, node: Node) -> tuple[str | None, int]:
        tag = _XML_TAG.match(text, node.start, node.start + _MAX_NAME_BYTES)
        assert tag
        name = tag[1]
        if identity := _XML_IDENTITY.search(tag[2]):
            name += b'[@%s="%s"]' % (identity[1], identity[2] or identity[3])
        return name.decode(errors="ignore"), node.start

    def _first_field(self, text: bytes, start: int) -> re.Match[bytes] | None:
        return _XML_FIELD.match(text, start, start + _MAX_NAME_BYTES)
