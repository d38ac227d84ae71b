"""Conversations: the files that a chat's runs have brought. A run starts one by naming it."""

from functools import partial
from typing import Annotated

from fastapi import Query

from file_search_api.http.records import ConversationPage, ConversationRecord, ConversationSummary
from file_search_api.http.records_files import FileRecord
from file_search_api.http.routes.base import Account, Limit, Services, api_router
from file_search_api.store import conversations

router = api_router("conversations")

_Cursor = Annotated[str, Query(pattern=r"^[!-~]{0,200}$", description="A page's `next_cursor`.")]


@router.get("/conversations")
async def list_conversations(
    account: Account, service: Services, limit: Limit = 100, cursor: _Cursor = ""
) -> ConversationPage:
    """The account's conversations, by id."""
    found = await service.read(account, conversations.page, limit + 1, cursor)
    return ConversationPage(
        conversations=[ConversationSummary.of(conversation) for conversation in found[:limit]],
        next_cursor=found[limit - 1].id if len(found) > limit else None,
    )


@router.get("/conversations/{conversation_id}")
async def get_conversation(conversation_id: str, account: Account, service: Services) -> ConversationRecord:
    """The files that its next run will get. Asking does not keep it from expiring."""
    conversation, files = await service.read(account, conversations.get_conversation, conversation_id)
    return ConversationRecord.of(conversation, files=[FileRecord.of(file) for file in files])


@router.delete("/conversations/{conversation_id}", status_code=204)
async def delete_conversation(conversation_id: str, account: Account, service: Services) -> None:
    """Delete a conversation and its temporary files. Live runs keep them until they end."""
    deletion = partial(conversations.delete_conversation, service.store, account, conversation_id)
    await service.free(account, await service.database.run(account, deletion))
