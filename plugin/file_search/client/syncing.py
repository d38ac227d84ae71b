"""Makes a tool's files match a folder.

The steps are ordered so that a kill loses nothing: upload as temporary files, save the tool once, delete what
it no longer pins. Uploads carry a label, by which the next sync finds them to use or to delete. So nothing is
recorded outside the server, and any machine can take over.
"""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from file_search.client.connection import Connection
from file_search.client.records import StoredFile, StoredTool
from file_search.client.uploads import Outgoing, Uploads, identity
from file_search.errors import FileSearchError
from file_search.inputs.attachments import Folder
from file_search.inputs.left_out import LeftOutFiles
from file_search.tools.replies import Notice


@dataclass(frozen=True)
class SyncReport:
    """By name. A renamed file is `removed` and `added`."""

    added: list[str]
    updated: list[str]
    removed: list[str]
    unchanged: list[str]
    failed: list[Notice]
    """The files that could not be sent. The tool keeps any copy that it had."""
    notices: list[Notice]
    """What was left out of the folder, and what the tool cannot read of the files that changed."""


async def sync(
    connection: Connection,
    tool_id: str,
    folder: Folder,
    *,
    dry_run: bool,
    allow_empty: bool,
    progress: Callable[[int, int], None] | None,
) -> tuple[StoredTool, SyncReport]:
    if not os.path.isdir(folder.path):
        raise FileSearchError("unknown_file", f"{folder.path} is not a folder. The tool was left as it is.")
    tool = StoredTool(**await connection.request("GET", f"tools/{tool_id}"))
    pinned = [file.model_copy(update={"name": file.uploaded_as or file.name}) for file in tool.files]
    uploads = Uploads(connection)
    found = await uploads.survey(folder)
    _check_not_emptied(folder, uploads, is_emptied=bool(pinned) and not found, allow_empty=allow_empty)
    if len(found) > (most := await connection.limit("max_run_files")):
        message = (
            f"{folder.path} has {len(found):,} files, and a tool holds at most {most:,} (max_run_files)."
        )
        raise FileSearchError("limit_exceeded", message)
    wanted = {identity(file): file for file in _with_former_labels(found, pinned)}

    origin = f"sync:{tool_id}"
    listed = (StoredFile(**file) for file in await connection.listing("files", origin=origin))
    own = [file for file in listed if file.origin == origin]  # An older server lists all, whatever is asked.
    stored = {identity(file): file for file in (*own, *pinned)}
    chosen: list[Outgoing | StoredFile] = [stored.get(key, file) for key, file in wanted.items()]
    if not dry_run:
        missing = [file for file in chosen if isinstance(file, Outgoing)]
        sent = await uploads.send(f"files/upload?temporary=true&origin={origin}", missing, progress)
        chosen = [*(file for file in chosen if isinstance(file, StoredFile)), *sent]
    failed = [notice for notice, _ in uploads.unsent.values()]
    # A folder that cannot be listed fails under its own name.
    kept = tuple(f"{notice.file}/" for notice in failed)
    chosen += (file for file in pinned if f"{file.name}/".startswith(kept))
    chosen.sort(key=lambda file: file.name)

    if not dry_run:
        file_ids = [file.id for file in chosen if isinstance(file, StoredFile)]
        if set(file_ids) != set(tool.file_ids):
            _check_not_emptied(folder, uploads, is_emptied=not file_ids, allow_empty=allow_empty)
            changes = {"file_ids": file_ids, "if_version": tool.version}
            tool = StoredTool(**await connection.request("PATCH", f"tools/{tool_id}", json=changes))
        if unused := list({file.id for file in own}.difference(file_ids)):
            await connection.request("POST", "files/delete", json={"file_ids": unused, "only_pinned_by": []})

    before, after = ({identity(file): file.name for file in files} for files in (pinned, chosen))
    old_names, changed = set(before.values()), {name for key, name in after.items() if key not in before}
    notices = [one for file in tool.files if file.name in changed and not dry_run for one in file.notices]
    if left_out := LeftOutFiles(uploads.left_out.values()).message():
        notices.append(Notice(code="left_out", message=left_out))
    return tool, SyncReport(
        added=sorted(changed - old_names),
        updated=sorted(changed & old_names),
        removed=sorted(old_names.difference(after.values())),
        unchanged=sorted(set(after.values()) - changed),
        failed=failed,
        notices=notices,
    )


def _check_not_emptied(folder: Folder, uploads: Uploads, *, is_emptied: bool, allow_empty: bool) -> None:
    """An empty folder is more often a disk that is not mounted than a wish."""
    if is_emptied and (uploads.unsent or not allow_empty):
        causes = (f"{name}: {notice.message}" for name, (notice, _) in uploads.unsent.items())
        cause = next(causes, "To empty it, set allow_empty.")
        message = f"{folder.path} has no file that can be sent, so the tool was left as it is. {cause}"
        raise FileSearchError("empty_folder", message)


def _with_former_labels(files: Sequence[Outgoing], pinned: Sequence[StoredFile]) -> list[Outgoing]:
    """Each with the metadata and encoding of the pinned file that it is an edit, or a renaming, of."""
    names = {file.name for file in files}
    same = {(file.name, file.sha256): file for file in pinned}
    edited = {file.name: file for file in pinned}
    renamed = {file.sha256: file for file in pinned if file.name not in names}

    def labelled(file: Outgoing) -> Outgoing:
        former = same.get((file.name, file.sha256)) or edited.get(file.name) or renamed.get(file.sha256)
        if former is None:
            return file
        metadata = {**former.metadata, **file.metadata}
        return replace(file, metadata=metadata, encoding=file.encoding or former.encoding)

    return list(map(labelled, files))
