"""What the model has been shown: it names each call for a person, and knows a backtrack from a first look."""

import json
from typing import Any

from file_search.explorer.answers import StepKind
from file_search.tools.replies import Reference


class Trail:
    def __init__(self) -> None:
        self.searched = False
        """Whether the model has looked past the previews."""
        self.read_whole = False
        """Whether it has looked past the cuts."""
        self.consulted: dict[str, None] = {}
        self.read: set[str] = set()
        self._leads: list[tuple[str, Reference]] = []

    def record(self, tool: str, arguments: dict[str, Any], reply: dict[str, Any]) -> tuple[StepKind, str]:
        """Take in a call that succeeded, and describe it."""
        self.searched |= tool != "list_files"
        self.read_whole |= bool(arguments.get("whole_files"))
        if tool == "read_file":
            return self._record_read(reply)
        if tool == "list_files":
            return "call", f"list_files: {_count(len(reply['files']), 'file')}"
        if "matches" not in reply:
            return "call", tool
        for match in reply["matches"]:
            self._saw(match)
        words = json.dumps(arguments.get("query", arguments.get("pattern")), ensure_ascii=False)
        place = f" in {arguments['file']}" if "file" in arguments else ""
        return "call", f"{tool} {words}{place}: {_count(len(reply['matches']), 'hit')}"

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
