"""The public names are those that the manual shows, and nothing becomes public by accident."""

from importlib import import_module

import pytest

PUBLIC = {
    "file_search": [
        "Attachment",
        "Cache",
        "Call",
        "FileEntry",
        "FileSearch",
        "FileSearchError",
        "Filter",
        "Folder",
        "GrepReply",
        "Limits",
        "ListReply",
        "Location",
        "Match",
        "Notice",
        "OutlineEntry",
        "ReadReply",
        "Reference",
        "Run",
        "SearchReply",
        "TablesReply",
        "ViewReply",
        "clear_caches",
    ],
    "file_search.client": [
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
    ],
    "file_search.explorer": ["Answer", "Computation", "Evidence", "Explorer", "Step", "Usage"],
    "file_search.hosts.langchain": ["file_search_middleware", "file_search_tools"],
    "file_search.hosts.model_apis": ["search_result_blocks", "tool_definitions", "tool_output"],
    "file_search.hosts.openai_agents": ["file_search_tools"],
    "file_search.hosts.pydantic_ai": ["file_search_toolset"],
    "file_search_api": ["ServerSettings", "create_app"],
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_public_module_offers_its_names_and_no_other(name):
    module = import_module(name)
    assert sorted(module.__all__) == sorted(PUBLIC[name])
    assert [public for public in module.__all__ if not hasattr(module, public)] == []
