"""What the model has been shown: it names each call for a person, and knows a backtrack from a first look."""

import json
from typing import Any

from file_search.explorer.answers import StepKind
from file_search.tools.read import ReadReply
from file_search.tools.replies import Reference


class Trail:
    def __init__(self) -> None:
        self.searched = self.searched_whole = False
        """Whether it searched all the files, and past their cuts. A look at a few rules nothing out."""
        self.consulted: dict[str, None] = {}
        self.read: set[str] = set()
        self._unfollowed: list[tuple[str, Reference]] = []
        """The cross-references that it has seen, each with the file that it stands in."""

    def record(self, tool: str, arguments: dict[str, Any], reply: Any) -> tuple[StepKind, str]:
        """Take in a call that succeeded, and describe it."""
        if tool == "list_files":
            return "call", f"list_files: {_count(len(reply.files), 'file')}"
        if tool == "query_tables" and reply.tables is not None:
            return "call", f"query_tables: {_count(len(reply.tables), 'table')}"
        step = self._describe_read(reply) if tool == "read_file" else None
        for passage in getattr(reply, "matches", [reply]):
            if passage.file:
                self.consulted[passage.file] = None
                self._unfollowed += [(passage.file, one) for one in getattr(passage, "references", ())]
        if step:
            return step
        if tool == "query_tables":
            return "call", f"query_tables {arguments.get('sql')}: {_count(reply.total_rows or 0, 'row')}"
        if tool == "view_page":
            return "call", f"view_page {reply.file}: page {reply.page} of {reply.total_pages}"
        if not (arguments.get("file") or arguments.get("filters")):
            self.searched = True
            self.searched_whole |= tool == "grep_files" or bool(arguments.get("whole_files"))
        wordings = [arguments.get("query", arguments.get("pattern")), *(arguments.get("alternatives") or ())]
        words = " or ".join(json.dumps(wording, ensure_ascii=False) for wording in wordings)
        files = arguments.get("file") or []
        place = f" in {files if isinstance(files, str) else ', '.join(files)}" if files else ""
        return "call", f"{tool} {words}{place}: {_count(len(reply.matches), 'hit')}"

    def _describe_read(self, reply: ReadReply) -> tuple[StepKind, str]:
        file, lines = reply.file, range(reply.start_line, reply.end_line + 1)
        text = f"read_file {file}: lines {reply.start_line}-{reply.end_line} of {reply.total_lines}"
        here = [(source, one) for source, one in self._unfollowed if one.file == file]
        reached = [(source, one) for source, one in here if one.line_number in lines]
        # A reference to a whole file points at its start, and any first read of that file follows it.
        followed = reached or [(source, one) for source, one in here if file not in (source, *self.read)]
        self._unfollowed = [lead for lead in self._unfollowed if lead not in reached]
        self.read.add(file)
        if not followed:
            return "call", text
        source, reference = followed[-1]
        return "backtrack", f'{text}, for "{reference.text}" at {source}:{reference.from_line}'


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
