"""The official MCP client, on either transport. `mode="legacy"` makes it speak the 2025 protocol."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

COMMAND = str(Path(sys.executable).with_name("file-search"))


def over_stdio(*arguments, mode="auto"):
    """A client of `file-search mcp ARGUMENTS...`, to enter with `async with`."""
    return Client(
        StdioServerParameters(command=COMMAND, args=["mcp", *map(str, arguments)], env=dict(os.environ)),
        mode=mode,
    )


@asynccontextmanager
async def over_http(url, key=None, headers=None, mode="auto", app=None):
    """A client of a URL such as `http://127.0.0.1:8000/mcp?tool=ID`. An ASGI `app` replaces the network."""
    headers = (headers or {}) | ({"Authorization": f"Bearer {key}"} if key else {})
    transport = httpx2.ASGITransport(app) if app else None
    async with (
        httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False, transport=transport) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


def results(connection, calls):
    """The CallToolResult of each (name, arguments), on one connection."""

    async def make():
        async with connection as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(make())


def texts(connection, calls):
    """The same as JSON text, which should equal what `run.call` gives."""
    return [result.content[0].text for result in results(connection, calls)]
