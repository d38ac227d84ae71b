"""For programs that call a model's API themselves. Plain dicts: no vendor's SDK is needed."""

from typing import Any, Literal, get_args

from file_search.errors import FileSearchError
from file_search.hosts.pictures import as_data_url, gives_pictures, in_base64
from file_search.hosts.schemas import strict
from file_search.hosts.search_results import as_search_results
from file_search.settings import NodeSettings
from file_search.tools.offer import Offer
from file_search.tools.replies import Reply
from file_search.tools.view_page import ViewReply

__all__ = ["search_result_blocks", "tool_definitions", "tool_output"]

Api = Literal["openai-responses", "openai-chat", "anthropic", "gemini"]


def tool_definitions(node: Offer, api: Api) -> list[Any]:
    """What to pass as `tools` to that API. OpenAI's are in strict mode.

    Chat Completions has no picture in a tool's result, so it is not offered `view_page`.
    """
    schemas = [
        tool for tool in node.tool_schemas() if api != "openai-chat" or not gives_pictures(tool["name"])
    ]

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
    raise _unknown(api)


def tool_output(reply: Reply, api: Api) -> Any:
    """What `run.reply` returned, as that API takes a tool's result, with any picture as an image block.

    It is OpenAI's `output` or `content`, Anthropic's `content`, or fields of Gemini's `function_response`.
    """
    text = reply.model_dump_json()
    view = reply if isinstance(reply, ViewReply) else None
    match api:
        case "openai-responses" if view:
            return [
                {"type": "input_text", "text": text},
                {"type": "input_image", "image_url": as_data_url(view)},
            ]
        case "anthropic" if view:
            source = {"type": "base64", "media_type": view.media_type, "data": in_base64(view)}
            return [{"type": "text", "text": text}, {"type": "image", "source": source}]
        case "gemini" if view:
            picture = {"inline_data": {"mime_type": view.media_type, "data": view.image}}
            return {"response": {"output": text}, "parts": [picture]}
        case "gemini":
            return {"response": {"output": text}}
        case "openai-responses" | "openai-chat" | "anthropic":
            return text
    raise _unknown(api)


def search_result_blocks(reply: str | Reply, *, node: Offer | None = None) -> list[Any]:
    """What `run.reply` or `run.call` returned, as the `content` of an Anthropic `tool_result` with citations.

    A result's `source` is `FILE#L12` or `FILE#L12-L15`, and it has one block for each of these lines, so a
    citation's `start_block_index` counts from the first. Where that would pass the `max_reply_characters` of
    `node`, or else the default, lines share blocks. A reply that quotes no line is one text block.
    """
    if isinstance(reply, ViewReply):
        return list(tool_output(reply, "anthropic"))
    text = reply if isinstance(reply, str) else reply.model_dump_json()
    budget = (node.settings if node else NodeSettings()).max_reply_characters
    return as_search_results(text, budget) or [{"type": "text", "text": text}]


def _unknown(api: object) -> FileSearchError:
    return FileSearchError("invalid_settings", f"api is one of {', '.join(get_args(Api))}, not {api!r}.")
