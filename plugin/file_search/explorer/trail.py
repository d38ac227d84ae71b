"""What the model has been shown: it names each call for a person, and knows a backtrack from a first look."""

import json
from typing import Any

from file_search.explorer.answers import StepKind
from file_search.tools.replies import Reference


class Trail:
    def __init__(self) -> None:
        self.searched = False
        """Whether the model has looked past the previews."""
        self.searched_whole = False
        """Whether it searched past the cuts. A query on one table or a read of one page rules nothing out."""
        self.consulted: dict[str, None] = {}
        self.read: set[str] = set()
        self._leads: list[tuple[str, Reference]] = []

    def record(self, tool: str, arguments: dict[str, Any], reply: dict[str, Any]) -> tuple[StepKind, str]:
        """Take in a call that succeeded, and describe it."""
        is_preview = tool == "list_files" or "tables" in reply
        self.searched |= not is_preview
        self.searched_whole |= "matches" in reply and (
            tool == "grep_files" or bool(arguments.get("whole_files"))
        )
        if tool == "read_file":
            return self._record_read(reply)
        if tool == "list_files":
            return "call", f"list_files: {_count(len(reply['files']), 'file')}"
        if tool == "query_tables":
            return "call", self._record_query(arguments, reply)
        if tool == "view_page":
            self._saw(reply)
            return "call", f"view_page {reply['file']}: page {reply['page']} of {reply['total_pages']}"
        for match in reply["matches"]:
            self._saw(match)
        wordings = [arguments.get("query", arguments.get("pattern")), *(arguments.get("alternatives") or ())]
        words = " or ".join(json.dumps(wording, ensure_ascii=False) for wording in wordings)
        files = arguments.get("file") or []
        place = f" in {files if isinstance(files, str) else ', '.join(files)}" if files else ""
        return "call", f"{tool} {words}{place}: {_count(len(reply['matches']), 'hit')}"

    def _record_query(self, arguments: dict[str, Any], reply: dict[str, Any]) -> str:
        if "tables" in reply:
            return f"query_tables: {_count(len(reply['tables']), 'table')}"
        if "file" in reply:
            self._saw(reply)
        return f"query_tables {arguments.get('sql')}: {_count(reply.get('total_rows', 0), 'row')}"

    def _record_read(self, reply: dict[str, Any]) -> tuple[StepKind, str]:
        file, lines = reply["file"], range(reply["start_line"], reply["end_line"] + 1)
        text = f"read_file {file}: lines {reply['start_line']}-{reply['end_line']} of {reply['total_lines']}"

        def is_reached(reference: Reference) -> bool:
            return reference.file == file and reference.line_number in lines

        # A reference to a whole file points at its start, and any first read of that file follows it.
        followed = [lead for lead in self._leads if is_reached(lead[1])] or [
            (source, one)
            for source, one in self._leads
            if source != file == one.file and file not in self.read
        ]
        self.read.add(file)
        self._saw(reply)
        self._leads = [lead for lead in self._leads if not is_reached(lead[1])]
        if not followed:
            return "call", text
        source, reference = followed[-1]
        return "backtrack", f'{text}, for "{reference.text}" at {source}:{reference.from_line}'

    def _saw(self, passage: dict[str, Any]) -> None:
        self.consulted[passage["file"]] = None
        self._leads += [
            (passage["file"], Reference(**one)) for one in passage.get("references", ()) if "file" in one
        ]


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
