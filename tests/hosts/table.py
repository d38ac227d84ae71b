"""The one table of cases. Every way in must give exactly the replies that Python gives.

A host joins by subclassing `Table` with a class-scoped fixture `converse`. `converse(files, calls)` holds one
conversation, with PINNED pinned and `files` coming from its trigger, and returns each call's JSON text.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

from file_search import Attachment, FileSearch

ROOT = Path(__file__).parents[2]
MARKET = ROOT / "examples" / "market"
PINNED = [MARKET / name for name in ("competitors.txt", "hosting-agreement.pdf", "note-marche-france.md")]
TRIGGER = [
    Attachment("call notes é.txt", "Call with Fernhill\r\n\r\nThey pay Acme a kilometre surcharge.\r\n"),
    Attachment("quotes.csv", 'vendor,remark\nNimbus,"Ships zeppelins,\nbut slowly"\n'),
]
# The same name as in the first conversation, with other content.
OTHER_TRIGGER = [Attachment(TRIGGER[0].name, "Quillon asked for a xylophone mascot.\n")]


@dataclass
class Case:
    arguments: dict
    expected: dict
    """Part of the first match or, where there is none, of the reply."""
    tool: str = "file_search"


CASES = {
    "pinned": Case({"query": "Acme pricing"}, {"file": "competitors.txt", "line_number": 7}),
    "trigger": Case({"query": "kilometre surcharge"}, {"file": "call notes é.txt", "line_number": 3}),
    "french": Case({"query": "preavis de resiliation"}, {"file": "note-marche-france.md", "line_number": 17}),
    "typo": Case({"query": "nine-hour outtage"}, {"file": "competitors.txt", "line_number": 19}),
    "pdf": Case({"query": '"governed by the laws"'}, {"file": "hosting-agreement.pdf", "keyword_hits": 1}),
    "record": Case({"query": "zeppelins"}, {"file": "quotes.csv", "line_number": 2, "end_line_number": 3}),
    "narrowed": Case({"query": "Acme", "file": "*.md", "context_lines": 0}, {"line_number": 22}),
    "sloppy": Case(
        {"query": "$0.40", "top_k": "1", "mode": "KEYWORD", "file": "None", "offset": None, "why": "?"},
        {"file": "competitors.txt", "line_number": 17, "fuzzy_ratio": 0},
    ),
    "no match": Case({"query": "xylophone mascot"}, {"matches": [], "total_keyword_matches": 0}),
    "wrong mode": Case({"query": "Acme", "mode": "semantic"}, {"error": "invalid_arguments"}),
    "no query": Case({"top_k": 3}, {"error": "invalid_arguments"}),
    "a path": Case({"query": "Larkspur", "file": str(MARKET / "brief.md")}, {"error": "unknown_file"}),
    "list": Case({}, {"total_files": 5}, "list_files"),
    "read": Case(
        {"file": "competitors.txt", "start_line": 4, "end_line": 4}, {"text": "4\tACME HELPDESK"}, "read_file"
    ),
    "grep": Case({"pattern": r"\d+ €"}, {"file": "note-marche-france.md", "line_number": 15}, "grep_files"),
}
CALLS = [(case.tool, case.arguments) for case in CASES.values()]


def pinned_node():
    return FileSearch(PINNED, navigation=True)


def in_python(files, calls):
    with pinned_node().run(files=files) as run:
        return [run.call(name, arguments) for name, arguments in calls]


def parsed(reply):
    """Without the ids that a server gives to files."""
    return json.loads(reply, object_hook=lambda part: {k: v for k, v in part.items() if k != "file_id"})


class Table:
    @pytest.fixture(scope="class")
    @classmethod
    def replies(cls, converse):
        return dict(zip(CASES, map(parsed, converse(TRIGGER, CALLS)), strict=True))

    def test_every_case_gives_what_python_gives(self, replies):
        assert replies == dict(zip(CASES, map(parsed, in_python(TRIGGER, CALLS)), strict=True))
        for name, case in CASES.items():
            subject = (replies[name].get("matches") or [replies[name]])[0]
            assert {key: subject.get(key) for key in case.expected} == case.expected, name

    @pytest.mark.usefixtures("replies")
    def test_the_next_conversation_sees_its_own_files_only(self, converse):
        calls = [("file_search", {"query": query}) for query in ("surcharge", "zeppelins", "xylophone")]
        found = [[m["file"] for m in parsed(reply)["matches"]] for reply in converse(OTHER_TRIGGER, calls)]
        assert found == [[], [], ["call notes é.txt"]]

    @pytest.mark.usefixtures("replies")
    def test_a_file_that_is_also_pinned_or_given_twice_is_searched_once(self, converse):
        pinned_again = Attachment(PINNED[0].name, PINNED[0].read_bytes())
        queries = ('"per-seat pricing"', "surcharge")
        calls = [("file_search", {"query": query, "mode": "keyword"}) for query in queries]
        replies = map(parsed, converse([pinned_again, TRIGGER[0], TRIGGER[0]], calls))
        found = [([match["file"] for match in reply["matches"]], reply.get("notices")) for reply in replies]
        assert found == [(["competitors.txt"], None), (["call notes é.txt"], None)]
