"""The table of cases through the client, and through each adapter on it."""

import asyncio

import pytest

from file_search import ViewReply
from file_search.client import AsyncClient, Client
from tests.hosts import frameworks
from tests.hosts.table import PINNED, SETTINGS, Table


@pytest.fixture(scope="module")
def tool(server):
    with Client(server.url, server.key) as client:
        yield client.create_tool(PINNED, **SETTINGS)


def as_received(reply):
    return (reply.model_dump_json(), reply.image) if isinstance(reply, ViewReply) else reply.model_dump_json()


class TestClient(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, tool):
        def converse(files, calls):
            with tool.run(files=files) as run:
                return [as_received(run.reply(*call)) for call in calls]

        return converse


class TestAsyncClient(Table):
    @pytest.fixture(scope="class")
    @classmethod
    def converse(cls, server, tool):
        async def converse(files, calls):
            async with AsyncClient(server.url, server.key) as client:
                node = await client.tool(tool.id)
                async with await node.run(files=files) as run:
                    return await asyncio.gather(*(run.reply(*call) for call in calls))

        return lambda files, calls: list(map(as_received, asyncio.run(converse(files, calls))))


@pytest.mark.slow
class TestAdapters(Table):
    @pytest.fixture(
        scope="class", params=["openai_agents", "langchain_tools", "langchain_async", "pydantic_ai"]
    )
    @classmethod
    def converse(cls, request, server, tool):
        async def asynchronous():
            async with AsyncClient(server.url, server.key) as client:
                return await client.tool(tool.id)

        node = asyncio.run(asynchronous()) if request.param == "langchain_async" else tool
        return getattr(frameworks, request.param)(node, lambda files: files)
