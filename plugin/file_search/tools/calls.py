"""One tool call, in two steps, since a host reads files in its own way between them."""

from typing import Any

from file_search.process import deadlines
from file_search.text.wording import wording_of
from file_search.tools.arguments import Arguments
from file_search.tools.base import ReplyT, Tool
from file_search.tools.context import Context


def wanted_whole(tool: Tool[Any, Any], context: Context, arguments: Arguments) -> tuple[int, ...]:
    """The places, in `corpus.attached`, of the files that are cut and that this call wants whole."""
    if context.settings.whole_files or not context.settings.allow_whole_files:
        return ()
    if all(remark.code != "truncated" for _, remark in context.corpus.remarks):
        return ()
    with deadlines.within(context.limits.call_timeout_seconds):
        wanted = (context.corpus.files[position] for position in tool.whole_scope(context, arguments))
        return tuple(sorted({file.attached_at for file in wanted if file.is_cut}))


def execute(
    tool: Tool[Any, ReplyT],
    context: Context,
    arguments: Arguments,
    supervisor: deadlines.Supervisor | None = None,
) -> ReplyT:
    """The reply, within `call_timeout_seconds`. Raises FileSearchError."""
    with deadlines.within(context.limits.call_timeout_seconds, supervisor):
        deadlines.check()
        reply = tool.execute(context, arguments)
    if context.highlights:  # Only now, so that it takes none of the reply's room.
        for notice in getattr(reply, "notices", ()):
            notice.wording = wording_of(notice.message)
    return reply
