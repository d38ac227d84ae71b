"""A conversation's files. Langflow stores its messages with their files, so they outlive a restart."""

from typing import Any

from file_search.inputs.attachments import UnreadFile
from file_search.process.extras import needs_extra

with needs_extra("langflow"):
    from lfx.components.models_and_agents.memory import aget_agent_chat_history
    from lfx.memory.flow_context import resolve_message_owner_id, should_persist_messages
    from lfx.schema import Data
    from lfx.utils.langflow_utils import has_langflow_db_backend

_NO_HISTORY = UnreadFile(
    "earlier uploads",
    "skipped",
    "Langflow keeps no messages for this run, so files sent earlier are not searched. Send them again.",
)
NO_SESSION = UnreadFile(
    "earlier uploads",
    "skipped",
    "This chat has no session of its own, so files sent earlier are not searched. Send them again, "
    "or start a new session.",
)


def is_shared(session_id: object, graph: Any) -> bool:
    """Langflow gives the flow's id as a session to every caller who names none."""
    return bool(session_id) and str(session_id) == str(graph.flow_id)


async def earlier_uploads(graph: Any) -> list[object]:
    """The files of this flow's and user's messages in the session, the oldest first, as from a component."""
    if not graph.session_id:  # The canvas is only asking for the tools' names.
        return []
    if not (has_langflow_db_backend() and should_persist_messages()):
        return [_NO_HISTORY]
    if is_shared(graph.session_id, graph):
        return [NO_SESSION]
    messages = await aget_agent_chat_history(
        session_id=graph.session_id, flow_id=graph.flow_id, user_id=resolve_message_owner_id(graph)
    )
    return [Data(data={"files": message.files}) for message in messages if message.files]
