import json
import re

import pytest

from benchmarks.common import ROOT
from benchmarks.report.blocks import blocks, losses
from benchmarks.report.markers import fill
from benchmarks.scoring import Score
from benchmarks.sets import OWN_CASES, files_in
from benchmarks.speed import __main__ as speed
from benchmarks.speed.corpora import make_queries, small_files, ten_copies
from benchmarks.systems.lines import Lines
from benchmarks.wording import ENGLISH, FRENCH

FILES = files_in(OWN_CASES / "agent-code" / "files")


def words(text):
    return set(re.findall("[a-z]+", text.lower()))


def test_later_queries_never_repeat_and_have_one_word_that_the_text_lacks():
    vocabulary = words(" ".join(Lines(FILES).texts))
    queries = make_queries(FILES, 40)
    absent = [word for query in queries for word in query.typed.split() if word not in vocabulary]
    assert len(absent) == len(set(absent)) == 40
    assert all(len(set(query.typed.split()) & set(query.meant)) == 2 for query in queries)
    assert queries == make_queries(FILES, 40)


def test_ten_copies_share_no_file_and_bring_new_words():
    copies = [data.decode() for _, data in ten_copies(FILES)]
    assert len(set(copies)) == 10 * len(FILES)
    assert len(words(" ".join(copies))) > 4 * len(words(" ".join(Lines(FILES).texts)))


def test_small_files_keep_every_line():
    parts = [data.decode().split("\n")[:-2] for _, data in small_files(FILES, 50)]
    assert len(parts) == 50
    assert [line for part in parts for line in part] == Lines(FILES).texts


def test_the_speed_command_measures_a_row_in_a_fresh_process(tmp_path, capsys):
    folder = tmp_path / "contracts" / "files"
    folder.mkdir(parents=True)
    for path in FILES:
        (folder / path.name).write_bytes(path.read_bytes())
    options = ["--rows", "next", "--corpora", "1mb", "--rounds", "1", "--queries", "10"]
    speed.main(["--data", str(tmp_path), "--json", str(tmp_path / "out.json"), *options])
    figures = json.loads((tmp_path / "out.json").read_text())["figures"]
    assert list(figures) == ["1mb"]
    assert figures["1mb"]["file_search"]["complete_share"] > 0.5
    assert "Next run's first answer" in capsys.readouterr().out


SCORES = {
    "en-sentence": {"file_search": Score(10, 90, 70, 900, 990), "fts5": Score(10, 80, 80, 0, 0)},
    "fr-sentence": {"file_search": Score(10, 80, 50, 900, 990), "fts5": Score(10, 80, 40, 0, 0)},
}
SPEED = {
    "figures": {
        "13mb": {
            "file_search": {"first_seconds": 0.3, "later_seconds": 0.003},
            "fts5": {"first_seconds": 0.4, "later_seconds": 0.004},
            "tantivy": {"first_seconds": 0.9, "later_seconds": 0.001},
        }
    },
    "corpora": {"13mb": {"files": 255, "bytes": 13_000_000}},
    "rows": ["first", "later"],
    "rounds": 1,
    "load": 0.1,
    "queries": 10,
    "versions": {"fts5": "3"},
    "machine": dict.fromkeys(("processor", "cores", "memory_gib", "system", "python"), "x"),
}


def test_every_loss_is_listed_and_no_win_or_tie():
    rows = [
        [cell.strip() for cell in row.split("|")[1:-1]] for row in losses(SCORES, SPEED, ENGLISH).split("\n")
    ]
    assert rows[2:] == [
        ["`en-sentence`", "hit@5", "our target", "90.0", "96.0"],
        ["`en-sentence`", "hit@1", "SQLite FTS5", "70.0", "80.0"],
        ["13 MB", "Later query", "Tantivy", "3.00 ms", "1.00 ms"],
        ["13 MB", "Later query ÷ Tantivy", "our target", "3.00", "2"],
    ]


@pytest.mark.parametrize("say", [ENGLISH, FRENCH])
def test_the_page_takes_every_block_and_keeps_its_prose(say):
    page = (ROOT / "docs" / say.language / "benchmarks.md").read_text(encoding="utf-8")
    new = blocks(SCORES, SPEED, say)
    filled = fill(page, new)
    assert all(block in filled for block in new.values())
    assert re.findall("(?m)^#.*", filled) == re.findall("(?m)^#.*", page)
    assert fill(filled, new) == filled


@pytest.mark.parametrize(
    "page",
    ["<!-- bench:a -->\nprose\n<!-- bench:a -->\n<!-- /bench -->", "<!-- bench:b -->\n<!-- /bench -->"],
)
def test_a_broken_marker_is_refused_rather_than_eating_prose(page):
    with pytest.raises(ValueError, match=r"marker|block"):
        fill(page, {"a": "new"})
