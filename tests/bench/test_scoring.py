import json

import pytest

from benchmarks import ranking
from benchmarks.generate.__main__ import DRAFTS
from benchmarks.known_items import known_items
from benchmarks.scoring import Outcome, Score
from benchmarks.sets import OWN_CASES, Case, read_sets
from benchmarks.systems import Hit
from benchmarks.systems.lines import Lines, read_lines

CASE = Case("fee", "a.txt", (3, 4), snippet_has="29 a month")
RIGHT, WRONG = Hit("a.txt", 3, "It is 29 a month."), Hit("a.txt", 9, "It is 29 a month.")


@pytest.mark.parametrize(
    ("hit", "answers"),
    [
        (RIGHT, True),
        (Hit("a.txt", 4, "29\u00a0a \n month"), True),
        (Hit("a.txt", 3, "29 a month".ljust(420, "é")), True),
        (Hit("a.txt", 3, "29 a month".ljust(421, "é")), False),
        (Hit("a.txt", 3, "29 A MONTH"), False),
        (RIGHT._replace(file="b.txt"), False),
        (WRONG, False),
    ],
)
def test_a_hit_needs_the_file_the_line_and_a_short_snippet_with_the_answer(hit, answers):
    assert CASE.is_answered_by(hit) is answers


def test_only_the_first_five_hits_count():
    replies = [[RIGHT, RIGHT], [WRONG] * 4 + [RIGHT], [WRONG] * 5 + [RIGHT], []]
    outcomes = [Outcome(CASE, hits, size) for hits, size in zip(replies, (10, 20, 40, 90), strict=True)]
    assert Score.of(outcomes) == Score(cases=4, hit_at_5=50, hit_at_1=25, median_reply_characters=30)


@pytest.fixture
def data(tmp_path):
    folder = tmp_path / "retrieval" / "en-tiny"
    (folder / "files").mkdir(parents=True)
    (folder / "files" / "a.txt").write_text("Walrus tusks grow.\n" * 8)
    (folder / "files" / "b.txt").write_text("Herons fish.\n\nOne old walrus with long tusks sleeps here.\n")
    cases = [
        {"query": "herons", "file": "b.txt", "lines": [1]},
        {"query": "walrus tusks", "file": "b.txt", "lines": [3], "only_this_file": True},
        {"query": "herons", "file": "b.txt", "lines": [1], "snippet_has": "storks"},
        {"query": "zzzzqqqq", "file": "a.txt", "lines": [1]},
    ]
    (folder / "questions.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases))
    return tmp_path


def test_the_command_scores_a_set_and_dumps_its_misses(data, capsys):
    results, misses = data / "results.json", data / "misses.jsonl"
    ranking.main(["--data", str(data), "--sets", "en-tiny", "--json", str(results), "--dump", str(misses)])
    score = json.loads(results.read_text())["en-tiny"]["file_search"]
    assert (score["cases"], score["hit_at_5"], score["hit_at_1"]) == (4, 50, 50)
    missed = [json.loads(line) for line in misses.read_text().splitlines()]
    assert [(miss["query"], miss["wanted"]) for miss in missed] == [
        ("herons", ["Herons fish."]),
        ("zzzzqqqq", ["Walrus tusks grow."]),
    ]
    assert "50.0" in capsys.readouterr().out


def test_an_unknown_set_is_refused_with_the_known_ones(data, capsys):
    with pytest.raises(SystemExit):
        ranking.main(["--data", str(data), "--sets", "nope"])
    assert "en-tiny" in capsys.readouterr().err


def test_peers_number_lines_as_an_editor_does(tmp_path):
    texts = {"a": b"one\r\n \r\ntwo\x0cmore\rthree", "empty": b"", "b": b"\nfour\n"}
    for name, text in texts.items():
        (tmp_path / name).write_bytes(text)
    assert Lines([tmp_path / name for name in texts]).hits(range(4)) == [
        ("a", 1, "one"),
        ("a", 3, "two\x0cmore"),
        ("a", 4, "three"),
        ("b", 2, "four"),
    ]


def test_our_cases_point_at_lines_with_text():
    sets = read_sets(OWN_CASES)
    assert len(sets) == 8
    for case_set in sets:
        lines = {path.name: read_lines(path) for path in case_set.files}
        assert all(lines[case.file][number - 1].strip() for case in case_set.cases for number in case.lines)


@pytest.mark.parametrize("name", DRAFTS)
def test_generated_cases_are_current(name):
    for path, text in DRAFTS[name]().texts().items():
        assert (OWN_CASES / name / path).read_text(encoding="utf-8") == text


def test_a_known_item_keeps_two_words_of_each_line_that_answers_it():
    files = tuple(sorted((OWN_CASES / "es-prose" / "files").iterdir()))
    cases = known_items("es-known-items", files).cases
    assert cases
    for case in cases:
        for number in case.lines:
            line = read_lines(files[0].with_name(case.file))[number - 1].lower()
            assert sum(word in line for word in case.query.split()) >= 2
