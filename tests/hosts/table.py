"""The one table of cases. Every way in must give exactly the replies that Python gives.

A host joins by subclassing `Table` with a class-scoped fixture `converse`. `converse(files, calls)` holds one
conversation, with PINNED pinned and `files` coming from its trigger, and returns each call's JSON text, or
for a picture that text and the picture's bytes.
"""

import gzip
import json
from base64 import b64decode
from dataclasses import dataclass
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from file_search import Attachment, FileSearch, ViewReply

ROOT = Path(__file__).parents[2]
MARKET = ROOT / "examples" / "market"
PINNED = [MARKET / name for name in ("competitors.txt", "hosting-agreement.pdf", "note-marche-france.md")]
SETTINGS = {"navigation": True, "tables": True, "page_images": True}
# In name order, as a folder gives them.
TRIGGER = [
    Attachment("call notes é.txt", "Call with Fernhill\r\n\r\nThey pay Acme a kilometre surcharge.\r\n"),
    Attachment("gate-new.yaml", "gate:\n  north:\n    keeper: Perpetua\n"),
    Attachment("gate.log", "".join(f"2030-01-01 10:00:0{at} handshake {at} refused\n" for at in range(3))),
    Attachment("gate.yaml", "gate:\n  north:\n    keeper: Ottoline\n"),
    Attachment("quotes.csv", 'vendor,remark\nNimbus,"Ships zeppelins,\nbut slowly"\n'),
]
LONG_LOG = Attachment("long.log", f"INFO {'all is well ' * 80}\n" * 220 + "FATAL disk is full\n")
LABELLED = [
    Attachment("fees-2023.txt", "The levy is 900.\n", metadata={"year": 2023, "signed": True}),
    Attachment("fees-2024.txt", "The levy is 950.\n", metadata={"year": 2024, "teams": ["hr", "ops"]}),
    Attachment("moscow.txt", "Привет\n".encode("koi8-r"), metadata={"year": 2022}, encoding="koi8-r"),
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
    "list": Case({}, {"total_files": 8}, "list_files"),
    "read": Case(
        {"file": "competitors.txt", "start_line": 4, "end_line": 4}, {"text": "4\tACME HELPDESK"}, "read_file"
    ),
    "grep": Case({"pattern": r"\d+ €"}, {"file": "note-marche-france.md", "line_number": 15}, "grep_files"),
    "alternatives": Case(
        {"query": "airship", "alternatives": ["blimp", "zeppelins"]}, {"file": "quotes.csv", "line_number": 2}
    ),
    "per file": Case({"query": "surcharge", "per_file": 1, "top_k": 25}, {"file": "call notes é.txt"}),
    "files": Case({"query": "Acme", "file": ["quotes.csv", "*.md"]}, {"file": "note-marche-france.md"}),
    "braces": Case({"pattern": "{quotes.csv,*.md}"}, {"total_files": 2}, "list_files"),
    "read on": Case({"query": "Acme pricing", "top_k": 1, "context_lines": 12}, {"line_number": 7}),
    "grep counts": Case(
        {"pattern": "Nimbus,", "limit": 0}, {"total_matches": 1, "matches": []}, "grep_files"
    ),
    "similar": Case({"query": "handshake refused"}, {"file": "gate.log", "line_number": 1, "similar": 2}),
    "owner": Case({"query": "Ottoline"}, {"line_number": 3, "record": "gate.north"}),
    "changes": Case({"file": "gate-new.yaml", "compare_to": "gate.yaml"}, {"total_changes": 1}, "read_file"),
    "grep around": Case(
        {"pattern": "kilometre", "context_lines": 1}, {"before": ["Call with Fernhill"]}, "grep_files"
    ),
    "unknown key": Case(
        {"query": "Acme", "filters": [{"key": "year", "op": "eq", "value": 1}]},
        {"error": "invalid_arguments"},
    ),
    "sql": Case({"sql": "SELECT vendor, _line FROM quotes"}, {"rows": [["Nimbus", 2]]}, "query_tables"),
    "sql in one file": Case(
        {"sql": "SELECT DISTINCT file FROM lines", "file": "*.csv"},
        {"rows": [["quotes.csv"]]},
        "query_tables",
    ),
    "tables": Case({}, {"error": None}, "query_tables"),
}
CALLS = [(case.tool, case.arguments) for case in CASES.values()]


def pinned_node():
    return FileSearch(PINNED, **SETTINGS)


def in_python(files, calls):
    with pinned_node().run(files=files) as run:
        replies = [run.reply(name, arguments) for name, arguments in calls]
    return [
        (reply.model_dump_json(), reply.image) if isinstance(reply, ViewReply) else reply.model_dump_json()
        for reply in replies
    ]


def from_blocks(content):
    """What `converse` returns, from the content of one of LangChain's tool messages."""
    if isinstance(content, str):
        return content
    text, image = content
    assert (text["type"], image["type"], image["mime_type"][:6]) == ("text", "image", "image/")
    return text["text"], b64decode(image["base64"])


def as_form(files):
    """The metadata and encodings of `files`, as a builder types them in Langflow or Dify."""
    return {
        "file_metadata": json.dumps({file.name: file.metadata for file in files if file.metadata}),
        "file_encodings": json.dumps({file.name: file.encoding for file in files if file.encoding}),
    }


def parsed(reply):
    """Without the ids that a server gives to files."""
    return json.loads(reply, object_hook=lambda part: {k: v for k, v in part.items() if k != "file_id"})


def found_in(reply):
    return sorted(match["file"] for match in parsed(reply)["matches"])


