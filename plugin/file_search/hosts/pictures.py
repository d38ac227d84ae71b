"""The picture of `view_page`, in the forms that hosts' image blocks take."""

from base64 import b64encode
from typing import Any

from file_search.tools.replies import Reply
from file_search.tools.view_page import VIEW_PAGE, ViewReply


def gives_pictures(tool_name: str) -> bool:
    """Whether this is `view_page`, under any node's name."""
    return tool_name.endswith(VIEW_PAGE.name)


def in_base64(reply: ViewReply) -> str:
    return b64encode(reply.image).decode()


def as_data_url(reply: ViewReply) -> str:
    return f"data:{reply.media_type};base64,{in_base64(reply)}"


def langchain_content(reply: Reply) -> str | list[dict[str, Any]]:
    """A ToolMessage's content: the JSON text, with any picture as a standard image block."""
    text = reply.model_dump_json()
    if not isinstance(reply, ViewReply):
        return text
    return [
        {"type": "text", "text": text},
        {"type": "image", "base64": in_base64(reply), "mime_type": reply.media_type},
    ]
