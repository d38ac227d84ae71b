"""A client of the server, whose tools the framework adapters take in place of a node.

The logic is written once, as coroutines. `Client` drives them over a connection that blocks.
"""

from file_search.client.asynchronous import AsyncClient, AsyncRun, AsyncTool
from file_search.client.blocking import Client, RemoteRun, RemoteTool
from file_search.client.records import Conversation, StoredFile, StoredTool
from file_search.client.syncing import SyncReport

__all__ = [
    "AsyncClient",
    "AsyncRun",
    "AsyncTool",
    "Client",
    "Conversation",
    "RemoteRun",
    "RemoteTool",
    "StoredFile",
    "StoredTool",
    "SyncReport",
]