class Table:
    carries_pictures = True
    carries_metadata = True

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
        assert list(map(found_in, converse(OTHER_TRIGGER, calls))) == [[], [], ["call notes é.txt"]]

    @pytest.mark.usefixtures("replies")
    def test_a_file_that_is_also_pinned_or_given_twice_is_searched_once(self, converse):
        pinned_again = Attachment(PINNED[0].name, PINNED[0].read_bytes())
        queries = ('"per-seat pricing"', "surcharge")
        calls = [("file_search", {"query": query, "mode": "keyword"}) for query in queries]
        replies = map(parsed, converse([pinned_again, TRIGGER[0], TRIGGER[0]], calls))
        found = [([match["file"] for match in reply["matches"]], reply.get("notices")) for reply in replies]
        assert found == [(["competitors.txt"], None), (["call notes é.txt"], None)]

    def test_hidden_text_is_marked_and_comes_last(self, converse):
        page = Attachment(
            "grant.html", "<p hidden>The bursary is 12.</p>\n<p>Our bursary is 64,000 now.</p>\n"
        )
        calls = [
            ("file_search", {"query": "bursary", "mode": "keyword"}),
            ("grep_files", {"pattern": "bursary"}),
            ("read_file", {"file": "grant.html"}),
        ]
        found, matched, read = map(parsed, converse([page], calls))
        marks = {one["line_number"]: one.get("hidden") for one in matched["matches"]}
        assert marks == {1: True, 2: None}
        assert [one.get("hidden") for one in found["matches"] if one["file"] == page.name] == [None, True]
        assert read["text"].startswith("1\t⟦hidden: <p hidden>The bursary is 12.</p>⟧\n2\t<p>")

    def test_a_hit_has_its_page_s_printed_number(self, converse):
        canvas = Canvas(None)
        canvas.addPageLabel(0, "ROMAN_LOWER", 4)
        canvas.drawString(72, 700, "The okapi is shy.")
        calls = [("file_search", {"query": "okapi", "mode": "keyword"})]
        [reply] = converse([Attachment("preface.pdf", canvas.getpdfdata())], calls)
        assert [(one["page"], one["page_label"]) for one in parsed(reply)["matches"]] == [(1, "iv")]

    def test_a_call_may_read_past_the_cuts(self, converse):
        calls = [("file_search", {"query": "FATAL", "whole_files": whole}) for whole in (False, True)]
        cut, whole = map(parsed, converse([LONG_LOG], calls))
        assert (cut["matches"], cut["notices"][0]["code"]) == ([], "truncated")
        assert whole["matches"][0]["line_number"] == 221

    def test_reads_and_counts_are_whole_and_a_cut_file_is_not_ruled_out(self, converse):
        calls = [
            ("grep_files", {"pattern": "^FATAL"}),
            ("read_file", {"file": "long.log", "start_line": 221}),
            ("file_search", {"query": "FATAL", "mode": "keyword", "per_file": 1}),
            ("list_files", {"pattern": "*.log"}),
        ]
        grep, read, search, listing = map(parsed, converse([LONG_LOG], calls))
        assert (grep["total_matches"], read["text"]) == (1, "221\tFATAL disk is full")
        assert (search["files_cut"], "long.log" in search["files_without_match"]) == (["long.log"], False)
        assert {"lines", "lines_read"} & set(listing["files"][0]) == {"lines_read"}

    def test_brackets_in_a_glob_and_a_damaged_archives_notice(self, converse):
        packed = gzip.compress("".join(f"okapi {number}\n" for number in range(3_000)).encode())
        files = [Attachment(name, "okapi") for name in ("Report [2024] a.txt", "Report 2 b.txt")]
        files.append(Attachment("sales.log.gz", packed[: len(packed) // 2]))
        calls = [("grep_files", {"pattern": "okapi$", "file": file}) for file in ("Report [2024]*", "*.log")]
        bracketed, damaged = converse(files, calls)
        assert found_in(bracketed) == ["Report [2024] a.txt"]
        assert [notice["code"] for notice in parsed(damaged)["notices"]] == ["unreadable"]

    def test_files_bring_their_metadata_and_encoding(self, converse):
        if not self.carries_metadata:
            pytest.skip("its files are paths")
        filters = [{"key": "year", "op": "in", "value": [2022, 2024]}]
        calls = [
            ("file_search", {"query": "levy", "filters": filters}),
            ("grep_files", {"pattern": "levy", "filters": [{"key": "signed", "op": "eq", "value": True}]}),
            ("file_search", {"query": "Привет", "filters": filters}),
            ("file_search", {"query": "levy", "filters": [{"key": "teams", "op": "eq", "value": "ops"}]}),
        ]
        replies = converse(LABELLED, calls)
        expected = ["fees-2024.txt", "fees-2023.txt", "moscow.txt", "fees-2024.txt"]
        assert list(map(found_in, replies)) == [[name] for name in expected]
        assert list(map(parsed, replies)) == list(map(parsed, in_python(LABELLED, calls)))

    def test_a_page_comes_as_a_picture_beside_its_text(self, converse):
        if not self.carries_pictures:
            pytest.skip("it is not offered view_page")
        calls = [
            ("view_page", {"file": "hosting-agreement.pdf", "line_number": 3}),
            ("view_page", {"file": "quotes.csv"}),
        ]
        (text, picture), refusal = converse(TRIGGER, calls)
        with pinned_node().run() as run:
            expected = run.reply(*calls[0])
        assert (parsed(text), picture) == (json.loads(expected.model_dump_json()), expected.image)
        assert parsed(refusal)["error"] == "invalid_arguments"
