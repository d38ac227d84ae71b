"""Saving a tool. Whatever can fail or take long comes before the write, so an error saves nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from file_search.limits import MEGABYTE
from file_search.settings import NodeSettings
from file_search_api.service.corpora import corpus_key
from file_search_api.service.service import Service
from file_search_api.store import files, tools
from file_search_api.store.faults import limit_exceeded, wrong_field
from file_search_api.store.files import StoredFile
from file_search_api.store.run_rows import RunFile
from file_search_api.store.tools import Changes, StoredTool

# More than indexing ever takes, texts included.
_WORST_MEMORY_PER_TEXT, _WORST_BATCH_BYTES = 16, 128 * MEGABYTE


async def save(
    service: Service, account: str, tool_id: str | None, changes: Changes
) -> tuple[StoredTool, list[StoredFile]]:
    """The tool and its pinned files. With no `tool_id` it is a new one."""
    former, former_files = NodeSettings(), list[StoredFile]()
    if tool_id is not None:
        tool, former_files = await service.read(account, tools.with_files, tool_id)
        former = tool.settings
    if not former.tables:
        check_allowed(service, changes.settings)
    pinned = former_files
    if changes.file_ids is not None:
        files.check_count(len(set(changes.file_ids)), service.limits.max_run_files)
        pinned = await service.read(account, files.listed, changes.file_ids)
    settings = former.model_copy(update=changes.settings)
    same_cuts = settings.extract_options(service.limits) == former.extract_options(service.limits)
    await _check_texts(service, account, pinned, settings, former_files if same_cuts else [])
    return await service.write(account, tools.save_tool, tool_id, changes)


def check_allowed(service: Service, settings: Mapping[str, Any]) -> None:
    """Refuse a setting that would have no effect on this server."""
    if settings.get("tables") and not service.settings.tables:
        raise wrong_field(
            "tables", "SQL is off on this server. Its operator can set FILE_SEARCH_TABLES=true."
        )


async def _check_texts(
    service: Service,
    account: str,
    pinned: Sequence[StoredFile],
    settings: NodeSettings,
    unchanged: Sequence[StoredFile],
) -> None:
    """Limits refuse only what a save adds: a tool that is already past one can be renamed, or pin less."""
    searched, known = files.lacking([], pinned), {file.id for file in unchanged}
    if all(file.id in known for file in searched):
        return
    texts = await service.texts(account, searched, settings)
    size, limit = sum(text.summary["text_bytes"] for text in texts), service.limits.max_run_text_bytes
    if size > limit:
        message = (
            f"These files hold {size:,} bytes of text; a run takes at most {limit:,} (max_run_text_bytes)."
        )
        raise limit_exceeded(message, "max_run_text_bytes", limit)
    for file, text in zip(searched, texts, strict=True):
        if text.refusal and file.id not in known:
            raise text.refusal
    # What an index takes depends on the text. In doubt it is built, which is refused if it does not fit.
    memory_bytes = sum(text.summary["memory_bytes"] for text in texts)
    if _WORST_MEMORY_PER_TEXT * memory_bytes + _WORST_BATCH_BYTES > service.memory.max_bytes:
        read = await service.with_texts(account, list(map(RunFile, searched)), settings)
        await service.build(account, corpus_key(read), read, settings)
