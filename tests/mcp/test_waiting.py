"""`file-search mcp` answers before a client gives up, however long its files take to read."""

import asyncio
import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from tests.hosts.table import MARKET

# The real command, with a PDF reader that waits for a file to appear, and one second of patience.
SLOW_SERVER = """
import os, sys, time
from file_search.runs.local import loading
from file_search_api.cli import main
from file_search_api.mcp import stdio

release, extract, stdio._READING_SECONDS = sys.argv.pop(), loading.extract, 1

def slowly(name, *arguments):
    while name.endswith(".pdf") and not os.path.exists(release):
        time.sleep(0.02)
    return extract(name, *arguments)

loading.extract = slowly
main()
"""


@pytest.mark.slow
def test_a_call_reports_progress_then_answers_from_what_is_read(tmp_path):
    release, reports = tmp_path / "release", []
    arguments = ["-c", SLOW_SERVER, "mcp", str(MARKET), "--no-cache", str(release)]

    async def note(progress, total, message):
        reports.append(message)

    async def search(client):
        result = await client.call_tool("file_search", {"query": "fee", "top_k": 25}, progress_callback=note)
        return json.loads(result.content[0].text)

    async def first_and_last():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments)) as client:
            first = await search(client)
            release.touch()
            while "notices" in (last := await search(client)):
                pass
        return first, last

    first, last = asyncio.run(first_and_last())
    (notice,) = first["notices"]
    assert (notice["code"], "hosting-agreement.pdf" in notice["message"]) == ("still_reading", True)
    assert "competitors.txt" in {match["file"] for match in first["matches"]}
    assert "hosting-agreement.pdf" in {match["file"] for match in last["matches"]}
    assert reports[0].startswith("Read")
