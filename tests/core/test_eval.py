"""`file-search eval`."""

import json

import pytest
from typer.testing import CliRunner

from file_search import FileSearch
from file_search_api.cli import app


@pytest.fixture
def evaluate(tmp_path):
    files = {
        "lease.txt": "Le préavis de résiliation\nest de trois mois.\n\nA\nB\nC\nThe keeper is Ottoline.\n",
        "fees.txt": "".join(f"fee {name}\n\n.\n.\n.\n" for name in "abcdefg") + "A late fee is nine euros.\n",
        "long.log": "all is well\n" * 20_000 + "FATAL disk is full\n",
        ".private.txt": "The code is 4711.\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)

    def evaluate(questions, *options):
        (path := tmp_path / "questions.txt").write_bytes(questions)
        return CliRunner().invoke(app, ["eval", str(path), str(tmp_path), "--no-cache", *options])

    return evaluate


def as_lines(*questions):
    return "\n".join(json.dumps({"query": query, "expect": expect}) for query, expect in questions).encode()


def test_each_miss_has_its_cause(evaluate, tmp_path):
    fees = [match.snippet for match in FileSearch(tmp_path).run().file_search("fee", 25).matches]
    questions = as_lines(
        ("préavis", "RESILIATION est de  trois mois"),
        ("fee", fees[1]),
        ("fee", fees[7]),
        ("guardian", "Ottoline"),
        ("disk", "disk is full"),
        ("code", 4711),
        ("walrus", "tusk"),
    )
    report = json.loads(evaluate(questions, "--json").stdout)
    assert (report["questions"], report["hit_at_1"], report["hit_at_5"]) == (7, 14.3, 28.6)
    assert [(miss["cause"], miss["file"]) for miss in report["misses"]] == [
        ("ranked at 8", None),
        ("ranked past 100", "lease.txt"),
        ("cut", "long.log"),
        ("unread", ".private.txt"),
        ("absent", None),
    ]
    assert "cut: " not in evaluate(questions, "--whole-files").stdout
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7 broken")
    assert "unread: walrus (broken.pdf)" in evaluate(questions).stdout


@pytest.mark.parametrize(("delimiter", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_questions_may_be_csv_as_a_spreadsheet_saves_it(evaluate, delimiter, encoding):
    rows = [("Query", "Alternatives", "Expect"), ("congé", "délai|préavis", "résiliation"), ("", "", "")]
    result = evaluate("\r\n".join(map(delimiter.join, rows)).encode(encoding))
    assert result.stdout == "questions 1  hit_at_1 100.0%  hit_at_5 100.0%\n"


@pytest.mark.parametrize(
    ("questions", "words"),
    [
        (b"", "question 1: Give JSON Lines"),
        (b'{"query": "a", "expect": "b"}\n{"query": "a"', "question 2: Expecting"),
        (b'{"query": "a", "expect": " "}', "question 1: It needs a query"),
        (b'{"query": "a", "expect": ["b"]}', "question 1: It needs a query"),
        (b'{"query": "a", "expect": "b"}\n[1]', "question 2: It needs a query"),
        (b"question,answer\na,b", "question 1: It needs a query"),
        (b"query,expect\nwho, and when?,b", "put quotes"),
    ],
)
def test_a_wrong_question_is_named(evaluate, questions, words):
    result = evaluate(questions)
    assert (result.exit_code, words in result.stderr) == (2, True)


def test_text_is_found_whatever_its_punctuation_and_wherever_a_long_line_is_cut(evaluate, tmp_path):
    (tmp_path / "one-line.txt").write_text("word " * 9_000 + '"id": [7], ' + "word " * 50_000 + "« fin »")
    report = json.loads(evaluate(as_lines(("zebra", '"id": [7],'), ("zebra", "« fin »")), "--json").stdout)
    assert [miss["cause"] for miss in report["misses"]] == ["ranked past 100", "cut"]
