"""For programs that call a model's API themselves. Plain dicts: no vendor's SDK is needed."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, Literal, get_args

from file_search.errors import FileSearchError
from file_search.hosts.citations import describe_place
from file_search.hosts.schemas import strict
from file_search.node import FileSearch

__all__ = ["search_result_blocks", "tool_definitions"]

Api = Literal["openai-responses", "openai-chat", "anthropic", "gemini"]


def tool_definitions(node: FileSearch, api: Api) -> list[Any]:
    """What to pass as `tools` to that API. OpenAI's are in strict mode."""
    schemas = node.tool_schemas()

    def declared(parameters_key: str) -> list[dict[str, Any]]:
        return [
            {"name": tool["name"], "description": tool["description"], parameters_key: tool["parameters"]}
            for tool in schemas
        ]

    functions = [tool | {"parameters": strict(tool["parameters"]), "strict": True} for tool in schemas]
    match api:
        case "openai-responses":
            return [{"type": "function", **function} for function in functions]
        case "openai-chat":
            return [{"type": "function", "function": function} for function in functions]
        case "anthropic":
            return declared("input_schema")
        case "gemini":
            return [{"function_declarations": declared("parameters_json_schema")}]
    raise FileSearchError("invalid_settings", f"api is one of {', '.join(get_args(Api))}, not {api!r}.")


def search_result_blocks(reply: str) -> list[Any]:
    """What `run.call` returned, as the `content` of an Anthropic `tool_result`, with citations on.

    A result's `source` is `FILE#L12` or `FILE#L12-L15`, and it has one block for each of these lines, so a
    citation's `start_block_index` counts from the first. A reply that quotes no line is one text block.
    """
    rest = json.loads(reply)
    results: list[dict[str, Any]] = []
    for match in rest.pop("matches", ()):
        results += _match_results(match)
        if "references" in match:
            rest.setdefault("references", []).extend(
                {"from_file": match["file"], **reference} for reference in match["references"]
            )
    if "text" in rest:
        numbered = (line.partition("\t") for line in rest.pop("text").split("\n") if line)
        place = {"file": rest["file"]}
        results += _line_results(place, ((int(number), line) for number, _, line in numbered))
    if not results:
        return [{"type": "text", "text": reply}]
    # Counts and notices must reach the model too, and a tool result is safest with blocks of one type.
    about = json.dumps(rest, ensure_ascii=False, separators=(",", ":"))
    return [*results, _result("file_search", "About these results", [about])]


def _match_results(match: dict[str, Any]) -> Iterator[dict[str, Any]]:
    file, first = match["file"], match["line_number"]
    last = match.get("end_line_number", first)
    # Context has no line numbers, so it stands apart: a citation of it must not claim the hit's line.
    if "before" in match:
        yield _result(f"{file}#above-L{first}", f"{file}, above line {first}", match["before"])
    yield from _line_results(match, enumerate(match["snippet"].split("\n"), first))
    if "after" in match:
        yield _result(f"{file}#below-L{last}", f"{file}, below line {last}", match["after"])


def _line_results(place: dict[str, Any], lines: Iterable[tuple[int, str]]) -> Iterator[dict[str, Any]]:
    """A result for each stretch without a blank line, which the API would refuse as a block."""
    for has_text, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        if has_text:
            numbers, texts = zip(*group, strict=True)
            first, last = numbers[0], numbers[-1]
            source = f"{place['file']}#L{first}" + (f"-L{last}" if last > first else "")
            yield _result(
                source, describe_place(place | {"line_number": first, "end_line_number": last}), texts
            )


def _result(source: str, title: str, lines: Iterable[str]) -> dict[str, Any]:
    return {
        "type": "search_result",
        "source": source,
        "title": title,
        "content": [{"type": "text", "text": line} for line in lines if line.strip()],
        "citations": {"enabled": True},
    }
