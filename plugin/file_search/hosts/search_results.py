"""A reply as Anthropic's `search_result` blocks, which a model's citations point into.

Each block and each result costs characters of its own, five times the text's in a file of short lines. So a
reply is given the finest layout that fits its budget. No layout leaves anything out.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, TypeAlias

from file_search.hosts.citations import describe_place
from file_search.tools.sizes import json_size

_Part: TypeAlias = dict[str, Any]

_LINES_TO_A_BLOCK = (1, 4, 16, 64, 256, 1024, 8192)


def as_search_results(reply: str, budget: int) -> list[_Part]:
    """Empty if `reply` quotes no line, or if its lines fit only as they are."""
    rest = json.loads(reply)
    if "text" in rest:
        layouts = _read_layouts(rest["file"], rest.pop("text"))
    else:
        matches = rest.pop("matches", [])
        layouts = _match_layouts(matches)
        for match in matches:
            for reference in match.get("references", ()):
                rest.setdefault("references", []).append({"from_file": match["file"], **reference})
    # Counts and notices must reach the model too, and a tool result is safest with blocks of one type.
    summary = json.dumps(rest, ensure_ascii=False, separators=(",", ":"))
    about = _result("file_search", "About these results", [summary])
    for results in layouts:
        if not results:
            break
        if json_size([*results, about]) <= budget:
            return [*results, about]
    return []


def _read_layouts(file: str, text: str) -> Iterator[list[_Part]]:
    lines = text.split("\n") if text else []
    numbered = [(int(number), line) for number, _, line in (line.partition("\t") for line in lines)]
    yield list(_line_results({"file": file}, numbered))
    first, last = numbered[0][0], numbered[-1][0]
    title = describe_place({"file": file, "line_number": first, "end_line_number": last})
    for count in _LINES_TO_A_BLOCK:
        blocks = ("\n".join(lines[start : start + count]) for start in range(0, len(lines), count))
        yield [_result(f"{file}#numbered-L{first}", title, blocks)]


def _match_layouts(matches: list[_Part]) -> Iterator[list[_Part]]:
    yield [result for match in matches for result in _match_results(match)]
    yield list(map(_whole_match, matches))


def _match_results(match: _Part) -> Iterator[_Part]:
    file, first = match["file"], match["line_number"]
    last = match.get("end_line_number", first)
    # Context has no line numbers, so it stands apart: a citation of it must not claim the hit's line.
    if "before" in match:
        yield _result(f"{file}#above-L{first}", f"{file}, above line {first}", match["before"])
    yield from _line_results(match, enumerate(match["snippet"].split("\n"), first))
    if "after" in match:
        yield _result(f"{file}#below-L{last}", f"{file}, below line {last}", match["after"])


def _whole_match(match: _Part) -> _Part:
    number = match["line_number"]
    blocks = (
        "\n".join(match.get("before", ())),
        f"{number}\t{match['snippet']}",
        "\n".join(match.get("after", ())),
    )
    return _result(f"{match['file']}#around-L{number}", describe_place(match), blocks)


def _line_results(place: _Part, lines: Iterable[tuple[int, str]]) -> Iterator[_Part]:
    """A result for each stretch without a blank line, which the API would refuse as a block."""
    for has_text, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        if has_text:
            numbers, texts = zip(*group, strict=True)
            first, last = numbers[0], numbers[-1]
            source = f"{place['file']}#L{first}" + (f"-L{last}" if last > first else "")
            yield _result(
                source, describe_place(place | {"line_number": first, "end_line_number": last}), texts
            )


def _result(source: str, title: str, blocks: Iterable[str]) -> _Part:
    return {
        "type": "search_result",
        "source": source,
        "title": title,
        "content": [{"type": "text", "text": block} for block in blocks if block.strip()],
        "citations": {"enabled": True},
    }
